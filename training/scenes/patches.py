"""Crowded corners of tables, and close-ups, on which the segmenter is trained."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from training import shop
from training.scenes.clutter import card, clutter, peg
from training.scenes.crumple import creased, crumpled, doubled, faded, kinked
from training.scenes.design import Design, dipped, fabric_design, tile_design
from training.scenes.drawer import drawer_design, with_grain
from training.scenes.hands import arm, real_arm
from training.scenes.knits import baby_sock, hand_knit, knee_sock
from training.scenes.layout import (
    fanned,
    heap,
    in_a_row,
    nested,
    outline_of,
    pair_gap,
    side_by_side,
    slapped,
    stack,
)
from training.scenes.light import oblique_view, room_light, snapshot
from training.scenes.lookalike import changed
from training.scenes.noise import Array, Colour, Rng, bright, grey, log_uniform, pale, pick
from training.scenes.rags import as_it_lay, cut_from
from training.scenes.shape import CUFF
from training.scenes.socks import sock
from training.scenes.sprite import Placed, Sprite, bent, folded, on_card
from training.scenes.stage import Stage
from training.scenes.surfaces import glimpse, mottled, surface, with_surroundings
from training.scenes.wash import bed, bury, tip_out
from training.stock import Stock

DRAWN_LENGTH, REAL_LENGTH = 130, 220
"""Pixels along a sock that is drawn and one that was photographed, before it is scaled into the scene."""
SLENDER = 4.4
"""A long sock's length squared, over its area."""
MOST_COVERED = 0.04
"""The share of a newly laid group's edge that may fall on socks that are already there."""


@dataclass(frozen=True)
class Handful:
    """A few drawn socks of one material, and a colour for the surface if they are to blend in with it."""

    socks: list[Sprite]
    fabric: bool
    blend: Colour | None = None
    length: float = DRAWN_LENGTH


def _fabric_designs(rng: Rng, stock: Stock) -> tuple[list[Design], float]:
    """Three designs, and the chance that the surface has their colour."""
    kind = rng.random()
    if kind > 0.3:
        design = pick(rng, (*[drawer_design] * 5, *[hand_knit] * 2, baby_sock, knee_sock))
        return [design(rng, stock) for _ in range(3)], 0.1
    bases = [pale(rng) if kind < 0.22 else grey(rng, 0.05, 0.35) for _ in range(3)]
    designs = [fabric_design(rng, base, sporty=rng.random() < 0.85) for base in bases]
    return [with_grain(rng, one, stock) if rng.random() < 0.6 else one for one in designs], 0.45


def _tiles(rng: Rng, deck: Sequence[Sprite]) -> Handful:
    if deck and rng.random() < 0.4:
        socks, blend, carded = [pick(rng, deck) for _ in range(3)], None, 0.55
    else:
        first = tile_design(rng)
        designs = [first, *(changed(rng, first, "other") for _ in range(2))]
        socks = [sock(rng, design, DRAWN_LENGTH) for design in designs]
        blend, carded = first.base if rng.random() < 0.15 else None, 0.06
    if rng.random() < carded:
        paper, margin = grey(rng, 0.85, 1), int(rng.integers(2, 9))
        socks = [on_card(one, paper, margin) for one in socks]
    return Handful(socks, False, blend)


def _untidy(rng: Rng, sock: Sprite) -> Sprite:
    if sock.length**2 > SLENDER * sock.alpha.sum() and rng.random() < 0.45:
        return doubled(rng, sock)
    sock = creased(rng, sock) if rng.random() < 0.35 else sock
    return pick(rng, (kinked, kinked, crumpled))(rng, sock) if rng.random() < 0.15 else sock


def _real(rng: Rng, sock: Sprite, stock: Stock) -> Sprite:
    """A photographed sock, often in other colours, wider or worn, so that few designs stand for many."""
    if rng.random() < 0.5:
        sock = replace(sock, colours=np.ascontiguousarray(sock.colours[..., rng.permutation(3)]))
    if rng.random() < 0.2:
        sock = shop.with_ankle_cut(rng, sock)
    sock = shop.worn(rng, sock) if rng.random() < 0.5 else sock
    zoom = REAL_LENGTH / sock.length
    sock = shop.resized(sock, zoom * log_uniform(rng, 0.65, 1.4), zoom)
    if rng.random() < 0.2:
        sock = cut_from(rng, sock, pick(rng, stock.cloths))
    return _untidy(rng, replace(sock, lift=REAL_LENGTH * rng.uniform(0.008, 0.03)))


