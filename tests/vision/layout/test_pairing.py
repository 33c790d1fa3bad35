from collections import namedtuple

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from sockcheck.vision.layout.pairing import as_laid, loosely_paired, pairing_scores
from sockcheck.vision.layout.spacing import gaps, reading_order
from sockcheck.vision.verdict.ties import likeliest
from tests.vision.outlines import LENGTH, row_at, sock_at

Laid = namedtuple("Laid", "couples tied")


def laid(socks, chance=lambda couple: 0.5):
    choices = as_laid(scores := pairing_scores(socks, gaps(socks)))
    couples = likeliest(choices, chance)
    return Laid(couples, loosely_paired(scores, choices, couples))


def test_a_row_is_paired_as_it_lies_even_if_the_mates_are_neighbours():
    result = laid(row_at(0, 0, 3), chance=lambda couple: float(couple in ((1, 2), (3, 4))))
    assert result.couples == [(0, 1), (2, 3), (4, 5)]
    assert not result.tied


def test_an_evenly_spaced_row_is_paired_from_its_ends():
    socks = [sock_at(x, 0) for x in (0, 45, 85, 130, 170, 215)]
    assert laid(socks).couples == [(0, 1), (2, 3), (4, 5)]


def test_a_sock_on_its_own_stays_single():
    socks = [sock_at(0, 0), sock_at(40, 0), sock_at(400, 0), sock_at(800, 0)]
    assert laid(socks).couples == [(0, 1)]


def test_looks_break_a_tie_and_the_tie_is_reported():
    socks = [sock_at(x, 0) for x in (0, 40, 80)]
    for mates in ((0, 1), (1, 2)):
        result = laid(socks, chance=lambda couple, mates=mates: float(couple == mates))
        assert result.couples == [mates]
        assert result.tied == {0, 1, 2}


def test_a_close_pair_between_two_singles_is_not_split_without_a_word():
    assert laid([sock_at(x, 0) for x in (0, 85, 125, 210)]).tied == {0, 1, 2, 3}


def test_two_singles_near_each_other_are_not_firmly_a_pair():
    assert laid([*row_at(0, 0, 3), sock_at(0, 400), sock_at(110, 400)]).tied == {6, 7}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(2, 14), st.floats(0, 6.28))
def test_no_sock_is_paired_twice_and_turning_the_table_changes_nothing(seed, count, turn):
    rng = np.random.default_rng(seed)
    places, turns = rng.uniform(0, 600, (count, 2)) @ (1, 1j), rng.uniform(0, 6.28, count)
    places[1] = places[0] + 45

    def couples(by):
        moved = places * np.exp(1j * by)
        return laid([sock_at(at.real, at.imag, own + by) for at, own in zip(moved, turns, strict=True)])

    before, after = couples(0), couples(turn)
    members = [sock for couple in before.couples for sock in couple]
    assert len(members) == len(set(members)) >= 2
    assert after == before


def test_an_empty_table_has_no_pairs():
    assert laid([]) == Laid([], set())


def test_reading_order_takes_rows_and_columns_as_a_reader_would():
    two_rows = np.array([(200, 10), (0, 150), (0, 0), (200, 140)])
    column = np.array([(5, 200), (9, 0), (0, 100)])
    assert reading_order(two_rows, LENGTH) == [2, 0, 1, 3]
    assert reading_order(column, LENGTH) == [1, 2, 0]
