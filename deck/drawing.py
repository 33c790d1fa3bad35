"""Vector drawings, from which both the pictures and the PDF are made.

Lengths are millimetres on the printed tile, x to the right and y down.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]
"""Shape (N, 2)."""
Colour = tuple[int, int, int]
"""sRGB, 0 to 255."""

CURVE_STEPS = 72
"""Corners in a full circle: no facet shows on the largest one that we print."""


@dataclass(frozen=True, eq=False)
class Shape:
    """A filled polygon with an optional edge line or, with no fill, an open line."""

    points: Points
    fill: Colour | None = None
    line: Colour | None = None
    width: float = 0.0

    def placed(self, at: ArrayLike, scale: float = 1.0) -> "Shape":
        """The same shape, scaled about the origin and then moved."""
        return replace(self, points=self.points * scale + np.asarray(at), width=self.width * scale)


@dataclass(frozen=True, eq=False)
class Tile:
    """Something to cut out. Its shapes reach past `outline` to `bleed`, so a wobbly cut shows no paper."""

    outline: Points
    bleed: Points
    shapes: tuple[Shape, ...]


def path(*points: tuple[float, float]) -> Points:
    """Straight lines through the points."""
    return np.array(points, dtype=np.float64)


def box(left: float, top: float, width: float, height: float) -> Points:
    """An upright rectangle."""
    return path((left, top), (left + width, top), (left + width, top + height), (left, top + height))


def arc(x: float, y: float, radius: float, start: float, stop: float, *, squash: float = 1.0) -> Points:
    """Part of a circle, in degrees clockwise from three o'clock. `squash` is its height over its width."""
    angles = np.radians(np.linspace(start, stop, CURVE_STEPS))
    return np.column_stack([x + radius * np.cos(angles), y + radius * squash * np.sin(angles)])


def oval(x: float, y: float, radius: float, squash: float = 1.0) -> Points:
    """A circle, or an ellipse whose height is `squash` times its width."""
    return arc(x, y, radius, 0, 360, squash=squash)


def rosette(radius: float, lobes: int, depth: float) -> Points:
    """A circle about the origin with round lobes, one of them at the top."""
    angles = np.linspace(0, 2 * np.pi, lobes * 24, endpoint=False)
    reach = radius - depth + depth * np.abs(np.cos(angles * lobes / 2))
    return np.column_stack([reach * np.sin(angles), -reach * np.cos(angles)])


def rounded(points: Points, cut: float = 0.25) -> Points:
    """A polygon with its corners rounded by Chaikin's rule. `cut` is the share taken from each edge's end."""
    for share in (cut, 0.25, 0.25):
        step = (np.roll(points, -1, axis=0) - points) * share
        points = np.stack([points + step, np.roll(points, -1, axis=0) - step], axis=1).reshape(-1, 2)
    return points


def mirrored(points: Points) -> Points:
    """The points flipped about x = 0."""
    return points * (-1.0, 1.0)
