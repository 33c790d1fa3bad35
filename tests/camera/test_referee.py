from contextlib import closing
from dataclasses import replace
from functools import cache

import cv2
import pytest

from sockcheck.calibration.seats import preset
from sockcheck.camera.capture import Frame
from sockcheck.camera.watcher import Watcher
from sockcheck.game import moves
from sockcheck.game.rules.errors import NotNow
from sockcheck.game.rules.scoring import Count
from sockcheck.game.rules.setup import Player, Setup
from sockcheck.game.table.referee import Begin, Gap, GrabberNamed
from sockcheck.service.games.album import Album
from sockcheck.service.games.library import Games
from sockcheck.service.games.store import Store
from sockcheck.service.live.link import Link
from sockcheck.service.live.sights import sight_without_players
from sockcheck.service.live.status import render_round
from sockcheck.vision.doubt import Doubt
from tests.camera.tables import dealt, lay, only, seated, tabletop


@cache
def full_table(deal):
    """Judged by the real models. Each `deal` has its own socks."""
    return Watcher("test").check_now(Frame(lay(dealt(4, deal), "=====", "==", "=====", "="), 0))


def table(bottom="", top="", *, left="", right="", monster=None, deal=0):
    """Some of those pairs. The monster is in seat 0 (bottom) or 2 (top)."""
    slot, rows = dealt(4, 0).slot, enumerate((bottom, left, top, right))
    places = [slot(seat, at) for seat, row in rows for at, pair in enumerate(row) if pair == "="]
    return only(full_table(deal), places, None if monster is None else slot(monster, 0.6, depth=2.4))


class Match:
    """Ann, at the bottom, and Bo play to two pairs, in a real database."""

    def __init__(self, store):
        self.games = Games(store, Album())
        self.id = self.games.create(Setup((Player("Ann", target=2), Player("Bo", target=2)))).game
        self.games.change(self.id, lambda game: moves.take_seats(game, {"Ann": 0, "Bo": 1}))
        self.link = Link(self.games)
        self.link.game_id = self.id
        self.link.tell(Begin())

    def move(self, move, *arguments):
        """People move, and the next frame comes."""
        self.games.change(self.id, lambda game: move(game, *arguments))
        self.link.tell()

    def see(self, *tables):
        for one in tables:
            self.link.show(one)
            self.link.tell()
        return render_round(*self.link.now())

    def check_now(self, table, *, afresh):
        return any(event.kind == "pairs_laid" for event in self.link.show(table, asked=True, afresh=afresh))

    @property
    def game(self):
        return self.games.get(self.id).game

    @property
    def pegs(self):
        return [self.game.pegs[name] for name in ("Ann", "Bo")]


@pytest.fixture
def match(tmp_path):
    with closing(Store(tmp_path)) as store:
        yield Match(store)


def test_a_pause_scores_nothing_and_the_only_full_seat_is_proposed(match):
    assert match.see(table("=", "=")).proposed is None
    assert match.see(table("==", "==")).proposed is None
    state = match.see(table("==", "="))
    assert (state.stage, state.proposed) == ("searching", "Ann")
    assert not match.game.rounds and not match.game.open_round.spreads


def test_the_token_names_the_grabber_and_everyones_pairs_fill_in(match):
    whole = Watcher("test").check_now(Frame(lay(tabletop(4), "==", "", "=", monster=0), 0))
    assert match.see(table(), whole).stage == "clearing"
    [scored] = match.game.rounds
    assert (scored.grabber, scored.counts) == ("Ann", {"Ann": Count(2), "Bo": Count(1)})


def test_the_token_is_seen_in_a_mirrored_picture(match):
    mirrored = lay(tabletop(4), "==", "", "=", monster=0)[:, ::-1].copy()
    match.see(Watcher("test").check_now(Frame(mirrored, 0)))
    assert match.pegs == [1, 1]


def test_a_tap_names_the_grabber_and_the_next_settled_table_is_scored(match):
    match.see(table("=", "="))
    match.link.tell(GrabberNamed("Ann"), 1)
    assert match.see().stage == "checking"
    match.see(table("==", "="))
    assert match.pegs == [1, 1]


def test_the_same_socks_are_never_scored_twice(match):
    match.see(table("==", "=", monster=0), table("==", "=", monster=0))
    with pytest.raises(NotNow, match="have been scored"):
        match.link.tell(GrabberNamed("Ann"))
    assert len(match.game.rounds) == 1
    assert match.see(table()).stage == "searching"


def test_a_table_cleared_without_a_still_moment_still_opens_the_next_round(match):
    assert match.see(table("==", "=", monster=0), table("    =", "    =", deal=1)).stage == "searching"


def test_a_token_left_in_its_seat_names_nobody_in_the_next_round(match):
    match.see(table("==", "=", monster=0), table(monster=0), table("==", "=", monster=0, deal=1))
    assert len(match.game.rounds) == 1
    match.see(table("=", "==", monster=2, deal=1))
    assert [scored.grabber for scored in match.game.rounds] == ["Ann", "Bo"]


