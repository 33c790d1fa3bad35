"""Tells cloth from cardboard by the outlines too, as bright socks look printed and a print may show knit."""

from dataclasses import replace

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.scene import FoundSock

ANGLES = np.linspace(-np.pi, np.pi, 128, endpoint=False)
EVEN_MISFIT = 0.065
"""Neighbouring tiles mostly fit each other better than this, and two pieces of cloth worse."""
SLOPE, BOUNDS = 120.0, (-2.0, 4.0)
"""The log odds of cloth for each unit of misfit beyond that, and the most that the outlines may count."""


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


def with_material(socks: list[FoundSock]) -> list[FoundSock]:
    """The socks, each the likelier to be cloth the less the table's socks have their neighbour's outline."""
    if len(socks) < 2:
        return socks
    radii, centres = [_radii(sock) for sock in socks], np.array([sock.centre for sock in socks])
    neighbours = np.linalg.norm(centres[:, None] - centres, axis=2).argsort(1)[:, 1]
    misfit = np.median([_misfit(own, radii[other]) for own, other in zip(radii, neighbours, strict=True)])
    odds = float(np.exp(np.clip((misfit - EVEN_MISFIT) * SLOPE, *BOUNDS)))
    return [replace(sock, fabric=sock.fabric * odds / (1 + sock.fabric * (odds - 1))) for sock in socks]
