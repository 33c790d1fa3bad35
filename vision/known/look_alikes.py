"""Tells which of two learnt tiles one is, by looking only where those differ from each other."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.align import Overlay, overlay
from sockcheck.vision.describe.cutout import Cutout

STEP = 0.25
"""Between the logarithms of two colours that differ to the eye, and not by the light."""
SLACK = np.ones((5, 5), np.uint8)
"""An overlay is a pixel or two out here and there."""
RIM = np.ones((7, 7), np.uint8)
"""Next to an outline there may be some table, or some of the tile on top."""
PIXELS_PER_ODDS = 12.0
"""The smallest detail of a tile covers about twice this many pixels of a cut-out."""
MOST_LEAD = 8.0


class Telling(NamedTuple):
    """The pixels of a tile that a rival has otherwise, and the `ranges` of both there."""

    places: Array
    ranges: Array


def _logs(pixels: Array) -> Array:
    return np.asarray(np.log(cv2.GaussianBlur(pixels, (0, 0), 0.8) + np.float32(30)))


def _over(tile: Cutout, other: Overlay) -> tuple[Array, Array, Array]:
    """The colours of the tile and of the other in its light, and where both show."""
    own, logs = _logs(tile.pixels), _logs(other.pixels)
    shown = cv2.erode(np.minimum(tile.mask, other.mask), RIM) > 0.5
    return own, logs + (np.median((own - logs)[shown][::4], 0) if shown.any() else 0), shown


def _range(logs: Array) -> Array:
    """The least and the most of each colour near each pixel."""
    return np.stack([cv2.erode(logs, SLACK), cv2.dilate(logs, SLACK)])


def _strays(logs: Array, within: Array) -> Array:
    return np.asarray(np.linalg.norm(logs - logs.clip(*within), axis=-1))


@lru_cache(maxsize=400)
def _telling(tile: Cutout, rival: Cutout) -> Telling:
    own, other, shown = _over(tile, overlay(tile, rival))
    ranges = np.stack([_range(own), _range(other)])
    places = shown & (np.maximum(_strays(own, ranges[1]), _strays(other, ranges[0])) > STEP)
    return Telling(places, ranges[:, :, places])


def leads(tile: Cutout, seen: Overlay, rivals: Sequence[Cutout]) -> list[float]:
    """The log odds that what was `seen` is the `tile` and not each rival: 0 if all that differs is hidden."""
    _, logs, shown = _over(tile, seen)

    def lead(places: Array, ranges: Array) -> float:
        own, other = ((_strays(logs[places], one) < STEP / 2)[shown[places]].sum() for one in ranges)
        return float(np.clip((own - other) / PIXELS_PER_ODDS, -MOST_LEAD, MOST_LEAD))

    return [lead(*_telling(tile, rival)) for rival in rivals]
