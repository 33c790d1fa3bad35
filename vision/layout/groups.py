"""Finds each player's cluster of pairs, and numbers the pairs as one would read them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.scene import box_round, usual_length
from sockcheck.vision.layout.in_play import InPlay
from sockcheck.vision.layout.pairing import Couple
from sockcheck.vision.layout.spacing import reading_order, room_round
from sockcheck.vision.report import Group

TOGETHER, PER_GAP, PER_ROOM = 13.0, -25.0, 13.0
"""Log-odds that two pairs are one player's, and their change for each sock length of gap between them and
of room round them: a child who leaves one wide gap leaves others."""
AMPLE_ROOM = 0.6
"""Sock lengths round two pairs, beyond which more room says nothing."""
ACROSS, BEHIND = -3.0, 5.0
"""The change if one pair lies at a right angle to the other, as at a corner, or straight behind it."""
SIZE_COSTS = np.array([0, -2, 0, 0, 0, 0, 1, 9])
"""Log-odds against a group of no pairs, one, and so on; the last holds for any more. Play stops at five, and
a player's only pair has room for want of others."""
SEAT, ONE_SEAT = 0.7, 5.0
"""Radians round the middle that a player takes up, and the log-odds against two groups on one bearing."""
ONE_PLAYER = 6
"""The most pairs that one player lays. So few, with no heap in view, are not taken for a whole table."""
OPEN_LINKS = 7
"""So many of the least certain links are tried both ways, in every combination."""
CLEAR_LEAD_ODDS = 3.0
"""Log-odds by which a grouping must beat every other."""


@dataclass(frozen=True)
class Grouped:
    """The couples, group by group. With `doubt`, the groups may not be one for each player."""

    couples: list[Couple]
    groups: list[Group]
    doubt: bool


def _link_odds(socks: Array, between: Array) -> Array:
    """For every two pairs, the log-odds that one player laid both. `socks` has their centres as x + iy."""
    centres, facing = socks.mean(1), np.angle(socks[:, 1] - socks[:, 0])
    behind = np.sin(np.angle(centres[:, None] - centres) - facing) ** 2
    across = np.sin(facing[:, None] - facing) ** 2
    room = room_round(between).clip(max=AMPLE_ROOM)
    return np.asarray(
        TOGETHER + PER_GAP * between + PER_ROOM * room + ACROSS * across + BEHIND * behind * behind.T
    )


def _strongest_links(odds: Array) -> list[tuple[int, int]]:
    """The spanning tree of the best odds, as (pair, the pair it hangs on), outwards from pair 0."""
    joined, links = np.arange(len(odds)) == 0, []
    while not joined.all():
        pair, on = divmod(int(np.where(~joined[:, None] & joined, odds, -np.inf).argmax()), len(odds))
        joined[pair] = True
        links.append((pair, on))
    return links


def _costs(labels: Array, places: Array) -> Array:
    """The log-odds against each row of labels, by the sizes of its groups and how they share the seats."""
    holds = labels[:, None] == np.arange(len(places))[:, None]
    sizes, bearings = holds.sum(2), np.angle(holds @ places)
    turns = np.arccos(np.cos(bearings[:, None] - bearings[..., None]))
    shared = np.triu((1 - turns / SEAT).clip(0) * (sizes[:, None] * sizes[..., None] > 0), 1)
    return np.asarray(SIZE_COSTS.take(sizes, mode="clip").sum(1) + ONE_SEAT * shared.sum((1, 2)))


def _players(odds: Array, places: Array, players: int | None) -> tuple[Array, bool]:
    """A label for each pair, by the likeliest way to cut the links, and whether another is nearly as good.

    `places` are the pairs' centres as x + iy from the middle of the table. A way that makes more groups than
    there are `players` is no rival.
    """
    links = _strongest_links(odds)
    strengths = np.array([odds[link] for link in links])
    open_links = np.argsort(np.abs(strengths))[:OPEN_LINKS]
    kept = np.tile(strengths > 0, (2 ** len(open_links), 1))
    kept[:, open_links] = list(product((False, True), repeat=len(open_links)))
    labels = np.zeros((len(kept), len(odds)), int)
    for (pair, on), holds in zip(links, kept.T, strict=True):
        labels[:, pair] = np.where(holds, labels[:, on], pair)
    worth = kept @ strengths - _costs(labels, places)
    rivals = (worth > worth.max() - CLEAR_LEAD_ODDS) & ((~kept).sum(1) < (players or len(odds)))
    rivals[worth.argmax()] = False
    return labels[worth.argmax()], bool(rivals.any())


def in_groups(in_play: InPlay, couples: Sequence[Couple], players: int | None = None) -> Grouped:
    """One group for each player."""
    if not couples:
        return Grouped([], [], in_play.heap_in_doubt and bool(in_play.socks))
    members, length = np.array(couples), usual_length(in_play.socks)
    socks = np.array([sock.centre for sock in in_play.socks])[members]
    centres, doubt = socks.mean(1), in_play.heap_in_doubt
    between = in_play.between[members][:, :, members].min((1, 3))
    middle = max(in_play.heaps, key=lambda heap: heap.area).centre if in_play.heaps else centres.mean(0)
    labels, close = _players(_link_odds(socks @ (1, 1j), between), (centres - middle) @ (1, 1j), players)
    too_many = np.bincount(labels).max() > ONE_PLAYER and (in_play.heaps or labels.any())
    doubt |= bool(too_many or (close and (in_play.heaps or len(couples) > ONE_PLAYER)))
    found = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    ordered: list[Couple] = []
    groups = []
    for index in reading_order(np.array([centres[pairs].mean(0) for pairs in found]), length):
        pairs = found[index]
        outline = np.concatenate([in_play.socks[sock].outline for sock in members[pairs].ravel()])
        groups.append(Group(tuple(range(len(ordered), len(ordered) + len(pairs))), box_round(outline)))
        ordered += [couples[pairs[place]] for place in reading_order(centres[pairs], length)]
    return Grouped(ordered, groups, doubt)
