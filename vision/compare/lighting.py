"""Decides in which light two socks are compared.

The table shows the light, but also its own pattern. So its word is only taken where that explains a
difference in colour between the two socks, which a pattern does by chance alone.
"""

from typing import NamedTuple

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.describe.description import Description

LEAST_STEP, UNLIKE_LIGHT = 0.05, 0.15
"""The logarithms of a ratio of light that is worth correcting on cloth, and that can leave a doubt."""
EXPLAINED = 0.85
"""The share of the difference in colour that may be left once the light is evened out."""
SOCK_BLACK_LEVEL = 15
"""Added to each level before its logarithm, since the hue of black is noise."""
SHARES = np.linspace(0.04, 0.96, 7)
SAMPLE = np.s_[1::3, 1::3]


class Lit(NamedTuple):
    """The two socks as they are to be compared, and the logarithm of how unlike their light was, or 0."""

    first: Description
    second: Description
    step: float


def _shown(sock: Description, picture: Array) -> Array:
    mask = sock.cutout.mask[SAMPLE]
    return np.asarray(picture[SAMPLE][mask >= mask.max() * 0.9])


def _difference(first: Array, second: Array) -> float:
    """Between two sets of colours in logarithms. Hue counts for more, as folds change the lightness."""
    axes = np.array([(2, -2, 0), (0, 2, -2), (1 / 3, 1 / 3, 1 / 3)]).T
    one, other = (np.quantile(colours @ axes, SHARES, 0) for colours in (first, second))
    return float(np.abs(one - other).mean())


def step_between(first: Description, second: Description) -> float:
    """The logarithm of the ratio between the light on two socks, where that is greatest."""
    if first.light is None or second.light is None:
        return 0.0
    one, other = (
        np.quantile(_shown(sock, light), SHARES, 0)
        for sock, light in ((first, first.light), (second, second.light))
    )
    return float(np.abs(one - other).max())


def in_one_light(first: Description, second: Description) -> Lit:
    """The socks as they were seen, or evenly lit if that makes their colours more alike."""
    if (step := step_between(first, second)) < LEAST_STEP:
        return Lit(first, second, 0.0)
    seen = [
        np.log(_shown(sock, sock.cutout.pixels) + np.float32(SOCK_BLACK_LEVEL)) for sock in (first, second)
    ]
    evened = [
        np.log(_shown(sock, sock.evenly_lit.cutout.pixels) + np.float32(SOCK_BLACK_LEVEL))
        for sock in (first, second)
    ]
    if _difference(*evened) > _difference(*seen) * EXPLAINED:
        return Lit(first, second, 0.0)
    return Lit(first.evenly_lit, second.evenly_lit, step)
