"""A photo's pixels at the size and brightness that a network needs."""

import cv2

from sockcheck.vision.arrays import Array
from sockcheck.vision.intake.exposure import gain_for, sample_of
from sockcheck.vision.intake.picture import shrunk

DECODED_SIDE = 1000
"""The photo's long side is decoded at no less than this, so that one decode serves most comparing too."""


def resized(pixels: Array, size: tuple[int, int]) -> Array:
    """The pixels at `size` (w, h). Halving first is several times faster than one area resize."""
    pixels = shrunk(pixels, max(size))
    return cv2.resize(
        pixels, size, interpolation=cv2.INTER_AREA if pixels.shape[1] > size[0] else cv2.INTER_LINEAR
    )


def well_exposed(pixels: Array) -> Array:
    """Dim uint8 RGB pixels, brightened."""
    return cv2.convertScaleAbs(pixels, alpha=gain_for(sample_of(pixels)))
