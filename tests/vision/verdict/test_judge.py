"""From evidence and doubts to a verdict, with no photo."""

import pytest

from sockcheck.vision.compare.evidence import AsCloth, AsTiles, Evidence
from sockcheck.vision.verdict.doubts import TEXTS
from sockcheck.vision.verdict.judge import Weighed, decide, weigh

SAME_TILES, ODD_TILES = AsTiles(-8, 0, 0, 0), AsTiles(10, 0, 0, 0)
SAME_CLOTH, ODD_CLOTH = AsCloth(-6, 0, 0), AsCloth(10, 0, 0)


@pytest.mark.parametrize(
    ("evidence", "verdict"),
    [
        (Evidence(0, SAME_TILES, None), "match"),
        (Evidence(0, ODD_TILES, None), "odd"),
        (Evidence(1, None, SAME_CLOTH), "match"),
        (Evidence(1, None, ODD_CLOTH), "odd"),
        (Evidence(0.5, SAME_TILES, SAME_CLOTH), "match"),
        (Evidence(0.5, ODD_TILES, ODD_CLOTH), "odd"),
        (Evidence(0.1, ODD_TILES, SAME_CLOTH), "unsure"),
        (Evidence(0.9, SAME_TILES, ODD_CLOTH), "unsure"),
    ],
)
def test_a_pair_is_odd_only_if_it_is_odd_as_every_plausible_material(evidence, verdict):
    assert decide(weigh(evidence), ())[0] == verdict


@pytest.mark.parametrize("doubt", TEXTS)
def test_no_doubt_lets_a_match_pass(doubt):
    assert decide(Weighed(0.99, 0.99), {doubt}) == ("unsure", 0.5)


@pytest.mark.parametrize(("doubt", "verdict"), [("stacked", "odd"), ("greyscale", "odd"), ("dark", "unsure")])
def test_a_difference_counts_where_the_doubt_cannot_have_made_it(doubt, verdict):
    assert decide(Weighed(0.01, 0.01), {doubt})[0] == verdict


def test_socks_that_may_not_have_been_laid_together_may_match_but_are_never_odd():
    assert [decide(Weighed(chance, chance), (), tied=True)[0] for chance in (0.99, 0.01)] == [
        "match",
        "unsure",
    ]


@pytest.mark.parametrize(
    ("knit", "yarn", "verdict"),
    [(0.5, -2, "match"), (0.5, 3, "odd"), (1.8, -4, "unsure"), (3.3, -2, "unsure")],
)
def test_the_yarn_settles_a_doubt_but_outweighs_no_difference(knit, yarn, verdict):
    assert decide(weigh(Evidence(1, None, AsCloth(knit, 0, 0), yarn)), ())[0] == verdict
