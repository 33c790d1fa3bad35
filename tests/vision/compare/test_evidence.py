"""Comparing two socks gives measures, for each material that they may be of."""

from dataclasses import replace

import pytest

from sockcheck.vision.compare.cutout import describe
from sockcheck.vision.compare.evidence import Comparisons, Described
from sockcheck.vision.find.search import find
from sockcheck.vision.intake import load
from tests.vision.scenes import FABRIC, RED, TILE, pairs_of, photo_of


def compared(design, cloth):
    """Three socks of the design, and one with a red toe, taken for cloth with that chance."""
    photo = load(photo_of(pairs_of((design, design), (design, replace(design, toe=RED)))))
    scene = find(photo)
    socks = sorted((replace(sock, fabric=cloth) for sock in scene.socks), key=lambda sock: sock.centre[0])
    return Comparisons([*map(Described, describe(photo, replace(scene, socks=socks), socks))])


@pytest.mark.parametrize(
    ("cloth", "measured"), [(0.01, (True, False)), (0.3, (True, True)), (0.99, (False, True))]
)
def test_only_plausible_materials_are_measured(cloth, measured):
    evidence = compared(TILE, cloth).evidence((0, 1))
    assert (evidence.as_tiles is not None, evidence.as_cloth is not None) == measured


def test_a_changed_toe_shows_in_the_measures_of_either_material():
    tiles, cloth = compared(TILE, 0), compared(FABRIC, 1)
    assert tiles.as_tiles((0, 1)).comparer < 0 < tiles.as_tiles((2, 3)).comparer
    assert cloth.as_cloth((0, 1)).knit < 0 < cloth.as_cloth((2, 3)).knit


def test_neither_fabric_sock_is_favoured_for_coming_first():
    cloth = compared(FABRIC, 1)
    assert cloth.as_cloth((0, 3)) == pytest.approx(cloth.as_cloth((3, 0)), abs=1e-3)
