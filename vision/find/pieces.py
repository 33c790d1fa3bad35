"""Cuts the sock pixels into pieces, too many rather than too few, and joins those that are one sock.

Socks that touch can share a blob, and a patch of colour or another sock can cut one in two.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np
from skimage.measure import label
from skimage.segmentation import watershed

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.maps import SOCK, Maps, at, members

DEEP = 1.5
"""The logit of a core at which the neck between two socks has mostly parted."""
LEAST_PIECE = 20
"""Map pixels: about a twentieth of a sock at the working size."""
ONE_CENTRE = 0.17
"""In roots of a piece's area. Votes that scatter more may be those of two socks."""
REACH = 1.2
"""In roots of two pieces' joint area. Pieces whose votes lie further apart are not worth asking about."""
END = 0.1
"""The share of a piece that makes one of its ends."""
SURE = 4.0
"""Logits beyond this say no more."""


@dataclass(frozen=True, eq=False)
class Piece:
    """Some of the maps' pixels, as (N, 2) x and y."""

    maps: Maps
    points: Array

    def mean(self, plane: Array) -> Array:
        """Of a map over the piece. Pixels count by their depth, as the edge blends with the neighbour."""
        return np.asarray(self.depth @ at(plane, self.points) / self.depth.sum())

    @cached_property
    def depth(self) -> Array:
        """For each pixel, from nearly 0 at an edge to 1 in the core."""
        return np.asarray(np.clip(at(self.maps.core, self.points) / SURE / 2 + 0.5, 0.02, 1) ** 2)

    @cached_property
    def middle(self) -> Array:
        """Where it lies."""
        return np.asarray(self.depth @ self.points / self.depth.sum())

    @cached_property
    def centre(self) -> Array:
        """Where its pixels say that their sock's centre lies."""
        return np.asarray(self.middle + self.mean(self.maps.votes))

    @cached_property
    def votes(self) -> Array:
        """Each pixel's own vote, from that centre."""
        return np.asarray(self.points + at(self.maps.votes, self.points) - self.centre)

    @cached_property
    def scatter(self) -> float:
        """How far the votes disagree, in roots of the area."""
        return float(np.sqrt(np.average((self.votes**2).sum(1), weights=self.depth) / len(self.points)))

    @cached_property
    def hidden(self) -> float:
        """The chance that its sock is partly out of sight."""
        return float(self.mean(self.maps.hidden))

    @cached_property
    def wholeness(self) -> float:
        """The chance that the less convincing of its two ends is a cuff or a toe."""
        points = _thinned(self.points, 150)
        order, count = np.argsort(_along(points - points.mean(0))), int(len(points) * END) + 1
        ends = at(self.maps.parts, points[order[:count]]), at(self.maps.parts, points[order[-count:]])
        return float(min(end[:, (0, -1)].sum() for end in ends) / count)

    @cached_property
    def core(self) -> Array:
        """Some of its deeper half, as x + iy."""
        return np.asarray(_thinned(self.points[self.depth >= np.median(self.depth)], 50) @ (1, 1j))

    def __add__(self, other: "Piece") -> "Piece":
        return Piece(self.maps, np.concatenate([self.points, other.points]))


class Kinship(NamedTuple):
    """What speaks for and against two pieces being one sock."""

    apart: float
    """The distance between their centres, in roots of their joint area."""
    votes_for_itself: float
    """That distance as a share of the distance between the pieces: near 1 if each votes for itself."""
    neck: float
    """The lowest logit of a core on the way from one to the other."""
    bridged: float
    """Whether both are partly hidden, and the way between them runs beneath a sock."""
    neck_beneath: float
    """That, times how far the neck falls below zero: a sock on top explains a break between them."""
    layered: float
    """Whether only one is partly hidden."""
    least_whole: float
    joint_whole: float
    lopsided: float
    """The logarithm of the larger's area over the smaller's."""


