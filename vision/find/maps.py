"""The segmenter's answer, pixel by pixel."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import expit, softmax
from skimage.measure import regionprops

from sockcheck.vision.arrays import Array
from sockcheck.vision.models.folder import models

SOCK, HAND, HEAP = 1, 2, 3
VOTE_UNIT = 16.0
"""Map pixels for each unit of the network's vote for a sock's centre."""
CELL, STRIDE = 16, 32
"""Pixels to a cell of the network's digest of DINOv2. It takes pictures whose sides the stride divides."""


@dataclass(frozen=True)
class Maps:
    """Channels last, at half the size of the network's input.

    `chances` are of table, sock, hand and heap; `core` is the logit of being deep inside a sock. `beneath`
    is the chance that another sock lies under the pixel, and `hidden` that its own sock is partly out of
    sight. `votes` is the way to the centre of what shows of the pixel's sock, `parts` the chances of its
    five parts, and `cloth` the logit of cloth against cardboard. `located` is the locator's logit of a sock.
    """

    chances: Array
    core: Array
    beneath: Array
    hidden: Array
    votes: Array
    parts: Array
    cloth: Array
    located: Array


def maps_of(pixels: Array, digest: Array, located: Array, wash: bool, size: tuple[int, int]) -> Maps:
    """For uint8 RGB pixels that were padded from `size` (w, h). The next two have a value for each cell."""
    given = {"photo": pixels, "dino": digest, "wash": np.full((1, 1, 1), wash)}
    inputs = {
        name: np.ascontiguousarray(one.transpose(2, 0, 1)[None], np.float32) for name, one in given.items()
    }
    fine, coarse = (planes[0] for planes in models().run("segmenter", **inputs))
    window = np.s_[: (size[1] + 1) // 2, : (size[0] + 1) // 2]

    def enlarged(planes: Array) -> Array:
        return cv2.resize(np.ascontiguousarray(planes.transpose(1, 2, 0)), fine.shape[:0:-1])[window]

    return Maps(
        chances=softmax(fine[:4], 0).transpose(1, 2, 0)[window],
        core=fine[4][window],
        beneath=expit(fine[5][window]),
        hidden=expit(fine[6][window]),
        votes=enlarged(coarse[:2] * VOTE_UNIT),
        parts=enlarged(softmax(coarse[2:7], 0)),
        cloth=enlarged(coarse[7:]),
        located=enlarged(located[None]),
    )


def at(plane: Array, points: Array) -> Array:
    """A map's values at (N, 2) whole-number points."""
    return np.asarray(plane[points[:, 1], points[:, 0]])


def members(labels: Array) -> list[Array]:
    """The (x, y) of the pixels of each label above zero."""
    return [region.coords[:, ::-1] for region in regionprops(labels)]
