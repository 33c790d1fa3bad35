from dataclasses import replace

import cv2
import numpy as np
import pytest

from sockcheck.calibration.calibrate import with_seats
from sockcheck.camera.capture import Frame
from sockcheck.camera.difference import grown
from sockcheck.camera.table import cells_of, lies_in, with_covered
from sockcheck.camera.watcher import Watcher
from sockcheck.service.live.sights import sight_without_players
from sockcheck.vision.doubt import Doubt
from tests.camera.tables import SIZE, lay, seated, tabletop
from training.video.tabletop import Tabletop
from training.video.webcam import Arm, Sensor


class Room:
    """A watcher, and the table under its flickering webcam."""

    def __init__(self, players=2, *, seats=False, wide=False):
        rng = np.random.default_rng(5)
        self.top = Tabletop(5, players, SIZE) if wide else tabletop(players, seed=5)
        self.watcher = Watcher("test", seated(self.top.picture, players) if seats else None)
        self._sensor, self._arm = Sensor(rng, tuple(self.top.size)), Arm(rng, self.top.sock * 1.5, 900)
        self._seconds = 0.0

    def frame(self, picture, hand=None, wag=0.0, seat=0):
        self._seconds += 0.2
        if hand is not None:
            picture = picture.copy()
            offset = np.array([wag * self.top.sock * np.sin(self._seconds * 9), 0])
            self._arm.draw(picture, hand + offset, self.top.outwards(seat))
        return Frame(self._sensor.see(picture, self._seconds), self._seconds)

    def show(self, picture, seconds=1.2, **arm):
        """The tables that the watcher tells of in that time."""
        told = [self.watcher.look(self.frame(picture, **arm)) for _ in range(round(seconds / 0.2))]
        return [table for table in told if table]


def division_of(table):
    return sight_without_players(table).division


def places(table):
    """The pairs of each seat or cluster."""
    return [*map(division_of(table).pairs_of, division_of(table).seats)]


def counts(table):
    return [len(pairs) for pairs in places(table)]


def covered(table):
    return [any(table.covered.intersection(pair.socks) for pair in pairs) for pairs in places(table)]