def _thinned(points: Array, most: int) -> Array:
    return points[:: len(points) // most + 1]


def _along(centred: Array) -> Array:
    """Points measured along the axis of their greatest spread."""
    (xx, xy), (_, yy) = (centred.T @ centred).tolist()
    turn = math.atan2(2 * xy, xx - yy) / 2
    return np.asarray(centred @ (math.cos(turn), math.sin(turn)))


def _way_between(one: Piece, other: Piece) -> Array:
    """A row of points, as x and y, on the shortest way from core to core."""
    first, last = divmod(np.abs(one.core[:, None] - other.core).argmin(), len(other.core))
    way = one.core[first] + (other.core[last] - one.core[first]) * np.arange(12) / 11
    return np.dstack([way.real, way.imag]).astype(np.float32)


def _on_the_way(plane: Array, way: Array) -> Array:
    return cv2.remap(
        np.asarray(plane, np.float32), way, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )


def kinship(one: Piece, other: Piece) -> Kinship:
    """The measures of two pieces."""
    maps, way = one.maps, _way_between(one, other)
    step, gap = one.centre - other.centre, one.middle - other.middle
    neck = float(np.clip(_on_the_way(maps.core, way).min(), -SURE, SURE))
    bridged = min(one.hidden, other.hidden) * float(_on_the_way(maps.beneath, way).max())
    return Kinship(
        apart=float(np.hypot(*step) / np.sqrt(len(one.points) + len(other.points))),
        votes_for_itself=float(np.clip(step @ gap / (gap @ gap + 1), 0, 1)),
        neck=neck,
        bridged=bridged,
        neck_beneath=bridged * max(-neck, 0),
        layered=abs(one.hidden - other.hidden),
        least_whole=min(one.wholeness, other.wholeness),
        joint_whole=(one + other).wholeness,
        lopsided=abs(float(np.log(len(one.points) / len(other.points)))),
    )


def _by_votes(piece: Piece) -> list[Piece]:
    """The piece, cut in two for as long as its votes fall into camps."""
    side = _along(piece.votes) > 0
    if piece.scatter < ONE_CENTRE or min(side.sum(), (~side).sum()) < 3 * LEAST_PIECE:
        return [piece]
    return [part for half in (side, ~side) for part in _by_votes(Piece(piece.maps, piece.points[half]))]


def pieces_in(maps: Maps) -> list[Piece]:
    """A piece round each deep core, or round a shallow one that has none."""
    on_sock = maps.chances[..., SOCK] > 0.5
    shallow, deep = label(on_sock & (maps.core > -DEEP / 2), connectivity=1), on_sock & (maps.core > DEEP)
    seeds = label(deep | ~np.isin(shallow, [0, *np.unique(shallow[deep])]), connectivity=1)
    basins = watershed(-maps.core, seeds, mask=on_sock)
    # Crumbs go to their neighbours. Left out, a row of them could cut a sock in two.
    seeds = basins * (np.bincount(basins.ravel()) >= LEAST_PIECE)[basins]
    basins = watershed(-maps.core, seeds, mask=on_sock)
    return [part for points in members(basins) for part in _by_votes(Piece(maps, points))]


def joined(pieces: list[Piece], chance: Callable[[Piece, Piece], float]) -> list[Piece]:
    """The pieces, the likeliest two joined for as long as their `chance` of being one sock is above even."""

    def near(one: Piece, other: Piece) -> bool:
        (x, y), area = one.centre - other.centre, len(one.points) + len(other.points)
        return bool(x * x + y * y < REACH**2 * area)

    chances = {couple: chance(*couple) for couple in combinations(pieces, 2) if near(*couple)}
    while chances and max(chances.values()) > 0.5:
        one, other = best = max(chances, key=chances.__getitem__)
        both, pieces = one + other, [piece for piece in pieces if piece not in best]
        chances = {couple: value for couple, value in chances.items() if not {*couple} & {*best}}
        chances |= {(piece, both): chance(piece, both) for piece in pieces if near(piece, both)}
        pieces.append(both)
    return pieces
