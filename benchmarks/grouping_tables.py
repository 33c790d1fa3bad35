"""Whole tables as children lay them, with the truth about who laid what. Lengths are in sock lengths."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from sockcheck.vision.find.scene import FoundSock, Region, Scene
from training.scenes import layout
from training.scenes.design import tile_design
from training.scenes.light import oblique_view, room_light, snapshot
from training.scenes.noise import Array, Rng, log_uniform, pick, yarn
from training.scenes.socks import sock
from training.scenes.sprite import Placed, Sprite, slide
from training.scenes.stage import Stage
from training.scenes.surfaces import mottled, wood

LENGTH = 110
"""Pixels along a sock."""
PAIR_GAP, PAIR_SHARE = 0.2, 0.5
"""The widest gap within a pair, and its greatest share of the gap between pairs."""
ROW_GAPS, GAPS_BEHIND, CLUMP_GAPS = (0.15, 0.5), (0.2, 0.8), (0.15, 0.45)
"""Between the pairs of a row, between one player's two rows, and between pairs that lie anyhow."""
NEIGHBOUR_GAP, NEIGHBOUR_RATIO = 0.55, 1.5
"""Players' pairs are at least so far apart, and so many times the gap that either leaves within a row."""
ELBOW_ROOM, CROWDED_ELBOW_ROOM = 1.0, 0.4
"""Each player leaves up to so much more."""
PILE_GAPS, SCATTER_GAPS = (0.1, 3.0), (0.3, 3.0)
"""From a player's nearest sock to the heap, unless a neighbour is in the way."""
THROWN_GAPS = 0.35, 0.55
"""The widest gap between thrown socks, and in a loose scatter."""
SPREADS = "row", "arc", "two rows", "clump"
HEAPS = "pile", "pile", "pile with strays", "scatter", "none"


