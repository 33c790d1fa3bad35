"""Cloth or cardboard, decided once. Outlines have a say, as bright socks look printed and prints knitted."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.scene import FoundSock
from sockcheck.vision.models.folder import models

ANGLES = np.linspace(-np.pi, np.pi, 128, endpoint=False)
EVEN_MISFIT, MOST_MISFIT = 0.065, 0.03
"""Neighbouring tiles mostly fit each other better than this, and cloth worse; and how far from it counts."""


class Make(NamedTuple):
    """What speaks for a sock being cloth."""

    own: float
    table: float
    """The network's log odds for it, and their mean over the picture, which mostly holds one material."""
    misfit: float
    """How little the picture's socks have their neighbour's outline, from -1 to 1."""


def _radii(sock: FoundSock) -> Array:
    """The way from the centre to the outline at each of ANGLES, once a camera's tilt is stretched out."""
    moments = cv2.moments(sock.outline)
    spread = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]])
    variances, axes = np.linalg.eigh(spread / max(moments["m00"], 1))
    points = ((sock.outline - sock.centre) @ axes / np.sqrt(np.maximum(variances, 1))) @ (1, 1j)
    return np.asarray(np.interp(ANGLES, np.angle(points), np.abs(points), period=2 * np.pi))


def _misfit(one: Array, other: Array) -> float:
    """The mean difference of two outlines' radii, turned and flipped to fit best."""
    turns = np.lib.stride_tricks.sliding_window_view(np.tile(other, 2), len(other))
    return float(min(np.abs(turns - radii).mean(1).min() for radii in (one, one[::-1])))


def _usual_misfit(socks: list[FoundSock]) -> float:
    if len(socks) < 2:
        return EVEN_MISFIT
    radii, centres = [_radii(sock) for sock in socks], np.array([sock.centre for sock in socks])
    neighbours = np.linalg.norm(centres[:, None] - centres, axis=2).argsort(1)[:, 1]
    return float(
        np.median([_misfit(own, radii[other]) for own, other in zip(radii, neighbours, strict=True)])
    )


def makes(socks: list[FoundSock]) -> list[Make]:
    """The measures of each sock."""
    misfit = float(
        np.clip(
            (_usual_misfit([sock for sock in socks if sock.intact > 0.5]) - EVEN_MISFIT) / MOST_MISFIT, -1, 1
        )
    )
    table = sum(sock.cloth_odds for sock in socks) / max(len(socks), 1)
    return [Make(sock.cloth_odds, table, misfit) for sock in socks]


def with_material(socks: list[FoundSock]) -> list[FoundSock]:
    """Those socks, each with its chance of being cloth."""
    chances = [models().chance("cloth", make) for make in makes(socks)]
    return [replace(sock, cloth=chance) for sock, chance in zip(socks, chances, strict=True)]
