"""Whether something other than the socks explains the place where they differ."""

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.lighting import SOCK_BLACK_LEVEL
from sockcheck.vision.compare.tiles import Comparison
from sockcheck.vision.describe.cutout import HEIGHT, WIDTH
from sockcheck.vision.describe.description import Description
from sockcheck.vision.doubt import Code

SUSPECT_SHARE = 0.3
"""The share of a difference that must lie where something may hide a sock."""
MOST_AREA_RATIO = 1.18
"""Tiles are all of one size. Between two that differ more, an outline has strayed."""
FIELD_FACTORS = 0.5, 3.0
"""The true step in light is so many times the one that the table shows, which blurs a shadow's edge."""
UNEXPLAINED, MOST_LEFT = 0.6, 0.17
"""How much of a difference that step may leave: as a share, and as a distance between logarithms."""
FIELD_ERROR = 0.3
"""The share of its own step by which the table may be wrong besides, as at the edge of a sunbeam."""


def _is_the_lights_doing(colours: Array, lights: Array) -> bool:
    """Both are steps from one sock to the other, in logarithms.

    The edge of a shadow that cuts off a toe looks just like a toe of another colour.
    """
    sizes = np.linalg.norm(colours, axis=1) + 1e-3
    colour, light = (np.average(steps, 0, sizes) for steps in (colours, lights))
    most_left = MOST_LEFT + FIELD_ERROR * float(np.linalg.norm(light))
    light *= np.clip(colour @ light / (light @ light + 1e-6), *FIELD_FACTORS)
    left = np.average(np.linalg.norm(colours - light, axis=1), weights=sizes)
    return bool(left < min(np.average(sizes, weights=sizes) * UNEXPLAINED, most_left))


def excuse_for(first: Description, second: Description, seen: Comparison) -> Code | None:
    """A thing, glare or unlike light that lies just where the two socks differ most, or a false outline."""
    socks = first.cutout.sock, second.cutout.sock
    smaller, larger = sorted(sock.area for sock in socks)
    if larger > smaller * MOST_AREA_RATIO and all(sock.cloth < 0.5 < sock.intact for sock in socks):
        return "unclear"
    heat = cv2.resize(seen.heat, (WIDTH, HEIGHT)) * (first.cutout.mask * seen.overlay.mask > 0.9)
    if not (hot := heat > heat.max() / 2).any():
        return None

    def there(own: Array, other: Array) -> tuple[Array, Array]:
        return own[hot], cv2.remap(other, seen.overlay.source, None, cv2.INTER_LINEAR)[hot]

    for cause, own in first.cutout.perhaps_hidden.items():
        if (
            cause in second.cutout.perhaps_hidden
            and np.maximum(*there(own, second.cutout.perhaps_hidden[cause])).mean() > SUSPECT_SHARE
        ):
            return cause
    if first.light is None or second.light is None:
        return None
    colours = (
        np.log(cv2.blur(sock.cutout.pixels, (7, 7)) + np.float32(SOCK_BLACK_LEVEL))
        for sock in (first, second)
    )
    steps = np.subtract(*there(*colours)), np.subtract(*there(first.light, second.light))
    return "uneven_light" if _is_the_lights_doing(*steps) else None
