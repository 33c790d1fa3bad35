"""From points on the table to pixels of the picture, through the lens, and back."""

from dataclasses import dataclass

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.report import ImageSize

# Rounds of fixed-point iteration. OpenCV's default of 5 leaves pixels of error at a wide lens's corners.
UNDISTORT_ROUNDS = 30


def transform(homography: Array, points: Array) -> Array:
    """(N, 2) points through a 3 by 3 homography."""
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[:, :2] / mapped[:, 2:])


def subdivided(corners: Array) -> Array:
    """The same polygon with more points along its sides, which a lens bends."""
    sides = np.linspace(corners, np.roll(corners, -1, axis=0), 8, endpoint=False, axis=1)
    return sides.reshape(-1, 2)


@dataclass(frozen=True)
class Plane:
    """`homography` leads from the table to the undistorted picture; `centre` is the lens's, in pixels."""

    image: ImageSize
    homography: Array
    centre: tuple[float, float]
    k1: float = 0.0
    k2: float = 0.0

    @property
    def radius(self) -> float:
        """Half the picture's diagonal, in pixels: the unit of the distortion's radius."""
        return float(np.hypot(self.image.width, self.image.height) / 2)

    def to_pixels(self, points: Array) -> Array:
        offset = transform(self.homography, points) - self.centre
        squared = (offset**2).sum(axis=1, keepdims=True) / self.radius**2
        pixels: Array = self.centre + offset * (1 + self.k1 * squared + self.k2 * squared**2)
        return pixels

    def undistort(self, pixels: Array) -> Array:
        seen = (pixels - self.centre) / self.radius
        ideal = seen
        for _ in range(UNDISTORT_ROUNDS):
            squared = (ideal**2).sum(axis=1, keepdims=True)
            ideal = seen / np.clip(1 + self.k1 * squared + self.k2 * squared**2, 0.3, 3)
        return ideal * self.radius + self.centre

    def to_table(self, pixels: Array) -> Array:
        return transform(np.linalg.inv(self.homography), self.undistort(pixels))

    def stretch(self, pixel: tuple[float, float]) -> Array:
        """The (2, 2) matrix that turns a step on the table at `pixel` into pixels."""
        here, right, down = self.to_pixels(
            self.to_table(np.array([pixel])) + np.array([(0, 0), (1, 0), (0, 1)])
        )
        return np.column_stack([right - here, down - here])

    def scale_at(self, pixel: tuple[float, float]) -> float:
        """Pixels for each unit of the table."""
        return float(np.sqrt(abs(cv2.determinant(self.stretch(pixel)))))

    @property
    def tilt_degrees(self) -> float:
        """On the lens's axis a tilt shortens one direction by its cosine, whatever the focal length."""
        longest, shortest = np.linalg.svd(self.stretch(self.centre), compute_uv=False)
        return float(np.degrees(np.arccos(shortest / longest)))
