"""Cardboard keeps its outline, and cloth does not."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from sockcheck.vision.find.material import makes, with_material
from tests.vision.outlines import sock_at
from tests.vision.scenes import PRINT_LIKE, TILE, sprite


def outlined(design, seed, x, view=((1, 0), (0, 1)), odds=0.0):
    edges, _ = cv2.findContours(
        (sprite(design, seed).alpha > 0.5).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
    )
    outline = max(edges, key=len)[:, 0] @ np.array(view) + (x, 0)
    return replace(sock_at(x, 0), outline=outline.astype(np.float32), cloth_odds=odds)


@pytest.mark.parametrize("view", [((1, 0), (0, 1)), ((-1, 0), (0, 1)), ((0.6, 0.8), (-0.5, 0.4))])
def test_one_outline_speaks_for_cardboard_however_flipped_turned_or_tilted(view):
    assert [make.misfit for make in makes([outlined(TILE, 0, 0), outlined(TILE, 0, 300, view)])] == [-1, -1]


def test_socks_that_each_lie_their_own_way_are_cloth():
    socks = with_material([outlined(PRINT_LIKE, seed, 300 * seed) for seed in range(6)])
    assert min(sock.cloth for sock in socks) > 0.5


def test_outlines_do_not_overrule_what_is_plain_to_see():
    assert with_material([outlined(TILE, 0, x, odds=8) for x in (0, 300)])[0].cloth > 0.9
    bent = [outlined(PRINT_LIKE, seed, 300 * seed, odds=-8) for seed in range(6)]
    assert with_material(bent)[0].cloth < 0.15


def test_a_lone_sock_has_nothing_to_be_compared_with():
    assert makes([outlined(TILE, 0, 0)])[0].misfit == 0
