"""Socks are found whole at any size."""

import cv2
import numpy as np
import pytest

from sockcheck.vision.find.search import GOOD_LENGTHS, best_sight
from sockcheck.vision.intake import load
from tests.vision.scenes import FABRIC, LENGTH, TILE, pairs_of, photo_of


def find(photo):
    return best_sight(photo).scene()


@pytest.mark.parametrize("design", [TILE, FABRIC])
@pytest.mark.parametrize("side", [280, 500, 1100])
def test_a_lone_sock_is_one_sock_whether_it_fills_the_frame_or_lies_far_off(design, side):
    sock = pairs_of((design, design))[0]
    scene = find(load(photo_of([sock.moved(side / 2 - sock.x, side / 2 - sock.y)], side, side)))
    (found,) = scene.socks
    assert found.length == pytest.approx(LENGTH, rel=0.2)
    assert found.centre == pytest.approx(side / 2, abs=LENGTH * 0.15)
    assert GOOD_LENGTHS[0] * 0.9 < found.length * scene.zoom < GOOD_LENGTHS[1] * 1.1


@pytest.mark.parametrize(("design", "cloth"), [(TILE, False), (FABRIC, True)])
def test_the_material_is_known(design, cloth):
    socks = find(load(photo_of(pairs_of((design, design))))).socks
    assert [round(sock.cloth) for sock in socks] == [cloth, cloth]


@pytest.mark.parametrize("size", [(1, 1), (3000, 8), (8, 3000)])
def test_a_picture_of_any_shape_can_be_searched(size):
    assert find(load(cv2.resize(np.full((2, 2, 3), 128, np.uint8), size))).socks == []
