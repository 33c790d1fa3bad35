"""Straightening a sock, on cut-outs drawn for the purpose."""

import cv2
import numpy as np
import pytest

from sockcheck.vision.describe.cutout import DETAIL, HEIGHT, WIDTH, Cutout
from sockcheck.vision.describe.strip import ACROSS, ALONG, strip_of


def look_of(mask):
    """A cut-out that is red above its middle and blue below."""
    detail = np.zeros((int(HEIGHT * DETAIL), int(WIDTH * DETAIL), 3), np.uint8)
    detail[: len(detail) // 2, :, 0] = detail[len(detail) // 2 :, :, 2] = 255
    pixels = cv2.resize(detail, (WIDTH, HEIGHT))
    return Cutout(None, pixels, detail, mask, mask, np.zeros_like(mask), np.eye(3)[:2])


def bent(sag, width=26):
    y = np.linspace(-1, 1, 50)
    line = np.column_stack([WIDTH / 2 + sag * (y**2 - 0.5), HEIGHT / 2 + y * 52]).astype(np.int32)
    return cv2.polylines(np.zeros((HEIGHT, WIDTH), np.float32), [line], False, 1.0, width)


@pytest.mark.parametrize("sag", [-30, -12, 12, 30])
def test_a_bent_sock_fills_the_same_strip_as_a_straight_one(sag):
    straight, curved = (strip_of(look_of(bent(s))).layers[..., 3] > 127 for s in (0, sag))
    assert (straight & curved).sum() / (straight | curved).sum() > 0.85


def test_the_cuff_stays_at_the_top():
    layers = strip_of(look_of(bent(25))).layers
    assert layers[ALONG // 4, ACROSS // 2].tolist() == [255, 0, 0, 255, 0]
    assert layers[ALONG * 3 // 4, ACROSS // 2].tolist() == [0, 0, 255, 255, 0]


def test_slenderness_keeps_the_shape_that_stretching_takes_out():
    slim, stout = (strip_of(look_of(bent(10, width))).slenderness for width in (16, 32))
    assert slim - stout == pytest.approx(np.log(2), abs=0.2)


@pytest.mark.parametrize("area", [np.s_[:0], np.s_[70, 48], np.s_[70], np.s_[:, 48], np.s_[:]])
def test_an_outline_that_is_no_sock_still_gives_a_strip(area):
    mask = np.zeros((HEIGHT, WIDTH), np.float32)
    mask[area] = 1
    strip = strip_of(look_of(mask))
    assert strip.layers.shape == (ALONG, ACROSS, 5)
    assert np.isfinite(strip.source).all()
    assert np.isfinite(strip.slenderness)
