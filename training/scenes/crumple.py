"""Fabric socks as they come out of the wash: kinked, wrung, folded and creased."""

from dataclasses import replace

import cv2
import numpy as np

from training.scenes.noise import Array, Rng, blur, grid, lit, pick, smooth
from training.scenes.sprite import Sprite, folded, remapped, trimmed
from training.scenes.surfaces import rumple


def _room(sprite: Sprite, share: float) -> tuple[Array, Array]:
    """The x and y of the sprite's pixels, and of a margin of that share of its length."""
    margin = int(sprite.length * share)
    x, y = grid(np.add(sprite.alpha.shape, 2 * margin))
    return x - margin, y - margin


def _on_the_middle_line(rng: Rng, sprite: Sprite) -> tuple[float, float]:
    rows = np.flatnonzero(sprite.alpha.max(1) > 0.5)
    row = int(np.quantile(rows, rng.uniform(0.3, 0.7)))
    return float(np.average(np.arange(sprite.alpha.shape[1]), weights=sprite.alpha[row] + 1e-6)), row


def _swung(rng: Rng, sprite: Sprite, swing: float, pinch: float = 0, zoom: float = 1) -> Sprite:
    (x, y), (column, row) = _room(sprite, 0.3 * zoom**2), _on_the_middle_line(rng, sprite)
    place = ((x - column) + 1j * (y - row)) / zoom
    turn = swing * np.clip(place.imag / (np.abs(place) + sprite.length * 0.1) * 0.75, -0.5, 0.5)
    place = place * np.exp(1j * turn)
    across = place.real * (1 / zoom + pinch * np.exp(-((place.imag / (sprite.length * 0.1)) ** 2)))
    return trimmed(remapped(sprite, np.float32(across + column), np.float32(place.imag + row)))


def kinked(rng: Rng, sprite: Sprite) -> Sprite:
    """A sock with one half swung round a point."""
    return _swung(rng, sprite, rng.uniform(0.3, 1.1) * pick(rng, (1, -1)))


def doubled(rng: Rng, sprite: Sprite) -> Sprite:
    """A long sock laid as a V to fit the table. It narrows at the bend, and each half is like a sock."""
    swing = rng.uniform(1.3, 2.4) * pick(rng, (1, -1))
    return _swung(rng, sprite, swing, rng.uniform(0.2, 1.8), rng.uniform(1.1, 1.5))


def creased(rng: Rng, sprite: Sprite) -> Sprite:
    """A sock with a fold along it, as where a sole or a heel is pressed flat. It is still one sock."""
    (x, y), size = grid(sprite.alpha.shape), sprite.length
    points = np.argwhere(sprite.alpha > 0.5)[:, ::-1]
    centre, across = points.mean(0), np.linalg.eigh(np.cov(points.T))[1][:, 0] + rng.normal(0, 0.15, 2)
    aside = (x - centre[0]) * across[0] + (y - centre[1]) * across[1]
    aside = (aside + (smooth(rng, x.shape, size * 0.6) * 0.03 + rng.normal(0, 0.04)) * size) / size
    fading = np.clip(smooth(rng, x.shape, size * 0.5) * 0.5 + 0.7, 0, 1)
    line = np.exp(-np.abs(aside) / rng.uniform(0.006, 0.025)) * rng.uniform(0.1, 0.5)
    gain = 1 - (line + np.tanh(aside * 60) * np.exp(-np.abs(aside) * 10) * rng.normal(0, 0.1)) * fading
    return replace(sprite, colours=np.clip(lit(sprite.colours, gain), 0, 1))


def _wrung(rng: Rng, sprite: Sprite) -> Sprite:
    (x, y), (column, row), size = _room(sprite, 0.08), _on_the_middle_line(rng, sprite), sprite.length
    neck = np.exp(-(((y - row) / (size * rng.uniform(0.1, 0.4))) ** 2)) * rng.uniform(0, 1) ** 2
    x = column + (x - column) * (1 + neck)
    rough = rng.uniform(0.3, 1.2) * size
    x, y = (
        plane + (smooth(rng, x.shape, size * 0.3) * 0.022 + smooth(rng, x.shape, size * 0.1) * 0.007) * rough
        for plane in (x, y)
    )
    return trimmed(remapped(sprite, np.float32(x), np.float32(y)))


def _puffed(rng: Rng, sprite: Sprite) -> Sprite:
    """Lit as a lump with deep creases. Even black yarn has a sheen, so those show on it."""
    size, inside = sprite.length, (sprite.alpha > 0.5).view(np.uint8)
    height = np.sqrt(np.minimum(cv2.distanceTransform(inside, cv2.DIST_L2, 3) / (size * 0.08), 1))
    slope = np.gradient(blur(height, size * 0.012), axis=int(rng.integers(2))) * size * rng.normal(0, 0.02)
    gain = (1 + np.tanh(slope) * 0.5) * (1 - (1 - height) * rng.uniform(0, 0.4)) * rng.uniform(1, 1.2)
    colours = rumple(rng, lit(sprite.colours + 0.02, gain), size * rng.uniform(0.4, 1), rng.uniform(0.2, 1.2))
    return replace(sprite, colours=np.clip(colours, 0, 1), lift=size * rng.uniform(0.015, 0.05))


def faded(rng: Rng, sprite: Sprite) -> Sprite:
    """Nearer to plain white, grey or black, as most socks of a wash are."""
    plain, share = pick(rng, (0.06, 0.1, 0.45, 0.8, 0.88)), rng.uniform(0.5, 0.9)
    colourful = rng.uniform(0, 1)
    colours = cv2.transform(sprite.colours, np.eye(3) * colourful + (1 - colourful) / 3)
    return replace(sprite, colours=np.float32(colours * (1 - share) + plain * share))


def crumpled(rng: Rng, sprite: Sprite) -> Sprite:
    """The same sock, dropped anyhow."""
    sprite = folded(rng, sprite) if rng.random() < 0.3 else sprite
    sprite = kinked(rng, sprite) if rng.random() < 0.4 else sprite
    return _puffed(rng, _wrung(rng, sprite))
