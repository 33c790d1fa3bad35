"""Points to a place on a sock, by a ring round it and by the part that it lies in."""

from collections.abc import Sequence

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.describe.cutout import Cutout
from sockcheck.vision.describe.description import Description
from sockcheck.vision.find.scene import whole
from sockcheck.vision.report import Ring


def _in_view(cutout: Cutout, points: Array) -> Array:
    return np.asarray(points @ cutout.to_view[:, :2].T + cutout.to_view[:, 2])


def ways_to_parts(cutout: Cutout, points: Array) -> Array:
    """For points of the cut-out, the distance to each part, in sock lengths."""
    cuff, leg, heel, foot, toe = cutout.sock.parts
    # The leg and the foot are long, so each gets a second anchor towards its end.
    anchors = np.array([cuff, leg, heel, foot, toe, cuff * 0.4 + leg * 0.6, toe * 0.25 + foot * 0.75])
    away = np.linalg.norm(_in_view(cutout, points)[:, None] - anchors, axis=2) / cutout.sock.length
    away[:, [1, 3]] = np.minimum(away[:, [1, 3]], away[:, 5:])
    return np.asarray(away[:, :5])


def ring_round(cutout: Cutout, points: Array, weights: Array | None = None) -> Ring:
    """A ring in the view, round (N, 2) points of the cut-out."""
    there = _in_view(cutout, points)
    centre = np.average(there, 0, weights)
    spread = np.sqrt(np.average(((there - centre) ** 2).sum(1), weights=weights))
    return (
        *whole(centre),
        round(float(np.clip(spread * 1.7, cutout.sock.length * 0.11, cutout.sock.length * 0.55))),
    )


def whole_rings(socks: Sequence[Description]) -> tuple[Ring, ...]:
    """A ring round each sock."""
    return tuple((*whole(one.cutout.sock.centre), round(one.cutout.sock.length * 0.55)) for one in socks)
