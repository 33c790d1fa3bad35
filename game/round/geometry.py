"""Places in a picture, in its pixels. A point is x + iy."""

from collections.abc import Collection, Sequence
from itertools import pairwise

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


def distance(point: complex, polygon: Polygon) -> float:
    """How far outside the polygon a point lies; 0 within it."""
    sides = [(start - point, end - point) for start, end in pairwise((*polygon, polygon[0]))]
    # A ray to the right crosses an odd number of sides exactly if it starts inside.
    crossings = sum(
        start.real > start.imag * (end - start).real / (end - start).imag
        for start, end in sides
        if (start.imag > 0) != (end.imag > 0)
    )
    return 0.0 if crossings % 2 else min(_from_origin(start, end) for start, end in sides)


def _from_origin(start: complex, end: complex) -> float:
    along = (-start / (end - start)).real if start != end else 0
    return abs(start + (end - start) * min(max(along, 0), 1))
