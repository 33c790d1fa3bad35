"""Finds one core for each sock, though socks that touch can share a blob and a patch can cut one in two.

Two things tell these apart. A sock's pixels vote for one centre, and a whole sock has two ends.
"""

from collections.abc import Iterator
from itertools import combinations

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.maps import Maps, at, members

LEAST_CORE = 8
"""Map pixels. Anything smaller is a speck."""
LEAST_SHARE = 0.2
"""A blob is never split so that one side has less than this share of it."""
TWO_CENTRES = 0.55
SAME_CENTRE = 0.38
SAME_CENTRE_IF_PART = 1.1
"""Distances between centres, in roots of the cores' joint area: beyond the first they are two socks,
and within the second one sock, or within the third if that makes a whole of a part."""
WHOLE, PART = 0.3, 0.15
"""The chance of cuff or toe that both ends of a whole sock reach, and below which it is surely a part."""
OWN_CENTRES = 0.55
"""Two pieces are two socks if their votes lie this share as far apart as they do.
That holds for slim socks too, whose centres are close."""
DEEPER = 1.0, 2.0, 3.0, 4.0
"""Logits of the core at which a neck between two socks may part."""


def wholeness(maps: Maps, points: Array) -> float:
    """The chance that the less convincing of a core's two ends is a cuff or a toe."""
    centred = points - points.mean(0)
    order = np.argsort(centred @ np.linalg.eigh(centred.T @ centred)[1][:, 1])
    count = len(points) // 10 + 1
    return float(
        min(at(maps.parts, points[end])[:, ::4].sum() for end in (order[:count], order[-count:])) / count
    )


def _votes(maps: Maps, points: Array) -> Array:
    return np.asarray(points + at(maps.votes, points))


def _apart(maps: Maps, one: Array, other: Array) -> float:
    step = _votes(maps, one).mean(0) - _votes(maps, other).mean(0)
    return float(np.hypot(*step) / np.sqrt(len(one) + len(other)))


def _vote_for_themselves(maps: Maps, one: Array, other: Array) -> bool:
    step = one.mean(0) - other.mean(0)
    return bool((_votes(maps, one).mean(0) - _votes(maps, other).mean(0)) @ step > OWN_CENTRES * step @ step)


def _ways_to_split(maps: Maps, points: Array) -> Iterator[tuple[Array, bool]]:
    """Masks of one side: where the blob has a neck (True), and where its votes fall into camps."""
    local = points - points.min(0)
    for depth in DEEPER:
        shallow = np.ones(local.max(0)[::-1] + 1, np.uint8)
        shallow[local[:, 1], local[:, 0]] = at(maps.core, points) < depth
        if cv2.connectedComponents(1 - shallow)[0] > 2:
            nearest = at(cv2.distanceTransformWithLabels(shallow, cv2.DIST_L2, 3)[1], local)
            for label in np.argsort(-np.bincount(nearest))[:2]:
                yield nearest == label, True
    votes = _votes(maps, points)
    centred = votes - votes.mean(0)
    for along in (centred @ np.linalg.eigh(centred.T @ centred)[1]).T[::-1]:
        side = along > 0
        for _ in range(4):
            if side.any() and not side.all():
                side = along > (along[side].mean() + along[~side].mean()) / 2
        yield side, False


def _split(maps: Maps, points: Array) -> list[Array]:
    votes = _votes(maps, points)
    if np.sqrt(votes.var(0).sum() / len(points)) < TWO_CENTRES * 0.25:
        return [points]
    for side, at_neck in _ways_to_split(maps, points):
        halves = points[side], points[~side]
        if (
            min(map(len, halves)) >= max(LEAST_CORE, len(points) * LEAST_SHARE)
            and (_apart(maps, *halves) > TWO_CENTRES or (at_neck and _vote_for_themselves(maps, *halves)))
            and min(wholeness(maps, half) for half in halves) > (PART if at_neck else WHOLE)
        ):
            return [core for half in halves for core in _split(maps, half)]
    return [points]


def _joined(maps: Maps, pieces: list[Array]) -> list[Array]:
    centres = np.array([_votes(maps, piece).mean(0) for piece in pieces]).reshape(-1, 2)
    sizes = np.array([len(piece) for piece in pieces])
    apart = np.linalg.norm(centres[:, None] - centres, axis=2) / np.sqrt(sizes[:, None] + sizes)
    near = [couple for couple in combinations(range(len(pieces)), 2) if apart[couple] < SAME_CENTRE_IF_PART]
    whole = {index: wholeness(maps, pieces[index]) for index in {one for couple in near for one in couple}}
    for a, b in sorted(near, key=lambda couple: apart[couple]):
        both = np.concatenate([pieces[a], pieces[b]])
        worst = min(whole[a], whole[b])
        two = worst > PART and _vote_for_themselves(maps, pieces[a], pieces[b])
        if not two and (apart[a, b] < SAME_CENTRE or worst < WHOLE < wholeness(maps, both)):
            return _joined(
                maps, [both, *(piece for index, piece in enumerate(pieces) if index not in (a, b))]
            )
    return pieces


def cores(maps: Maps, on_sock: Array) -> list[Array]:
    """The (x, y) of each sock's core pixels."""
    _, blobs = cv2.connectedComponents(((maps.core > 0) & on_sock).view(np.uint8), connectivity=4)
    return _joined(
        maps, [core for blob in members(blobs) if len(blob) >= LEAST_CORE for core in _split(maps, blob)]
    )
