"""A photo as it would look from straight above and in white light. Socks are found and compared in this."""

from functools import cached_property

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.intake import Photo, Pixels
from sockcheck.vision.intake.picture import Picture
from sockcheck.vision.view.plane import Plane, subdivided

MOST_GROWTH = 4.0
"""Times the photo's area. A larger view from above means that the horizon is near, and is mostly smear."""
GRID_STEP = 8
"""Pixels between the points that are mapped exactly when a picture is laid flat."""


class View:
    """`plane` leads from the view's pixels to the photo's, and `white` has a factor for each sRGB channel.

    With neither, the view is the photo itself.
    """

    def __init__(self, photo: Photo, plane: Plane | None = None, white: Array | None = None) -> None:
        self.photo, self.white = photo, white
        self.plane = plane and _from_above(plane)
        self.width, self.height = np.ceil(self.frame.max(0)).astype(int).tolist()

    def to_photo(self, points: Array) -> Array:
        """(N, 2) points of the view, in the photo."""
        if self.plane is None:
            return points
        return np.asarray(self.plane.to_pixels(points).clip(0, (self.photo.width, self.photo.height)))

    def from_photo(self, points: Array) -> Array:
        """(N, 2) points of the photo, in the view."""
        return points if self.plane is None else self.plane.to_table(points)

    @cached_property
    def frame(self) -> Array:
        """The edge of the photo, as a polygon in the view."""
        return self.from_photo(_frame(self.photo.width, self.photo.height)).astype(np.float32)

    @cached_property
    def flat(self) -> Photo:
        """The view's own picture."""
        if self.plane is None and self.white is None:
            return self.photo
        return Photo(self.photo.name, Picture(self.width, self.height, self._drawn, scales=True))

    def _drawn(self, long_side: int) -> Pixels:
        zoom = long_side / max(self.width, self.height)
        pixels = self.photo.pixels(int(np.ceil(max(self.photo.width, self.photo.height) * zoom)))
        if self.white is not None:
            pixels = np.asarray(cv2.transform(pixels, np.diag(self.white)))
        if self.plane is None:
            return pixels
        zoom = pixels.shape[1] / self.photo.width
        size = int(np.ceil(self.width * zoom)), int(np.ceil(self.height * zoom))
        columns, rows = (side // GRID_STEP + 2 for side in size)
        x, y = np.meshgrid(*((np.arange(count) + 0.5) * GRID_STEP for count in (columns, rows)))
        in_view = np.dstack([x * self.width / size[0], y * self.height / size[1]]).reshape(-1, 2)
        grid = (self.plane.to_pixels(in_view) * zoom - 0.5).reshape(rows, columns, 2).astype(np.float32)
        source = cv2.resize(grid, None, fx=GRID_STEP, fy=GRID_STEP)[: size[1], : size[0]]
        outside = np.median(pixels[::16, ::16], axis=(0, 1)).tolist()
        return np.asarray(cv2.remap(pixels, source, None, cv2.INTER_LINEAR, borderValue=outside))


def _frame(width: int, height: int) -> Array:
    return subdivided(np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float64))


def _from_above(plane: Plane) -> Plane | None:
    """The plane in pixels of a picture that just holds the photo, turned and sized as the photo's middle is.

    None if the photo reaches the horizon, or nearly so.
    """
    width, height = plane.image.width, plane.image.height
    frame = _frame(width, height)
    ideal = np.column_stack([plane.undistort(frame), np.ones(len(frame))])
    depths, stretch = ideal @ np.linalg.inv(plane.homography)[2], plane.stretch(plane.centre)
    if depths.min() * depths.max() <= 0 or not np.isfinite(stretch).all():
        return None
    turn, scales, back = np.linalg.svd(stretch)
    to_view = np.eye(3)
    to_view[:2, :2] = turn @ back * scales[0]
    border = plane.to_table(frame) @ to_view[:2, :2].T
    to_view[:2, 2], extent = -border.min(0), np.ptp(border, axis=0)
    if not (1 / MOST_GROWTH < extent.prod() / (width * height) < MOST_GROWTH and extent.max() < 2**15):
        return None
    return Plane(plane.image, plane.homography @ np.linalg.inv(to_view), plane.centre, plane.k1, plane.k2)
