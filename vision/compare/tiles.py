"""Compares two tiles point by point, once one is laid over the other."""

from dataclasses import dataclass

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.align import Overlay, overlay
from sockcheck.vision.compare.cutout import Look
from sockcheck.vision.models.loader import run

WORTH_A_REFIT = -1.5, 7.0
"""Log odds between which two tiles are laid over each other once more, by their prints alone."""
CLEAR_MATCH = -2.5
"""Log odds below which that second fit is believed. A bad fit of unlike prints confuses the comparer."""
MOST_LOST_COVER = 0.2
"""A second fit in which the socks overlap this much less has run wild, and could hide a true difference."""


@dataclass(frozen=True)
class Comparison:
    """What a network saw. `heat` is the chance of a difference over the first cut-out, at any size.

    `oddness` is the log odds that the socks differ, and `colourness` that colour is the cause.
    """

    first: Look
    second: Look
    overlay: Overlay
    oddness: float
    colourness: float
    heat: Array


def layers(first: Look, second: Overlay) -> Array:
    """The comparer's input, uint8 (H, W, 10): for each sock its RGB, its mask and what is unseen."""
    planes = [
        plane
        for sock in (first, second)
        for plane in (sock.pixels, (sock.mask * 255).astype(np.uint8), (sock.unseen * 255).astype(np.uint8))
    ]
    return np.dstack(planes)


def opinion(stacked: Array) -> tuple[float, float, Array]:
    """Oddness, colourness and heat, as the mean over both orders, so that neither sock is favoured."""
    both = np.stack([stacked, np.roll(stacked, 5, 2)[:, ::-1]]).astype(np.float32)
    verdicts, heats = run("comparer", layers=both)
    oddness, colourness = verdicts.mean(0)
    return float(oddness), float(colourness), 1 / (1 + np.exp(-(heats[0] + heats[1, :, ::-1]) / 2))


def _cover(first: Look, second: Overlay) -> float:
    """The share of the two outlines' union that both take up."""
    return float(
        np.minimum(first.mask, second.mask).sum() / (np.maximum(first.mask, second.mask).sum() + 1e-6)
    )


def compare(first: Look, second: Look) -> Comparison:
    """Overlay two tiles and look for differences."""
    laid_over = overlay(first, second)
    seen = Comparison(first, second, laid_over, *opinion(layers(first, laid_over)))
    if not WORTH_A_REFIT[0] < seen.oddness < WORTH_A_REFIT[1]:
        return seen
    # An outline that takes in some table pulls the prints apart.
    laid_over = overlay(first, second, by_pattern=True)
    if _cover(first, laid_over) < _cover(first, seen.overlay) - MOST_LOST_COVER:
        return seen
    again = Comparison(first, second, laid_over, *opinion(layers(first, laid_over)))
    return again if again.oddness < CLEAR_MATCH else seen
