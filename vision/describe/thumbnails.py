"""A rough and quick distance between socks, to choose those that are worth comparing."""

from collections.abc import Sequence

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.describe.cutout import Cutout

THUMBNAIL = 16, 24


def thumbnail_of(cutout: Cutout) -> Array:
    """The sock's colours, with most of the light taken out, and its outline."""
    mask, pixels = (
        cv2.resize(layer, THUMBNAIL, interpolation=cv2.INTER_AREA) for layer in (cutout.mask, cutout.pixels)
    )
    logs, inside = np.log(pixels.astype(np.float32) + 30), mask**3
    light = np.average(logs.mean(2), weights=inside + 1e-6)
    return np.dstack([(logs - light * 0.7 - 1.5) * inside[..., None], mask * 0.3])


def unlikeness(socks: Sequence[Array], others: Sequence[Array]) -> Array:
    """Between each thumbnail of `socks` and each of the `others`, flipped whichever way is nearest."""
    own, flat = np.array(socks), np.reshape(others, (len(others), -1))
    flips = np.reshape([own, own[:, ::-1], own[:, :, ::-1], own[:, ::-1, ::-1]], (4 * len(own), -1))
    squares = np.array([((flat - one) ** 2).sum(1) for one in flips])
    return np.asarray(squares.reshape(4, len(own), -1).min(0))
