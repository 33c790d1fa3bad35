"""A judged table, and which of its socks a hand or motion keeps from view. It knows of no players."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import cv2
import numpy as np

from sockcheck.calibration.judging import is_stale
from sockcheck.calibration.monster import find_monster
from sockcheck.calibration.profile import Profile
from sockcheck.calibration.seats import Corners, seat_at
from sockcheck.camera.difference import Mask, differing, grown, reduced
from sockcheck.vision.intake import Pixels
from sockcheck.vision.report import Box, Point, Report, Sock

if TYPE_CHECKING:
    from sockcheck.vision.describe.cutout import Cutout
    from sockcheck.vision.findings import Findings

Spot = tuple[float, float]
"""A point, in fractions of the picture's width and height."""

# Cells along the long side when telling socks apart: some 25 along a sock on a whole table.
DETAIL_CELLS = 480
# Sock lengths from the middle of a laid sock within which something else lies beside it.
REACH_SOCKS = 2.5
# The share of a sock that the margin round a passing arm may take in, with the sock still clear.
BRUSHED_SHARE = 0.08


@dataclass(frozen=True, eq=False)
class Table:
    """`seats` are those of the profile, if it has any and still fits."""

    report: Report
    pixels: Pixels
    """The RGB picture that was judged."""
    seats: tuple[Corners, ...]
    monster: Spot | None
    blocked: Mask
    """The cells that move or lie under a hand."""
    cutouts: Sequence["Cutout"]
    """Of each sock of the report, by its id."""
    covered: frozenset[int] = frozenset()
    """The socks that cannot be judged for that, by id."""
    obstacles: tuple[Spot, ...] = ()
    """Where a hand or motion keeps a sock from view."""

    @property
    def stale(self) -> bool:
        return is_stale(self.report)

    @property
    def clear(self) -> bool:
        return not self.obstacles

    def differing_from(self, pixels: Pixels) -> Mask:
        """Where another RGB picture shows something else, finely enough to tell socks apart."""
        return differing(reduced(pixels, DETAIL_CELLS), reduced(self.pixels, DETAIL_CELLS))

    def group_beside(self, spot: Spot) -> set[int]:
        """The socks of the nearest group of pairs, unless that is far, or the middle is nearer."""
        report, size = self.report, np.array([self.report.image.width, self.report.image.height])
        groups = [
            {sock for pair in group.pairs for sock in report.pairs[pair].socks} for group in report.groups
        ]
        paired = [sock for sock in report.socks if sock.id not in report.unpaired]
        gaps = [np.hypot(*(size * np.subtract(spot_of(sock.box, report), spot))) for sock in paired]
        if not paired:
            return set()
        nearest = paired[int(np.argmin(gaps))]
        reach = min(
            REACH_SOCKS * np.ptp(nearest.outline, axis=0).max(), np.hypot(*(size * np.subtract(spot, 0.5)))
        )
        return next(group for group in groups if nearest.id in group) if min(gaps) <= reach else set()

    def is_laid_out(self, spot: Spot) -> bool:
        """Whether something at this spot lies in front of a player, and not on or by the heap."""
        return seat_at(self.seats, spot) is not None or bool(self.group_beside(spot))


def table_of(findings: "Findings", pixels: Pixels, profile: Profile | None, moving: Mask) -> Table:
    """Where everything lies, with no pair judged yet."""
    report, monster = findings.sketch(), find_monster(pixels)
    hands = cells_of([hand.outline for hand in report.hands], report, moving.shape)
    if monster and moving[int(monster[1] * moving.shape[0]), int(monster[0] * moving.shape[1])]:
        monster = None
    seats = tuple(profile.seats) if profile and not is_stale(report) else ()
    return Table(report, pixels, seats, monster, moving | grown(hands, 1), findings.comparisons.cutouts)


def with_covered(table: Table, hidden: list[Spot]) -> Table:
    """Notes the laid socks that are blocked, or were seen at `hidden`. Their whole groups are covered.

    One hidden sock can shift the pairing of a whole row.
    """
    report = table.report
    spots = {sock.id: spot_of(sock.box, report) for sock in report.socks}
    blocked = {sock.id for sock in report.socks if lies_in(sock, report, table.blocked)}
    blocked |= {sock for doubt in report.doubts if doubt.code == "hand" for sock in doubt.socks}
    # At the picture's edge a sleeve can pass for a single sock. That stays a doubt, but holds nothing up.
    cut_off = {sock for doubt in report.doubts if doubt.code == "cut_off" for sock in doubt.socks}
    sleeves = cut_off.intersection(report.unpaired)
    blocked = {sock for sock in blocked - sleeves if table.is_laid_out(spots[sock])}
    obstacles = (*hidden, *(spots[sock] for sock in sorted(blocked)))
    covered = blocked.union(*map(table.group_beside, obstacles))
    return replace(table, covered=frozenset(covered), obstacles=obstacles)


def spot_of(box: Box, report: Report) -> Spot:
    return (box[0] + box[2]) / 2 / report.image.width, (box[1] + box[3]) / 2 / report.image.height


def cells_of(outlines: list[tuple[Point, ...]], report: Report, shape: tuple[int, ...]) -> Mask:
    """Outlines in the report's pixels, filled in a mask of any size."""
    return filled(outlines, shape, (report.image.width, report.image.height))


def filled(polygons: Sequence[Corners], shape: tuple[int, ...], size: tuple[int, int] = (1, 1)) -> Mask:
    """Polygons on a picture of that `size`, or in fractions of one, filled in a mask."""
    mask, scale = np.zeros(shape[:2], np.uint8), np.divide(shape[1::-1], size)
    for polygon in polygons:
        cv2.fillPoly(mask, [(np.array(polygon) * scale).astype(np.int32)], 1)
    return mask > 0


def lies_in(sock: Sock, report: Report, cells: Mask) -> bool:
    own = cells_of([sock.outline], report, cells.shape)
    return bool((own & cells).sum() > own.sum() * BRUSHED_SHARE)
