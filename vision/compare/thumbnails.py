"""A rough and quick distance between socks, to choose those that are worth comparing."""

from collections.abc import Sequence

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.cutout import Look

THUMBNAIL = 16, 24


def _thumbnail(look: Look) -> Array:
    mask, pixels = (
        cv2.resize(layer, THUMBNAIL, interpolation=cv2.INTER_AREA) for layer in (look.mask, look.pixels)
    )
    logs, inside = np.log(pixels.astype(np.float32) + 30), mask**3
    light = np.average(logs.mean(2), weights=inside + 1e-6)
    return np.dstack([(logs - light * 0.7 - 1.5) * inside[..., None], mask * 0.3])


def unlikeness(looks: Sequence[Look], others: Sequence[Look]) -> Array:
    """Between each of `looks` and each of the `others`, flipped whichever way is nearest."""
    stack = np.array([*map(_thumbnail, others)])
    flips = np.stack([stack, stack[:, ::-1], stack[:, :, ::-1], stack[:, ::-1, ::-1]])
    return np.array([((flips - _thumbnail(look)) ** 2).sum((2, 3, 4)).min(0) for look in looks])
