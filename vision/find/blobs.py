"""Sets of a map's pixels. scikit-image has all this, but importing it takes as long as judging a photo."""

import cv2
import numpy as np

from sockcheck.vision.arrays import Array

CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
FLOOD_LEVELS = 16


def labelled(mask: Array, connectivity: int = 8) -> Array:
    """A number above zero for each connected part of a mask."""
    return np.asarray(cv2.connectedComponents(mask.astype(np.uint8), connectivity=connectivity)[1])


def members(labels: Array) -> list[Array]:
    """The (x, y) of the pixels of each label above zero."""
    y, x = np.nonzero(labels)
    order = np.argsort(own := labels[y, x], kind="stable")
    return np.split(np.column_stack([x, y])[order], np.flatnonzero(np.diff(own[order])) + 1) if len(x) else []


def at(picture: Array, points: Array) -> Array:
    """A map's values at (N, 2) whole-number points."""
    return np.asarray(picture[points[:, 1], points[:, 0]])


def grown(mask: Array, steps: int = 1) -> Array:
    """A mask with its neighbours."""
    return np.asarray(cv2.dilate(mask.astype(np.uint8), CROSS, iterations=steps) > 0)


def watershed(height: Array, seeds: Array, mask: Array) -> Array:
    """The labels of the seeds, spread downhill over the mask, so that they meet in the valleys."""
    labels, row = np.pad(seeds * mask, 1).ravel(), mask.shape[1] + 2
    open_places = np.flatnonzero(np.pad(mask & (seeds == 0), 1))
    heights = np.pad(height, 1).ravel()
    for level in (
        np.quantile(heights[open_places], np.linspace(1, 0, FLOOD_LEVELS)) if len(open_places) else ()
    ):
        places = open_places[(heights[open_places] >= level) & (labels[open_places] == 0)]
        while True:
            beside = places[:, None] + (-1, 1, -row, row)
            highest = np.where(labels[beside] > 0, heights[beside], -np.inf).argmax(1)
            labels[places] = found = labels[beside[np.arange(len(places)), highest]]
            if not found.any():
                break
            places = places[found == 0]
    return np.asarray(labels.reshape(-1, row)[1:-1, 1:-1])
