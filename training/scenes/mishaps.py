"""What goes wrong in a living room: a low camera, two lights, a coloured bulb, a flash, a tile face down."""

import colorsys
from dataclasses import replace

import cv2
import numpy as np

from training.scenes.noise import (
    Array,
    Rng,
    blur,
    bright,
    flat,
    grey,
    grid,
    lit,
    log_uniform,
    over,
    pale,
    pick,
    smooth,
)
from training.scenes.sprite import Placed, Sprite

GAMMA = 2.2
BLINDING = 0.4
"""The share of white in a pixel from which glare hides what lies beneath."""


def from_a_chair(rng: Rng, points: Array, degrees: float) -> tuple[Array, tuple[int, int]]:
    """The homography of a camera tilted about any axis, and the size of a picture that holds the points."""
    middle, reach = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0).max()
    bearing = pick(rng, (rng.uniform(0, 2 * np.pi), rng.normal(np.pi / 2, 0.3)))
    towards, tilt = np.array([np.cos(bearing), np.sin(bearing)]), np.radians(degrees)
    distance = reach * rng.uniform(0.85, 1.6)
    view = np.eye(3)
    view[:2, :2] -= np.outer(towards, towards) * (1 - np.cos(tilt))
    view[2, :2] = -towards * np.sin(tilt) / distance
    view = view @ [(1, 0, -middle[0]), (0, 1, -middle[1]), (0, 0, 1)]
    seen = cv2.perspectiveTransform(np.float64(points)[None], view)[0]
    # The lens's axis stays in the middle of the picture, as in a photo that nobody has cropped.
    half = np.abs(seen).max(0) * rng.uniform(1.04, 1.2)
    half = np.maximum(half, half.max() * 0.6)
    return np.array([(1, 0, half[0]), (0, 1, half[1]), (0, 0, 1)]) @ view, (
        int(2 * half[0]),
        int(2 * half[1]),
    )


def two_lights(rng: Rng, picture: Array, size: float, through: Array) -> Array:
    """A warm lamp and a cool window, which meet `through` a point: at a shadow's edge, or gradually."""
    x, y = grid(picture.shape)
    turn = rng.uniform(0, 2 * np.pi)
    across = (x - through[0]) * np.cos(turn) + (y - through[1]) * np.sin(turn)
    across += smooth(rng, picture.shape, size * 3) * size * rng.uniform(0, 0.08)
    if rng.random() < 0.2:
        across = size * rng.uniform(0.5, 1.5) - np.abs(across - size)
    share = np.clip(across / (size * log_uniform(rng, 0.04, 2.0)) + 0.5, 0, 1).astype(np.float32)
    warmth, coolness = rng.uniform(0.05, 0.3), rng.uniform(0, 0.18)
    lamp = np.array([1, 1 - warmth * rng.uniform(0.3, 0.6), 1 - warmth * 1.3])
    window = np.array([1 - coolness * 1.3, 1 - coolness * 0.6, 1])
    levels = rng.permutation([rng.uniform(0.9, 1.1), rng.uniform(0.45, 0.95)])
    first, second = (
        cv2.transform(picture, np.diag(one * by)) for one, by in zip((lamp, window), levels, strict=True)
    )
    return over(first, second, share)


def coloured_bulb(rng: Rng, picture: Array) -> Array:
    """Light of one strong colour. A little of it reaches each of the sensor's channels."""
    colour = np.array(colorsys.hsv_to_rgb(rng.random(), rng.uniform(0.7, 0.95), rng.uniform(0.8, 1.1)))
    leak = rng.uniform(0, 0.3)
    return cv2.transform(
        picture, np.diag(colour) * (1 - leak) + np.outer(colour, colour / colour.sum()) * leak
    )


def glare(rng: Rng, shape: tuple[int, ...], size: float, at: Array) -> Array:
    """The share of white that a flash, a lamp or a window adds to each pixel round a point."""
    x, y = grid(shape)
    turn, radius = rng.uniform(0, np.pi), size * log_uniform(rng, 0.08, 0.5)
    along = ((x - at[0]) * np.cos(turn) + (y - at[1]) * np.sin(turn)) / pick(rng, (1, 1, rng.uniform(1, 4)))
    across = (y - at[1]) * np.cos(turn) - (x - at[0]) * np.sin(turn)
    away = np.hypot(along, across) if rng.random() < 0.8 else np.maximum(np.abs(along), np.abs(across))
    away = away / radius * np.exp(smooth(rng, shape, radius) * pick(rng, (0, 0, 0.15)))
    veil = np.exp(-(away ** pick(rng, (1.3, 2, 2, 2, 4)))) * log_uniform(rng, 0.5, 3)
    sparkle = 1 + smooth(rng, shape, 1.5) * pick(rng, (0, 0, 0.08))
    return np.asarray(np.clip(veil * sparkle, 0, 1), np.float32)


def dazzled(rng: Rng, picture: Array, veil: Array) -> Array:
    """The picture under that glare, which is either mixed with its light or added to it."""
    warmth = rng.uniform(-0.02, 0.06)
    white = 1.0, 1 - warmth / 3, 1 - warmth
    if rng.random() < 0.5:
        return over(picture, white, veil)
    added = lit(flat(picture.shape, white), veil**1.6)
    return np.asarray(np.minimum(np.maximum(picture, 0) ** GAMMA + added, 1) ** (1 / GAMMA), np.float32)


def face_down(rng: Rng, tile: Sprite) -> Sprite:
    """The tile's blank back: grey board, brown board, white paper or one ink."""
    board = colorsys.hsv_to_rgb(rng.uniform(0.06, 0.13), rng.uniform(0.15, 0.55), rng.uniform(0.55, 0.88))
    colours = flat(tile.alpha.shape, pick(rng, (board, board, grey(rng, 0.4, 0.8), pale(rng), bright(rng))))
    fibres = smooth(rng, tile.alpha.shape, rng.uniform(1, 3)) * rng.uniform(0, 0.025)
    stains = smooth(rng, tile.alpha.shape, tile.length * 0.3) * rng.uniform(0, 0.015)
    edge = (1 - blur(tile.alpha, 1.0)) * rng.uniform(-0.2, 0.6)
    return replace(tile, colours=lit(colours, 1 + fibres + stains - edge), spot=None)


def point_on(rng: Rng, sock: Placed) -> Array:
    """Anywhere on a laid sock."""
    inside = np.argwhere(sock.sprite.alpha > 0.5)
    point = inside[rng.integers(len(inside))][::-1] - np.array(sock.sprite.alpha.shape[::-1]) / 2
    return np.asarray(sock.linear @ point + (sock.x, sock.y))
