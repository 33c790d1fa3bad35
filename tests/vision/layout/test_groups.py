import numpy as np
import pytest

from benchmarks.grouping import by_player, from_outlines
from benchmarks.grouping_tables import whole_table
from sockcheck import verify
from sockcheck.vision.find.scene import Scene
from sockcheck.vision.layout.groups import in_groups
from sockcheck.vision.layout.in_play import sort_out
from sockcheck.vision.layout.pairing import as_laid, pairing_scores
from tests.vision.outlines import pile_at, row_at, sock_at


def grouped(socks, piles=(), players=None):
    in_play = sort_out(Scene(socks, [], list(piles)))
    choices = as_laid(pairing_scores(in_play.socks, in_play.between))
    return in_play, in_groups(
        in_play, sorted(couple for choice in choices for couple in choice.best), players
    )


def sizes(socks, piles=(), players=None):
    result = grouped(socks, piles, players)[1]
    return sorted(len(group.pairs) for group in result.groups), result.doubt


def column_at(x, y, pairs):
    return [sock_at(x, y + sock.centre[0], np.pi / 2) for sock in row_at(0, 0, pairs)]


def test_each_players_pairs_are_a_group_and_are_numbered_together():
    in_play, result = grouped(row_at(0, -480) + row_at(0, 480))
    assert [group.pairs for group in result.groups] == [(0, 1, 2, 3, 4), (5, 6, 7, 8, 9)]
    assert [round(in_play.socks[first].centre[1]) for first, _ in result.couples] == [-480] * 5 + [480] * 5


def test_rows_that_meet_at_a_corner_are_two_players():
    assert sizes(row_at(0, 400) + column_at(-370, 160, 5), [pile_at(0, 0, 250)]) == ([5, 5], False)


def test_a_second_row_behind_the_first_is_the_same_players_though_the_gap_is_wider():
    behind = row_at(0, 300, 3) + row_at(55, 470, 2)
    assert sizes(behind + row_at(0, -400), [pile_at(0, 0, 250)]) == ([5, 5], False)


def test_two_players_in_one_unbroken_row_are_in_doubt():
    assert sizes(row_at(0, 400, 10), [pile_at(0, 0, 250)])[1]


def test_a_pair_a_little_apart_is_in_doubt_only_if_there_is_a_player_whose_it_could_be():
    tables = [row_at(0, -400) + row_at(0, 400, 4) + row_at(x, 400, 1) for x in range(270, 330, 4)]
    unclear = [socks for socks in tables if sizes(socks, [pile_at(0, 0, 250)], 3) == ([5, 5], True)]
    assert {sizes(socks, [pile_at(0, 0, 250)], 2)[1] for socks in unclear} == {False}


def test_a_whole_deck_laid_out_with_no_heap_is_one_group_and_no_doubt():
    assert sizes([sock for y in range(4) for sock in row_at(0, y * 130, 6)]) == ([24], False)


@pytest.mark.parametrize("seed", range(2000, 2020))
def test_a_generated_table_has_a_group_for_each_player(seed):
    table = whole_table(seed)
    assert by_player(table, from_outlines(table)[0])


def test_a_doubt_about_groups_is_a_remark_in_the_report_and_changes_no_verdict():
    report = verify(whole_table(31).photo(np.random.default_rng(31)))
    assert "grouping" in [warning.code for warning in report.warnings]
    assert "match" in [pair.verdict for pair in report.pairs]


@pytest.mark.parametrize(
    "seed",
    [10084, 12091, 10790, 11393],
    ids=["a pair beyond strays", "pairs beside a pile", "strays before a clump", "two socks of a scatter"],
)
def test_a_table_on_which_laid_and_thrown_socks_are_mixed_up_says_so(seed):
    table = whole_table(seed)
    groups, doubt = from_outlines(table)
    assert doubt or by_player(table, groups)
