"""Tells which of some learnt tiles one is, by looking only where those differ from each other."""

from collections.abc import Sequence

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.align import overlay, refitted
from sockcheck.vision.compare.cutout import Look

STEP = 0.25
"""Between the logarithms of two colours that differ to the eye, and not by the light."""
SLACK = np.ones((5, 5), np.uint8)
"""An overlay is a pixel or two out here and there."""
RIM = np.ones((7, 7), np.uint8)
"""Next to an outline there may be some table, or some of the tile on top."""
PIXELS_PER_ODDS = 12.0
"""The smallest detail of a tile covers about twice this many pixels of a cut-out."""
MOST_LEAD = 8.0


def _logs(pixels: Array) -> Array:
    return np.asarray(np.log(cv2.GaussianBlur(pixels, (0, 0), 0.8) + np.float32(30)))


def _in_one_light(logs: Array, other: Array, shown: Array) -> Array:
    return np.asarray(logs + np.median((other - logs)[shown], 0))


def _strays(logs: Array, other: Array) -> Array:
    """How far each pixel's colour is from any that the other picture has near that place."""
    nearest = logs.clip(cv2.erode(other, SLACK), cv2.dilate(other, SLACK))
    return np.asarray(np.linalg.norm(logs - nearest, axis=2))


def leads(seen: Look, tile: Look, rivals: Sequence[Look]) -> Array:
    """The log odds that `seen` is the `tile` and not each rival: 0 if all that differs is out of sight."""
    own, laid = _logs(seen.pixels), overlay(seen, tile)
    fits = laid, refitted(seen, tile, laid)
    laid = min(fits, key=lambda fit: float(np.std((own - _logs(fit.pixels))[seen.mask > 0.5], 0).sum()))
    shown = cv2.erode(np.minimum(seen.mask, laid.mask), RIM) > 0.5
    if not shown.any():
        return np.zeros(len(rivals))

    def over_seen(pixels: Array) -> Array:
        moved = cv2.remap(pixels, laid.source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return _in_one_light(_logs(moved), own, shown)

    first, votes = over_seen(tile.pixels), []
    for rival in rivals:
        second = over_seen(overlay(tile, rival).pixels)
        telling = shown & (np.maximum(_strays(first, second), _strays(second, first)) > STEP)
        for_first, for_second = (_strays(own, one)[telling] < STEP / 2 for one in (first, second))
        votes.append(int(for_first.sum()) - int(for_second.sum()))
    return np.asarray(np.clip(np.array(votes) / PIXELS_PER_ODDS, -MOST_LEAD, MOST_LEAD))
