"""Tells laid socks from the heap, whether that is a pile or a scatter over the middle."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.scene import FoundSock, Region, Scene, usual_length
from sockcheck.vision.layout.pairing import matching, worth_as_laid
from sockcheck.vision.layout.spacing import TOUCHING, clusters, gap, gaps

STACK_AREAS = 0.5, 2.2
"""In socks' areas. A smaller pile is a speck, and a larger one a heap."""
GROUP_GAP = 0.85
"""Sock lengths between pairs of one player."""
STRAY_GAPS = {1: 1.0, 2: 0.3}
"""Sock lengths from a heap within which one sock on its own, or two, have slid off it."""
SCATTER_GAP = 0.6
"""Sock lengths between socks of one scatter."""
LEAST_SCATTER, LEAST_LONE_SCATTER = 5, 12
"""Socks in a scatter that laid pairs surround, and in one that they do not."""
OFF_CENTRE = 0.2
"""How far a scatter may lie from the middle of the socks round it, as a share of their reach."""
TIDY = 0.62
"""The share of socks that lie side by side with a partner: nearly all as laid, a third as thrown."""


@dataclass(frozen=True)
class InPlay:
    """The laid socks, and the region that each is in. A stack is one sock on another."""

    socks: list[FoundSock]
    regions: Array
    stacks: list[Region]
    heaps: list[Region]
    hands: list[Region]


def _within(polygons: Sequence[Array], point: Array) -> int:
    """The index of the first polygon that holds the point, or -1."""
    at = float(point[0]), float(point[1])
    inside = (cv2.pointPolygonTest(np.asarray(p, np.float32), at, False) >= 0 for p in polygons)
    return next((index for index, holds in enumerate(inside) if holds), -1)


def _hull(things: Sequence[Region]) -> Region:
    return Region(cv2.convexHull(np.concatenate([thing.outline for thing in things]))[:, 0])


def _tidiness(socks: list[FoundSock], between: Array) -> float:
    """The share of the socks that lie close beside another, parallel to it or as its mirror image."""
    axes = np.array([(sock.parts[-1] - sock.parts[0]) @ (1, 1j) for sock in socks])
    beside = 0
    for a, b in matching(worth_as_laid(socks, between)):
        step = (socks[b].centre - socks[a].centre) @ (1, 1j)
        leans = np.abs(np.cos(np.angle(axes[[a, b]]) - np.angle(step)))
        beside += 2 * bool(between[a, b] < 0.3 and leans.max() < 0.8 and np.ptp(leans) < 0.55)
    return beside / len(socks)


def _surrounded(middle: Array, others: list[FoundSock]) -> bool:
    if len(others) < 4:
        return False
    centre, radius = cv2.minEnclosingCircle(np.array([sock.centre for sock in others], np.float32))
    return bool(np.hypot(*(middle - centre)) < 2 * radius * OFF_CENTRE)


def _scatter(socks: list[FoundSock], table_middle: Array | None) -> list[FoundSock]:
    """The socks that lie anyhow between the players' rows, or over the table's middle if that is known."""
    if len(socks) < LEAST_SCATTER + 4:
        return []
    between = gaps(socks)
    for members in sorted(clusters(between < SCATTER_GAP), key=len, reverse=True):
        if len(members) < LEAST_SCATTER:
            break
        inner = [socks[index] for index in members]
        hull = _hull(inner)
        central = _surrounded(hull.centre, [sock for sock in socks if sock not in inner])
        if table_middle is not None and len(inner) >= LEAST_LONE_SCATTER:
            central |= _within([hull.outline], table_middle) == 0
        if central and _tidiness(inner, between[np.ix_(members, members)]) < TIDY:
            return inner
    return []


def _without_strays(socks: list[FoundSock], heaps: list[Region], length: float) -> list[FoundSock]:
    if not (socks and heaps):
        return socks
    away = {sock: min(gap(sock, heap) for heap in heaps) / length for sock in socks}
    return [
        socks[index]
        for members in clusters(gaps(socks) < SCATTER_GAP)
        if max(away[socks[index]] for index in members) > STRAY_GAPS.get(len(members), 0)
        for index in members
    ]


def sort_out(
    scene: Scene,
    regions: Sequence[Array] = (),
    ignore: Sequence[Array] = (),
    middle: Array | None = None,
    laundry: bool = False,
) -> InPlay:
    """What is to be judged: the socks outside `ignore` and heaps and, if there are `regions`, within them.

    `middle` is the middle of the table, if the picture is known to show a whole one. In `laundry`
    socks lie anyhow, so only a pile is a heap.
    """

    def wanted(thing: Region) -> bool:
        return _within(ignore, thing.centre) < 0 and (not len(regions) or _within(regions, thing.centre) >= 0)

    if not scene.socks:
        return InPlay([], np.zeros(0, int), [], scene.heaps, scene.hands)
    length, area = usual_length(scene.socks), float(np.median([sock.area for sock in scene.socks]))
    heaps = [pile for pile in scene.heaps if pile.area / area >= STACK_AREAS[1]]
    socks = [s for s in scene.socks if wanted(s) and all(gap(s, heap) > TOUCHING * length for heap in heaps)]
    socks = socks if laundry else _without_strays(socks, heaps, length)
    if not (laundry or len(regions)) and (scatter := _scatter(socks, middle)):
        heaps.append(_hull(scatter))
        socks = _without_strays([sock for sock in socks if sock not in scatter], heaps[-1:], length)
    stacks = [
        pile
        for pile in scene.heaps
        if STACK_AREAS[0] <= pile.area / area < STACK_AREAS[1]
        and wanted(pile)
        and all(gap(pile, heap) > STRAY_GAPS[1] * length for heap in heaps)
    ]
    across, down = np.ptp([sock.centre for sock in socks], 0) if socks else (0, 0)
    socks.sort(key=lambda sock: sock.centre[int(down > across)])
    return InPlay(
        socks, np.array([_within(regions, sock.centre) for sock in socks]), stacks, heaps, scene.hands
    )
