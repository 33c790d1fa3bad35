"""How bright a photo is, and the gain that makes a dim one look as the networks expect."""

import cv2
import numpy as np

from sockcheck.vision.arrays import Array

GOOD_LEVEL = 150
"""The sRGB level, of 255, that the highlights of a dimmer photo are raised to."""
MOST_GAIN = 6.0


def sample_of(pixels: Array) -> Array:
    """About 160 pixels along the longer side, picked rather than averaged."""
    step = max(max(pixels.shape) // 160, 1)
    return np.ascontiguousarray(pixels[::step, ::step])


def sample_within(pixels: Array, boxes: Array) -> Array:
    """A column of pixels from a grid over each box, which is given in shares of the width and height."""
    steps = (np.arange(24) + 0.5) / 24
    x, y = (
        (boxes[:, [axis]] * (1 - steps) + boxes[:, [axis + 2]] * steps) * (pixels.shape[1 - axis] - 1)
        for axis in (0, 1)
    )
    return np.asarray(pixels[y.astype(int)[:, :, None], x.astype(int)[:, None]].reshape(-1, 1, 3))


def highlights(sample: Array) -> float:
    """The level that the brightest fiftieth of the pixels reach in some channel. A lamp is smaller."""
    red, green, blue = cv2.split(sample)
    return float(np.percentile(cv2.max(cv2.max(red, green), blue), 98))


def gain_for(sample: Array) -> float:
    """The factor that brightens a dim photo; 1 for any other."""
    return float(np.clip(GOOD_LEVEL / max(highlights(sample), 1), 1, MOST_GAIN))
