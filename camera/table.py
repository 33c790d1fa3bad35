"""A judged table, divided among its players: by the profile's seats, or else by clusters of pairs."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from sockcheck.calibration.judging import is_stale
from sockcheck.calibration.profile import Profile
from sockcheck.calibration.seats import Corners, centre, seat_at
from sockcheck.camera.difference import Mask, grown
from sockcheck.vision.intake import Pixels
from sockcheck.vision.layout.spots import corners_of
from sockcheck.vision.report import Box, Point, Report, Sock

Spot = tuple[float, float]
"""A point, in fractions of the picture's width and height."""

# Sock lengths from a cluster within which a single sock or the monster token belongs to it.
REACH_SOCKS = 2.0
# The share of a sock that the margin round a passing arm may take in, with the sock still clear.
BRUSHED_SHARE = 0.08
# Where the heap is taken to be while nothing better is known.
MIDDLE: Corners = ((0.38, 0.38), (0.62, 0.38), (0.62, 0.62), (0.38, 0.62))


@dataclass(frozen=True)
class Place:
    """One player's part of the table. `pairs` are indexes into the report's, `singles` ids of socks."""

    polygon: Corners
    pairs: tuple[int, ...]
    singles: tuple[int, ...]
    stacks: tuple[Box, ...]
    monster: bool
    covered: bool = False
    """A hand is on its socks, or they are being moved."""


@dataclass(frozen=True)
class Table:
    """`places` are the profile's seats, in order, if `seated`, and otherwise the clusters found."""

    report: Report
    pixels: Pixels
    """The RGB picture that was judged."""
    seconds: float
    places: tuple[Place, ...]
    seated: bool
    monster: Spot | None
    blocked: Mask
    """The cells that move or lie under a hand."""
    clear: bool = True
    """No hand or motion keeps any sock from view."""

    @property
    def stale(self) -> bool:
        return is_stale(self.report)

    def socks_in(self, place: Place) -> set[int]:
        return {sock for pair in place.pairs for sock in self.report.pairs[pair].socks} | set(place.singles)

    def covered_socks(self) -> set[int]:
        return {sock for place in self.places if place.covered for sock in self.socks_in(place)}


def divide(
    report: Report,
    pixels: Pixels,
    seconds: float,
    profile: Profile | None,
    monster: Spot | None,
    moving: Mask,
) -> Table:
    hands = cells_of([hand.outline for hand in report.hands], report, moving.shape)
    if monster and moving[int(monster[1] * moving.shape[0]), int(monster[0] * moving.shape[1])]:
        monster = None
    table = Table(report, pixels, seconds, (), False, monster, moving | grown(hands, 1))
    if profile and profile.seats and not table.stale:
        return replace(table, places=_by_seat(report, profile, monster), seated=True)
    return replace(table, places=by_cluster(report, monster))


def with_covered(table: Table, hidden: list[Spot]) -> Table:
    """Marks the places with a blocked sock, or one that was seen at `hidden`. All their pairs are in doubt.

    One hidden sock can shift the pairing of a whole row.
    """
    report = table.report
    blocked = {sock.id for sock in report.socks if lies_in(sock, report, table.blocked)}
    blocked |= {sock for warning in report.warnings if warning.code == "hand" for sock in warning.socks}
    polygons = [place.polygon for place in table.places]
    hiding = {seat_at(polygons, spot) for spot in hidden}
    places = tuple(
        replace(place, covered=index in hiding or bool(table.socks_in(place) & blocked))
        for index, place in enumerate(table.places)
    )
    clear = not hidden and not any(place.covered for place in places)
    return replace(table, places=places, clear=clear)


def spot_of(box: Box, report: Report) -> Spot:
    return (box[0] + box[2]) / 2 / report.image.width, (box[1] + box[3]) / 2 / report.image.height


def cells_of(outlines: list[tuple[Point, ...]], report: Report, shape: tuple[int, ...]) -> Mask:
    """Outlines in the report's pixels, filled in a mask of any size."""
    mask = np.zeros(shape, np.uint8)
    scale = (shape[1] / report.image.width, shape[0] / report.image.height)
    for outline in outlines:
        cv2.fillPoly(mask, [(np.array(outline) * scale).astype(np.int32)], 1)
    return mask > 0


