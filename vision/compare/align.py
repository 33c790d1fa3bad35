"""Lays one sock over another as closely as a gentle bend allows.

The warp is a quadratic in x and y. That takes up a tilted camera and the bend of cloth, but is too
stiff to turn five stripes into six, so real differences survive it. It is fitted at two
levels: on cut-outs 4 and then 2 times smaller.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.describe.cutout import HEIGHT, WIDTH, Cutout

Turn = tuple[int, int]
"""-1 where x, or y, is flipped."""

Fit = tuple[Turn, Array]

TOLERANCE = 0.18
"""A residual of about this size is halfway to being ignored as a true difference."""
STIFFNESS = np.tile([0, 0.01, 0.01, 0.12, 0.12, 0.12], 2)
"""The price of each term of the warp: moving is free, stretching cheap and bending dear."""
TURN_PRICES: dict[Turn, float] = {(1, 1): 1.0, (-1, 1): 1.05, (1, -1): 1.15, (-1, -1): 1.15}
"""Cut-outs mostly share a pose already, so another flip has to fit this much better to be believed."""
CLEAR_LEAD = 1.5
"""A flip that starts this many times worse than the best is not pursued."""
MOST_STRETCH = 1.4
"""Between the spreads of two outlines, at the start of a fit."""
MOST_LOST_COVER = 0.2
"""A second fit in which the socks overlap this much less has run wild, and could hide a true difference."""
ANGLES, REACH = np.radians(np.arange(-80, 81, 20)), 8
"""The turns at which a partly hidden tile is tried, and the cells of the coarser level by which it slides."""
_HALF = np.array([WIDTH - 1, HEIGHT - 1]) / 2


@dataclass(frozen=True)
class Overlay:
    """The second sock as it lies over the first. `source` gives each pixel's (x, y) in its own cut-out.

    `warp` is the 2 by 6 weights of the terms that give it, once the sock is flipped by `turn`.
    """

    pixels: Array
    mask: Array
    unseen: Array
    source: Array
    turn: Turn
    warp: Array


@cache
def _terms(level: int) -> Array:
    """1, x, y, xx, xy and yy at each pixel of a level, in half heights from the middle."""
    x, y = np.meshgrid(*((np.arange(side // level) + 0.5) * level - side / 2 for side in (WIDTH, HEIGHT)))
    x, y = x / _HALF[1], y / _HALF[1]
    return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], -1).astype(np.float32)


@cache
def _products(level: int) -> Array:
    """Each term times each, in a row for each pixel."""
    return np.asarray(np.einsum("yxa,yxb->yxab", _terms(level), _terms(level)).reshape(-1, 36))


def _source(warp: Array, level: int) -> Array:
    terms, weights = _terms(level), (warp.T * _HALF[1] / level).astype(np.float32)
    weights[0] += (_HALF + 0.5) / level - 0.5
    return np.asarray(terms.reshape(-1, 6) @ weights).reshape(*terms.shape[:2], 2)


def _sampled(picture: Array, source: Array) -> Array:
    return cv2.remap(picture, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _features(cutout: Cutout, by_pattern: bool) -> dict[int, tuple[Array, Array]]:
    """At each level: the outline and the pattern, with slow changes of light taken out, and what is seen."""
    half = WIDTH // 2, HEIGHT // 2
    mask, whole, unseen, colours = (
        cv2.resize(layer, half, interpolation=cv2.INTER_AREA)
        for layer in (cutout.mask, cutout.whole, cutout.unseen, cutout.pixels)
    )
    logs = np.log(colours.astype(np.float32) + 40) * mask[..., None]
    light = cv2.GaussianBlur(logs.mean(2), (0, 0), 5) / (cv2.GaussianBlur(mask, (0, 0), 5) + 1e-4)
    layers = np.dstack([(logs - (light * mask)[..., None]) * 0.8, whole])
    seen = 1 - cv2.dilate(unseen, np.ones((5, 5), np.uint8)) * 0.9
    if by_pattern:
        seen *= cv2.erode(mask, np.ones((5, 5), np.uint8))
    coarse = cv2.resize(layers, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return {
        4: (cv2.GaussianBlur(coarse, (0, 0), 0.9), cv2.resize(seen, coarse.shape[1::-1])),
        2: (cv2.GaussianBlur(layers, (0, 0), 0.6), seen),
    }


def _refine(
    warp: Array, fixed: tuple[Array, Array], moving: tuple[Array, Array], level: int, rounds: int
) -> tuple[Array, float]:
    """The warp after some rounds of robust Gauss-Newton, and the misfit before the last of them."""
    terms, start, ones = _terms(level).reshape(-1, 6), warp, np.ones(4, np.float32)
    stiffness = (STIFFNESS + 1e-4) * len(terms) * 0.25
    for _ in range(rounds):
        source = _source(warp, level)
        moved = _sampled(moving[0], source)
        residual = (fixed[0] - moved).reshape(-1, 4)
        seen = cv2.merge([fixed[1] * _sampled(moving[1], source)] * 4).reshape(-1, 4)
        weight = seen / (1 + (residual / np.float32(TOLERANCE)) ** 2)
        mean = cv2.addWeighted(moved, 0.5, fixed[0], 0.5, 0)
        slopes = [
            cv2.Sobel(mean, -1, *axis, ksize=1, scale=_HALF[1] / level / 2).reshape(-1, 4)
            for axis in ((1, 0), (0, 1))
        ]
        x, y = (slope * weight for slope in slopes)
        xx, xy, yy = (
            (one @ ones) @ _products(level) for one in (x * slopes[0], x * slopes[1], y * slopes[1])
        )
        pull = np.concatenate([((slope * residual) @ ones) @ terms for slope in (x, y)])
        blocks = np.reshape([xx, xy, xy, yy], (2, 2, 6, 6))
        system = blocks.swapaxes(1, 2).reshape(12, 12) + np.diag(stiffness)
        step = np.linalg.solve(system, pull - stiffness * (warp - start).ravel()).reshape(2, 6)
        warp = warp + step
    return warp, float((weight * residual**2).sum())


def _extent(mask: Array) -> tuple[Array, Array]:
    """The mask's centre, in half heights from the middle, and its spread in x and y."""
    moments = cv2.moments(mask + 1e-6)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    return (centre - _HALF) / _HALF[1], np.sqrt(np.array([moments["mu20"], moments["mu02"]]) / moments["m00"])


