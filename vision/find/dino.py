"""Features from frozen DINOv2, which has seen real socks. The finder and the judge share this one copy."""

from collections.abc import Sequence

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.models.folder import models

PATCH = 14
"""Pixels along each of the squares that DINOv2 describes."""
WIDE, STAGES = 384, 4
"""The numbers that describe a patch, and how often they are read: after every third block."""
CHANNELS, DIGEST_CHANNELS = WIDE * STAGES, 128
"""All those numbers, and what is left of them for the segmenter."""


def dino_features(pictures: Sequence[Array], columns: int, rows: int) -> Array:
    """For uint8 RGB pictures, each cut into so many patches: (pictures, CHANNELS, rows, columns)."""
    size = columns * PATCH, rows * PATCH
    pixels = np.array([cv2.resize(one, size, interpolation=cv2.INTER_AREA) for one in pictures], np.float32)
    return models().run("dino", pixels=np.ascontiguousarray(pixels.transpose(0, 3, 1, 2)))[0]
