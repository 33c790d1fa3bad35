"""Socks enlarged and turned the same way, so that a child can compare them."""

import math

import cv2
import numpy as np

from sockcheck.vision.annotate.marks import COLOURS, PAPER, Colour
from sockcheck.vision.arrays import Array
from sockcheck.vision.intake import Photo, Pixels
from sockcheck.vision.report import Report, Sock

ASPECT = 3 / 4
"""Width over height of one sock's share of the picture."""
SOCK_FILL = 0.9
"""How much of its share the larger sock fills, with its rings."""
SMALLEST_RING = 0.06
"""Radius, in picture heights. A smaller ring would hide what it is drawn around."""
LARGEST_DECODE = 4000
"""Pixels along the photo. Past this a close-up gains less than the decode costs."""
BACKDROP = (214, 217, 222)
"""Dark enough for a white sock to stand out, and light enough for a black one."""
FADE = ((0, 0.004, 0.014, 0.05), (1, 1, 0.3, 0))
"""Distances from the outline, in picture heights, and how much of the photo shows there. The faint rim
keeps a piece of sock that the outline missed."""


def pair_picture(photo: Photo, report: Report, pair_index: int, height: int = 480) -> Pixels:
    """A pair side by side at one scale, cuffs up and toes the same way, with its differences ringed."""
    pair = report.pairs[pair_index]
    by_id = {sock.id: sock for sock in report.socks}
    socks = [by_id[sock] for sock in pair.socks]
    # A ring round a whole sock would point at nothing, and leave the sock half the size.
    local = [difference for difference in pair.differences if difference.where != "whole"]
    rings = [[ring for one in local for ring in one.rings[side : side + 1]] for side in (0, 1)]

    size = np.array([round(ASPECT * height), height])
    turns = [_turn(sock, _toe_side(socks[0])) for sock in socks]
    outlines = [np.array(sock.outline, float) @ turn.T for sock, turn in zip(socks, turns, strict=True)]
    reaches = [
        np.vstack([outline, *(np.add(turn @ (x, y), [[-radius], [radius]]) for x, y, radius in marks)])
        for turn, outline, marks in zip(turns, outlines, rings, strict=True)
    ]
    extent = np.max([np.ptp(reach, axis=0) for reach in reaches], axis=0)
    zoom = SOCK_FILL * float(np.min(size / np.maximum(extent, 1)))
    pixels = photo.pixels(min(math.ceil(zoom * max(photo.width, photo.height)), LARGEST_DECODE))

    views = []
    for turn, outline, reach, marks in zip(turns, outlines, reaches, rings, strict=True):
        shift = size / 2 - zoom * (reach.min(axis=0) + reach.max(axis=0)) / 2
        warp = np.column_stack([zoom * turn * photo.width / pixels.shape[1], shift])
        view = cv2.warpAffine(pixels, warp, size.tolist(), flags=cv2.INTER_CUBIC, borderValue=BACKDROP)
        lit = _spotlit(np.asarray(view), zoom * outline + shift)
        for x, y, radius in marks:
            _ring(lit, zoom * turn @ (x, y) + shift, zoom * radius, COLOURS[pair.verdict])
        views.append(lit)
    return np.hstack(views)


def _toe_side(sock: Sock) -> int:
    """1 if, with its cuff up, the sock's toe points right; -1 if left."""
    leg, foot = np.subtract(sock.heel, sock.cuff), np.subtract(sock.toe, sock.heel)
    return 1 if leg[1] * foot[0] >= leg[0] * foot[1] else -1


def _turn(sock: Sock, toe_side: int) -> Array:
    """The 2 x 2 matrix that stands a sock's leg upright, mirrored if its toe would point the wrong way."""
    cuff, heel, toe = np.array([sock.cuff, sock.heel, sock.toe], float)
    # The heel is on the outer edge; the leg's own axis passes inside it.
    ankle = 0.75 * heel + 0.125 * (cuff + toe)
    angle = math.atan2(*(ankle - cuff))
    mirror = toe_side * _toe_side(sock)
    return np.array(
        [[mirror * math.cos(angle), -mirror * math.sin(angle)], [math.sin(angle), math.cos(angle)]]
    )


def _spotlit(view: Pixels, outline: Array) -> Pixels:
    """`view` with all but the sock faded, since its neighbours are often in the picture too."""
    outside = np.ones(view.shape[:2], np.uint8)
    cv2.fillPoly(outside, [np.round(outline).astype(np.int32)], 0)
    distance = cv2.distanceTransform(outside, cv2.DIST_L2, 5) / len(view)
    kept = np.interp(distance, *FADE).astype(np.float32)
    return np.asarray(cv2.blendLinear(view, np.full_like(view, BACKDROP), kept, 1 - kept))


def _ring(view: Pixels, centre: Array, radius: float, colour: Colour) -> None:
    line = len(view) // 90 + 1
    middle = (round(centre[0]), round(centre[1]))
    for ink, width in ((PAPER, 2 * line), (colour, line)):
        cv2.circle(view, middle, round(max(radius, SMALLEST_RING * len(view))), ink, width, cv2.LINE_AA)
