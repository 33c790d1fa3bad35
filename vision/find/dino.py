"""Features from DINOv2, which has seen real socks. It is slow, so only a thorough look asks it."""

import math

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.models.folder import models

CELL, PATCH = 16, 14
"""Pixels of the picture to a cell of its features, and the size to which DINOv2 gets them."""
PLANES = 128
WINDOW = 36
"""Cells along the parts that are looked at one by one, since the cost grows as the square of their area."""


def cells_in(pixels: Array) -> tuple[int, int]:
    """The rows and columns of a picture's features."""
    return math.ceil(pixels.shape[0] / CELL), math.ceil(pixels.shape[1] / CELL)


def dino_features(pixels: Array) -> Array:
    """For uint8 RGB pixels, PLANES maps."""
    rows, columns = cells_in(pixels)
    smaller = cv2.resize(pixels, (columns * PATCH, rows * PATCH), interpolation=cv2.INTER_AREA)
    planes = smaller.transpose(2, 0, 1)[None].astype(np.float32)
    down, across = (_windows(cells) for cells in (rows, columns))
    return np.block([[models().run("dino", pixels=planes[..., y, x])[0][0] for x in across] for y in down])


def _windows(cells: int) -> list[slice]:
    parts = np.array_split(np.arange(cells), math.ceil(cells / WINDOW))
    return [slice(part[0] * PATCH, (part[-1] + 1) * PATCH) for part in parts]


def fitted(features: Array, pixels: Array, padded: Array) -> Array:
    """The features of a picture, for its `pixels` at any size, once they are `padded`."""
    y, x = (
        ((np.arange(cells) + 0.5) * CELL / side * own).astype(int).clip(max=own - 1)
        for cells, side, own in zip(cells_in(padded), pixels.shape, features.shape[1:], strict=False)
    )
    return np.asarray(features[:, y[:, None], x])
