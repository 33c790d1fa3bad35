"""Whole photos of laid pairs, with the truth about them, for samples, tests and benchmarks."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from training.scenes.design import fabric_design, tile_design
from training.scenes.layout import in_a_row, outline_of, side_by_side
from training.scenes.light import oblique_view, room_light, snapshot
from training.scenes.lookalike import changed
from training.scenes.noise import Array, Rng, pick
from training.scenes.socks import sock
from training.scenes.sprite import Placed, Sprite
from training.scenes.stage import Stage
from training.scenes.surfaces import surface

PLAIN_SPOT = 0.012
"""The share of a sock that must differ for a child to be expected to see it."""


@dataclass(frozen=True)
class LaidPair:
    """Two socks. `change` is how they differ, and `parts` the labels of the parts where they do."""

    sprites: tuple[Sprite, Sprite]
    change: str | None = None
    parts: frozenset[int] = frozenset()

    @property
    def shows(self) -> bool:
        """False for a change that one of the two socks has rolled out of sight."""
        spots = ((one.spot.sum() if one.spot is not None else 0) / one.alpha.sum() for one in self.sprites)
        return not self.change or min(spots) > PLAIN_SPOT


@dataclass(frozen=True)
class Shot:
    """A uint8 RGB photo. Socks 2n and 2n + 1 of `boxes` are pair n."""

    picture: Array
    pairs: Sequence[LaidPair]
    boxes: list[tuple[int, int, int, int]]


def new_pair(rng: Rng, fabric: bool, length: float, change: str | None = None) -> LaidPair:
    """A pair of a new design: matching, or with a change of the given kind that can be seen."""
    while True:
        design = fabric_design(rng) if fabric else tile_design(rng)
        other = changed(rng, design, change) if change else design
        if change and other == design:
            continue
        first = sock(rng, design, length, other)
        assert first.spot is not None and first.parts is not None
        if not change or first.spot.sum() > first.alpha.sum() * PLAIN_SPOT:
            areas = np.bincount(first.parts[first.spot > 0], minlength=6)
            parts = frozenset(int(part) for part in np.flatnonzero(areas > areas.sum() * 0.15))
            return LaidPair((first, sock(rng, other, length, design)), change, parts)


def rows_of(
    rng: Rng, pairs: Sequence[LaidPair], length: float, per_row: int, least_gap: float = -0.05
) -> list[Placed]:
    """The pairs laid in rows about the origin, with wider gaps between pairs than within them.

    `least_gap` is in sock lengths; below zero the socks of a pair may overlap.
    """
    rows = []
    for start in range(0, len(pairs), per_row):
        laid = [
            side_by_side(
                rng, *pair.sprites, 0, length / pair.sprites[0].length, length * rng.uniform(least_gap, 0.1)
            )
            for pair in pairs[start : start + per_row]
        ]
        rows.append(in_a_row(laid, 0, length * rng.uniform(0.2, 0.4, len(laid))))
    return [
        thing.moved(0, (index - (len(rows) - 1) / 2) * length * 1.55)
        for index, row in enumerate(rows)
        for thing in row
    ]


def photograph(
    rng: Rng, pairs: Sequence[LaidPair], things: Sequence[Placed], ground: Array, harsh: float = 0.25
) -> Shot:
    """Lay things, the pairs' socks first, about the middle of a surface, and take a photo."""
    height, width = ground.shape[:2]
    length, stage = things[0].sprite.length * things[0].scale, Stage(rng, ground)
    for thing in things:
        stage.lay(thing.moved(width / 2, height / 2))
    stage.tilt(oblique_view(rng, (width, height), (width, height), 0.6), (width, height))
    boxes = [cv2.boundingRect((stage.owners == index + 1).view(np.uint8)) for index in range(2 * len(pairs))]
    picture = snapshot(rng, room_light(rng, stage.picture, length, harsh), length / 170)
    return Shot(picture, pairs, [(x, y, x + w, y + h) for x, y, w, h in boxes])


def shot_of(rng: Rng, pairs: Sequence[LaidPair], length: float, textures: Sequence[Array] = ()) -> Shot:
    """A photo of the pairs on a random surface, framed with some room to spare."""
    things = rows_of(rng, pairs, length, pick(rng, (3, 5)))
    width, height = np.abs(outline_of(things)).max(0) * 2.25 + length * 0.4
    return photograph(
        rng, pairs, things, surface(rng, (int(max(height, width * 0.5)), int(width)), length, textures)
    )
