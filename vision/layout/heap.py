"""Tells the socks that were laid from those of the heap, whether that is a pile or a scatter."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.scene import FoundSock, Region, usual_length
from sockcheck.vision.layout.spacing import TOUCHING, clusters, gap, room_round

NEAT, PER_GAP, PER_ROOM, PER_LEAN, PER_TWIST = -1.0, -28.0, 25.0, -5.5, -1.5
"""Log-odds that two socks were laid as a pair, and their change for each sock length of gap between them
and of room round them, and for each radian by which they lean towards each other, or lean unlike."""
AMPLE_ROOM = 0.3
"""Sock lengths round two socks, beyond which more room says nothing."""
FREE_LEAN = 0.5
"""Radians. Bent socks lean this much when their legs are parallel."""
IN_LINE = 2.0
"""The change for a sock that lies straight between its two nearest neighbours, as in a row."""
MOST_LAID_ODDS = 4.0
"""One sock's say is bounded, since a thrown one can fall neatly and a laid one be knocked."""
PULL, PULL_GAP = 8.0, 0.25
"""Close socks share a fate: the weight of a touching one's say, and the sock lengths over which it fades."""
CLEAR_ODDS = 0.7
"""Log-odds. Nearer to even than this, a sock by the heap could be laid or thrown."""
PLAINLY_LAID = 2.0
"""Log-odds. Below this, a sock beside the heap may have slid off it, as two strays can fall like a pair."""
SIDE_BY_SIDE = 0.2
"""Sock lengths between two strays, within which they may be a pair that was laid untidily."""
STRAY_GAPS = 1.0, 0.45
"""Sock lengths from a heap within which one thrown sock on its own, or several, have slid off it."""
BEHIND = 0.3
"""Radians round the heap within which a sock lies behind another."""
SCATTER_GAP = 0.6
"""Sock lengths between socks of one scatter."""
LEAST_SCATTER, LEAST_LONE_SCATTER, LEAST_LAID = 5, 9, 4
"""Socks in a scatter that others surround, in one that they do not, and in the pairs round either."""
MOST_LAID, PLAINLY_THROWN = 12, 2.0
"""No more socks than this may be one player's untidy pairs, unless the log-odds against it reach that."""
STRAGGLING = 1.5
"""Sock lengths across a scatter, over the root of its socks. A wider one may have a row hanging on to it."""
OFF_CENTRE = 0.2
"""How far a surrounded scatter may lie from the middle of the socks round it, as a share of their reach."""
ROW_WIDTH, ROW_SHAPE = 2.6, 2.0
"""A heap that is narrower than so many sock lengths, and so many times as long, has the shape of a row."""


@dataclass(frozen=True)
class Heaps:
    """`taken` marks the socks that belong to the `regions`. With `doubt`, laid pairs may be among them,
    or thrown socks left out. `swallowed` holds what was counted to the heap and may have been laid."""

    regions: list[Region]
    taken: Array
    doubt: bool = False
    swallowed: Sequence[Region] = ()


def laid_odds(socks: Sequence[FoundSock], between: Array) -> Array:
    """For each sock, the log-odds that it was laid and not thrown, by how it and its neighbours lie."""
    centres = np.array([sock.centre for sock in socks]) @ (1, 1j)
    steps = np.angle(centres[:, None] - centres)
    leans = np.arcsin(np.abs(np.cos(steps - np.array([sock.axis for sock in socks])[:, None])))
    apart = between + np.diag(np.full(len(socks), np.inf))
    as_pair = (
        NEAT
        + PER_GAP * apart
        + PER_ROOM * room_round(between).clip(max=AMPLE_ROOM)
        + PER_LEAN * (np.maximum(leans, leans.T) - FREE_LEAN).clip(0)
        + PER_TWIST * np.abs(leans - leans.T)
    )
    sides = np.take_along_axis(steps, np.argsort(apart)[:, :2], 1)
    own = as_pair.max(1) + IN_LINE * (-np.cos(np.ptp(sides, axis=1))).clip(0) ** 4
    pull = PULL * np.exp(-((apart / PULL_GAP) ** 2))
    return np.asarray(
        np.linalg.solve(np.diag(1 + pull.sum(1)) - pull, own.clip(-MOST_LAID_ODDS, MOST_LAID_ODDS))
    )


def _hull(things: Sequence[Region]) -> Region:
    return Region(cv2.convexHull(np.concatenate([thing.outline for thing in things]))[:, 0])


def _like_a_row(heap: Region, length: float) -> bool:
    width, reach = sorted(cv2.minAreaRect(heap.outline)[1])
    return width < ROW_WIDTH * length and reach > ROW_SHAPE * width


def _is_the_heap(scatter: list[FoundSock], others: list[FoundSock], middle: Array | None) -> bool:
    """Whether socks that lie anyhow are the heap of a game, and not all that there is to judge."""
    if len(scatter) < LEAST_SCATTER or _like_a_row(hull := _hull(scatter), usual_length(scatter)):
        return False
    large = len(scatter) >= LEAST_LONE_SCATTER
    if len(others) < LEAST_LAID:
        return large and middle is not None and hull.holds(middle)
    centre, radius = cv2.minEnclosingCircle(np.array([sock.centre for sock in others], np.float32))
    return large or bool(np.hypot(*(hull.centre - centre)) < 2 * radius * OFF_CENTRE)


