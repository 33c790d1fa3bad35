"""A photo as it would look from straight above and in white light. Socks are found and compared in this."""

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.intake import Photo, Pixels
from sockcheck.vision.intake.picture import Picture
from sockcheck.vision.view.plane import Plane, subdivided, transform

Part = tuple[Array, float]

LEAST_DEPTH = 0.25
"""A view ends where the table is four times as far away as in the middle of the photo. The rest is smear."""
MOST_GROWTH = 12
"""Times the photo's long side. No true plane gives a larger view."""
GRID_STEP = 8
"""Pixels between the points that are mapped exactly when a picture is laid flat."""


class View:
    """`plane` leads from the view's pixels to the photo's, and `white` has a factor for each sRGB channel.

    With neither, the view is the photo itself. It may be kept to a `part`: points of the photo, and a margin
    round them in units of the table.
    """

    def __init__(
        self, photo: Photo, plane: Plane | None = None, white: Array | None = None, part: Part | None = None
    ) -> None:
        self.photo, self.white, self.plane = photo, white, None
        self.frame = _frame(photo.width, photo.height)
        """The edge of the photo, as a polygon in the view."""
        self.width, self.height = photo.width, photo.height
        if plane and (above := _from_above(plane, part)):
            self.plane, self.frame, (self.width, self.height) = above

    def to_photo(self, points: Array) -> Array:
        """(N, 2) points of the view, in the photo or beyond its edge."""
        return points if self.plane is None else self.plane.to_pixels(points)

    def within_photo(self, points: Array) -> Array:
        """The same, with those beyond its edge drawn in."""
        return np.asarray(self.to_photo(points).clip(0, (self.photo.width, self.photo.height)))

    def from_photo(self, points: Array) -> Array:
        """(N, 2) points of the photo, in the view."""
        return points if self.plane is None else self.plane.to_table(points)

    @cached_property
    def flat(self) -> Photo:
        """The view's own picture."""
        if self.plane is None and self.white is None:
            return self.photo
        return Photo(self.photo.name, Picture(self.width, self.height, self._drawn, scales=True))

    def pixels(self, long_side: int) -> Pixels:
        """The photo's own pixels, as `Photo.pixels` gives them, in white light."""
        pixels = self.photo.pixels(long_side)
        return pixels if self.white is None else np.asarray(cv2.transform(pixels, np.diag(self.white)))

    def _drawn(self, long_side: int) -> Pixels:
        zoom = long_side / max(self.width, self.height)
        pixels = self.pixels(int(np.ceil(max(self.photo.width, self.photo.height) * zoom)))
        if self.plane is None:
            return pixels
        size = int(np.ceil(self.width * zoom)), int(np.ceil(self.height * zoom))
        columns, rows = (side // GRID_STEP + 2 for side in size)
        x, y = np.meshgrid(*((np.arange(count) + 0.5) * GRID_STEP for count in (columns, rows)))
        in_view = np.dstack([x * self.width / size[0], y * self.height / size[1]]).reshape(-1, 2)
        grid = self.plane.to_pixels(in_view) * pixels.shape[1] / self.photo.width - 0.5
        grid = grid.reshape(rows, columns, 2).astype(np.float32)
        source = cv2.resize(grid, None, fx=GRID_STEP, fy=GRID_STEP)[: size[1], : size[0]]
        outside = np.median(pixels[::16, ::16], axis=(0, 1)).tolist()
        return np.asarray(cv2.remap(pixels, source, None, cv2.INTER_LINEAR, borderValue=outside))


def _frame(width: int, height: int) -> Array:
    return subdivided(np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float64))


def _short_of_the_horizon(plane: Plane, points: Array) -> Array:
    """Points of the photo on the table. Those too near the horizon are first drawn in towards the middle."""
    ideal, horizon = plane.undistort(points), np.linalg.inv(plane.homography)[2]
    depths = (ideal @ horizon[:2] + horizon[2]) / (np.dot(plane.centre, horizon[:2]) + horizon[2])
    kept = (1 - LEAST_DEPTH) / np.maximum(1 - depths, 1 - LEAST_DEPTH)
    return transform(np.linalg.inv(plane.homography), plane.centre + (ideal - plane.centre) * kept[:, None])


def _from_above(plane: Plane, part: Part | None) -> tuple[Plane, Array, tuple[int, int]] | None:
    """The plane in pixels of a picture that is turned and sized as the photo's middle is, the photo's edge in
    that picture, and its size. None for a plane that no camera could see a table in."""
    stretch = plane.stretch(plane.centre)
    if not np.isfinite(stretch).all():
        return None
    turn, scales, back = np.linalg.svd(stretch)
    to_view = np.eye(3)
    to_view[:2, :2] = linear = turn @ back * scales[0]
    frame = _short_of_the_horizon(plane, _frame(plane.image.width, plane.image.height)) @ linear.T
    low, high = frame.min(0), frame.max(0)
    if part:
        points, margin = _short_of_the_horizon(plane, part[0]) @ linear.T, part[1] * scales[0]
        low, high = np.maximum(low, points.min(0) - margin), np.minimum(high, points.max(0) + margin)
    if not (
        1 <= min(high - low) <= max(high - low) < MOST_GROWTH * max(plane.image.width, plane.image.height)
    ):
        return None
    to_view[:2, 2] = -low
    width, height = np.ceil(high - low).astype(int).tolist()
    return replace(plane, homography=plane.homography @ np.linalg.inv(to_view)), frame - low, (width, height)