@dataclass(frozen=True)
class WholeTable:
    """Each of `spreads` holds one player's socks, pair by pair. `loose` socks of the heap lie apart."""

    spreads: list[list[Placed]]
    pile: list[Placed]
    loose: list[Placed]
    heap: str
    view: Array
    size: tuple[int, int]

    def seen(self, thing: Placed) -> Array:
        """Its outline in the picture."""
        return np.asarray(cv2.perspectiveTransform(thing.outline[None, ::2], self.view)[0], np.float32)

    def outlines(self) -> Scene:
        """What a finder without faults would see."""
        socks = [self.seen(thing) for things in (*self.spreads, self.loose) for thing in things]
        covered = np.zeros(self.size[::-1], np.uint8)
        for thing in self.pile:
            cv2.fillPoly(covered, [self.seen(thing).astype(np.int32)], 1)
        piles, _ = cv2.findContours(covered, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        return Scene(
            [FoundSock(outline, np.tile(outline.mean(0), (5, 1)), cloth=0.0) for outline in socks],
            [],
            [Region(pile[::2, 0].astype(np.float32)) for pile in piles],
        )

    def photo(self, rng: Rng) -> Array:
        """As uint8 RGB, on wood or a plain cloth."""
        shape = self.size[::-1]
        stage = Stage(
            rng, wood(rng, shape, LENGTH) if rng.random() < 0.5 else mottled(rng, shape, LENGTH, yarn(rng))
        )
        for things in (self.pile, self.loose, *self.spreads):
            for thing in things:
                stage.lay(thing)
        stage.tilt(self.view, self.size)
        return snapshot(rng, room_light(rng, stage.picture, LENGTH, 0.25), LENGTH / 170)


def _turned(things: list[Placed], turn: float) -> list[Placed]:
    places = [complex(thing.x, thing.y) * np.exp(1j * turn) for thing in things]
    return [
        replace(thing, x=at.real, y=at.imag, turn=thing.turn + turn)
        for thing, at in zip(things, places, strict=True)
    ]


def _points(things: list[Placed]) -> Array:
    return np.asarray(layout.outline_of(things)[::8] @ (1, 1j))


def _pushed(things: list[Placed], bearing: float, clear_of: list[tuple[list[Placed], float]]) -> list[Placed]:
    """The things brought in along a bearing from far away, until one of the gaps is reached."""
    step, points = np.exp(1j * bearing), _points(things)
    others = [(_points(other), gap * LENGTH) for other, gap in clear_of if other]
    away = 20.0 * LENGTH
    while away > 0:
        room = min(
            (np.abs(points + away * step - at[:, None]).min() - gap for at, gap in others), default=away
        )
        if room < 1:
            break
        away -= room
    return [thing.moved(away * step.real, away * step.imag) for thing in things]


def _spread(rng: Rng, socks: list[Sprite], count: int, gap: float) -> list[Placed]:
    """One player's pairs about the origin. The player sits below them."""
    kind, crooked = pick(rng, SPREADS), pick(rng, (0.05, 0.15, 0.25))
    pairs = [
        layout.side_by_side(rng, one, one, 0, 1, LENGTH * rng.uniform(-0.05, min(gap * PAIR_SHARE, PAIR_GAP)))
        for one in (pick(rng, socks) for _ in range(count))
    ]

    def row(pairs: list[list[Placed]], bend: float = 0.0) -> list[Placed]:
        turns = (np.arange(len(pairs)) - (len(pairs) - 1) / 2) * bend
        laid = _turned(pairs[0], turns[0] + rng.normal(0, crooked))
        for pair, turn in zip(pairs[1:], turns[1:], strict=True):
            pair = [
                thing.moved(*_middle(laid[-2:])) for thing in _turned(pair, turn + rng.normal(0, crooked))
            ]
            way, step = turn - bend / 2 + rng.normal(0, crooked / 2), gap * rng.uniform(0.7, 1) * LENGTH
            laid += [
                thing.moved(*slide(layout.outline_of(laid[-2:]), layout.outline_of(pair), way, step))
                for thing in pair
            ]
        return _centred(laid)

    if kind == "clump":
        laid = _turned(pairs[0], rng.uniform(0, np.pi))
        for pair in pairs[1:]:
            near = [(laid, min(gap, CLUMP_GAPS[1]))]
            laid = _centred(
                laid + _pushed(_turned(pair, rng.uniform(0, np.pi)), rng.uniform(0, 2 * np.pi), near)
            )
        return laid
    if kind == "two rows" and count > 3:
        return _centred(
            (front := row(pairs[:3]))
            + _pushed(row(pairs[3:]), np.pi / 2, [(front, rng.uniform(*GAPS_BEHIND))])
        )
    return row(pairs, rng.uniform(-0.35, 0.2) if kind == "arc" else 0)


def _middle(things: list[Placed]) -> Array:
    return np.asarray(np.mean([(thing.x, thing.y) for thing in things], 0))


def _centred(things: list[Placed]) -> list[Placed]:
    return [thing.moved(*-_middle(things)) for thing in things]


def _thrown(rng: Rng, socks: list[Sprite], onto: list[Placed], count: int, widest: float) -> list[Placed]:
    """Socks that lie anyhow round those there already, none on another."""
    thrown: list[Placed] = []
    for _ in range(count):
        one = Placed(pick(rng, socks), turn=rng.uniform(0, 2 * np.pi), flipped=bool(rng.random() < 0.5))
        near = [(onto + thrown, rng.uniform(0.02, widest))]
        tries = [_pushed([one], bearing, near)[0] for bearing in rng.uniform(0, 2 * np.pi, 1 if onto else 3)]
        thrown.append(min(tries, key=lambda thing: np.hypot(thing.x, thing.y)))
    return thrown


def whole_table(seed: int, crowded: bool = False) -> WholeTable:
    """Two to six players at a round or an oblong table. One has five pairs, and the others one to six.

    Every gap to the heap is as likely as another; at a `crowded` table a third are under 0.3.
    """
    rng, players = np.random.default_rng([11, seed]), 2 + seed % 5
    cut = tile_design(rng).shape
    socks = [sock(rng, replace(tile_design(rng), shape=cut), LENGTH) for _ in range(6)]
    heap = pick(rng, HEAPS)
    pile = layout.heap(rng, socks, int(rng.integers(8, 25)), 1) if heap.startswith("pile") else []
    count = {"scatter": rng.integers(10, 25), "pile with strays": rng.integers(1, 4)}.get(heap, 0)
    loose = _thrown(rng, socks, pile, count, pick(rng, THROWN_GAPS) if heap == "scatter" else THROWN_GAPS[0])
    if rng.random() < 0.5:
        facings = (np.arange(players) + rng.normal(0, 0.08, players)) * 2 * np.pi / players
        seats = np.column_stack([facings, facings])
    else:
        # Bearing from the middle, and the side of the table. Two can share a long side.
        long_sides = (
            [(0, 0), (np.pi, np.pi)]
            if players < 5
            else [(side + off, side) for side in (0, np.pi) for off in (-0.7, 0.7)]
        )
        seats = rng.permutation([*long_sides, (np.pi / 2, np.pi / 2), (-np.pi / 2, -np.pi / 2)])[:players]
    laid: list[tuple[list[Placed], float]] = []
    for (bearing, facing), count in zip(
        seats, rng.permutation([5, *rng.choice([1, 2, 3, 3, 4, 4, 4, 5, 6], players - 1)]), strict=True
    ):
        gap = rng.uniform(*ROW_GAPS)
        room = max(NEIGHBOUR_GAP, NEIGHBOUR_RATIO * gap) + rng.uniform(
            0, CROWDED_ELBOW_ROOM if crowded else ELBOW_ROOM
        )
        reach = SCATTER_GAPS if heap == "scatter" else PILE_GAPS
        from_heap = log_uniform(rng, *reach) if crowded else rng.uniform(*reach)
        # With no socks left in the middle, the players still leave its place free.
        middle = pile + loose or layout.heap(rng, socks, 8, 1)
        clear_of = [(middle, from_heap), *((other, max(room, its)) for other, its in laid)]
        laid.append(
            (_pushed(_turned(_spread(rng, socks, count, gap), facing), bearing + np.pi / 2, clear_of), room)
        )
    outline = layout.outline_of([*pile, *loose, *(thing for things, _ in laid for thing in things)])
    width, height = (np.ptp(outline, axis=0) * 1.15 + LENGTH).astype(int).tolist()
    shift = np.array([width, height]) / 2 - (outline.min(0) + outline.max(0)) / 2
    pile, loose, *spreads = (
        [thing.moved(*shift) for thing in things] for things in (pile, loose, *(things for things, _ in laid))
    )
    return WholeTable(
        spreads, pile, loose, heap, oblique_view(rng, (width, height), (width, height), 0.6), (width, height)
    )
