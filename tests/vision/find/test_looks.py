"""Socks are found whole at any size."""

import cv2
import numpy as np
import pytest

from sockcheck import verify
from sockcheck.vision.find.instances import Instances
from sockcheck.vision.intake import load
from sockcheck.vision.pipeline import look_at
from sockcheck.vision.view.view import View
from tests.vision.scenes import FABRIC, LENGTH, TILE, codes, pairs_of, photo_of, slapped


def find(photo):
    return look_at(View(photo))[1]


@pytest.mark.parametrize("design", [TILE, FABRIC])
@pytest.mark.parametrize("side", [280, 500, 1100])
def test_a_lone_sock_is_one_sock_whether_it_fills_the_frame_or_lies_far_off(design, side):
    sock = pairs_of((design, design))[0]
    scene = find(load(photo_of([sock.moved(side / 2 - sock.x, side / 2 - sock.y)], side, side)))
    (found,) = scene.socks
    assert found.length == pytest.approx(LENGTH, rel=0.2)
    assert found.centre == pytest.approx(side / 2, abs=LENGTH * 0.15)
    assert found.length * scene.zoom > 60  # Below this, the segmenter outlines a sock poorly.


@pytest.mark.parametrize(("design", "cloth"), [(TILE, False), (FABRIC, True)])
def test_the_material_is_known(design, cloth):
    socks = find(load(photo_of(pairs_of((design, design))))).socks
    assert [round(sock.cloth) for sock in socks] == [cloth, cloth]


@pytest.mark.parametrize("size", [(1, 1), (3000, 8), (8, 3000)])
def test_a_picture_of_any_shape_can_be_searched(size):
    assert find(load(cv2.resize(np.full((2, 2, 3), 128, np.uint8), size))).socks == []


def test_socks_that_cannot_be_outlined_are_stacked_and_not_absent(monkeypatch):
    monkeypatch.setattr(Instances, "candidates", lambda _: [])
    report = verify(photo_of(slapped(FABRIC, FABRIC), 440, 440))
    assert (report.summary, codes(report), len(report.stacks)) == ("No pairs found.", {"stacked"}, 1)
