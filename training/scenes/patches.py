"""Crowded corners of tables, on which the segmenter is trained."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from training.scenes.clutter import card, clutter
from training.scenes.design import Design, dipped, fabric_design, tile_design
from training.scenes.hands import arm
from training.scenes.layout import heap, in_a_row, nested, outline_of, pair_gap, side_by_side, stack
from training.scenes.light import oblique_view, room_light, snapshot
from training.scenes.lookalike import changed
from training.scenes.noise import Array, Colour, Rng, blur, grey, log_uniform, pale, pick
from training.scenes.socks import sock
from training.scenes.sprite import Placed, Sprite
from training.scenes.stage import Stage
from training.scenes.surfaces import glimpse, surface, with_surroundings

DRAWN_LENGTH = 130
"""Pixels along a sock as it is drawn, before it is scaled into the scene."""
MOST_COVERED = 0.04
"""The share of a newly laid group's edge that may fall on socks that are already there."""


def _drawer(rng: Rng, fabric: bool) -> tuple[list[Design], Colour | None]:
    """A few designs, and a colour for the surface if the socks are to blend in with it."""
    if not fabric:
        first = tile_design(rng)
        designs = [first, *(changed(rng, first, "other") for _ in range(3))]
    elif rng.random() < 0.3:
        designs = [fabric_design(rng, pale(rng), sporty=rng.random() < 0.8) for _ in range(4)]
        return designs, designs[0].base if rng.random() < 0.5 else None
    elif rng.random() < 0.2:
        designs = [fabric_design(rng, grey(rng, 0.05, 0.35), sporty=True) for _ in range(4)]
    else:
        designs = [fabric_design(rng) for _ in range(4)]
    return designs, designs[0].base if rng.random() < 0.15 else None


def _with_real_grain(rng: Rng, sprite: Sprite, photos: Sequence[Array]) -> Sprite:
    """With a photo's detail or print on it, lest the network learn that what looks real is never a sock."""
    real = glimpse(rng, sprite.alpha.shape, photos)
    if rng.random() < 0.3:
        return replace(sprite, colours=sprite.colours * 0.35 + real * 0.65)
    detail = np.clip((real + 0.1) / (blur(real, rng.uniform(3, 12)) + 0.1), 0.4, 1.6)
    return replace(sprite, colours=np.clip(sprite.colours * detail, 0, 1))


def _is_free(stage: Stage, things: Sequence[Placed]) -> bool:
    points = np.concatenate([outline_of(things), [(thing.x, thing.y) for thing in things] * 20]).astype(int)
    points = points[((points >= 0) & (points < stage.owners.shape[::-1])).all(1)]
    return len(points) > 0 and (stage.owners[points[:, 1], points[:, 0]] != 0).mean() < MOST_COVERED


def _lay_somewhere(rng: Rng, stage: Stage, things: Sequence[Placed], margin: float = 0.1) -> None:
    for _ in range(6):
        at = rng.uniform(margin, 1 - margin, 2) * len(stage.owners)
        there = [thing.moved(*at) for thing in things]
        if _is_free(stage, there):
            for index in rng.permutation(len(there)):
                stage.lay(there[index])
            return


def _lay_socks(rng: Rng, stage: Stage, socks: Sequence[Sprite], size: float) -> None:
    side, scale = len(stage.owners), size / DRAWN_LENGTH
    if rng.random() < 0.12:
        at = rng.uniform(0.15, 0.85, 2) * side
        for thing in heap(rng, socks, int(rng.integers(6, 26)), scale):
            stage.lay(thing.moved(*at), in_heap=True)
    elif rng.random() < 0.1:
        at, lower = rng.uniform(0.25, 0.75, 2) * side, pick(rng, socks)
        for thing in stack(rng, lower, pick(rng, (lower, pick(rng, socks))), scale):
            stage.lay(thing.moved(*at), in_heap=True)

    def pair(turn: float) -> list[Placed]:
        one = pick(rng, socks)
        other = one if rng.random() < 0.6 else pick(rng, socks)
        own_scale = scale * (rng.uniform(0.85, 1.15) if stage.fabric else 1)
        return side_by_side(rng, one, other, turn, own_scale, pair_gap(rng, size))

    turn, count = rng.uniform(0, 2 * np.pi), min(int(side / size) + 1, 6)
    if rng.random() < (0.35 if stage.fabric else 0.12):
        twins = [one for _ in range(count) for one in [pick(rng, socks)] * pick(rng, (1, 2, 2, 2))]
        _lay_somewhere(rng, stage, nested(rng, twins, turn, scale), 0.35)
    elif rng.random() < 0.45:
        gaps = [size * rng.uniform(-0.02, pick(rng, (0.04, 0.3))) for _ in range(count)]
        _lay_somewhere(rng, stage, in_a_row([pair(turn) for _ in range(count)], turn, gaps), 0.3)
    for _ in range(min(int((side / size) ** 2 * rng.uniform(0.15, 0.6)) + 1, 14)):
        _lay_somewhere(rng, stage, pair(rng.uniform(0, 2 * np.pi))[: pick(rng, (1, 2, 2, 2))])


