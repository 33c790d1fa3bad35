"""The colour of the room's light, so that a sock's colours can be named as they are in white light."""

from collections.abc import Sequence

import cv2
import numpy as np

from sockcheck.vision.arrays import Array

WARM = np.array([0.5, 0.05, -0.55])
"""How the logarithms of red, green and blue change as a light gets warmer, for a unit of red over blue."""
WARMTHS = -0.25, 0.75
"""The coolest window and the warmest lamp that are allowed for."""
SLACK = 0.1
"""The warmth that is put down to the socks themselves, as few have a pure white."""


def white_in(pictures: Sequence[Array]) -> Array:
    """The factors that take the light's colour out of these uint8 RGB pictures of socks on a table.

    Something there mostly reflects nearly all of each channel, so the highlights have the light's colour.
    """
    pixels = cv2.GaussianBlur(np.hstack([picture[::2, ::2] for picture in pictures]), (0, 0), 1)
    red, _, blue = np.percentile(pixels.reshape(-1, 3), 99.5, 0) + 1
    warmth = np.log(red / blue)
    return np.asarray(np.exp(-WARM * np.clip(warmth - np.clip(warmth, -SLACK, SLACK), *WARMTHS)))
