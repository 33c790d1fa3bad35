"""Where to point at things in a report, so that the table and the picture point at the same place."""

import math

from sockcheck.vision.report import Box, Pair, Point, Report

Spot = tuple[float, float]

APART = 1.0
"""Diagonals of a sock's box. Two socks whose centres are further apart than this do not lie together."""


def centre_of(box: Box) -> Spot:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def corners_of(box: Box) -> tuple[Point, ...]:
    left, top, right, bottom = box
    return (left, top), (right, top), (right, bottom), (left, bottom)


def spots_of(pair: Pair, report: Report) -> list[Spot]:
    """One spot between socks that lie together, or one on each when they are far apart."""
    boxes = [sock.box for sock in report.socks if sock.id in pair.socks]
    first, second = map(centre_of, boxes)
    if math.dist(first, second) > APART * max(math.dist(box[:2], box[2:]) for box in boxes):
        return [first, second]
    return [((first[0] + second[0]) / 2, (first[1] + second[1]) / 2)]


def spots_of_singles(report: Report) -> list[Spot]:
    return [centre_of(sock.box) for sock in report.socks if sock.id in report.unpaired]