def handful(rng: Rng, stock: Stock, deck: Sequence[Sprite], real: Sequence[Sprite]) -> Handful:
    """New socks. `deck` holds tiles with other art to mix in, and `real` photographed socks."""
    kind = rng.random()
    if kind < 0.3:
        return _tiles(rng, deck)
    if kind < 0.62:
        return Handful([_real(rng, pick(rng, real), stock) for _ in range(3)], True, length=REAL_LENGTH)
    designs, blending = _fabric_designs(rng, stock)
    # Socks from one drawer have one width, whatever their length.
    spans = np.array([design.shape.leg + design.shape.foot for design in designs]) ** pick(rng, (0, 0.5, 1))
    designs = [dipped(rng, one) if rng.random() < 0.14 else one for one in designs]
    socks = [
        sock(rng, one, DRAWN_LENGTH * span) for one, span in zip(designs, spans / spans.mean(), strict=True)
    ]
    socks = [folded(rng, one) if rng.random() < 0.04 else one for one in socks]
    socks = [bent(rng, one, rng.uniform(0.5, 1.6)) if rng.random() < 0.3 else one for one in socks]
    socks = [_untidy(rng, one) for one in socks]
    return Handful(socks, True, designs[0].base if rng.random() < blending else None)


def _is_free(stage: Stage, things: Sequence[Placed]) -> bool:
    points = np.concatenate([outline_of(things), [(thing.x, thing.y) for thing in things] * 20]).astype(int)
    points = points[((points >= 0) & (points < stage.owners.shape[::-1])).all(1)]
    return len(points) > 0 and (stage.owners[points[:, 1], points[:, 0]] != 0).mean() < MOST_COVERED


def lay_somewhere(rng: Rng, stage: Stage, things: Sequence[Placed], margin: float = 0.1) -> list[Placed]:
    """Lay the things in a free place, if one turns up, and return them as they then lie."""
    for _ in range(6):
        at = rng.uniform(margin, 1 - margin, 2) * len(stage.owners)
        there = [thing.moved(*at) for thing in things]
        if _is_free(stage, there):
            for index in rng.permutation(len(there)):
                stage.lay(there[index])
            return there
    return []


def _turn(rng: Rng) -> float:
    """People often lay socks square to the photo. Without that, only planks and trouser legs would lie so."""
    return float(pick(rng, (rng.uniform(0, 4), rng.integers(4))) * np.pi / 2)


def _pair(rng: Rng, hand: Handful, size: float, turn: float, slap: float) -> list[Placed]:
    one = pick(rng, hand.socks)
    other = one if rng.random() < 0.6 else pick(rng, hand.socks)
    other = bent(rng, other, 0.7) if hand.fabric and other is one else other
    scale = size / hand.length * (rng.uniform(0.85, 1.15) if hand.fabric else 1)
    if rng.random() < slap:
        return pick(rng, (slapped, fanned if hand.fabric else slapped))(rng, one, other, turn, scale)
    if hand.fabric and rng.random() < 0.25:
        return nested(rng, (one, other), turn, scale)
    laid = side_by_side(rng, one, other, turn, scale, pair_gap(rng, size))
    if rng.random() < 0.3:
        apart = size * rng.uniform(0.03, 0.15) * np.array([np.cos(turn), np.sin(turn)])
        return [replace(it, turn=turn).moved(*apart * side) for it, side in zip(laid, (-1, 1), strict=True)]
    return laid


def _lay_socks(rng: Rng, stage: Stage, hand: Handful, size: float) -> None:
    side, scale, socks = len(stage.owners), size / hand.length, hand.socks
    if rng.random() < (0.05 if hand.fabric else 0.16):
        at = rng.uniform(0.15, 0.85, 2) * side
        for thing in heap(rng, socks, int(rng.integers(12 if hand.fabric else 6, 26)), scale):
            stage.lay(thing.moved(*at), in_heap=True)
    # One piece of cloth on another looks just like one that is crumpled, so only tiles make stacks.
    elif not hand.fabric and rng.random() < 0.12:
        at, lower = rng.uniform(0.25, 0.75, 2) * side, pick(rng, socks)
        for thing in stack(rng, lower, pick(rng, (lower, pick(rng, socks))), scale):
            stage.lay(thing.moved(*at), in_heap=True)
    turn, count, slap = _turn(rng), min(int(side / size) + 1, 6), pick(rng, (0, 0.2, 0.8))
    if rng.random() < (0.3 if stage.fabric else 0.12):
        twins = [one for _ in range(count) for one in [pick(rng, socks)] * pick(rng, (1, 2, 2, 2))]
        lay_somewhere(rng, stage, nested(rng, twins, turn, scale), 0.35)
    elif rng.random() < 0.45:
        gaps = [size * rng.uniform(-0.02, pick(rng, (0.04, 0.3))) for _ in range(count)]
        row = in_a_row([_pair(rng, hand, size, turn, slap) for _ in range(count)], turn, gaps)
        lay_somewhere(rng, stage, row, 0.3)
    for _ in range(min(int((side / size) ** 2 * rng.uniform(0.1, 0.6)) + 1, 18)):
        pair = _pair(rng, hand, size, _turn(rng), slap)
        lay_somewhere(rng, stage, pair[: pick(rng, (1, 2, 2, 2, 2))])