def _flipped(features: tuple[Array, Array], turn: Turn) -> tuple[Array, Array]:
    layers, seen = (np.ascontiguousarray(layer[:: turn[1], :: turn[0]]) for layer in features)
    return layers, seen


def _laid_over(cutout: Cutout, turn: Turn, warp: Array) -> Overlay:
    source = _source(warp * np.array(turn)[:, None], 1)
    # Linear sampling would soften one sock alone, and in a sharp photo that passes for another print.
    pixels = cv2.remap(cutout.pixels, source, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return Overlay(pixels, _sampled(cutout.mask, source), _sampled(cutout.unseen, source), source, turn, warp)


def _by_outlines(first: Cutout, second: Cutout) -> list[Fit]:
    """For each flip, the warp that gives the two outlines one centre and one spread."""
    (centre, spread), (other_centre, other_spread) = _extent(first.whole), _extent(second.whole)
    stretch = np.clip(other_spread / spread, 1 / MOST_STRETCH, MOST_STRETCH)
    return [
        (turn, np.column_stack([other_centre * turn - stretch * centre, np.diag(stretch), np.zeros((2, 3))]))
        for turn in TURN_PRICES
    ]


def _by_what_shows(fixed: tuple[Array, Array], moving: tuple[Array, Array]) -> list[Fit]:
    """The best ways to turn and slide one tile over the other, unstretched. For a partial outline."""
    (layers, seen), level = fixed, 4
    own = layers * seen[..., None] * -2, np.dstack([seen - 1, (layers**2).sum(2) * seen])
    middle, size = (np.array(seen.shape[::-1]) - 1) / 2, np.add(seen.shape[::-1], 2 * REACH).tolist()
    tries = []
    for turn, angle in product(TURN_PRICES, ANGLES):
        linear = np.array([(np.cos(angle), -np.sin(angle)), (np.sin(angle), np.cos(angle))])
        move = np.column_stack([linear, middle - linear @ (middle + REACH)])
        other, shows = (
            cv2.warpAffine(
                layer, move, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderValue=outside
            )
            for layer, outside in zip(_flipped(moving, turn), (0, 1), strict=True)
        )
        # The squared difference where both show, multiplied out into two correlations.
        squares = (other**2).sum(2) * shows
        misfits = squares.sum() + cv2.matchTemplate(other * shows[..., None], own[0], cv2.TM_CCORR)
        misfits += cv2.matchTemplate(np.dstack([squares, shows]), own[1], cv2.TM_CCORR)
        least, _, at, _ = cv2.minMaxLoc(misfits)
        shift = linear @ np.subtract(at, REACH) * level / _HALF[1]
        tries.append((least, (turn, np.column_stack([shift, linear, np.zeros((2, 3))]))))
    return [fit for _, fit in sorted(tries, key=lambda one: one[0])[: len(TURN_PRICES)]]


def overlay(first: Cutout, second: Cutout) -> Overlay:
    """The second sock laid over the first, flipped whichever way fits best."""
    fixed, moving = _features(first, False), _features(second, False)
    partial = any(cutout.sock.intact < 0.5 and cutout.sock.cloth < 0.5 for cutout in (first, second))
    fits = _by_what_shows(fixed[4], moving[4]) if partial else _by_outlines(first, second)
    for rounds, lead in ((1, CLEAR_LEAD), (4, 1.0)):
        refined = [
            (turn, *_refine(warp, fixed[4], _flipped(moving[4], turn), 4, rounds)) for turn, warp in fits
        ]
        least = min(misfit * TURN_PRICES[turn] for turn, _, misfit in refined)
        fits = [(turn, warp) for turn, warp, misfit in refined if misfit * TURN_PRICES[turn] <= least * lead]
    turn, warp = fits[0]
    return _laid_over(second, turn, _refine(warp, fixed[2], _flipped(moving[2], turn), 2, 4)[0])


def _cover(first: Cutout, second: Overlay) -> float:
    """The share of the two outlines' union that both take up."""
    return float(
        np.minimum(first.mask, second.mask).sum() / (np.maximum(first.mask, second.mask).sum() + 1e-6)
    )


def refitted(first: Cutout, second: Cutout, earlier: Overlay) -> Overlay:
    """An overlay fitted again with the outlines left out, for when one of them may have strayed."""
    fixed, moving, warp = _features(first, True), _features(second, True), earlier.warp
    for level in (4, 4, 2, 2):
        warp, _ = _refine(warp, fixed[level], _flipped(moving[level], earlier.turn), level, 4)
    again = _laid_over(second, earlier.turn, warp)
    return again if _cover(first, again) > _cover(first, earlier) - MOST_LOST_COVER else earlier
