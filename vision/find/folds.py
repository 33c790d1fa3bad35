"""Mends long socks that were laid as a V. Each arm looks much like a sock, though seldom like a whole one."""

from itertools import combinations

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.scene import FoundSock

LEAST_BELIEF = 0.15
MOST_WHOLE_ARM = 0.5
"""The chance of being a sock and whole, which the weaker arm stays under."""
JOINT, END = 0.07, 0.25
"""In lengths of an arm: how near the two come at the bend, and how far from its tip that may be."""
MATE_GAP = 0.45
"""Lengths of an arm within which a third sock lies. With none, the two are more likely a pair."""
MENDED_BELIEF = 0.6
"""A mended sock is reported, but no verdict rests on it."""


def _distances(one: FoundSock, other: FoundSock) -> Array:
    """From each point of one outline to the other."""
    return np.asarray(np.abs((one.outline @ (1, 1j))[:, None] - other.outline[::2] @ (1, 1j)).min(1))


def _meets_at_its_end(arm: FoundSock, other: FoundSock) -> bool:
    near = _distances(arm, other) < JOINT * max(arm.length, other.length)
    centred = arm.outline - arm.centre
    along = centred @ np.linalg.eigh(centred.T @ centred)[1][:, 1]
    along = (along - along.min()) / np.ptp(along)
    return bool(near.any() and abs(along[near].mean() - 0.5) > 0.5 - END)


def _is_folded(one: FoundSock, other: FoundSock, socks: list[FoundSock]) -> bool:
    length, arms = max(one.length, other.length), (one, other)
    if (
        min(arm.belief * arm.intact for arm in arms) > MOST_WHOLE_ARM
        or np.hypot(*(one.centre - other.centre)) > length * 1.1
    ):
        return False
    if not (_meets_at_its_end(one, other) and _meets_at_its_end(other, one)):
        return False
    thirds = (sock for sock in socks if sock not in arms)
    return any(_distances(sock, arm).min() < MATE_GAP * length for sock in thirds for arm in arms)


def _mended(one: FoundSock, other: FoundSock) -> FoundSock:
    leg, foot = sorted((one, other), key=lambda arm: -arm.length)
    zoom = 100 / leg.length
    corner = np.minimum(one.outline.min(0), other.outline.min(0)) - 20 / zoom
    mask = np.zeros((300, 300), np.uint8)
    for arm in (one, other):
        cv2.fillPoly(mask, [np.round((arm.outline - corner) * zoom).astype(np.int32)], 1)
    bend = leg.outline[_distances(leg, foot).argmin()]
    cv2.circle(mask, np.round((bend - corner) * zoom).astype(int).tolist(), round(JOINT * 100) + 1, 1, -1)
    edge = max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)[:, 0]
    cuff, toe = (arm.outline[np.linalg.norm(arm.outline - bend, axis=1).argmax()] for arm in (leg, foot))
    parts = np.array([cuff, leg.centre, bend, foot.centre, toe])
    return FoundSock((edge / zoom + corner).astype(np.float32), parts, leg.cloth, MENDED_BELIEF)


def with_folds_mended(
    socks: list[FoundSock], scraps: list[FoundSock]
) -> tuple[list[FoundSock], list[FoundSock]]:
    """The socks and the scraps, with the two arms of each V as one sock."""
    free = [one for one in (*socks, *scraps) if one.cloth > 0.5 and one.belief > LEAST_BELIEF]
    mended, used = [], set[FoundSock]()
    for one, other in combinations(free, 2):
        if one in socks and not {one, other} & used and _is_folded(one, other, socks):
            mended.append(_mended(one, other))
            used |= {one, other}
    return [one for one in socks if one not in used] + mended, [one for one in scraps if one not in used]
