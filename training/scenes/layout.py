"""Where children put socks: in pairs, in rows and in a heap."""

from collections.abc import Sequence

import cv2
import numpy as np

from training.scenes.noise import Array, Rng, pick
from training.scenes.sprite import Placed, Sprite, slide


def outline_of(things: Sequence[Placed]) -> Array:
    """The edge points of several laid things."""
    return np.concatenate([thing.outline for thing in things])


def pair_gap(rng: Rng, size: float) -> float:
    """The gap within a pair, in pixels: overlapping, touching or a little apart."""
    return size * pick(rng, (rng.uniform(-0.16, -0.02), rng.uniform(-0.02, 0.03), rng.uniform(0.02, 0.16)))


def side_by_side(rng: Rng, one: Sprite, other: Sprite, turn: float, scale: float, gap: float) -> list[Placed]:
    """Two socks laid as a pair about the origin; the second is to the right before they are turned."""
    flipped, size = bool(rng.random() < 0.5), one.length * scale
    first = Placed(one, 0, 0, turn + rng.normal(0, 0.12), scale, flipped)
    twist = rng.normal(0, pick(rng, (0.06, 0.25))) + (np.pi if rng.random() < 0.12 else 0)
    stagger = rng.normal(0, 0.08) * size
    at = -stagger * np.sin(turn), stagger * np.cos(turn)
    second = Placed(other, *at, turn + twist, scale, flipped != (rng.random() < 0.35))
    shift = slide(first.outline, second.outline, turn, gap)
    return [first.moved(*-shift / 2), second.moved(*shift / 2)]


def _covered(lower: Placed, upper: Placed) -> float:
    """The share of one sock that the other would hide."""
    zoom = 24 / (lower.sprite.length * lower.scale)
    under, above = (
        cv2.fillPoly(np.zeros((64, 64), np.uint8), [np.int32(thing.outline * zoom + 32)], 1)
        for thing in (lower, upper)
    )
    return float((under & above).sum() / max(under.sum(), 1))


def slapped(rng: Rng, lower: Sprite, upper: Sprite, turn: float, scale: float) -> list[Placed]:
    """Two socks about the origin, the second thrown on the first so that it hides a tenth to a half of it."""
    first, size = Placed(lower, 0, 0, turn, scale, bool(rng.random() < 0.5)), lower.length * scale
    twist = rng.normal(0, pick(rng, (0.12, 0.35, 0.35, 0.7))) + (np.pi if rng.random() < 0.15 else 0)
    second = Placed(upper, 0, 0, turn + twist, scale, first.flipped != (rng.random() < 0.35))
    bearing = turn + pick(rng, (0, np.pi)) + rng.normal(0, 0.55)
    wanted, step = rng.uniform(0.1, 0.52), np.array([np.cos(bearing), np.sin(bearing)]) * size * 0.025
    while _covered(first, second) > wanted:
        second = second.moved(*step)
    return [thing.moved(-second.x / 2, -second.y / 2) for thing in (first, second)]


def fanned(rng: Rng, lower: Sprite, upper: Sprite, turn: float, scale: float) -> list[Placed]:
    """Two socks about the origin whose legs cross or lie on each other, while their feet point apart."""
    first, size = Placed(lower, 0, 0, turn, scale, bool(rng.random() < 0.5)), lower.length * scale
    side, mirrored = pick(rng, (1, -1)), rng.random() < 0.45
    second = Placed(upper, 0, 0, turn + side * rng.uniform(0, 0.9), scale, first.flipped != mirrored)
    along = rng.uniform(0, 0.35)
    pivots = [_on_the_leg(thing, along) for thing in (first, second)]
    second = second.moved(*pivots[0] - pivots[1])
    step = -side * np.array([np.cos(turn), np.sin(turn)]) * size * 0.02
    wanted = rng.uniform(0.08, 0.5)
    while _covered(first, second) > wanted:
        second = second.moved(*step)
    return [thing.moved(-second.x / 2, -second.y / 2) for thing in (first, second)]


def _on_the_leg(sock: Placed, share: float) -> Array:
    """The point of its middle line that lies that share of the way down from the cuff."""
    points = sock.sprite.outline
    row = points[:, 1].min() + np.ptp(points[:, 1]) * (share + 0.03)
    return np.asarray(sock.linear @ points[np.abs(points[:, 1] - row) < 2].mean(0) + (sock.x, sock.y))


def in_a_row(groups: Sequence[Sequence[Placed]], direction: float, gaps: Sequence[float]) -> list[Placed]:
    """Groups slid into a row about the origin, each the given gap beyond the one before."""
    row = list(groups[0])
    for group, gap in zip(groups[1:], gaps, strict=False):
        shift = slide(outline_of(row[-4:]), outline_of(group), direction, gap)
        row += [thing.moved(*shift) for thing in group]
    middle = np.mean([(thing.x, thing.y) for thing in row], 0)
    return [thing.moved(*-middle) for thing in row]


def nested(rng: Rng, socks: Sequence[Sprite], turn: float, scale: float) -> list[Placed]:
    """Socks in a row about the origin, all facing one way and each tucked into the bend of the last."""
    flipped, size = bool(rng.random() < 0.5), socks[0].length * scale
    fan = np.cumsum(rng.normal(0, 0.05, len(socks)))
    lean = np.mean([_lean(one) for one in socks]) * (-1 if flipped else 1) * rng.uniform(0.3, 1)
    row = [
        [Placed(one, 0, 0, turn + lean + spread, scale * rng.uniform(0.96, 1.04), flipped)]
        for one, spread in zip(socks, fan, strict=True)
    ]
    return in_a_row(row, turn, size * rng.uniform(-0.09, 0.01, len(socks)))


def _lean(sock: Sprite) -> float:
    """The turn that stands a sock upright."""
    x, y = (sock.outline - sock.outline.mean(0)).T
    return float(np.arctan2(2 * (x * y).mean(), (y * y - x * x).mean()) / 2)


def heap(rng: Rng, socks: Sequence[Sprite], count: int, scale: float) -> list[Placed]:
    """`count` socks thrown on top of each other about the origin."""
    reach = socks[0].length * scale * np.sqrt(count) * rng.uniform(0.13, 0.22)
    pile = []
    for _ in range(count):
        away, bearing = reach * np.sqrt(rng.random()), rng.uniform(0, 2 * np.pi)
        at = away * np.cos(bearing) * 1.2, away * np.sin(bearing)
        pile.append(Placed(pick(rng, socks), *at, rng.uniform(0, 2 * np.pi), scale, bool(rng.random() < 0.5)))
    return pile


def stack(rng: Rng, lower: Sprite, upper: Sprite, scale: float) -> list[Placed]:
    """A pair laid one on top of the other about the origin, so that only a rim of the lower sock shows."""
    first = Placed(lower, turn=rng.uniform(0, 2 * np.pi), scale=scale, flipped=bool(rng.random() < 0.5))
    away, bearing = lower.length * scale * rng.uniform(0.06, 0.11), rng.uniform(0, 2 * np.pi)
    at = away * np.cos(bearing), away * np.sin(bearing)
    return [first, Placed(upper, *at, first.turn + rng.normal(0, 0.1), scale, first.flipped)]
