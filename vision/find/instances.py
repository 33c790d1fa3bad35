"""From the segmenter's maps to the outlines of separate socks, hands and heaps."""

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.cores import cores, wholeness
from sockcheck.vision.find.maps import HAND, HEAP, SOCK, Maps, at, members
from sockcheck.vision.find.scene import FoundSock, Region, Scene

LEAST_REGION = 120
"""Map pixels for a hand or a heap: about a third of a sock at the working size."""
SMOOTHING = 4
"""Outlines are traced at this many times the maps' size, to get between their pixels."""


def _grown(found: list[Array], on_sock: Array) -> Array:
    """Every sock pixel labelled with the core nearest to it, counting from 1."""
    seeds = np.zeros(on_sock.shape, np.int32)
    for label, points in enumerate(found, 1):
        seeds[points[:, 1], points[:, 0]] = label
    away, nearest = cv2.distanceTransformWithLabels(
        (seeds == 0).astype(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    labels = np.concatenate([[0], seeds[seeds > 0]])[nearest]
    reach = np.array([0, *(2 + 0.4 * np.sqrt(len(points)) for points in found)])
    return np.asarray(labels * (on_sock & (away <= reach[labels])))


def _trace(points: Array, chance: Array, taken: Array | None = None) -> Array:
    """The outline of the largest blob among the pixels, where `chance` falls through a half."""
    left, top = np.maximum(points.min(0) - 2, 0)
    right, bottom = points.max(0) + 3
    window = np.s_[top:bottom, left:right]
    own = np.zeros(chance[window].shape, np.uint8)
    own[points[:, 1] - top, points[:, 0] - left] = 1
    fringe = cv2.dilate(own, np.ones((3, 3), np.uint8)) > own
    soft = np.maximum(chance[window], 0.51) * own
    soft += np.minimum(chance[window], 0.49) * (fringe if taken is None else fringe & (taken[window] == 0))
    large = cv2.resize(soft, None, fx=SMOOTHING, fy=SMOOTHING, interpolation=cv2.INTER_LINEAR)
    large = cv2.blur(large, (3, 3))
    edges, _ = cv2.findContours(
        (large > min(0.47, large.max() / 2)).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
    )
    edge = max(edges, key=len)[::2, 0]
    return np.asarray((edge + 0.5) / SMOOTHING - 0.5 + (left, top))


def instances(maps: Maps, scale: Array, size: Array) -> Scene:
    """The things in the maps, in a photo of `size` (w, h) with `scale` pixels to one of the network's."""

    def in_photo(points: Array) -> Array:
        return np.asarray(np.clip((points * 2 + 0.5) * scale, 0, size), np.float32)

    def regions(kind: int) -> list[Region]:
        _, blobs = cv2.connectedComponents((maps.chances[..., kind] > 0.5).view(np.uint8))
        large = [points for points in members(blobs) if len(points) >= LEAST_REGION]
        return [Region(in_photo(_trace(points, maps.chances[..., kind]))) for points in large]

    chance = maps.chances[..., SOCK]
    on_sock = chance > 0.5
    labels = _grown(cores(maps, on_sock), on_sock)
    socks = []
    for points in members(labels):
        shares = at(maps.parts, points) ** 2 + 1e-9
        socks.append(
            FoundSock(
                in_photo(_trace(points, chance, labels)),
                parts=in_photo(shares.T @ points / shares.sum(0)[:, None]),
                fabric=float(1 / (1 + np.exp(-at(maps.fabric, points).mean()))),
                # A tile's blank rim looks a little like a second sock beneath it.
                certainty=float((at(maps.chances, points)[:, [SOCK, HEAP]] @ (1, 0.7)).mean()),
                wholeness=wholeness(maps, points),
            )
        )
    return Scene(socks, regions(HAND), regions(HEAP))
