"""Small solid things that end up lying on a sock. `size` is the length of a sock, in pixels."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from training.scenes import clutter
from training.scenes.motifs import lettering, stamp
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
    log_uniform,
    over,
    pick,
    smooth,
    yarn,
)
from training.scenes.sprite import Sprite

METALS = (0.8, 0.66, 0.3), (0.72, 0.72, 0.74), (0.7, 0.42, 0.27), (0.55, 0.55, 0.5), (0.88, 0.78, 0.45)
WOODS = (0.85, 0.72, 0.5), (0.75, 0.58, 0.36), (0.92, 0.83, 0.66)


def _about(rng: Rng, colours: tuple[Colour, ...]) -> Colour:
    red, green, blue = np.clip(np.array(pick(rng, colours)) * rng.normal(rng.normal(1, 0.08), 0.03, 3), 0, 1)
    return red, green, blue


def _plane(width: float, height: float) -> tuple[Array, Array]:
    """The x and y from the middle of a picture that holds a thing of that size."""
    x, y = grid((int(height) + 8, int(width) + 8))
    return x - x.mean(), y - y.mean()


def _box(x: Array, y: Array, width: float, height: float) -> Array:
    """The depth inside a rectangle, in pixels."""
    return np.asarray(np.minimum(width / 2 - np.abs(x), height / 2 - np.abs(y)))


def _solid(rng: Rng, colours: Array, inside: Array, relief: Array | float, size: float) -> Sprite:
    """With rounded edges and its `relief` lit from one side, and sometimes a shine or a dark rim."""
    bevel = size * log_uniform(rng, 0.008, 0.06)
    dy, dx = np.gradient(blur(np.float32(np.sqrt(np.clip(inside / bevel, 0, 1)) * bevel + relief), 0.7))
    slope = np.tanh(dx * 0.6 + dy * 0.8)
    gain = 1 + slope * rng.uniform(0, 0.45) + smooth(rng, inside.shape, size * 0.1) * rng.uniform(0, 0.05)
    gain -= (inside < size * rng.uniform(0.005, 0.02)) * max(rng.uniform(-0.3, 0.5), 0)
    colours = over(lit(colours, gain), (1.0, 1.0, 1.0), np.clip(slope - 0.4, 0, 1) * pick(rng, (0, 0, 1.2)))
    alpha = np.clip(inside + 0.5, 0, 1).astype(np.float32)
    return Sprite(np.clip(colours, 0, 1), alpha, "clutter", size * log_uniform(rng, 0.008, 0.05))


def coin(rng: Rng, size: float) -> Sprite:
    """A coin, a counter, a button or a bottle top."""
    radius, metal = size * rng.uniform(0.07, 0.22), rng.random() < 0.65
    x, y = _plane(2 * radius, 2 * radius)
    away = np.hypot(x, y)
    colours = flat(x.shape, _about(rng, METALS) if metal else bright(rng))
    ring = np.exp(-(((away - radius * rng.uniform(0.6, 0.9)) / (radius * rng.uniform(0.04, 0.12))) ** 2))
    colours = lit(colours, 1 + ring * rng.normal(0, 0.2) + x / radius * rng.normal(0, 0.08))
    if metal and rng.random() < 0.2:
        colours = over(colours, _about(rng, METALS), away < radius * 0.7)
    if rng.random() < 0.4:
        red, green, blue = colours.mean((0, 1)) * rng.uniform(0.55, 1.2)
        middle = x.shape[1] / 2, x.shape[0] / 2
        stamp(colours, lettering(int(rng.integers(999))), (red, green, blue), middle, radius * 1.1)
    elif not metal and rng.random() < 0.4:
        colours = lit(
            colours, 1 - 0.7 * (np.hypot(np.abs(x) - radius / 4, np.abs(y) - radius / 4) < radius / 8)
        )
    embossed = smooth(rng, x.shape, radius * 0.25) * radius * pick(rng, (0, 0.05))
    return _solid(rng, colours, radius - away, embossed + ring * radius * 0.08, size)


def peg(rng: Rng, size: float) -> Sprite:
    """A clothes-peg of wood or plastic, on its side or on its back."""
    length = size * log_uniform(rng, 0.3, 1.0)
    width = length * rng.uniform(0.12, 0.3)
    x, y = _plane(width, length)
    inside = _box(x, y, width * (1 + y / length * rng.uniform(-0.2, 0.6)) * 0.8, length)
    colours = flat(x.shape, _about(rng, WOODS) if rng.random() < 0.5 else bright(rng))
    colours = lit(colours, 1 + smooth(rng, x.shape, length, 0.03) * rng.uniform(0, 0.06))
    if rng.random() < 0.7:
        inside = np.minimum(
            inside, np.abs(x) + 0.6 - (y - length * rng.uniform(-0.1, 0.2)) * rng.uniform(0.05, 0.2)
        )
        colours = lit(colours, 1 - np.exp(-np.abs(x)) * rng.uniform(0, 0.6))
    at, coil = length * rng.uniform(-0.15, 0.1), length * rng.uniform(0.02, 0.07)
    spring = pick(rng, (np.abs(y - at) < coil, np.hypot(x, y - at) < width * 0.4))
    return _solid(rng, over(colours, grey(rng, 0.3, 0.8), spring * (rng.random() < 0.85)), inside, 0, size)


def block(rng: Rng, size: float) -> Sprite:
    """A die, a toy brick or a rubber."""
    width = size * rng.uniform(0.13, 0.3)
    height, pitch = width * pick(rng, (1, 1, 1.5, 2)), width / pick(rng, (2, 2, 3))
    x, y = _plane(width, height)
    studs = np.hypot((x + width / 2) % pitch - pitch / 2, (y + height / 2) % pitch - pitch / 2) < pitch * 0.3
    colours = flat(x.shape, bright(rng))
    colours = over(colours, yarn(rng), studs * (height == width and rng.random() < 0.6))
    return _solid(rng, colours, _box(x, y, width, height), studs * pitch * pick(rng, (0, 0.3)), size)


def stick(rng: Rng, size: float) -> Sprite:
    """A crayon, a pen, a spoon or a key."""
    length, width = size * rng.uniform(0.4, 1.6), size * rng.uniform(0.04, 0.12)
    head = width * pick(rng, (0, 0, rng.uniform(1, 1.8)))
    x, y = _plane(max(width, 2 * head), length + 2 * head)
    shaft = np.minimum(_box(x, y, width, length), (length / 2 - y) * rng.uniform(0.2, 2) - np.abs(x))
    inside = np.maximum(shaft, head - np.hypot(x, y + length / 2))
    colours = flat(x.shape, _about(rng, METALS) if head else bright(rng))
    colours = over(colours, yarn(rng), (np.abs(y) > length * rng.uniform(0.3, 0.6)) * (not head))
    return _solid(rng, colours, inside, np.sqrt(np.maximum(inside, 0) * width) * 0.5, size)


def lump(rng: Rng, size: float) -> Sprite:
    """A sweet, a biscuit, a pebble or a playing piece."""
    radius, long = size * rng.uniform(0.08, 0.24), rng.uniform(1, 1.8)
    x, y = _plane(2.6 * radius, 2.6 * radius * long)
    rough = smooth(rng, x.shape, radius).clip(-1.5, 1.5) * radius * rng.uniform(0, 0.18)
    inside = radius - np.hypot(x, y / long) + rough
    colours = flat(x.shape, pick(rng, (bright(rng), yarn(rng), _about(rng, WOODS))))
    dome = np.sqrt(np.maximum(inside, 0) * radius) + smooth(rng, x.shape, radius / 3) * rng.uniform(0, 1)
    return _solid(rng, colours, inside, dome, size)


def _larger(rng: Rng, size: float) -> Sprite:
    kinds = clutter.card, clutter.gadget, clutter.monster, clutter.round_thing, clutter.peg
    sprite = pick(rng, kinds)(rng, max(size * rng.uniform(0.4, 0.9), 40))
    return replace(sprite, lift=max(sprite.lift, size * 0.01))


def any_thing(rng: Rng, size: float) -> Sprite:
    """Any of them, with the game's own pegs and coins most often."""
    kinds: tuple[Callable[[Rng, float], Sprite], ...] = coin, coin, coin, peg, peg, peg, block, stick, lump
    return pick(rng, (*kinds, _larger, _larger))(rng, size)
