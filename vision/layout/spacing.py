"""How far apart things lie, and which of them lie together."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import rustworkx

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.scene import Region

POINTS = 80
"""An outline is thinned to about this many points, which gives gaps to about 1 % of a sock's length."""
TOUCHING = 0.05
"""Sock lengths. Outlines are not exact enough to tell a smaller gap from none."""
FAR = 1.5
"""Lengths of the shorter thing. A gap that is surely wider than this is only estimated."""


def gap(one: Region, other: Region) -> float:
    """The least distance between two outlines, in pixels."""
    least = float(np.hypot(*(one.centre - other.centre))) - (one.length + other.length) * 0.6
    if least > FAR * min(one.length, other.length):
        return least
    shorter = min(len(one.outline), len(other.outline))
    a, b = (region.outline[:: max(shorter // POINTS, 1)] for region in (one, other))
    return float(np.sqrt(((a[:, :1] - b[:, 0]) ** 2 + (a[:, 1:] - b[:, 1]) ** 2).min()))


def gaps(socks: Sequence[Region]) -> Array:
    """The gap between every two socks, in lengths of those two, so that a tilted camera changes little."""
    table = np.zeros((len(socks), len(socks)))
    for a, b in combinations(range(len(socks)), 2):
        table[a, b] = table[b, a] = gap(socks[a], socks[b]) * 2 / (socks[a].length + socks[b].length)
    return table


def room_round(between: Array) -> Array:
    """For every two things, the least gap from either of them to any third."""
    apart = between + np.diag(np.full(len(between), np.inf))
    nearest, second = np.sort(np.pad(apart, ((0, 0), (0, 1)), constant_values=np.inf))[:, :2].T
    to_third = np.where(apart == nearest[:, None], second[:, None], nearest[:, None])
    return np.asarray(np.minimum(to_third, to_third.T))


def clusters(linked: Array) -> list[list[int]]:
    """The sets of indices that a square, symmetric table of links joins, in order."""
    graph = rustworkx.PyGraph.from_adjacency_matrix(linked.astype(np.float64))
    return sorted(map(sorted, rustworkx.connected_components(graph)))


def reading_order(points: Array, length: float) -> list[int]:
    """Row by row and left to right. Points less than half a `length` apart in height share a row."""
    down = np.argsort(points[:, 1])
    rows = np.split(down, np.flatnonzero(np.diff(points[down, 1]) > length / 2) + 1)
    return [int(index) for row in rows for index in row[np.argsort(points[row, 0])]]
