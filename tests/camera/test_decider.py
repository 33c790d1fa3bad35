"""Which pairs the camera takes for a try in the decider."""

from contextlib import closing
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from sockcheck.camera.capture import Frame
from sockcheck.camera.watcher import Watcher
from sockcheck.game import moves
from sockcheck.game.rules.scoring import Count
from sockcheck.game.table.referee import Gap
from sockcheck.service.games.store import Store
from tests.camera.tables import dealt, lay, only, tabletop
from tests.camera.test_referee import Match
from tests.vision.test_living_room import dazzled


@cache
def whole(ann, deal):
    """Judged by the real models. Each `deal` has other socks, and Ann's first pair lies on one spot."""
    picture = lay(dealt(2, deal), ann).copy()
    # Bo's socks do not depend on how many Ann has taken, and those of deal 1 are not in deal 0.
    picture[:250] = lay(dealt(2, deal + 5), "", "=   =" if deal else "==")[:250]
    return Watcher("test").check_now(Frame(picture, 0))


def table(ann="", bo="", deal=1):
    slot = dealt(2, 0).slot
    places = [
        slot(seat, at) for seat, row in enumerate((ann, bo)) for at, pair in enumerate(row) if pair != " "
    ]
    return only(whole((ann or "=") if deal else "====", deal), places)


@pytest.fixture
def match(tmp_path):
    """Ann and Bo have reached the decider, and the last round's socks still lie there."""
    with closing(Store(tmp_path)) as store:
        match = Match(store)
        match.see(table("====", "==", deal=0))
        for _ in range(3):
            match.move(moves.score_counts, "Ann", {"Ann": Count(4), "Bo": Count(2)})
        assert match.see(table("====", "==", deal=0)).stage == "clearing"
        yield match


def tries(match):
    return [(one.player, one.verdict) for one in match.game.tries]


def unsure(seen):
    pairs = tuple(replace(pair, verdict="unsure") for pair in seen.report.pairs)
    return replace(seen, report=replace(seen.report, pairs=pairs))


def test_a_pair_laid_before_the_cleared_table_was_seen_is_tried(match):
    match.see(table("", "    ="))
    assert tries(match) == [("Bo", "match")]


def test_a_pair_left_over_from_the_last_round_does_not_win(match):
    assert match.see(table("=", deal=0), table("=", deal=0)).stage == "searching"
    assert not tries(match)


def test_a_pair_left_over_from_the_last_round_is_asked_about_when_it_is_moved_and_turned(match):
    top = dealt(2, 0)
    picture, pair = lay(dealt(2, 0)).copy(), lay(top, "=")
    (x, y), turned = top.slot(0, 0).astype(int), (top.slot(0, 3) - (0, 20)).astype(int)
    piece = np.rot90(pair[y - 80 : y + 80, x - 80 : x + 80])
    picture[turned[1] - 80 : turned[1] + 80, turned[0] - 80 : turned[0] + 80] = piece
    match.see(Watcher("test").check_now(Frame(picture, 0)))
    assert match.game.winner is None and tries(match) == [("Ann", "unsure")]


def test_a_new_pair_is_tried_where_a_wrong_one_lay(match):
    match.see(table(), table("x"), table(), table("x"))
    assert tries(match) == [("Ann", "odd")] * 2


def test_a_wrong_pair_that_is_put_right_where_it_lies_wins(match):
    match.see(table(), table("x"), table("="))
    assert match.game.winner == "Ann"


def test_a_pair_laid_during_a_question_is_tried_after_the_answer(match):
    assert match.see(table(), unsure(table("=")), table("=", "=")).stage == "asking"
    match.move(moves.decide, "Ann", False)
    assert tries(match) == [("Ann", "odd"), ("Bo", "match")]


def test_a_tie_lasts_until_all_its_pairs_are_gone(match):
    assert match.see(table(), table("=", "="), table("=")).tied == ["Ann", "Bo"]
    assert not match.see(table()).tied and not tries(match)


def test_a_win_that_is_taken_back_is_not_awarded_again(match):
    match.see(table(), table("="))
    match.move(moves.undo)
    match.see(table("="), table("="))
    assert match.game.phase == "decider"


def test_a_pair_that_was_ruled_out_and_then_pushed_aside_is_asked_about(match):
    match.see(table(), unsure(table("=")))
    match.move(moves.decide, "Ann", False)
    assert match.see(table("  =")).waiting == "answer"
    assert tries(match) == [("Ann", "odd"), ("Ann", "unsure")]


def test_a_tie_that_is_decided_and_taken_back_within_one_frame_does_not_come_back(match):
    assert match.see(table(), table("=", "=")).tied
    for move in (lambda game: moves.decide(game, "Bo", True), moves.undo):
        match.games.change(match.id, move)
    assert not match.see().tied and not match.see(table("=", "=")).tied and not tries(match)
    match.see(table(), table("=", deal=2))
    assert match.game.winner == "Ann"


@pytest.mark.parametrize(("answer", "winner"), [(True, "Bo"), (False, "Ann")])
@pytest.mark.parametrize("gap", [Gap(), Gap(stale=True)], ids=["lost", "frozen"])
@pytest.mark.parametrize("cleared", [True, False], ids=["after the clearing", "before it"])
def test_a_pair_that_appeared_in_a_gap_is_asked_about_before_anyone_wins(match, cleared, gap, answer, winner):
    match.see(*[table()] * cleared)
    match.link.tell(gap)
    match.see(table("", "="), table("=", "="))
    assert match.game.unsure_try.player == "Bo"
    match.move(moves.decide, "Bo", answer)
    assert match.game.winner == winner


def test_two_pairs_that_appeared_in_a_gap_are_a_tie_and_a_gap_with_none_costs_nothing(match):
    match.see(table())
    match.link.tell(Gap())
    assert match.see(table("=", "=")).tied == ["Ann", "Bo"]
    match.link.tell(Gap())
    match.see(table(), table("="))
    assert match.game.winner == "Ann"


def test_a_pair_laid_while_people_gave_a_verdict_or_the_game_seemed_won_is_asked_about(match):
    match.see(table())
    match.move(moves.decide, "Ann", False)
    match.see(table("", "="))
    assert match.game.unsure_try.player == "Bo"
    match.move(moves.decide, "Bo", False)
    match.see(table(), table("="), table("=", "="))
    match.move(moves.undo)
    assert match.game.unsure_try.player == "Bo"


def test_a_match_does_not_win_unasked_while_a_rivals_pair_may_have_been_missed(match):
    wiped_out = dazzled(lay(tabletop(), "=", "x="), *tabletop().slot(1, 1), 80)
    seen = Watcher("test").check_now(Frame(wiped_out, 0))
    assert len(seen.report.pairs) == 2
    assert match.see(table(), seen).tied == ["Ann", "Bo"]
