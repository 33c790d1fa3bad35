"""What the segmenter found. Points are (x, y) in pixels of the picture that it looked at, at full size."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.report import Box, Point, Where
from sockcheck.vision.view.view import View

PARTS: tuple[Where, ...] = ("cuff", "leg", "heel", "foot", "toe")
CLEAR_BELIEF = 0.8
"""The chance of being a sock from which a verdict may rest on it."""
CORNER_ERROR = 0.004
"""Lengths by which a report's outline may stray."""


@dataclass(frozen=True, eq=False)
class Region:
    """Anything with an outline: (N, 2) float32 points, close together."""

    outline: Array

    @cached_property
    def area(self) -> float:
        """In square pixels."""
        return float(cv2.contourArea(self.outline))

    @cached_property
    def centre(self) -> Array:
        """The centre of its area."""
        moments = cv2.moments(self.outline)
        if not moments["m00"]:
            return np.asarray(self.outline.mean(0))
        return np.array([moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]])

    @cached_property
    def length(self) -> float:
        """The longest way across it, in pixels."""
        return 2 * float(cv2.minEnclosingCircle(self.outline)[1])

    @cached_property
    def axis(self) -> float:
        """The direction in which it is longest, in radians."""
        moments = cv2.moments(self.outline)
        return float(np.arctan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"]) / 2)

    @cached_property
    def box(self) -> Box:
        """The upright box round it."""
        return box_round(self.outline)

    def holds(self, point: Array) -> bool:
        """Whether the point lies within it."""
        return cv2.pointPolygonTest(self.outline, point.tolist(), False) >= 0

    def in_photo(self, view: View) -> "Region":
        """The same thing in pixels of the photo that the view is of."""
        return Region(view.within_photo(self.outline).astype(np.float32))

    def corners(self) -> tuple[Point, ...]:
        """The outline in few enough whole-number points for a report."""
        points = cv2.approxPolyDP(self.outline, self.length * CORNER_ERROR, closed=True)[:, 0]
        return tuple(whole(point) for point in points)


@dataclass(frozen=True, eq=False)
class FoundSock(Region):
    """A sock. `parts` holds the middle of each of PARTS. Its outline takes in what others have `covered`.

    The rest are chances: that it is cloth, that it is a sock, and that nine tenths of it show in its outline.
    """

    parts: Array
    cloth: float
    belief: float = 1.0
    intact: float = 1.0
    covered: tuple[Array, ...] = ()
    cloth_odds: float = 0.0
    """The network's own log odds of cloth, before the rest of the table has had its say."""


@dataclass(frozen=True)
class Scene:
    """All that is on the table. `zoom` is the size at which it was seen, as a share of the photo's.

    `scraps` look like sock, but are too little to be one. `tangles` are socks that could not be told apart.
    """

    socks: list[FoundSock]
    hands: list[Region]
    heaps: list[Region]
    zoom: float = 1.0
    scraps: list[FoundSock] = field(default_factory=list)
    tangles: list[Region] = field(default_factory=list)


def whole(point: Array) -> Point:
    """A point in whole pixels."""
    return round(float(point[0])), round(float(point[1]))


def box_round(points: Array) -> Box:
    """The upright box round (N, 2) points."""
    return (*whole(points.min(0)), *whole(points.max(0)))


def usual_length(socks: Sequence[Region]) -> float:
    """The length of the sock that the median sock pixel belongs to, which crumbs cannot drag down."""
    ordered = sorted(socks, key=lambda sock: sock.length)
    areas = np.cumsum([sock.area for sock in ordered])
    return ordered[int(np.searchsorted(areas, areas[-1] / 2))].length
