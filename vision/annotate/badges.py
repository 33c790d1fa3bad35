"""Puts each badge where it hides little and plainly belongs to its own pair."""

import math
from statistics import median

import cv2
import numpy as np
from PIL import Image

from sockcheck.vision.annotate.marks import MATES, badge_for
from sockcheck.vision.arrays import Array
from sockcheck.vision.layout.spots import centre_of, spots_of, spots_of_singles
from sockcheck.vision.report import Report

BADGE_RADII = (14, 24)
"""Pixels of the picture."""
BADGE_SHARE = 1 / 12
"""A badge's radius as a share of a sock's length, within those radii."""
STEPS = (0.65, 0.9)
"""Sock lengths by which a badge may step aside from socks that it would hide too much of."""
AROUND = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])
"""The directions in which a number may lie from a point of its sock's outline."""
NO_PAIR = -1
HARM_OF_HIDING = 4
"""How much worse it is to hide a pixel of a sock or a badge than to lie near one of another pair."""


def add_badges(image: Image.Image, report: Report, scale: float) -> None:
    """Label all that the report holds, on the photo at `scale`."""
    lengths = [math.dist(sock.box[:2], sock.box[2:]) for sock in report.socks]
    length = scale * median(lengths or [math.inf])
    radius = round(np.clip(BADGE_SHARE * length, *BADGE_RADII))
    steps = [step * length for step in STEPS] if BADGE_SHARE * length < min(BADGE_RADII) else []
    shifts = np.array([(0, 0), *(shift for s in steps for shift in ((-s, 0), (s, 0), (0, -s), (0, s)))])

    numbers = {sock: number for number, pair in enumerate(report.pairs, 1) for sock in pair.socks}
    outlines = {sock.id: np.round(np.array(sock.outline) * scale).astype(np.int32) for sock in report.socks}
    owners = np.zeros((image.height, image.width), np.int32)
    for sock, outline in outlines.items():
        cv2.fillPoly(owners, [outline], numbers.get(sock, NO_PAIR))

    def paste(badge: Image.Image, centres: Array, number: int = NO_PAIR) -> None:
        left, top = _best_corner(centres, badge.size, owners, number)
        owners[top : top + badge.height, left : left + badge.width] = number
        image.paste(badge, (left, top), badge)

    hands = [hand.box for hand in report.hands]
    for word, boxes in (("heap", report.heaps), ("stacked", report.stacks), ("hand", hands)):
        for box in boxes:
            paste(badge_for("", word, radius), np.array([centre_of(box)]) * scale)
    if report.pairing == "best":
        for sock, number in numbers.items():
            badge = mate_badge(report, number - 1, radius)
            paste(badge, np.vstack([outlines[sock] + way * badge.size / 2 for way in AROUND]), number)
        return
    for spot in spots_of_singles(report):
        paste(badge_for("", "single", radius), np.array([spot]) * scale)
    for number, pair in enumerate(report.pairs, 1):
        for spot in spots_of(pair, report):
            paste(badge_for(pair.verdict, str(number), radius), np.array(spot) * scale + shifts, number)


def mate_badge(report: Report, index: int, radius: int) -> Image.Image:
    """The number of a pair in a wash, in its colour, with a question mark if the pair is only likely."""
    text = f"{index + 1}{'?' * (report.pairs[index].verdict != 'match')}"
    return badge_for("", text, radius, MATES[index % len(MATES)])


def _best_corner(centres: Array, size: tuple[int, int], owners: Array, number: int) -> tuple[int, int]:
    """The top left of a badge at one of the `centres`. `owners` holds each pixel's pair, or 0."""
    width, height = size

    def cost(corner: tuple[int, int]) -> int:
        left, top = corner
        hidden = owners[top : top + height, left : left + width]
        near = owners[max(top - height, 0) : top + 2 * height, max(left - height, 0) : left + width + height]
        return int(HARM_OF_HIDING * np.count_nonzero(hidden) + np.count_nonzero(near[near != number]))

    room = np.maximum(np.subtract(owners.shape[::-1], size), 0)
    corners = np.clip(centres - np.divide(size, 2), 0, room).astype(int)
    return min(((left, top) for left, top in corners.tolist()), key=cost)
