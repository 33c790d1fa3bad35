"""Things on a table that are not socks. `size` is always the length of a sock, in pixels."""

import cv2
import numpy as np

from training.scenes.design import any_motif, tile_design
from training.scenes.motifs import PLAIN_SHAPES, lettering, motif, stamp, stamp_motif
from training.scenes.noise import (
    Array,
    Colour,
    Rng,
    blur,
    bright,
    flat,
    grey,
    grid,
    lit,
    over,
    pale,
    pick,
    yarn,
)
from training.scenes.paint import Canvas, paint
from training.scenes.sprite import Sprite
from training.scenes.surfaces import rumple, surface
from training.stock import Garment


def _slab(width: float, height: float, corner: float) -> Array:
    """The depth inside a rounded rectangle, in pixels, on a grid just large enough for it."""
    x, y = grid((int(height) + 6, int(width) + 6))
    dx, dy = np.abs(x - x.mean()) - width / 2 + corner, np.abs(y - y.mean()) - height / 2 + corner
    return np.asarray(
        corner - np.hypot(np.maximum(dx, 0), np.maximum(dy, 0)) - np.minimum(np.maximum(dx, dy), 0)
    )


def _thing(colours: Array, inside: Array, lift: float) -> Sprite:
    return Sprite(colours, np.clip(inside, 0, 1).astype(np.float32), "clutter", lift)


def card(rng: Rng, size: float) -> Sprite:
    """A playing card, a picture card or a note."""
    height = size * rng.uniform(0.5, 1.3)
    width = height * rng.uniform(0.55, 0.8)
    inside = _slab(width, height, height * rng.uniform(0.01, 0.09))
    colours = flat(inside.shape, pale(rng) if rng.random() < 0.8 else bright(rng))
    ink = pick(rng, (bright(rng), bright(rng), (0.8, 0.1, 0.12), (0.1, 0.1, 0.1)))
    rows, columns, number = int(rng.integers(1, 5)), pick(rng, (1, 1, 2)), any_motif(rng)
    kind = rng.random()
    if kind < 0.2:
        colours = over(colours, surface(rng, inside.shape, size * 0.4), inside > width * 0.12)
    mask = motif(number)[0]
    if kind > 0.55:
        mask = cv2.resize(mask if rng.random() < 0.5 else mask - cv2.erode(mask, np.ones((7, 7))), (64, 30))
    for row in range(rows):
        for column in range(columns):
            at = 3 + width * (column + 1) / (columns + 1), 3 + height * (row + 0.8) / (rows + 0.6)
            stamp(colours, mask, ink, at, width * (0.8 if kind > 0.55 else 0.45) / columns)
    if rng.random() < 0.5:
        for at in ((width * 0.17, height * 0.14), (width * 0.9, height * 0.92)):
            stamp(colours, lettering(int(rng.integers(99))), ink, at, width * 0.17)
    return _thing(colours, inside, size * 0.005)


def peg(rng: Rng, size: float) -> Sprite:
    """A clothes-peg."""
    length = size * rng.uniform(0.35, 1.0)
    inside = _slab(length * rng.uniform(0.14, 0.3), length, length * 0.03)
    x, y = grid(inside.shape)
    off = np.abs(x - x.mean())
    inside = np.minimum(inside, off - (y / length - 0.45) * length * 0.12)
    inside = np.minimum(inside, x.mean() * (0.55 + 0.45 * y / length) - off)
    colours = flat(inside.shape, pick(rng, (bright(rng), (0.85, 0.72, 0.5))))
    colours = over(colours, (0.6, 0.6, 0.62), np.abs(y / length - 0.42) < 0.04)
    return _thing(lit(colours, 1 - 0.4 * np.exp(-off)), inside, size * 0.03)


