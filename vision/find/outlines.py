"""From sets of the maps' pixels to outlines, which go on where a sock lies beneath another."""

import cv2
import numpy as np
from scipy.ndimage import binary_dilation
from skimage.measure import label

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.maps import Maps, members
from sockcheck.vision.find.pieces import Piece

MARGIN = 3
"""Map pixels round a thing, within which its edge and its neighbours are looked for."""
SMOOTHING = 0.45
"""Map pixels of blur, which takes the steps out of an outline."""
EDGE = 0.7
"""The share of a thing's usual chance at its edge: over a half, as training prices a miss higher."""
FINER = 6
"""An outline is traced on so many times more pixels each way."""
LEAST_BENEATH = 0.4
"""The chance at which a sock is taken to go on under another. The network is shy of what it cannot see."""
LEAST_CLAIM = 0.05
"""Added to the chance of being hidden, so that even a sock that seems whole can claim its corner."""


def _window(points: Array) -> tuple[tuple[slice, slice], Array]:
    """The part of a map round the points, and its corner."""
    corner, (right, bottom) = np.maximum(points.min(0) - MARGIN, 0), points.max(0) + MARGIN + 1
    return (slice(corner[1], bottom), slice(corner[0], right)), corner


def _mask(points: Array, shape: tuple[int, ...]) -> Array:
    mask = np.zeros(shape, bool)
    mask[points[:, 1], points[:, 0]] = True
    return mask


def traced(points: Array, chance: Array) -> Array:
    """The outline of the largest blob among the pixels, where the map `chance` falls off its plateau."""
    window, corner = _window(points)
    own, chances = _mask(points - corner, chance[window].shape), chance[window]
    soft = np.where(
        own, (chances / max(np.median(chances[own]), 0.5)).clip(0.5, 1), chances * (chances < 0.5)
    )
    # Pixels of the same kind that are not its own are a neighbour's.
    soft = np.maximum(soft * binary_dilation(own), ~binary_dilation(~own))
    soft = cv2.GaussianBlur(np.pad(soft, 1).astype(np.float32), (5, 5), SMOOTHING)
    inside = cv2.resize(soft, None, fx=FINER, fy=FINER) > EDGE * soft.max()
    edge = max(cv2.findContours(inside.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)
    return np.asarray((edge[:: min(FINER - 1, len(edge) // 8 + 1), 0] + 0.5) / FINER - 1.5 + corner)


def covered_parts(maps: Maps, socks: list[Piece]) -> tuple[list[list[Array]], Array]:
    """For each sock the blobs where it lies beneath others, and its pixels that cover no known sock."""
    owners = np.zeros(maps.core.shape, np.int32)
    for owner, sock in enumerate(socks, 1):
        owners[sock.points[:, 1], sock.points[:, 0]] = owner
    claims = np.array([0, *(sock.hidden + LEAST_CLAIM for sock in socks)])
    covered: list[list[Array]] = [[] for _ in socks]
    unclaimed = np.zeros(len(socks))
    for blob in members(label(owners * (maps.beneath > LEAST_BENEATH))):
        (window, corner), upper = _window(blob), owners[blob[0, 1], blob[0, 0]]
        around = owners[window][binary_dilation(_mask(blob - corner, owners[window].shape), None, MARGIN - 1)]
        bids = np.bincount(around[around != upper], minlength=len(claims)) * claims
        if bids.any():
            covered[bids.argmax() - 1].append(blob)
        else:
            unclaimed[upper - 1] += len(blob)
    return covered, unclaimed
