"""The one table and deck that all the pictures show."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from training.deck_pictures import sock_pictures
from training.samples import DECK_SEED
from training.scenes.noise import Array, Rng
from training.scenes.sprite import Placed, Sprite, cut_out
from training.scenes.stage import Stage
from training.scenes.surfaces import wood

LENGTH = 200
"""Pixels along a tile."""
WITHIN_A_PAIR, PAIR_TO_PAIR = 135, 355
"""Pixels between the middles of two socks, and of two pairs."""
FLOOR = 0.3, 0.3, 0.32


@cache
def deck() -> list[Sprite]:
    """Neighbouring designs are look-alikes."""
    return [cut_out(picture) for picture in sock_pictures(DECK_SEED, "hard", LENGTH)]


def row(rng: Rng, pairs: Sequence[tuple[int, int]], x: float, y: float) -> list[Placed]:
    """Pairs of the deck's designs, side by side about a point."""
    left = x - (len(pairs) - 1) * PAIR_TO_PAIR / 2 - WITHIN_A_PAIR / 2
    return [
        Placed(deck()[design], left + at * PAIR_TO_PAIR + side * WITHIN_A_PAIR, y, rng.normal(0, 0.04))
        for at, pair in enumerate(pairs)
        for side, design in enumerate(pair)
    ]


def planks(shape: tuple[int, int]) -> Array:
    """The table top, of that height and width."""
    return wood(np.random.default_rng(4), shape, LENGTH)


def laid(rng: Rng, things: Sequence[Placed], ground: Array) -> Array:
    """The things on that ground, with their shadows, as RGB from 0 to 1."""
    stage = Stage(rng, ground)
    for thing in things:
        stage.lay(thing)
    return stage.picture


def as_photo(picture: Array) -> Array:
    """From 0 to 1, to uint8."""
    return np.asarray(np.round(picture.clip(0, 1) * 255), np.uint8)


def from_a_chair(table: Array, aim: tuple[float, float], degrees: float, size: tuple[int, int]) -> Array:
    """The table in a picture of `size` (w, h), from a camera that is so tilted and aims at that point."""
    tilt, distance = np.radians(degrees), size[0]
    slant = np.array([(1, 0, 0), (0, np.cos(tilt), 0), (0, -np.sin(tilt) / distance, 1)])
    to_aim = np.array([(1, 0, -aim[0]), (0, 1, -aim[1]), (0, 0, 1)])
    to_middle = np.array([(1, 0, size[0] / 2), (0, 1, size[1] / 2), (0, 0, 1)])
    return cv2.warpPerspective(table, to_middle @ slant @ to_aim, size, borderValue=FLOOR)
