"""A second opinion on fabric socks, from DINOv2, which has seen real yarn. It is slower than `knit`."""

from dataclasses import dataclass

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.models.folder import models

PATCH, COLUMNS, ROWS = 14, 10, 15
LEAST_COVER = 0.12
"""The share of a patch that must be sock for it to be described."""
BACKDROP = 115
"""The grey that stands in for the table."""
WEIGHT, EVEN_DISTANCE, SLOPE, BOUNDS = 0.4, 0.51, 50.0, (-1.8, 3.0)
"""The share of the matcher's log odds that counts, and the bounded log odds for each unit of distance.

Rendered yarn is too uniform to fit these on: they stem from looking at the photos `real` and `look-alikes`.
"""
PLAIN_TO_BOLD = 0.25, 0.4
"""Over this range of boldness the print comes to hide the yarn."""


def patches(detail: Array, mask: Array) -> dict[str, Array]:
    """The yarn network's inputs: the pixels, grid place and cover of each patch that is on the sock."""
    size = COLUMNS * PATCH, ROWS * PATCH
    # The very edge is left out, as it holds a little of the table whenever the outline is off.
    inside = cv2.resize(cv2.erode(mask, np.ones((3, 3), np.uint8)), size)
    pixels = (cv2.resize(detail, size).astype(np.float32) - BACKDROP) * cv2.merge([inside] * 3) + BACKDROP
    cover = cv2.resize(inside, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA).ravel() + np.float32(1e-3)
    places = np.flatnonzero(cover >= min(LEAST_COVER, cover.max()))
    cells = pixels.reshape(ROWS, PATCH, COLUMNS, PATCH, 3).swapaxes(1, 2).reshape(ROWS * COLUMNS, -1, 3)
    return {"pixels": cells[places], "places": places.astype(np.int64), "cover": cover[places]}


@dataclass(frozen=True)
class Yarn:
    """For each patch: the trained description, DINOv2's own as a unit vector, and how much is sock."""

    trained: Array
    plain: Array
    cover: Array


def yarn_of(detail: Array, mask: Array) -> Yarn:
    """A description of each patch of a cut-out."""
    inputs = patches(detail, mask)
    trained, plain = models().run("yarn", **inputs)
    return Yarn(trained, plain, inputs["cover"])


def yarn_evidence(first: Yarn, second: Yarn) -> tuple[float, float]:
    """The log odds that the socks are odd, and the mean distance from a patch to its nearest in the other.

    The distance owes nothing to our training, so it also sees what real yarn has and rendered yarn lacks.
    """
    oddness = models().run("yarn-matcher", first=first.trained[None], second=second.trained[None])[0][0]
    # A matrix product here would wake BLAS's threads, which then spin against ONNX Runtime's.
    distances = 1 - np.einsum("ac,bc->ab", first.plain, second.plain)
    nearest = np.concatenate([distances.min(1), distances.min(0)])
    return float(oddness), float(
        np.average(nearest, weights=np.concatenate([first.cover, second.cover]) ** 2)
    )


def yarn_opinion(first: Yarn, second: Yarn) -> float:
    """The log odds that two plain socks are odd, by their yarn."""
    oddness, distance = yarn_evidence(first, second)
    return float(oddness * WEIGHT + np.clip((distance - EVEN_DISTANCE) * SLOPE, *BOUNDS))


def plainness(boldness: float) -> float:
    """How much that opinion counts, from 0 to 1."""
    return float(np.interp(boldness, PLAIN_TO_BOLD, (1, 0)))
