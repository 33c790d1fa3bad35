"""The deck's colours, and which of them anybody can tell apart."""

from functools import cache

import numpy as np

from sockcheck.deck.drawing import Colour

INK: Colour = (43, 37, 74)
CREAM: Colour = (255, 248, 231)
NAVY: Colour = (38, 56, 122)
SKY: Colour = (94, 189, 240)
SUN: Colour = (255, 208, 56)
TOMATO: Colour = (226, 68, 48)
ROSE: Colour = (250, 160, 190)
LEAF: Colour = (30, 152, 110)
GRAPE: Colour = (134, 84, 200)
ORANGE: Colour = (250, 140, 40)

YARNS = (NAVY, SKY, SUN, TOMATO, ROSE, LEAF, GRAPE, ORANGE)
"""For bodies, cuffs, heels and toes. No cream, which would vanish on a pale table."""

CLEAR_STEP = 0.14
"""Oklab distance at which two colours are plainly different: about seven just-noticeable steps."""

# Linear RGB as seen with full colour vision, protanopia and deuteranopia (Viénot, Brettel and Mollon).
_EYES = np.array(
    [
        np.eye(3),
        [[0.1124, 0.8876, 0], [0.1124, 0.8876, 0], [0.0040, -0.0040, 1]],
        [[0.2928, 0.7072, 0], [0.2928, 0.7072, 0], [-0.0223, 0.0223, 1]],
    ]
)
_TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
_TO_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])


@cache
def clearly_differ(one: Colour, other: Colour) -> bool:
    """Whether two colours are plainly different, with or without red-green vision."""
    srgb = np.array([one, other]).T / 255
    linear = np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)
    oklab = _TO_OKLAB @ np.cbrt(_TO_CONES @ _EYES @ linear)
    return bool(np.linalg.norm(oklab[..., 0] - oklab[..., 1], axis=1).min() >= CLEAR_STEP)


def tinted(colour: Colour) -> Colour:
    """A pale tone, which takes a tenth of the ink."""
    red, green, blue = (round(229.5 + own / 10) for own in colour)
    return red, green, blue


def shaded(colour: Colour) -> Colour:
    """A slightly darker tone, for the ribs of a cuff."""
    red, green, blue = (round(0.84 * own + 0.16 * ink) for own, ink in zip(colour, INK, strict=True))
    return red, green, blue