def _clusters_of(chosen: Array, between: Array) -> list[Array]:
    members = np.flatnonzero(chosen)
    return [members[cluster] for cluster in clusters(between[np.ix_(members, members)] < SCATTER_GAP)]


def _has_no_seat(few: Array, laid: Array, socks: list[FoundSock], heap: Region) -> bool:
    """Whether these few socks lie within the heap, or between it and other laid socks."""
    centres = np.array([sock.centre for sock in socks])
    places = (centres - heap.centre) @ (1, 1j)
    turns = np.angle(places[np.setdiff1d(np.flatnonzero(laid), few)] / places[few].mean())
    return heap.holds(centres[few].mean(0)) or bool((np.abs(turns) < BEHIND).any())


def _away_from(piles: Sequence[Region], socks: Sequence[FoundSock], length: float) -> Array:
    """Each sock's gap to the nearest pile, in sock lengths."""
    return np.array([min((gap(sock, pile) / length for pile in piles), default=np.inf) for sock in socks])


def heaps_among(
    socks: list[FoundSock],
    between: Array,
    piles: list[Region],
    stacks: list[Region],
    middle: Array | None,
    area: Region | None,
) -> Heaps:
    """The `piles` with what slid off them, and the scatter, `stacks` and all.

    Any socks that lie anyhow in the heap's `area` are that scatter. Children do not see its edge, so pairs
    that were laid there still count.
    """
    length, odds = usual_length(socks), laid_odds(socks, between)
    away, regions = _away_from(piles, socks, length), list(piles)
    taken, doubt = away < TOUCHING, False
    swallowed = list(piles) if piles and _like_a_row(_hull(piles), length) else []
    links = between
    for stack in stacks:
        to_stack = _away_from([stack], socks, length)
        links = np.minimum(links, np.maximum.outer(to_stack, to_stack))
    members = max(_clusters_of((odds < 0) & ~taken, links), key=len, default=np.zeros(0, int))
    inside = np.array([bool(area and area.holds(sock.centre)) for sock in socks])
    # A hand that searches the heap leaves scraps in view, which say nothing by how they lie.
    in_area = np.flatnonzero(inside & ~taken & ((odds < 0) | [sock.belief < 0.5 for sock in socks]))
    members = in_area if len(in_area) else members
    scatter = [socks[index] for index in members]
    others = [sock for sock, gone in zip(socks, taken, strict=True) if not gone and sock not in scatter]
    # There is one heap, so with a pile elsewhere these are a player's untidy pairs.
    elsewhere = bool(piles) and away[members].min(initial=np.inf) > STRAY_GAPS[1]
    if len(in_area) or (not elsewhere and _is_the_heap(scatter, others, middle)):
        regions.append(_hull(scatter))
        away, taken[members] = np.minimum(away, between[members].min(0)), True
        taken |= (away < TOUCHING) & (odds < CLEAR_ODDS)
        tidy = len(scatter) <= MOST_LAID and float(odds[members].mean()) > -PLAINLY_THROWN
        straggling = regions[-1].length > STRAGGLING * length * len(scatter) ** 0.5
        swallowed += regions[-1:] * (tidy or straggling)
    to_laid = between[(odds >= 0) & ~taken].min(0, initial=np.inf)
    for members in _clusters_of((odds < 0) & ~taken, between):
        taken[members] = away[members].min() <= min(STRAY_GAPS[len(members) > 1], to_laid[members].min())
    # Two socks can slide off the heap and look just like a player's only pair.
    for few in _clusters_of(~taken, between):
        if len(few) < LEAST_LAID and away[few].min() < SCATTER_GAP:
            taken[few], doubt = _has_no_seat(few, ~taken, socks, _hull(regions)), True
            swallowed += [socks[index] for index in few if taken[index] and len(few) > 1]
    swallowed += [socks[index] for index in np.flatnonzero(taken & (odds > -CLEAR_ODDS))]
    # A stray can lead on from the heap to a player's untidy pairs, which then pass for more strays.
    has_mate = (between[:, taken] < SIDE_BY_SIDE).sum(1) > 1
    swallowed += [socks[index] for index in np.flatnonzero(taken & has_mate & (away > SCATTER_GAP))]
    for one, other in combinations(regions, 2):
        swallowed += [min(one, other, key=lambda heap: heap.area)] * (
            gap(one, other) > STRAY_GAPS[0] * length
        )
    beside = ~taken & (np.minimum(away, between[taken].min(0, initial=np.inf)) < STRAY_GAPS[1])
    doubt |= bool(swallowed) or bool((odds[beside] < PLAINLY_LAID).any())
    return Heaps(regions, taken, doubt, list(dict.fromkeys(swallowed)))