def test_a_dimmed_table_is_examined_in_its_own_light():
    picture, watcher = lay(tabletop(), "=x"), Watcher("test")
    bright, dim = (watcher.check_now(Frame(it, at)) for at, it in enumerate((picture, picture // 2)))
    assert dim.cutouts is not bright.cutouts


def test_the_same_socks_are_not_judged_again_after_an_arm_has_passed():
    room = Room()
    picture = lay(room.top, "===", "=")
    [table] = room.show(picture)
    assert sorted(counts(table)) == [1, 3] and table.report.heaps
    assert not room.show(picture, 0.4, hand=room.top.slot(0, 1), wag=1) + room.show(picture)
    assert room.watcher.latest is table


def test_a_heap_that_was_mixed_is_no_new_state():
    room = Room()
    assert [table.report.verdict for table in room.show(lay(room.top))] == ["no_pairs"]
    assert not room.show(lay(room.top))


def test_a_new_pair_is_a_new_state_in_which_the_others_keep_their_verdicts():
    room = Room(seats=True)
    [before] = room.show(lay(room.top, "=x", ""))
    room.top.lay_pair(1, 0, odd=False)
    [after] = room.show(room.top.picture)
    assert (counts(before), counts(after)) == ([2, 0], [2, 1])
    firm = {pair.score for pair in before.report.pairs if pair.verdict != "unsure"}
    assert firm and firm <= {pair.score for pair in after.report.pairs}


def test_a_pair_laid_beyond_the_lines_of_every_seat_is_a_new_state():
    room = Room(3)
    seats = ((0.3, 0.5), (0.7, 0.5), (0.7, 0.84), (0.3, 0.84)), ((0.3, 0), (0.7, 0), (0.7, 0.3), (0.3, 0.3))
    room.watcher = Watcher("test", with_seats(None, Frame(room.top.picture, 0).rgb(), seats, None, "test"))
    room.show(room.top.picture)
    room.top.lay_pair(0, 2, odd=False)
    assert [counts(table) for table in room.show(room.top.picture)] == [[1, 0]]


def test_a_hand_resting_on_the_socks_keeps_their_verdict_back_until_it_leaves():
    room = Room()
    picture = lay(room.top, "=====")
    assert not room.show(picture, 4, hand=room.top.slot(0, 2))
    assert [counts(table) for table in room.show(picture)] == [[5]]


def test_an_arm_fidgeting_clear_of_the_socks_blocks_nothing():
    room = Room(wide=True)
    room.show(lay(room.top))
    picture, corner = lay(room.top, "====", "=="), room.top.slot(0, 6)
    [table] = room.show(picture, 1.4, hand=corner, wag=0.3)
    assert sorted(counts(table)) == [2, 4] and table.clear
    assert not room.show(picture, 2, hand=corner, wag=0.3) + room.show(picture)


def test_a_child_fiddling_with_their_socks_holds_up_only_their_own_seat():
    room = Room(seats=True)
    picture = lay(room.top, "===", "====")
    # At the end of the row, so that some of the child's pairs are still in view.
    [early] = room.show(picture, 3.4, hand=room.top.slot(0, 2), wag=0.4)
    assert covered(early) == [True, False] and counts(early)[1] == 4
    assert {pair.verdict for pair in places(early)[0]} == {"unsure"}
    [late] = room.show(picture)
    assert counts(late) == [3, 4] and late.clear


def test_a_hand_that_stays_put_holds_up_only_its_own_seat():
    room = Room(seats=True)
    [table] = room.show(lay(room.top, "===", "===="), 4, hand=room.top.slot(0, 1))
    assert covered(table) == [True, False] and counts(table)[1] == 4


@pytest.mark.parametrize("resting", [2.8, 3.0])
def test_a_table_held_back_by_a_hand_is_not_told_just_after_the_hand_has_left(resting):
    room = Room(seats=True)
    assert not room.show(lay(room.top, "===", "===="), resting, hand=room.top.slot(0, 1))
    room.top.lay_pair(0, 3, odd=False)
    assert [counts(table) for table in room.show(room.top.picture)] == [[4, 4]]


def test_check_now_judges_a_table_that_never_comes_to_rest():
    room = Room(seats=True)
    frame = room.frame(lay(room.top, "", "==="), hand=room.top.size / 2)
    assert counts(room.watcher.check_now(frame)) == [0, 3]


@pytest.mark.parametrize("seats", [False, True])
@pytest.mark.parametrize("pairs", [("", ""), ("====", "===")])
def test_a_heap_scattered_over_the_middle_is_ignored(seats, pairs):
    room = Room(seats=seats)
    report = room.watcher.check_now(room.frame(lay(room.top, *pairs, scattered=True))).report
    assert len(report.socks) == 2 * len(report.pairs) == 2 * len("".join(pairs))


def test_four_players_are_found_without_a_profile_and_so_is_the_one_with_the_monster():
    room = Room(4)
    table = room.watcher.check_now(room.frame(lay(room.top, "==", "=====", "=", "===", monster=1)))
    division = division_of(table)
    assert sorted(counts(table)) == [1, 2, 3, 5] and len(division.pairs_of(division.holder)) == 5


def test_after_a_bump_or_a_new_size_the_profile_is_left_aside():
    room = Room(seats=True)
    picture = lay(room.top, "===", "=")
    [steady] = room.show(picture)
    [bumped] = room.show(np.roll(picture, 60, axis=1))
    resized = room.watcher.check_now(Frame(cv2.resize(picture, (800, 720)), 9))
    assert [(table.stale, bool(table.seats)) for table in (steady, bumped, resized)] == [
        (False, True),
        *[(True, False)] * 2,
    ]
    assert len(bumped.report.pairs) == len(resized.report.pairs) == 4


def test_a_scrap_under_a_hand_holds_its_group_up_unless_the_edge_cuts_it_off_as_it_does_a_sleeve():
    room = Room()
    table = room.watcher.check_now(room.frame(lay(room.top, "===", "=")))
    scrap = replace(max(table.report.socks, key=lambda sock: sock.box[1]), id=8)
    report = replace(table.report, socks=(*table.report.socks, scrap), unpaired=(8,))
    for codes, socks in ((["hand"], 7), (["hand", "cut_off"], 0)):
        seen = replace(table, report=replace(report, doubts=tuple(Doubt(it, (8,)) for it in codes)))
        assert len(with_covered(seen, []).covered) == socks


def with_mug(picture, place, colour=(235, 235, 230)):
    picture = cv2.circle(picture.copy(), place.astype(int).tolist(), 78, colour, -1)
    return cv2.circle(picture, place.astype(int).tolist(), 62, (30, 50, 90), -1)


def test_a_mug_that_was_put_down_among_the_pairs_may_hide_one_and_the_token_or_an_old_mug_does_not():
    room = Room()
    old, taken, new = room.top.slot(1, 2), room.top.slot(1, 0), room.top.slot(0, 3)
    room.show(with_mug(with_mug(lay(room.top), old), taken))
    [table] = room.show(with_mug(with_mug(lay(room.top, "====", " =", monster=0), old), new))
    [(left, top, right, bottom)] = table.report.doubtful_places
    assert left < new[0] < right and top < new[1] < bottom and sorted(counts(table)) == [1, 3]
    division = division_of(table)
    assert division.spread_of(division.holder).perhaps


def test_motion_that_only_brushes_a_sock_does_not_cover_it():
    room = Room()
    table = room.watcher.check_now(room.frame(lay(room.top, "===", "=")))
    sock = table.report.socks[0]
    own = cells_of([sock.outline], table.report, table.blocked.shape)
    one_cell = np.zeros_like(own)
    one_cell[tuple(np.argwhere(own)[0])] = True
    assert not lies_in(sock, table.report, one_cell)
    assert lies_in(sock, table.report, grown(one_cell, 3))
