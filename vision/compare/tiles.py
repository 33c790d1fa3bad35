"""Compares two tiles point by point, once one is laid over the other."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.align import Overlay, overlay, refitted
from sockcheck.vision.describe.cutout import Cutout
from sockcheck.vision.models.folder import models

MOST_NETWORK_ODDS = 10.0
"""A network's log odds beyond this say no more."""


@dataclass(frozen=True)
class Comparison:
    """What a network saw. `heat` is the chance of a difference over the first cut-out, at any size.

    `oddness` is the log odds that the socks differ, and `colourness` that colour is the cause.
    """

    first: Cutout
    second: Cutout
    overlay: Overlay
    oddness: float
    colourness: float
    heat: Array


def layers(first: Cutout, second: Overlay) -> Array:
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
    verdicts, heats = models().run("comparer", layers=both)
    oddness, colourness = verdicts.mean(0)
    return float(oddness), float(colourness), expit((heats[0] + heats[1, :, ::-1]) / 2)


def compare(first: Cutout, second: Cutout, earlier: Overlay | None = None) -> Comparison:
    """Overlay two tiles and look for differences. An `earlier` overlay is refitted by the prints alone."""
    laid_over = refitted(first, second, earlier) if earlier else overlay(first, second)
    return Comparison(first, second, laid_over, *opinion(layers(first, laid_over)))
