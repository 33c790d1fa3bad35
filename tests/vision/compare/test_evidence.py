"""Comparing two socks gives measures, for each material that they may be of."""

from dataclasses import replace
from functools import cache

import pytest

from sockcheck.vision.compare.evidence import Evidence
from sockcheck.vision.intake import load
from sockcheck.vision.pipeline import examine
from sockcheck.vision.view.view import View
from tests.vision.scenes import FABRIC, RED, TILE, pairs_of, photo_of, slapped


@cache
def compared(design):
    """Three socks of the design, and one with a red toe."""
    return examine(
        View(load(photo_of(pairs_of((design, design), (design, replace(design, toe=RED))))))
    ).comparisons


def test_a_changed_toe_shows_in_the_measures_of_either_material():
    tiles, cloth = compared(TILE), compared(FABRIC)
    assert tiles[0, 1].as_tiles.comparer < 0 < tiles[2, 3].as_tiles.comparer
    assert cloth[0, 1].as_cloth.pattern < 0 < cloth[2, 3].as_cloth.pattern


def test_neither_fabric_sock_is_favoured_for_coming_first():
    cloth = compared(FABRIC)
    assert cloth[0, 3].as_cloth == pytest.approx(cloth[3, 0].as_cloth, abs=1e-3)


def test_the_sizes_of_socks_in_two_photos_say_nothing():
    first, second = compared(FABRIC).socks[:2]
    larger = replace(second.cutout.sock, outline=second.cutout.sock.outline * 2)
    second = replace(second, cutout=replace(second.cutout, sock=larger))
    assert (
        Evidence(first, second, two_photos=True).as_cloth.flat_size
        == 0
        < Evidence(first, second).as_cloth.flat_size
    )


def test_a_partly_hidden_tile_is_overlaid_at_its_own_size():
    evidence = examine(View(load(photo_of(slapped(TILE, TILE))))).comparisons[0, 1]
    (xx, xy), (yx, yy) = evidence.overlay.warp[:, 1:3]
    assert evidence.as_tiles.missing > 0.5 > evidence.as_tiles.comparer
    assert xx * yy - xy * yx == pytest.approx(1, abs=0.15)