def round_thing(rng: Rng, size: float) -> Sprite:
    """A coin, a counter, a plate, or a mug with a handle and a drink in it."""
    radius = size * pick(rng, (rng.uniform(0.08, 0.25), rng.uniform(0.3, 0.6), rng.uniform(0.3, 0.9)))
    x, y = (plane / radius - 1.7 for plane in grid((int(radius * 3.8) + 2, int(radius * 3.4) + 2)))
    top = np.hypot(x, y)
    inside = 1 - np.hypot(x, y - np.clip(y, 0, pick(rng, (0, rng.uniform(0, 1)))))
    colours = lit(
        flat(x.shape, pick(rng, (bright, pale, yarn))(rng)), 0.85 + 0.15 * np.clip(x, -1, 1) * (top > 1)
    )
    if rng.random() < 0.65:
        inside = np.maximum(inside, 0.11 - np.abs(np.hypot(x - 1.1, (y - 0.2) * rng.uniform(1, 3)) - 0.38))
        colours = over(colours, pale(rng), np.clip((0.92 - top) * radius, 0, 1))
        drink: Colour = pick(rng, ((0.2, 0.11, 0.06), (0.65, 0.45, 0.25), bright(rng)))
        colours = over(colours, drink, np.clip((0.76 - top) * radius, 0, 1))
    return _thing(colours, inside * radius, radius * 0.15)


def monster(rng: Rng, size: float) -> Sprite:
    """A figure with limbs and a face, of card or wood."""
    side = int(size * rng.uniform(0.5, 1.3)) + 8
    x, y = (plane / side * 2 - 1 for plane in grid((side, side)))
    turn = np.arctan2(y, x)
    reach = 0.7 + sum(np.sin(turn * int(rng.integers(3, 10)) + rng.uniform(0, 6)) * 0.1 for _ in range(2))
    inside = (reach - np.hypot(x * rng.uniform(1, 1.3), y)) * side / 2
    colour = bright(rng)
    colours = flat(x.shape, colour)
    stamp_motif(colours, PLAIN_SHAPES + 3 * int(rng.integers(999)), colour, (side / 2, side / 2), side * 0.9)
    if rng.random() < 0.5:
        colours = over(colours, pick(rng, (pale(rng), grey(rng, 0, 0.2))), inside < side * 0.04)
    return _thing(colours, inside, size * 0.03)


def gadget(rng: Rng, size: float) -> Sprite:
    """A pen, a phone, a remote control, a book or a box."""
    length = size * rng.uniform(0.4, 2.0)
    width = max(length * pick(rng, (0.05, 0.1, 0.28, 0.48, 0.75, 1.0)), 3)
    inside = _slab(width, length, width * rng.uniform(0.01, 0.2))
    colours = surface(rng, inside.shape, size * 0.4) if rng.random() < 0.4 else flat(inside.shape, yarn(rng))
    for _ in range(rng.integers(4)):
        at = width / 2, length * rng.random()
        stamp(colours, lettering(int(rng.integers(999))), yarn(rng), at, width * 0.8)
    colours = over(colours, yarn(rng), (inside < width * 0.08) * pick(rng, (0, 1)))
    return _thing(lit(colours, 0.75 + 0.25 * np.clip(inside / 3, 0, 1)), inside, size * 0.03)


def scrap(rng: Rng, size: float) -> Sprite:
    """A napkin, a toy or a cut-out in a sock's pattern, so that a pattern alone never makes a sock."""
    side = int(size * rng.uniform(0.4, 1.3)) + 8
    inside = cv2.resize(motif(any_motif(rng))[0], (side, side))
    if rng.random() < 0.5:
        u, v = (plane / side * 3 - 1.5 for plane in grid((side, side)))
        unit = side / 3
        colours = paint(
            tile_design(rng), Canvas(u, v, unit, lambda m: [((m.u + 1.5) * unit, (m.v + 1.5) * unit)])
        )
    else:
        colours = rumple(rng, flat(inside.shape, yarn(rng)), side, rng.uniform(0.2, 1.2))
    return _thing(colours, blur(inside, side * 0.015) * 6 - 2.5, size * 0.02)


def laundry(rng: Rng, size: float, garment: Garment) -> Sprite:
    """A photographed piece of clothing, from the size of a sock to three times that."""
    zoom = size * rng.uniform(1, 3.2) / max(garment.photo.shape)
    colours, alpha = (
        cv2.resize(layer, None, None, zoom, zoom, cv2.INTER_AREA)
        for layer in (garment.photo, np.float32(garment.mask))
    )
    return _thing(colours / np.float32(255), alpha * 1.5, size * 0.02)


def clutter(rng: Rng, size: float) -> Sprite:
    """Any of them."""
    return pick(rng, (card, peg, peg, round_thing, round_thing, monster, monster, gadget, gadget, scrap))(
        rng, size
    )
