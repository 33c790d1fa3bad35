"""A photo that cannot prove a verdict gives unsure and advice, not a guess."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from sockcheck import verify
from tests.vision.scenes import FABRIC, GREEN, STRIPES, TILE, codes, pairs_of, photo_of, slapped, verdicts
from training.scenes.hands import arm
from training.scenes.sprite import Placed

SPOILT = {
    "dark": lambda photo: photo // 9,
    "blurred": lambda photo: cv2.GaussianBlur(photo, (0, 0), 7),
    "small": lambda photo: cv2.resize(photo, None, fx=0.18, fy=0.18, interpolation=cv2.INTER_AREA),
}


@pytest.fixture(scope="module")
def things():
    return pairs_of((TILE, TILE), (TILE, replace(TILE, heel=GREEN)), (TILE, TILE))


@pytest.mark.parametrize("code", SPOILT)
def test_a_poor_photo_gets_advice_and_no_firm_verdict(things, code):
    report = verify(SPOILT[code](photo_of(things)))
    assert code in codes(report)
    assert verdicts(report) == ["unsure"] * 3


def test_a_lamp_in_the_picture_does_not_light_the_socks(things):
    photo = photo_of(things) // 9
    photo[:40, :150] = 255
    assert "dark" in codes(verify(photo))


def test_a_photo_too_blurred_to_find_socks_in_gets_advice(things):
    assert "blurred" in codes(verify(cv2.GaussianBlur(photo_of(things), (0, 0), 16)))


@pytest.mark.parametrize("tint", [(1, 1, 1), (1, 0.85, 0.6)])
def test_one_hue_can_show_an_odd_pattern_but_cannot_prove_a_match(tint):
    other = replace(TILE, stripes=(replace(STRIPES, style="along"),))
    grey = cv2.cvtColor(photo_of(pairs_of((TILE, TILE), (TILE, other))), cv2.COLOR_RGB2GRAY)
    photo = (grey[..., None] * tint).astype(np.uint8)
    photo[-30:, -30:] = 255, 128, 0  # a camera's date stamp
    report = verify(photo)
    assert (verdicts(report), codes(report)) == (["unsure", "odd"], {"greyscale"})


@pytest.mark.parametrize("up", [165, 230, 260])
def test_a_pair_that_the_frame_cuts_is_not_passed(up):
    things = pairs_of((TILE, TILE), (TILE, replace(TILE, cuff=GREEN)))
    report = verify(photo_of([*things[:2], *(thing.moved(0, -up) for thing in things[2:])]))
    assert (report.verdict, sorted(verdicts(report))) == ("unsure", ["match", "unsure"])
    assert "cut_off" in codes(report)


def test_a_hand_holds_up_only_the_pair_that_it_covers(things):
    hand = Placed(arm(np.random.default_rng(1001), 230), 930, 600)
    report = verify(photo_of([*things, hand], height=700))
    assert (verdicts(report), len(report.hands)) == (["match", "odd", "unsure"], 1)
    assert "hand" in codes(report)


def test_a_pair_that_a_hand_nearly_hides_is_not_overlooked(things):
    hand = Placed(arm(np.random.default_rng(1001), 330), 525, 600)
    report = verify(photo_of([*things, hand], height=700))
    assert (report.verdict, verdicts(report).count("match")) == ("unsure", 2) and "hand" in codes(report)


@pytest.mark.parametrize("design", [TILE, FABRIC])
def test_a_sock_that_its_mate_partly_hides_is_found_and_is_no_firm_match(design):
    report = verify(photo_of(slapped(design, design)))
    assert (len(report.socks), verdicts(report), codes(report)) == (2, ["unsure"], {"stacked"})


@pytest.mark.parametrize("design", [TILE, FABRIC])
def test_a_difference_that_shows_on_a_partly_hidden_sock_is_odd(design):
    assert verdicts(verify(photo_of(slapped(replace(design, base=GREEN), design)))) == ["odd"]


def test_one_sock_on_top_of_another_is_not_passed():
    things = pairs_of((TILE, TILE), (replace(TILE, heel=GREEN, base=GREEN), TILE))
    report = verify(photo_of([*things[:3], things[3].moved(-102, 10)]))
    assert report.verdict != "all_match"
    assert verdicts(report).count("match") == 1


def test_more_socks_than_can_be_judged_are_never_all_a_match():
    photo = np.tile(photo_of(pairs_of((TILE, TILE)), 400, 400)[40:, 20:380], (8, 9, 1))
    report = verify(photo)
    assert (report.verdict, "crowded" in codes(report)) == ("unsure", True)