def lies_in(sock: Sock, report: Report, cells: Mask) -> bool:
    own = cells_of([sock.outline], report, cells.shape)
    return bool((own & cells).sum() > own.sum() * BRUSHED_SHARE)


def _by_seat(report: Report, profile: Profile, monster: Spot | None) -> tuple[Place, ...]:
    seats = [np.array(seat, np.float32) for seat in profile.seats]
    spots = {sock.id: spot_of(sock.box, report) for sock in report.socks}

    def nearest(*points: Spot) -> int:
        # Children cannot see the lines, so what lies in no seat belongs to the nearest.
        depths = [sum(cv2.pointPolygonTest(seat, point, True) for point in points) for seat in seats]
        return int(np.argmax(depths))

    pair_seats = [nearest(*(spots[sock] for sock in pair.socks)) for pair in report.pairs]
    in_heap = monster and profile.heap and seat_at([profile.heap], monster) is not None
    grabber = seat_at(profile.seats, monster) if monster and not in_heap else None
    return tuple(
        Place(
            polygon,
            tuple(pair for pair, seat in enumerate(pair_seats) if seat == index),
            tuple(sock for sock in report.unpaired if nearest(spots[sock]) == index),
            tuple(stack for stack in report.stacks if nearest(spot_of(stack, report)) == index),
            grabber == index,
        )
        for index, polygon in enumerate(profile.seats)
    )


def by_cluster(report: Report, monster: Spot | None = None) -> tuple[Place, ...]:
    """The report's groups, clockwise, each with the singles and stacks that lie near it."""
    if not report.socks:
        return ()
    boxes = {sock.id: sock.box for sock in report.socks}
    size = np.array([report.image.width, report.image.height])
    reach = REACH_SOCKS * np.median([np.ptp(sock.outline, axis=0).max() for sock in report.socks])
    clusters = [
        (group.pairs, hull_of([boxes[sock] for pair in group.pairs for sock in report.pairs[pair].socks]))
        for group in report.groups
    ]

    def owner(spot: Spot) -> int | None:
        point = (size * spot).tolist()
        gaps = [-cv2.pointPolygonTest(hull, point, True) for _, hull in clusters]
        # What lies nearer to the middle than to any pairs has strayed from the heap.
        limit = min(reach, math.dist(point, size / 2))
        return int(np.argmin(gaps)) if gaps and min(gaps) <= limit else None

    # A child may stack every pair, so a stack far from all pairs is a cluster too.
    for stack in report.stacks:
        if owner(spot_of(stack, report)) is None:
            clusters.append(((), hull_of([stack])))
    clusters.sort(key=lambda cluster: _clockwise(centre((cluster[1] / size).tolist())))
    grabber = owner(monster) if monster and not in_middle(monster, report) else None
    return tuple(
        Place(
            tuple((x, y) for x, y in (hull / size).clip(0, 1).round(4).tolist()),
            pairs,
            tuple(sock for sock in report.unpaired if owner(spot_of(boxes[sock], report)) == index),
            tuple(stack for stack in report.stacks if owner(spot_of(stack, report)) == index),
            grabber == index,
        )
        for index, (pairs, hull) in enumerate(clusters)
    )


def hull_of(boxes: list[Box]) -> NDArray[np.float32]:
    corners = np.array([corner for box in boxes for corner in corners_of(box)], np.float32)
    return np.asarray(cv2.convexHull(corners), np.float32).reshape(-1, 2)


def _clockwise(spot: Spot) -> float:
    """The angle around the middle from the bottom right corner, which is the order of a preset's seats."""
    return (math.atan2(spot[1] - 0.5, spot[0] - 0.5) - math.pi / 4) % math.tau


def in_middle(spot: Spot, report: Report) -> bool:
    """Whether a spot is on a heap, or where the heap usually lies."""
    x, y = spot[0] * report.image.width, spot[1] * report.image.height
    on_heap = any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in report.heaps)
    return on_heap or seat_at([MIDDLE], spot) is not None
