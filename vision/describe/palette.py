"""A sock's colours and how busy they are, which stay the same however it is crumpled."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from skimage.color import rgb2lab

from sockcheck.vision.arrays import Array
from sockcheck.vision.describe.cutout import Cutout

SHARES = np.linspace(0.04, 0.96, 12)
"""The quantiles by which a spread of values is described."""
AXES = np.array([(1, -1, 0), (0, 1, -1), (1, 0, -1), (0.5, -1, 0.5), (1 / 3, 1 / 3, 1 / 3)], np.float32)
"""Four hues, and last the lightness, from the logarithms of red, green and blue."""
GRAINS = 0.012, 0.03, 0.08
"""Sizes of detail, in roots of a sock's area: from yarn to a motif."""
PALETTE_BLACK_LEVEL = 20
"""Added to each level before its logarithm, since the hue of black is noise."""


@dataclass(frozen=True)
class Palette:
    """`levels` is (SHARES, AXES), and `detail` the logarithm of the contrast at each of GRAINS.

    `lab` is the sock's mean colour in CIELAB, and `motley` how far its hues stray from that.
    """

    levels: Array
    detail: Array
    lab: Array
    motley: float


class Contrast(NamedTuple):
    """How far two palettes lie apart."""

    hue: float
    shade: float
    """In their usual lightness, which a shadow also changes."""
    spread: float
    """In how far their lightness strays from that."""
    grain: float


def palette_of(cutout: Cutout) -> Palette:
    """Of what shows of the sock, less its edge."""
    mask = cv2.erode(cv2.resize(cutout.mask, cutout.detail.shape[1::-1]), np.ones((7, 7), np.uint8))
    inside, logs = mask >= mask.max() * 0.9, np.log(cutout.detail + np.float32(PALETTE_BLACK_LEVEL))
    levels = cv2.transform(cv2.GaussianBlur(logs, (0, 0), 1), AXES)
    light, cover, size = logs.mean(2) * inside, inside.astype(np.float32), np.sqrt(inside.sum())
    blurs = [
        cv2.GaussianBlur(light, (0, 0), grain * size + 0.3)[inside]
        / cv2.GaussianBlur(cover, (0, 0), grain * size + 0.3)[inside]
        for grain in (0, *GRAINS)
    ]
    detail = np.log(np.abs(np.diff(blurs, axis=0)).mean(1) + 0.004)
    labs = rgb2lab(cutout.detail[inside][:: inside.sum() // 500 + 1])
    motley = float(np.linalg.norm(labs[:, 1:].std(0)))
    return Palette(np.quantile(levels[inside], SHARES, 0), detail, labs.mean(0), motley)


def contrasts(some: Sequence[Palette], others: Sequence[Palette]) -> Array:
    """The `Contrast` of each to each other: roots, as a small step says much, and a vast one little more."""
    steps = np.array([one.levels for one in some])[:, None] - [other.levels for other in others]
    grains = np.array([one.detail for one in some])[:, None] - [other.detail for other in others]
    shade = np.median(steps[..., -1], 2, keepdims=True)
    gaps = steps[..., :-1].reshape(len(some), len(others), -1), shade, steps[..., -1] - shade, grains
    return np.asarray(np.dstack([np.abs(gap).mean(2) for gap in gaps]) ** 0.5)