def _lay_cards(rng: Rng, stage: Stage, size: float) -> None:
    cards = [card(rng, max(size, 50)) for _ in range(2)]
    turn, step = _turn(rng), np.array(cards[0].alpha.shape[::-1]) * rng.uniform(0.95, 1.3)
    scale = min(size / 50, 1)
    axes = Placed(cards[0], turn=turn, scale=scale).linear
    for column, row in np.ndindex(4, 3):
        at = axes @ (step * (column - 1.5, row - 1)) + len(stage.owners) / 2
        chosen = pick(rng, cards)
        stage.lay(Placed(chosen, *at, turn + rng.normal(0, 0.07), scale * cards[0].length / chosen.length))


def _lay_clutter(rng: Rng, stage: Stage, size: float, count: int) -> None:
    for _ in range(count):
        drawn = max(size, 50)
        thing = Placed(clutter(rng, drawn), turn=rng.uniform(0, 2 * np.pi), scale=size / drawn)
        lay_somewhere(rng, stage, [replace(thing, flipped=bool(rng.random() < 0.5))], 0)


def reach_in(rng: Rng, stage: Stage, hand: float, to: Array, photo: Array | None = None) -> None:
    """Lay a hand of that length, drawn or real, with its palm at `to` and its arm out of the picture."""
    reach = min(max(stage.owners.shape) / hand, 6)
    sprite, drawn = (arm(rng, 48, reach), 48) if photo is None else (real_arm(rng, photo, reach), 140)
    placed = Placed(
        sprite, turn=rng.uniform(0, 2 * np.pi), scale=hand / drawn, flipped=bool(rng.random() < 0.5)
    )
    stage.lay(placed.moved(*to - placed.linear @ (0, drawn * 0.75 - len(sprite.alpha) / 2)))


def peg_up(rng: Rng, stage: Stage, socks: Sequence[Placed], size: float) -> None:
    """Put a peg on each sock's cuff, and a line through the pegs."""
    sprite, tips = peg(rng, 70), []
    for one in socks:
        if (
            one.sprite.parts is not None
            and (cuff := (one.sprite.parts == CUFF) & (one.sprite.alpha > 0.5)).any()
        ):
            way = one.linear @ (np.argwhere(cuff).mean(0) - np.array(cuff.shape) / 2)[::-1]
            at = (one.x, one.y) + way * 1.25
            stage.lay(Placed(sprite, *at, np.arctan2(way[0], -way[1]), size * 0.33 / sprite.length))
            tips.append(at)
    if len(tips) == 2:
        ends = np.int32([tips[0] + (tips[0] - tips[1]) * 9, tips[1] + (tips[1] - tips[0]) * 9])
        cv2.polylines(stage.picture, [ends], False, pale(rng), max(round(size / 60), 1))


def _ground(rng: Rng, stock: Stock, hand: Handful, side: int, size: float) -> Array:
    if rng.random() < 0.1:
        return glimpse(rng, (side, side), stock.views)
    ground = surface(rng, (side, side), size, stock.textures, hand.blend)
    if rng.random() < (0.35 if hand.fabric else 0.2):
        return with_surroundings(rng, ground, size, stock.textures, stock.views)
    return ground


def _photographed(rng: Rng, stage: Stage, side: int, size: float) -> Stage:
    stage.tilt(oblique_view(rng, stage.owners.shape, (side, side), pick(rng, (0.1, 1.0, 1.0))), (side, side))
    stage.picture = snapshot(rng, room_light(rng, stage.picture, size))
    return stage


