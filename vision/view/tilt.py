"""Estimates a camera's tilt: it is the one that makes the socks most alike in size once it is taken out."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.report import ImageSize
from sockcheck.vision.view.plane import Plane

DEGREES, BEARINGS = np.arange(10, 61, 5), np.arange(0, 360, 15)
FOCAL_LENGTHS = 0.8, 1.3
"""In long sides of the photo: a phone's main camera, and a webcam or a phone that has zoomed in."""
OUTLINE_ERROR = 0.015
"""By how much the logarithms of two equal socks' sizes differ, as outlines are not exact."""
MOST_MISFIT = 0.25
"""A sock whose size is further from the others' than this is simply another size, or half hidden."""
USUAL_DEGREES = 25.0
"""The spread of the tilts that people hold a camera at."""
FAR_SIDE_UP = 1.0
"""The log odds in favour of the way that most people hold a phone."""
NEAREST_HORIZON = 0.15
"""No sock lies where the table is drawn smaller than this, as a share of its scale in the photo's middle."""


class Tilt(NamedTuple):
    """The camera leans by `degrees`, and the table is furthest away towards `bearing`, clockwise from x."""

    degrees: float
    bearing: float
    focal_length: float

    def plane(self, image: ImageSize) -> Plane:
        """The table that a photo of this size shows."""
        (to_table,) = _to_table(np.array([self]), image)
        return Plane(image, np.linalg.inv(to_table), (image.width / 2, image.height / 2))


UPRIGHT = Tilt(0, 0, 1)
TILTS = np.array([UPRIGHT, *product(DEGREES, BEARINGS, FOCAL_LENGTHS)])


def _to_table(tilts: Array, image: ImageSize) -> Array:
    """For each tilt, the homography from the photo to the table. It keeps the scale across the middle."""
    (leans, bearings), focal_lengths = np.radians(tilts.T[:2]), tilts[:, 2] * max(image.width, image.height)
    away, matrices = (
        np.column_stack([np.cos(bearings), np.sin(bearings)]),
        np.tile(np.eye(3), (len(tilts), 1, 1)),
    )
    matrices[:, :2, :2] += away[:, None] * away[..., None] * (1 / np.cos(leans) - 1)[:, None, None]
    matrices[:, 2, :2] = -away * (np.tan(leans) / focal_lengths)[:, None]
    return np.asarray(matrices @ [(1, 0, -image.width / 2), (0, 1, -image.height / 2), (0, 0, 1)])


def _log_sizes(outlines: Sequence[Array], homographies: Array) -> tuple[Array, Array, Array]:
    """Through each homography, each outline's length and width. Also its depth, and each outline's centre."""
    moments = [cv2.moments(outline) for outline in outlines]
    areas = np.array([max(one["m00"], 1) for one in moments])
    centres = np.array([(one["m10"], one["m01"]) for one in moments]) / areas[:, None]
    spreads = np.array([[(one["mu20"], one["mu11"]), (one["mu11"], one["mu02"])] for one in moments])
    mapped = np.einsum("tij,sj->tsi", homographies, np.column_stack([centres, np.ones(len(centres))]))
    depths = mapped[..., 2].clip(NEAREST_HORIZON)[..., None, None]
    slopes = (
        homographies[:, None, :2, :2] - mapped[..., :2, None] / depths * homographies[:, None, 2:, :2]
    ) / depths
    flat = slopes @ (spreads / areas[:, None, None] + np.eye(2)) @ slopes.swapaxes(2, 3)
    middle = (flat[..., 0, 0] + flat[..., 1, 1]) / 2
    apart = np.hypot((flat[..., 0, 0] - flat[..., 1, 1]) / 2, flat[..., 0, 1])
    return np.log(np.stack([middle + apart, middle - apart], 2)) / 2, mapped[..., 2], centres


def _log_misfit(steps: Array) -> Array:
    return np.asarray(np.log(np.abs(steps).clip(max=MOST_MISFIT).mean(1) + OUTLINE_ERROR).sum(1))


def tilt_of(outlines: Sequence[Array], image: ImageSize, least_degrees: float = 0) -> tuple[Tilt, float]:
    """The likeliest tilt of at least so many degrees, and its log odds against none.

    A baby's socks may lie beside a father's, so each sock is held against its neighbour, which is mostly
    its mate, as well as against all the others.
    """
    if len(outlines) < 2:
        return UPRIGHT, 0.0
    sizes, depths, centres = _log_sizes(outlines, _to_table(TILTS, image))
    neighbours = np.linalg.norm(centres[:, None] - centres, axis=2).argsort(1)[:, 1]
    pairs = len(outlines) / 2
    odds = -pairs * _log_misfit(sizes - sizes[:, neighbours])
    odds -= (pairs - 1) * _log_misfit(sizes - np.median(sizes, 1, keepdims=True))
    degrees, bearings, _ = TILTS.T
    odds += FAR_SIDE_UP * (np.abs(bearings - 270) <= 15) - (degrees / USUAL_DEGREES) ** 2 / 2
    odds -= odds[0]
    odds[(depths.min(1) < NEAREST_HORIZON) | (degrees < least_degrees)] = -np.inf
    return Tilt(*TILTS[odds.argmax()].tolist()), float(odds.max())
