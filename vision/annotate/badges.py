"""Puts each badge where it hides little and plainly belongs to its own pair."""

import math
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sockcheck.vision.annotate.marks import MATES, badge_for
from sockcheck.vision.layout.spots import Spot, centre_of, spots_of, spots_of_singles
from sockcheck.vision.report import Report

BADGE_RADII = (14, 24)
"""Pixels of the picture."""
BADGE_SHARE = 1 / 12
"""A badge's radius as a share of a sock's length, within those radii."""
STEPS = (0.65, 0.9)
"""Sock lengths by which a badge may step aside from socks that it would hide too much of."""
NO_PAIR = -1
HARM_OF_HIDING = 3, 1, 10
"""A pixel of a paired sock, of one that is left over, and of another number."""


def add_badges(image: Image.Image, report: Report, scale: float) -> None:
    """Label all that the report holds, on the photo at `scale`."""
    lengths = [math.dist(sock.box[:2], sock.box[2:]) for sock in report.socks]
    length = scale * median(lengths or [math.inf])
    radius = round(np.clip(BADGE_SHARE * length, *BADGE_RADII))
    steps = [step * length for step in STEPS] if BADGE_SHARE * length < min(BADGE_RADII) else []

    numbers = {sock: number for number, pair in enumerate(report.pairs, 1) for sock in pair.socks}
    owners = np.zeros((image.height, image.width), np.int32)
    for sock in report.socks:
        outline = np.round(np.array(sock.outline) * scale).astype(np.int32)
        cv2.fillPoly(owners, [outline], numbers.get(sock.id, NO_PAIR))

    def paste(badge: Image.Image, spot: Spot, number: int = NO_PAIR) -> None:
        centre = scale * spot[0], scale * spot[1]
        left, top = _best_corner(centre, badge.size, [] if number == NO_PAIR else steps, owners, number)
        owners[top : top + badge.height, left : left + badge.width] = number
        image.paste(badge, (left, top), badge)

    hands = [hand.box for hand in report.hands]
    for word, boxes in (("heap", report.heaps), ("stacked", report.stacks), ("hand", hands)):
        for box in boxes:
            paste(badge_for("", word, radius), centre_of(box))
    if report.pairing == "best":
        _number_mates(image, report, owners, radius, scale)
        return
    for spot in spots_of_singles(report):
        paste(badge_for("", "single", radius), spot)
    for number, pair in enumerate(report.pairs, 1):
        for spot in spots_of(pair, report):
            paste(badge_for(pair.verdict, str(number), radius), spot, number)


def mate_badge(report: Report, index: int, radius: int) -> Image.Image:
    """The number of a pair in a wash, in its colour, with a question mark if the pair is only likely."""
    text = f"{index + 1}{'?' * (report.pairs[index].verdict != 'match')}"
    return badge_for("", text, radius, MATES[index % len(MATES)])


def _number_mates(
    image: Image.Image, report: Report, owners: NDArray[np.int32], radius: int, scale: float
) -> None:
    """Each number touches its sock from outside, where it hides least and has fewest neighbours."""
    harm = np.select([owners > 0, owners == NO_PAIR], HARM_OF_HIDING[:2]).astype(np.float32)
    outlines = {sock.id: np.round(np.array(sock.outline) * scale).astype(np.int32) for sock in report.socks}
    for index, pair in enumerate(report.pairs):
        badge = mate_badge(report, index, radius)
        for sock in pair.socks:
            own = cv2.fillPoly(np.zeros(harm.shape, np.uint8), [outlines[sock]], [1])
            # Both are indexed by the badge's top left corner.
            touching = cv2.dilate(own, np.ones(badge.size[::-1], np.uint8), anchor=(0, 0)) > 0
            hidden = cv2.blur(harm, badge.size, anchor=(0, 0))
            crowding = cv2.blur(harm * (1 - own), [2 * side for side in badge.size], anchor=(radius, radius))
            costs = np.where(touching, hidden + crowding / 10, np.inf)[
                : max(image.height - badge.height, 1), : max(image.width - badge.width, 1)
            ]
            top, left = map(int, np.unravel_index(costs.argmin(), costs.shape))
            harm[top : top + badge.height, left : left + badge.width] = HARM_OF_HIDING[2]
            image.paste(badge, (left, top), badge)


def _best_corner(
    centre: Spot, size: tuple[int, int], steps: list[float], owners: NDArray[np.int32], number: int
) -> tuple[int, int]:
    """The top left of a badge at `centre` or a step from it. `owners` holds each pixel's pair, or 0."""
    width, height = size

    def cost(corner: tuple[int, int]) -> int:
        left, top = corner
        hidden = owners[top : top + height, left : left + width]
        near = owners[max(top - height, 0) : top + 2 * height, max(left - height, 0) : left + width + height]
        return int(np.count_nonzero(hidden) + np.count_nonzero(near[near != number]))

    shifts = [(0, 0), *(shift for s in steps for shift in ((-s, 0), (s, 0), (0, -s), (0, s)))]
    room = np.maximum(np.subtract(owners.shape[::-1], size), 0)
    corners = np.clip(np.add(shifts, centre) - np.divide(size, 2), 0, room).astype(int)
    return min(((left, top) for left, top in corners.tolist()), key=cost)