def garment(rng: Rng, stock: Stock, side: int) -> Stage:
    """A photo of clothes, for the locator alone. It would teach the segmenter that real cloth is no sock."""
    photo = pick(rng, stock.views)
    zoom = side * log_uniform(rng, 0.65, pick(rng, (1.8, 4))) / min(photo.shape[:2])
    photo = cv2.resize(photo, None, None, zoom, zoom, cv2.INTER_AREA)
    move = cv2.getRotationMatrix2D(
        (photo.shape[1] / 2, photo.shape[0] / 2), pick(rng, (0, *rng.uniform(0, 90, 2))), 1
    )
    move[:, 2] += side / 2 - np.array(photo.shape[1::-1]) * rng.uniform(0.35, 0.65, 2)
    stage = Stage(rng, cv2.warpAffine(photo, move, (side, side), borderMode=cv2.BORDER_REFLECT), True)
    channels = rng.permutation(3) if rng.random() < 0.3 else np.arange(3)
    stage.picture = snapshot(rng, stage.picture[..., channels] / np.float32(255), 1.5)
    return stage


def patch(rng: Rng, side: int, stock: Stock, hand: Handful, size: float) -> Stage:
    """A square scene, whose picture is uint8, with room for several pairs of socks of that size."""
    kind = rng.random()
    stage = Stage(rng, _ground(rng, stock, hand, int(side * 1.15), size), hand.fabric)
    if kind < 0.08:
        _lay_cards(rng, stage, size)
    elif kind > 0.11:
        _lay_socks(rng, stage, hand, size)
    _lay_clutter(rng, stage, min(size, 200), pick(rng, (0, 0, 1, 2, 4)) + 3 * (kind < 0.11))
    if rng.random() < 0.2:
        length = min(size * (rng.uniform(0.45, 0.9) if hand.fabric else rng.uniform(0.8, 1.7)), side * 0.6)
        photo = pick(rng, stock.hands) if rng.random() < 0.55 else None
        reach_in(rng, stage, length, rng.uniform(0.15, 0.85, 2) * len(stage.owners), photo)
    return _photographed(rng, stage, side, size)


def _washed(rng: Rng, sock: Sprite, stock: Stock, size: float, real: float) -> Placed:
    sprite = faded(rng, sock) if rng.random() < 0.35 else sock
    sprite = crumpled(rng, sprite) if rng.random() < 0.85 else sprite
    sprite = cut_from(rng, sprite, pick(rng, stock.cloths)) if rng.random() < real else sprite
    return Placed(sprite, scale=size / sock.length * log_uniform(rng, 0.75, 1.3))


def wash(rng: Rng, side: int, stock: Stock, socks: Sequence[Sprite]) -> Stage:
    """A square scene, whose picture is uint8, of some of the fabric socks tipped out."""
    size, room, real = log_uniform(rng, 55, 135), int(side * 1.15), pick(rng, (0.1, 0.4, 0.8))
    stage = Stage(rng, bed(rng, (room, room), size, stock), fabric=True, lumpy=True)
    count = min(int((room / size) ** 2 * rng.uniform(0.2, 2.2)), 30)
    rags = [as_it_lay(pick(rng, stock.cloths), size) for _ in range(rng.binomial(count, real / 6))]
    washed = [_washed(rng, pick(rng, socks), stock, size, real) for _ in range(count - len(rags))]
    tip_out(rng, stage, [*map(Placed, rags), *washed])
    if rng.random() < 0.2:
        lay_somewhere(rng, stage, [Placed(clutter(rng, size))])
    bury(stage)
    return _photographed(rng, stage, side, size)


def close_up(rng: Rng, side: int, stock: Stock, hand: Handful) -> Stage:
    """A square scene, whose picture is uint8, that one sock, one pair or one other thing nearly fills."""
    size, kind, room = side * rng.uniform(0.5, 1.05), rng.random(), int(side * 1.15)
    backdrop = mottled(rng, (room, room), size, pick(rng, (pale(rng), bright(rng), grey(rng, 0.05, 0.8))))
    stage = Stage(rng, backdrop if rng.random() < 0.3 else _ground(rng, stock, hand, room, size), hand.fabric)
    if kind < 0.03:
        _lay_cards(rng, stage, size * rng.uniform(0.4, 1))
    elif kind < 0.09:
        _lay_clutter(rng, stage, size, 3)
    else:
        pair = _pair(rng, hand, size, _turn(rng), 0.7 if kind > 0.5 else 0)
        laid = lay_somewhere(rng, stage, [replace(pair[0], x=0, y=0)] if kind < 0.22 else pair, 0.45)
        if hand.fabric and kind < 0.5 and rng.random() < 0.2:
            peg_up(rng, stage, laid, size)
    return _photographed(rng, stage, side, size)
