"""The segmenter's answer, pixel by pixel."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.dino import PLANES, fitted
from sockcheck.vision.models.folder import models

SOCK, HAND, HEAP = 1, 2, 3
VOTE_UNIT = 16.0
"""Map pixels for each unit of the network's vote for a sock's centre."""
VIEWS = (False, 1), (True, -1), (False, -1), (True, 1)
"""Whether x and y are swapped, and -1 for a half turn."""
STRIDE = 32
"""The network takes pictures whose sides this divides."""

Answer = tuple[Array, Array]


@dataclass(frozen=True)
class Maps:
    """Channels last, at half the size of the network's input.

    `chances` are of table, sock, hand and heap; `core` is the logit of being deep inside a sock. `beneath`
    is the chance that another sock lies under the pixel, and `hidden` that its own sock is partly out of
    sight. `votes` is the way to the centre of what shows of the pixel's sock, `parts` the chances of its
    five parts, and `cloth` the logit of cloth against cardboard.
    """

    chances: Array
    core: Array
    beneath: Array
    hidden: Array
    votes: Array
    parts: Array
    cloth: Array


def answer(pixels: Array, dino: Array | None, wash: bool, view: int = 0) -> Answer:
    """The network's raw maps for uint8 RGB pixels. Each of VIEWS shows it the picture in another pose."""
    swap, flip = VIEWS[view]
    height, width = pixels.shape[:2]
    padded = cv2.copyMakeBorder(pixels, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_REPLICATE)

    def posed(planes: Array) -> Array:
        """Each pose is its own inverse."""
        return (planes.swapaxes(1, 2) if swap else planes)[:, ::flip, ::flip]

    features = fitted(np.zeros((PLANES, 1, 1)) if dino is None else dino, pixels, padded)
    given = {"photo": padded.transpose(2, 0, 1), "dino": features, "wash": np.full((1, 1, 1), wash)}
    inputs = {name: np.ascontiguousarray(posed(planes)[None], np.float32) for name, planes in given.items()}
    fine, coarse = (posed(planes[0]) for planes in models().run("segmenter", **inputs))
    coarse[:2] = coarse[[1, 0] if swap else [0, 1]] * flip
    return fine, coarse


def scaled_like(other: Answer, model: Answer, zoom: float) -> Answer:
    """An answer about the same picture `zoom` times larger, brought to the size of `model`."""
    move = np.array([[zoom, 0, (zoom - 1) / 2], [0, zoom, (zoom - 1) / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    fine, coarse = (
        np.array(
            [
                cv2.warpAffine(plane, move, like.shape[:0:-1], None, flags, cv2.BORDER_REPLICATE)
                for plane in planes
            ]
        )
        for planes, like in zip(other, model, strict=True)
    )
    coarse[:2] = coarse[:2] / zoom
    return fine, coarse


def maps_of(answers: Sequence[Answer], height: int, width: int) -> Maps:
    """The mean of the network's answers about one picture of that size."""
    fine, coarse = (np.mean(stack, 0) for stack in zip(*answers, strict=True))
    window = np.s_[: (height + 1) // 2, : (width + 1) // 2]

    def enlarged(planes: Array) -> Array:
        return cv2.resize(np.ascontiguousarray(planes.transpose(1, 2, 0)), None, fx=4, fy=4)[window]

    return Maps(
        chances=_softmax(fine[:4]).transpose(1, 2, 0)[window],
        core=fine[4][window],
        beneath=sigmoid(fine[5][window]),
        hidden=sigmoid(fine[6][window]),
        votes=enlarged(coarse[:2] * VOTE_UNIT),
        parts=enlarged(_softmax(coarse[2:7])),
        cloth=enlarged(coarse[7:]),
    )


def _softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(0))
    return np.asarray(powers / powers.sum(0))


def sigmoid(logits: Array) -> Array:
    """From logits to chances."""
    return np.asarray((1 + np.tanh(logits / 2)) / 2)
