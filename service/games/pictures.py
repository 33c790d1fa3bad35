"""Turns a report into what the rules call a picture, and back into outlines to draw."""

from collections.abc import Collection

import cv2
import numpy as np

from sockcheck.game.round.geometry import corners
from sockcheck.game.round.picture import Notice, Picture
from sockcheck.game.round.spread import Flaw, Laid, new_id
from sockcheck.vision.report import Box, Pair, Report


def picture_of(report: Report, token: tuple[float, float] | None = None) -> Picture:
    """`token` is where the monster token lies, in fractions of the picture. The pairs get new ids."""
    width, height = report.image.width, report.image.height
    return Picture(
        size=(width, height),
        socks={sock.id: sock.box for sock in report.socks},
        groups=tuple(tuple(_laid(report.pairs[pair]) for pair in group.pairs) for group in report.groups),
        unpaired=report.unpaired,
        stacks=report.stacks,
        heaps=report.heaps,
        doubtful_places=report.doubtful_places,
        notices=tuple(Notice(each.code, each.text, each.socks) for each in report.warnings),
        token=None if token is None else complex(token[0] * width, token[1] * height),
    )


def outline_round(boxes: Collection[Box]) -> list[tuple[int, int]]:
    """The convex hull of the boxes."""
    points = np.array([(corner.real, corner.imag) for box in boxes for corner in corners(box)], np.int32)
    return [(int(x), int(y)) for x, y in cv2.convexHull(points).reshape(-1, 2).tolist()]


def _laid(pair: Pair) -> Laid:
    flaws = tuple(Flaw(each.where, each.what, each.text, each.colours) for each in pair.differences)
    socks = tuple(map(int, pair.socks))
    return Laid(new_id(), seen=pair.verdict, score=float(pair.score), flaws=flaws, socks=socks)