def test_a_grabber_who_seems_short_of_pairs_is_asked_about(match):
    assert match.see(table("=", "=", monster=0)).stage == "asking"
    assert [question.kind for question in match.game.questions] == ["short_grab"]


@pytest.mark.parametrize("seats", [False, True])
@pytest.mark.parametrize("top", ["", "="])
def test_a_stack_counts_as_a_doubt_in_its_own_seat_only(match, seats, top):
    seen = table("=", top, monster=0)
    x, y = tabletop(4).slot(2, 1).astype(int).tolist()
    report = replace(seen.report, stacks=((x - 40, y - 50, x + 40, y + 50),))
    match.see(replace(seen, report=report, seats=preset(2)[0] if seats else ()))
    spreads = match.game.open_round.spreads
    assert [[one.box for one in spreads[name].laid if not one.socks] for name in ("Ann", "Bo")] == [
        [],
        [*report.stacks],
    ]


def test_an_undone_round_waits_for_its_correction(match):
    match.see(table("==", "=", monster=0))
    match.move(moves.undo)
    match.see(table("==", "=", monster=0))
    assert not match.game.rounds
    match.link.tell(GrabberNamed("Bo", afresh=True), 1)
    match.see(table("==", "=="))
    assert match.game.rounds[0].grabber == "Bo"


def test_check_now_leaves_an_undone_rounds_pairs_until_someone_agrees(match):
    match.see(table("==", "=", monster=0))
    match.move(moves.undo)
    before = match.game
    assert not match.check_now(table(), afresh=False) and match.game == before
    assert match.check_now(table("==", "=="), afresh=True)
    assert match.game.rounds[0].counts["Bo"] == Count(2)


def test_check_now_counts_a_held_round_again_while_its_socks_lie_there(match):
    match.see(table("=", "=", monster=0))
    assert not match.check_now(table(), afresh=False)
    assert match.check_now(table("==", "="), afresh=False) and match.pegs == [1, 1]


def test_a_gap_in_the_search_costs_nothing(match):
    match.see(table("=", "="))
    match.link.tell(Gap())
    match.see(table("==", "="), table("==", "=", monster=0))
    assert match.pegs == [1, 1]


def warned(seen, code):
    return replace(seen, report=replace(seen.report, doubts=(Doubt(code),)))


def test_a_dark_table_is_not_a_cleared_one(match):
    assert match.see(table("==", "=", monster=0), warned(table(), "dark")).stage == "clearing"


@pytest.mark.parametrize(
    "seen",
    [lambda: warned(table("==", "=", monster=0), "grouping"), lambda: table("==", "=", left="=", monster=0)],
    ids=["the pipeline is in doubt", "three clusters for two players"],
)
def test_a_doubt_about_whose_pairs_are_whose_is_asked_and_not_scored(match, seen):
    assert match.see(seen()).stage == "asking"
    assert not match.game.rounds and match.game.questions[0].kind == "grouping"


def test_players_who_sit_elsewhere_than_was_guessed_are_asked_about_once(match):
    match.see(table(left="==", right="="))
    [grabber] = [
        name for name in ("Ann", "Bo") if len(match.link.now()[0].sight.division.pairs_of(name)) == 2
    ]
    for number in (1, 2):
        match.link.tell(GrabberNamed(grabber))
        match.see(table(left="==", right="=", deal=number - 1))
        if number == 1:
            assert match.game.questions[0].kind == "grouping"
            match.move(moves.confirm_count, grabber)
        assert match.pegs == [number, number]
        match.see(table())


def test_pairs_that_cross_the_line_of_a_seat_count_for_their_player(shared):
    picture = cv2.imread(str(shared / "photos/tables/table-001.jpg"))
    seen = Watcher("test", seated(picture, 3)).check_now(Frame(picture, 0))
    division = sight_without_players(seen).division
    assert [len(division.pairs_of(name)) for name in division.seats] == [5, 5, 5]


@pytest.fixture
def decider(match):
    for _ in range(3):
        match.move(moves.score_counts, "Ann", {"Ann": Count(2), "Bo": Count(1)})
    assert match.see(table()).stage == "searching" and match.game.phase == "decider"
    return match


def test_in_the_decider_a_wrong_pair_is_tried_once_and_a_right_one_wins(decider):
    both = Watcher("test").check_now(Frame(lay(top := tabletop(), "x", "="), 0))
    decider.see(*[only(both, [top.slot(0, 0)])] * 2, both)
    assert [(one.player, one.verdict) for one in decider.game.tries] == [("Ann", "odd"), ("Bo", "match")]
    assert decider.game.winner == "Bo"


def test_two_right_pairs_at_once_leave_the_decider_to_the_table(decider):
    decider.see(table("=", "="))
    assert decider.game.phase == "decider" and not decider.game.tries
