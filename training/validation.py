"""Whole photos with their truth, from stock and seeds that no network is trained on.

data.json gives the kinds and how many of each. The judge is fitted on those of the validation share, and
the share that is kept aside is only ever scored.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from training import shop
from training.scenes.clutter import card, clutter, laundry
from training.scenes.crumple import creased, crumpled
from training.scenes.layout import fanned, nested, outline_of, side_by_side, slapped, stack
from training.scenes.light import oblique_view, room_light, snapshot
from training.scenes.noise import Array, Rng, grey, log_uniform, pale, pick
from training.scenes.patches import lay_somewhere, peg_up, reach_in
from training.scenes.rags import cut_from
from training.scenes.socks import sock
from training.scenes.sprite import Placed, Sprite, folded
from training.scenes.stage import HAND, Stage
from training.scenes.surfaces import mottled, surface, with_surroundings
from training.scenes.things import any_thing
from training.scenes.twins import any_change, look_alikes
from training.scenes.wash import bed, tip_out, washed_designs
from training.stock import MANIFEST, Share, Stock

SEEDS = {"validation": 7, "kept aside": 8}
"""Training seeds its generators with lists that start with 1 or 2."""
CLUTTER = 8
"""Things that are laid among the socks of a cluttered scene, where there is room."""


@dataclass(frozen=True)
class Truth:
    """A uint8 RGB photo. Socks 2n and 2n + 1 are pair n, whose entry in `changes` is None if they match.

    `owners` labels each pixel as a stage does. `outlines` include what is hidden, and `hidden` is its share.
    """

    kind: str
    picture: Array
    owners: Array
    outlines: list[Array]
    hidden: Array
    fabric: list[bool]
    changes: list[str | None]

    @cached_property
    def boxes(self) -> Array:
        """Left, top, right and bottom of each sock."""
        return np.array([(*outline.min(0), *outline.max(0)) for outline in self.outlines]).reshape(-1, 4)

    @property
    def hand(self) -> Array:
        """Where a hand is."""
        return np.asarray(self.owners == HAND)


def _two_pairs(rng: Rng, fabric: bool, length: float, stock: Stock) -> list[tuple[list[Sprite], str | None]]:
    """Two pairs that match, or two that are odd, of a new design."""
    change = any_change(rng, fabric)
    a, b, c, d = look_alikes(rng, fabric, length, change, stock)
    a = folded(rng, a) if fabric and rng.random() < 0.03 else a
    return [([a, b], None), ([c, d], None)] if rng.random() < 0.5 else [([a, c], change), ([d, b], change)]


def _laid(rng: Rng, kind: str, pairs: list[list[Sprite]], length: float) -> list[Placed]:
    """The pairs about the origin, in rows of three."""
    turn, things = rng.uniform(0, 2 * np.pi), []
    if kind == "nested cloth":
        return nested(rng, [one for pair in pairs for one in pair], pick(rng, (0, np.pi / 2)), 1)
    for index, pair in enumerate(pairs):
        own, gap = turn + rng.normal(0, 0.25), length * rng.uniform(-0.06, 0.14)
        laid = slapped(rng, *pair, own, 1) if "slapped" in kind else side_by_side(rng, *pair, own, 1, gap)
        laid = stack(rng, *pair, 1) if kind == "stacked" and index % 2 else laid
        things += [thing.moved(index % 3 * length * 1.7, index // 3 * length * 1.7) for thing in laid]
    return things[:1] if kind == "single" else things


def _ground(rng: Rng, shape: tuple[int, int], length: float, stock: Stock, bare: float) -> Array:
    if rng.random() < bare:
        return mottled(rng, shape, length, pick(rng, (pale(rng), grey(rng, 0.05, 0.8))))
    ground = surface(rng, shape, length, stock.textures)
    return (
        with_surroundings(rng, ground, length, stock.textures, stock.views) if rng.random() < 0.1 else ground
    )


def _photo(rng: Rng, stage: Stage, length: float) -> Array:
    size = stage.owners.shape[::-1]
    stage.tilt(oblique_view(rng, size, size, 0.6), size)
    return snapshot(rng, room_light(rng, stage.picture, length, 0.2), length / 170)


def photographed(rng: Rng, kind: str, stage: Stage, length: float) -> Truth:
    """A photo of a stage with true pairs of fabric socks."""
    picture, count = _photo(rng, stage, length), stage.socks
    return Truth(
        kind, picture, stage.owners, stage.outlines, stage.hidden(), [True] * count, [None] * (count // 2)
    )


def _no_socks(rng: Rng, kind: str, stock: Stock, number: int) -> Truth:
    picture = stock.views[number % len(stock.views)]
    if kind == "empty":
        length = log_uniform(rng, 60, 260)
        stage = Stage(rng, _ground(rng, (600, 800), length, stock, 0.1))
        for _ in range(rng.integers(12)):
            thing = (
                laundry(rng, length, pick(rng, stock.garments))
                if rng.random() < 0.1
                else pick(rng, (clutter, clutter, card))(rng, length)
            )
            stage.lay(Placed(thing, *rng.random(2) * (800, 600), rng.uniform(0, 2 * np.pi)))
        picture = _photo(rng, stage, length)
    return Truth(kind, picture, np.zeros(picture.shape[:2], np.int16), [], np.zeros(0), [], [])


def _staged(
    rng: Rng, things: list[Placed], length: float, stock: Stock, close: bool
) -> tuple[Stage, list[Placed]]:
    """A table with the things laid in its middle, and the things as they lie there."""
    edge = outline_of(things)
    room = np.ptp(edge, axis=0) * 1.1 + length * (
        log_uniform(rng, 0.08, 1.5) if close else rng.uniform(0.3, 1)
    )
    width, height = np.maximum(room, room.max() * 0.55).astype(int)
    things = [
        thing.moved(*(width, height) - (edge.min(0) + edge.max(0) + (width, height)) / 2) for thing in things
    ]
    stage = Stage(rng, _ground(rng, (height, width), length, stock, 0.5 if close else 0.1))
    for thing in things:
        stage.lay(thing)
    return stage, things


def _with_socks(rng: Rng, kind: str, stock: Stock) -> Truth:
    close = kind in ("pair", "single")
    length = rng.uniform(220, 330) if close else log_uniform(rng, 110 if "tiles" in kind else 150, 220)
    chance = 0.0 if "tiles" in kind else 1.0 if "cloth" in kind else 0.85 if close else 0.5
    count = 1 if close or kind == "hand" else 3
    materials = (
        (rng.random(count if kind == "mixed" else 1) < chance)
        .repeat(1 if kind == "mixed" else count)
        .tolist()
    )
    pairs = [pair for fabric in materials for pair in _two_pairs(rng, fabric, length, stock)][
        : 1 if close else None
    ]
    things = _laid(rng, kind, [sprites for sprites, _ in pairs], length)
    stage, things = _staged(rng, things, length, stock, close)
    if kind == "pair" and materials[0] and rng.random() < 0.2:
        peg_up(rng, stage, things, length)
    for _ in range(CLUTTER if "cluttered" in kind else 0):
        thing = pick(rng, (clutter, any_thing))(rng, length)
        lay_somewhere(rng, stage, [Placed(thing, turn=rng.uniform(0, 2 * np.pi))], 0)
    if kind == "hand":
        held, size = (
            pick(rng, things),
            length * (rng.uniform(0.5, 0.9) if materials[0] else rng.uniform(0.8, 1.4)),
        )
        reach_in(
            rng,
            stage,
            size,
            np.array([held.x, held.y]) + rng.normal(0, length * 0.1, 2),
            pick(rng, stock.hands),
        )
    picture, fabric = _photo(rng, stage, length), np.repeat(materials, 4)[: len(things)].tolist()
    changes = [change for _, change in pairs][: len(things) // 2]
    return Truth(kind, picture, stage.owners, stage.outlines, stage.hidden(), fabric, changes)


def scenes(stock: Stock, share: Share, kind: str) -> Iterator[Truth]:
    """That share's photos of one kind. `stock` is the same share's."""
    count = MANIFEST["scenes"][kind]
    for number in range(min(count, len(stock.garments)) if kind == "garment" else count):
        rng = np.random.default_rng([SEEDS[share], number, *kind.encode()])
        yield (
            _no_socks(rng, kind, stock, number)
            if kind in ("garment", "empty")
            else _with_socks(rng, kind, stock)
        )


def from_the_shop(root: Path, stock: Stock) -> Iterator[Truth]:
    """Photographed socks, as one pair or as several. Some touch, cross or are creased."""
    socks = [one.sprite for one in shop.shop_socks(root)]
    for number in range(MANIFEST["from the shop"]):
        rng = np.random.default_rng([SEEDS["validation"], number, *b"shop"])
        length, turn, things = rng.uniform(170, 260), rng.uniform(0, 2 * np.pi), []
        for index in range(pick(rng, (1, 1, 4))):
            design = pick(rng, socks)
            design = shop.with_ankle_cut(rng, design) if rng.random() < 0.3 else design
            one, other = (
                shop.worn(rng, creased(rng, design) if rng.random() < 0.5 else design) for _ in "ab"
            )
            scale, gap = length / one.length * rng.uniform(0.75, 1.2), length * rng.uniform(-0.03, 0.1)
            laid = pick(
                rng,
                (
                    *[side_by_side(rng, one, other, turn, scale, gap)] * 3,
                    nested(rng, (one, other), turn, scale),
                    fanned(rng, one, other, turn, scale),
                ),
            )
            things += [thing.moved(index % 2 * length * 1.7, index // 2 * length * 1.7) for thing in laid]
        stage, _ = _staged(rng, things, length, stock, close=len(things) == 2)
        yield photographed(rng, "shop", stage, length)


def washes(stock: Stock, share: Share) -> Iterator[Truth]:
    """That share's photos of pairs of fabric socks, tipped out on a bed."""
    for number in range(MANIFEST["washes"]):
        rng = np.random.default_rng([SEEDS[share], number, *b"wash"])
        pairs, length = int(rng.integers(5, 15)), log_uniform(rng, 150, 220)
        side = length * np.sqrt(2 * pairs * rng.uniform(0.55, 1.1))
        stage = Stage(rng, bed(rng, (int(side * 0.87), int(side * 1.15)), length, stock), lumpy=True)
        designs = washed_designs(rng, pairs, stock)
        lengths = [length * log_uniform(rng, 0.75, 1.3) for _ in designs]
        socks = [
            crumpled(rng, sock(rng, *one)) for one in zip(designs, lengths, strict=True) for _ in range(2)
        ]
        # Drawn yarn is far more even than real, so a third of the pairs are cut from a photo each.
        for pair, cloth in enumerate(rng.permutation(len(stock.cloths))[: pairs // 3]):
            own = slice(2 * pair, 2 * pair + 2)
            socks[own] = [cut_from(rng, one, stock.cloths[cloth]) for one in socks[own]]
        tip_out(rng, stage, [*map(Placed, socks)])
        yield photographed(rng, "wash", stage, length)


def fits(truth: Truth, outline: Array) -> Array:
    """How well an outline fits each true sock's, as intersection over union."""
    zoom = 300 / max(truth.owners.shape)
    own, *true = (
        cv2.fillPoly(np.zeros((301, 301), np.uint8), [np.int32(points * zoom * 8)], 1, shift=3)
        for points in (outline, *truth.outlines)
    )
    return np.array(
        [np.count_nonzero(own & one) / max(np.count_nonzero(own | one), 1) for one in true] or [0.0]
    )
