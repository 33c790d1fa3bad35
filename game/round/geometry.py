"""Places in a picture, in its pixels. A point is x + iy."""

import cmath
from collections.abc import Collection, Sequence

import shapely

Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""
Polygon = Sequence[complex]


def centre(box: Box) -> complex:
    return complex(box[0] + box[2], box[1] + box[3]) / 2


def area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])


def box_around(boxes: Collection[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def corners(box: Box) -> Polygon:
    left, top, right, bottom = box
    return complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)


def angle(one: complex, other: complex) -> float:
    """Between two steps, in radians. A step of no length points any way."""
    return abs(cmath.phase(one * other.conjugate())) if one and other else 0


def distance(point: complex, polygon: Polygon) -> float:
    """How far outside the polygon a point lies; 0 within it."""
    return shapely.Polygon([*map(_xy, polygon)]).distance(shapely.Point(_xy(point)))


def outline_round(boxes: Collection[Box]) -> list[tuple[int, int]]:
    """The convex hull of the boxes."""
    hull = shapely.MultiPoint([_xy(corner) for box in boxes for corner in corners(box)]).convex_hull
    return [(int(x), int(y)) for x, y in dict.fromkeys(map(tuple, shapely.get_coordinates(hull)))]


def _xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag
