"""The table as seen from straight above, through a perfect lens."""

from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from sockcheck.calibration.board import Points
from sockcheck.calibration.plane import plane_of
from sockcheck.calibration.profile import Profile
from sockcheck.vision.intake import Pixels
from sockcheck.vision.report import Box, Point, Report, Ring
from sockcheck.vision.view.plane import Plane, transform

# Below this tilt and distortion, neighbouring socks differ by too little to be worth a resampling's blur.
MIN_TILT_DEGREES = 15
MIN_DISTORTION = 0.08
# Times the picture's area. A larger top view means that the horizon is near, and is mostly smear.
MAX_GROWTH = 4.0


@dataclass(frozen=True)
class TopView:
    """`to_mm` leads from its pixels to the table. Turn and scale are those of the picture's middle."""

    plane: Plane
    to_mm: Points
    maps: tuple[cv2.typing.MatLike, cv2.typing.MatLike]

    def of(self, pixels: Pixels) -> Pixels:
        outside = np.median(pixels[::16, ::16], axis=(0, 1)).tolist()
        return np.asarray(cv2.remap(pixels, *self.maps, cv2.INTER_LINEAR, borderValue=outside), np.uint8)

    def polygon(self, corners: Points) -> Points:
        """A polygon of the picture in the top view. Its sides are subdivided, as the lens bends them."""
        return transform(np.linalg.inv(self.to_mm), self.plane.to_table(_subdivided(corners)))

    def back(self, report: Report) -> Report:
        """A report on the top view, in pixels of the picture."""
        socks = []
        for sock in report.socks:
            outline = self._points(sock.outline)
            cuff, heel, toe = self._points((sock.cuff, sock.heel, sock.toe))
            socks.append(replace(sock, box=_around(outline), outline=outline, cuff=cuff, heel=heel, toe=toe))
        pairs = tuple(
            replace(
                pair,
                differences=tuple(
                    replace(d, rings=tuple(map(self._ring, d.rings))) for d in pair.differences
                ),
            )
            for pair in report.pairs
        )
        hands = [self._points(hand.outline) for hand in report.hands]
        return replace(
            report,
            image=self.plane.image,
            socks=tuple(socks),
            pairs=pairs,
            groups=tuple(replace(group, box=self._box(group.box)) for group in report.groups),
            heaps=tuple(map(self._box, report.heaps)),
            stacks=tuple(map(self._box, report.stacks)),
            hands=tuple(
                replace(h, box=_around(o), outline=o) for h, o in zip(report.hands, hands, strict=True)
            ),
        )

    def _points(self, points: tuple[Point, ...]) -> tuple[Point, ...]:
        pixels = self.plane.to_pixels(transform(self.to_mm, np.array(points, np.float64)))
        limit = (self.plane.image.width, self.plane.image.height)
        return tuple((x, y) for x, y in pixels.round().clip(0, limit).astype(int).tolist())

    def _box(self, box: Box) -> Box:
        left, top, right, bottom = box
        return _around(self._points(((left, top), (right, top), (right, bottom), (left, bottom))))

    def _ring(self, ring: Ring) -> Ring:
        x, y, radius = ring
        centre, *rim = self._points(((x, y), (x + radius, y), (x, y + radius)))
        return (*centre, round(np.linalg.norm(np.subtract(rim, centre), axis=1).max()))


@lru_cache(maxsize=1)
def top_view(profile: Profile) -> TopView | None:
    """None where the picture is better judged as it is."""
    plane = plane_of(profile)
    if plane is None:
        return None
    width, height = plane.image.width, plane.image.height
    frame = _subdivided(np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float64))
    depths = (
        np.column_stack([plane.undistort(frame), np.ones(len(frame))]) @ np.linalg.inv(plane.homography)[2]
    )
    if depths.min() * depths.max() <= 0 or not np.isfinite(plane.stretch(plane.centre)).all():
        return None
    if plane.tilt_degrees < MIN_TILT_DEGREES and abs(plane.k1 + plane.k2) < MIN_DISTORTION:
        return None
    turn, scales, back = np.linalg.svd(plane.stretch(plane.centre))
    from_mm = np.eye(3)
    from_mm[:2, :2] = turn @ back * scales[0]
    border = transform(from_mm, plane.to_table(frame))
    from_mm[:2, 2] = -border.min(axis=0)
    extent = np.ptp(border, axis=0)
    if not (1 / MAX_GROWTH < extent.prod() / (width * height) < MAX_GROWTH and extent.max() < 2**15):
        return None
    # OpenCV takes a turn of the camera here, but any homography will do.
    to_view = from_mm @ np.linalg.inv(plane.homography) @ plane.camera_matrix
    size = (int(extent[0]) + 1, int(extent[1]) + 1)
    maps = cv2.initUndistortRectifyMap(
        plane.camera_matrix, plane.distortion, to_view, np.eye(3), size, cv2.CV_16SC2
    )
    return TopView(plane, np.linalg.inv(from_mm), maps)


def _subdivided(corners: Points) -> Points:
    sides = np.linspace(corners, np.roll(corners, -1, axis=0), 8, endpoint=False, axis=1)
    return sides.reshape(-1, 2)


def _around(points: tuple[Point, ...]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)
