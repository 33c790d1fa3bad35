"""What is said of a pair of fabric socks that is not a match."""

import math
from dataclasses import replace

import cv2
import pytest

from sockcheck import verify
from sockcheck.vision.compare.evidence import Comparisons
from sockcheck.vision.intake import load
from sockcheck.vision.pipeline import examine
from sockcheck.vision.verdict.explain import to_compare
from sockcheck.vision.view.view import View
from tests.vision.scenes import BLUE, FABRIC, GREEN, LENGTH, RED, STRIPES, WHITE, pairs_of, photo_of, slapped
from training.scenes.design import Mark

PLAIN = replace(FABRIC, base=BLUE, heel=None, toe=None, cuff=None, stripes=(), marks=())
BLACK, GREY = (0.08, 0.08, 0.09), (0.5, 0.5, 0.5)


def first_difference(things):
    (pair,) = verify(photo_of(things)).pairs
    assert (pair.verdict, pair.reason) == ("odd", None)
    return pair.differences[0]


def test_colour_is_named_before_length():
    long, short = pairs_of((replace(PLAIN, base=BLACK), replace(PLAIN, base=GREY)))
    difference = first_difference([long, replace(short, scale=0.7)])
    assert (difference.text, difference.what) == ("One is black and one is grey.", "colour")


def test_socks_of_one_colour_can_differ_in_length():
    long, short = pairs_of((PLAIN, PLAIN))
    assert first_difference([long, replace(short, scale=0.65)]).text == "One is longer than the other."


def test_stripes_are_told_from_plain():
    stripes = replace(STRIPES, start=-PLAIN.shape.leg, end=PLAIN.shape.foot, count=9, duty=0.3)
    striped = replace(PLAIN, stripes=(replace(stripes, colours=(WHITE,)),))
    assert first_difference(pairs_of((PLAIN, striped))).text == "One has stripes and one is plain."


def test_a_mark_that_only_one_sock_has_is_ringed():
    marked = replace(PLAIN, marks=(Mark(0, -PLAIN.shape.leg / 2, 0, 0.45, RED),))
    photo = photo_of(pairs_of((PLAIN, marked)))
    findings = examine(View(load(photo)))
    reason = to_compare(findings.comparisons[0, 1])
    red = cv2.findNonZero(cv2.inRange(photo, (150, 0, 0), (255, 80, 80))).mean(0).ravel()
    assert (reason.code, reason.where) == ("look_alike", "leg")
    assert math.dist(reason.rings[1][:2], red) < reason.rings[1][2] < LENGTH / 4


def test_what_to_compare_names_the_part():
    seen = examine(View(load(photo_of(pairs_of((FABRIC, replace(FABRIC, toe=GREEN))))))).comparisons.socks
    assert (
        to_compare(Comparisons(seen)[0, 1]).text == "These are hard to tell apart. Compare them at the toe."
    )


@pytest.mark.parametrize(
    ("photo", "code"),
    [
        (lambda: photo_of(slapped(FABRIC, FABRIC)), "stacked"),
        (lambda: photo_of(pairs_of((FABRIC, FABRIC))) // 9, "dark"),
    ],
)
def test_an_unsure_pair_has_its_warning_as_a_reason(photo, code):
    report = verify(photo())
    (pair,) = report.pairs
    assert (pair.verdict, pair.reason.code, len(pair.reason.rings)) == ("unsure", code, 2)
    assert pair.reason.text in [warning.text for warning in report.warnings]
    assert code in [doubt.code for doubt in report.doubts]
