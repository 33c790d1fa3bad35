"""From evidence and doubts to a verdict, with no photo."""

from types import SimpleNamespace
from typing import get_args

import pytest

from sockcheck.vision.compare.cloth import AsCloth
from sockcheck.vision.compare.evidence import AsTiles
from sockcheck.vision.doubt import CAUSES, Code, Doubt
from sockcheck.vision.models.folder import Bars
from sockcheck.vision.report import Pair
from sockcheck.vision.verdict.advice import warnings_for
from sockcheck.vision.verdict.judge import ByNames, Weighed, decide, weigh

SAME_TILES, ODD_TILES = AsTiles(-8, 0, 0, 0), AsTiles(10, 0, 0, 0)
SAME_CLOTH = AsCloth(*[0] * len(AsCloth._fields))._replace(pattern=-2.5)
ODD_CLOTH = SAME_CLOTH._replace(pattern=10, grain=0.5, flat_grain=0.5)


def weighed(chance):
    return Weighed(chance, chance, Bars(0.2, 0.8))


@pytest.mark.parametrize(
    ("cloth", "as_tiles", "as_cloth", "verdict"),
    [
        (0, SAME_TILES, None, "match"),
        (0, ODD_TILES, None, "odd"),
        (1, None, SAME_CLOTH, "match"),
        (1, None, ODD_CLOTH, "odd"),
        (0.5, SAME_TILES, SAME_CLOTH, "match"),
        (0.5, ODD_TILES, ODD_CLOTH, "odd"),
        (0.1, ODD_TILES, SAME_CLOTH, "unsure"),
        (0.9, SAME_TILES, ODD_CLOTH, "unsure"),
    ],
)
def test_a_pair_is_odd_only_if_it_is_odd_as_every_plausible_material(cloth, as_tiles, as_cloth, verdict):
    assert decide(weigh(SimpleNamespace(cloth=cloth, as_tiles=as_tiles, as_cloth=as_cloth)), ())[0] == verdict


REMARKS = {"single", "pairing_tie", "grouping", "heap", "stale_profile"}


def test_every_cause_is_in_the_table():
    assert {*CAUSES} == {*get_args(Code)}


@pytest.mark.parametrize("doubt", sorted({*get_args(Code)} - REMARKS))
def test_no_doubt_lets_a_match_pass(doubt):
    assert decide(weighed(0.99), {doubt}) == ("unsure", 0.5)


@pytest.mark.parametrize("doubt", ["stacked", "greyscale", "coloured_light", "glare", "covered", "hand"])
def test_a_difference_counts_where_the_doubt_cannot_have_made_it(doubt):
    assert [decide(weighed(0.01), {doubt, *more})[0] for more in ((), ["dark"], ["face_down"])] == [
        "odd",
        "unsure",
        "unsure",
    ]


def test_socks_that_may_not_have_been_laid_together_may_match_but_are_never_odd():
    assert [decide(weighed(chance), {"pairing_tie"})[0] for chance in (0.99, 0.01)] == ["match", "unsure"]


@pytest.mark.parametrize(
    ("by_looks", "doubts", "names", "verdict"),
    [
        (0.5, (), ByNames(0.99), "match"),
        (0.5, (), ByNames(0.01), "odd"),
        (0.99, {"stacked"}, ByNames(0.99), "match"),
        (0.99, {"blurred"}, ByNames(0.99), "unsure"),
        (0.99, {"stacked"}, ByNames(0.01), "unsure"),
        (0.99, (), ByNames(0.01), "unsure"),
        (0.01, (), ByNames(0.99), "unsure"),
        (0.01, (), ByNames(0.99, ruled=True), "match"),
        (0.01, (), ByNames(0.5), "odd"),
    ],
)
def test_names_settle_a_doubt_but_overturn_the_looks_only_by_a_ruling(by_looks, doubts, names, verdict):
    assert decide(weighed(by_looks), doubts, names=names)[0] == verdict


def said(doubts, verdict):
    pairs = [Pair((0, 1), verdict, 0.5, ()), Pair((2, 3), "match", 0.9, ())]
    return [(one.code, one.socks) for one in warnings_for(doubts, pairs)]


def test_a_cause_comes_first_and_hides_its_symptoms():
    doubts = [Doubt("single", (4,)), Doubt("unclear", (0,)), Doubt("stacked", (1,)), Doubt("missed")]
    assert said([*doubts, Doubt("tilted", (0, 1))], "unsure") == [("tilted", (0, 1)), ("single", (4,))]


@pytest.mark.parametrize("verdict", ["odd", "match"])
def test_a_fault_that_cost_nothing_gets_no_warning(verdict):
    assert said([Doubt("glare", (0,)), Doubt("tilted", (0, 1, 2, 3))], verdict) == []
