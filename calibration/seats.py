"""Seats and the heap area, as polygons in fractions of the picture's width and height."""

from collections.abc import Sequence

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from sockcheck.vision.report import ImageSize

Corners = tuple[tuple[float, float], ...]

MIN_SEATS = 2
MAX_SEATS = 6

# How far seats reach into a landscape picture: room for a row of pairs along the edge, or two rows.
_SIDE = 0.24
_EDGE = 0.33


def _rectangle(left: float, top: float, right: float, bottom: float) -> Corners:
    corners = ((left, top), (right, top), (right, bottom), (left, bottom))
    return tuple((round(x, 3), round(y, 3)) for x, y in corners)


def _along(top: float, bottom: float, count: int, margin: float) -> list[Corners]:
    """`count` equal seats from left to right."""
    width = (1 - 2 * margin) / max(count, 1)
    return [_rectangle(margin + i * width, top, margin + (i + 1) * width, bottom) for i in range(count)]


def preset(players: int) -> tuple[tuple[Corners, ...], Corners]:
    """Seats along the picture's edges, clockwise from the bottom, and the heap area between them."""
    if not MIN_SEATS <= players <= MAX_SEATS:
        raise ValueError(f"a preset seats {MIN_SEATS} to {MAX_SEATS} players, not {players}")
    if players == 2:
        seats = (_rectangle(0, 1 - _EDGE, 1, 1), _rectangle(0, 0, 1, _EDGE))
        return seats, _rectangle(0, _EDGE, 1, 1 - _EDGE)
    at_bottom, at_top = {3: (1, 0), 4: (1, 1), 5: (2, 1), 6: (2, 2)}[players]
    bottom = _along(1 - _EDGE, 1, at_bottom, _SIDE)[::-1]
    top = _along(0, _EDGE, at_top, _SIDE)
    around = (*bottom, _rectangle(0, 0, _SIDE, 1), *top, _rectangle(1 - _SIDE, 0, 1, 1))
    return around, _rectangle(_SIDE, _EDGE if top else 0, 1 - _SIDE, 1 - _EDGE)


def in_pixels(polygon: Sequence[Sequence[float]], image: ImageSize) -> NDArray[np.float32]:
    """The polygon as (N, 2) points in a picture of that size."""
    return np.asarray(np.array(polygon) * (image.width, image.height), np.float32)


def area(polygon: Sequence[Sequence[float]]) -> float:
    return cv2.contourArea(np.array(polygon, np.float32))


def crosses_itself(polygon: Corners) -> bool:
    """Whether two sides cross, as when two corners were dragged past each other."""
    return not shapely.LinearRing(polygon).is_simple


def centre(polygon: Corners) -> tuple[float, float]:
    """The middle of the box around a polygon."""
    x, y = (np.min(polygon, axis=0) + np.max(polygon, axis=0)) / 2
    return float(x), float(y)


def seat_at(seats: Sequence[Corners], point: tuple[float, float]) -> int | None:
    """The seat that holds a point; where seats overlap, the one that it lies deepest in."""
    depths = [cv2.pointPolygonTest(np.array(seat, np.float32), point, True) for seat in seats]
    return int(np.argmax(depths)) if depths and max(depths) >= 0 else None