def _lay_cards(rng: Rng, stage: Stage, size: float) -> None:
    cards = [card(rng, size) for _ in range(2)]
    turn, step = rng.uniform(0, np.pi), np.array(cards[0].alpha.shape[::-1]) * rng.uniform(0.95, 1.3)
    axes = Placed(cards[0], turn=turn).linear
    for column, row in np.ndindex(4, 3):
        at = axes @ (step * (column - 1.5, row - 1)) + len(stage.owners) / 2
        chosen = pick(rng, cards)
        stage.lay(Placed(chosen, *at, turn + rng.normal(0, 0.07), cards[0].length / chosen.length))


def _reach_in(rng: Rng, stage: Stage, size: float) -> None:
    side = len(stage.owners)
    hand = min(size * (rng.uniform(0.45, 0.9) if stage.fabric else rng.uniform(0.8, 1.7)), side * 0.6)
    sprite = arm(rng, 48, min(side / hand, 6))
    placed = Placed(sprite, turn=rng.uniform(0, 2 * np.pi), scale=hand / 48, flipped=bool(rng.random() < 0.5))
    palm = placed.linear @ (0, 36 - len(sprite.alpha) / 2)
    stage.lay(placed.moved(*rng.uniform(0.15, 0.85, 2) * side - palm))


def patch(
    rng: Rng, side: int, textures: Sequence[Array], extra: Sequence[Sprite] = (), views: Sequence[Array] = ()
) -> Stage:
    """A square scene whose picture is uint8.

    `extra` are tiles with other art to mix in, and `views` are photos of anything but socks.
    """
    size = log_uniform(rng, 56, 140) if rng.random() < 0.87 else log_uniform(rng, 22, 230)
    fabric, room = bool(rng.random() < 0.58), int(side * 1.15)
    designs, blend = _drawer(rng, fabric)
    ground = surface(rng, (room, room), size, textures, blend)
    if rng.random() < (0.42 if fabric else 0.2):
        ground = with_surroundings(rng, ground, size, textures, views)
    kind = rng.random()
    if views and (0.06 < kind < 0.1 or rng.random() < 0.04):
        ground = glimpse(rng, ground.shape, views)
    stage = Stage(rng, ground, fabric)
    if kind < 0.06:
        _lay_cards(rng, stage, size)
    elif kind > 0.1:
        lengths = np.full(len(designs), DRAWN_LENGTH)
        if fabric and rng.random() < 0.6:
            # Socks from one drawer have one width, whatever their length.
            spans = np.array([design.shape.leg + design.shape.foot for design in designs])
            lengths = DRAWN_LENGTH * spans / spans.mean()
        designs = [dipped(rng, one) if fabric and rng.random() < 0.18 else one for one in designs]
        socks = [sock(rng, design, length) for design, length in zip(designs, lengths, strict=True)]
        if extra and not fabric and rng.random() < 0.08:
            socks = [pick(rng, extra) for _ in designs]
        elif fabric and textures:
            socks = [
                _with_real_grain(rng, one, [*textures, *views]) if rng.random() < 0.25 else one
                for one in socks
            ]
        _lay_socks(rng, stage, socks, size)
    for _ in range(pick(rng, (0, 0, 1, 2, 4)) + 3 * (kind < 0.1)):
        thing = Placed(clutter(rng, max(size, 50)), turn=rng.uniform(0, 2 * np.pi), scale=min(size / 50, 1))
        _lay_somewhere(rng, stage, [replace(thing, flipped=bool(rng.random() < 0.5))], 0)
    if rng.random() < 0.17:
        _reach_in(rng, stage, size)
    stage.tilt(oblique_view(rng, (room, room), (side, side), 1.0), (side, side))
    stage.picture = snapshot(rng, room_light(rng, stage.picture, size))
    return stage
