"""The second look at a photo, which outlines its socks at the size that suits them."""

import math
from dataclasses import replace

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.dino import DIGEST_CHANNELS, dino_features
from sockcheck.vision.find.folds import with_folds_mended
from sockcheck.vision.find.instances import Candidate, Instances
from sockcheck.vision.find.maps import CELL, HAND, HEAP, STRIDE, maps_of
from sockcheck.vision.find.material import with_material
from sockcheck.vision.find.overview import Overview, digest_of
from sockcheck.vision.find.scene import CLEAR_BELIEF, Region, Scene
from sockcheck.vision.pixels import DECODED_SIDE, resized, well_exposed
from sockcheck.vision.view.view import View

BEST_LENGTH = 95
"""Pixels along a sock at which the segmenter sees it best."""
MOST_AREA, MOST_SIDE = 1600 * 900, 4096
"""Pixels in the working picture, and along that of a panorama."""
LEAST_DETAIL = 0.5
"""Patches of DINOv2 to a cell of the segmenter. It was not trained on fewer."""
LEAST_PILE = 0.9
"""In squares of a sock's length. With no sock to measure it by, a smaller heap is a pair that overlaps."""


def _in_view(view: View, overview: Overview) -> float:
    """The overview's length of a sock, in pixels of the view."""
    middle = view.photo.width / 2, view.photo.height / 2
    return overview.length / (view.plane.scale_at(middle) if view.plane else 1)


class Segmentation:
    """The segmenter's `maps` of a view, and the `candidates` for socks in them.

    It is scaled for socks of that `length`, or else the overview's. In a `wash` they lie crumpled.
    """

    def __init__(
        self, view: View, overview: Overview, length: float | None = None, *, wash: bool = False
    ) -> None:
        picture, length = view.flat, length or _in_view(view, overview)
        size = np.array([picture.width, picture.height])
        self.zoom = min(BEST_LENGTH / length, math.sqrt(MOST_AREA / size.prod()))
        self.overview, self.wash, self._view = overview, wash, view
        width, height = working = np.clip(np.round(size * self.zoom), CELL, MOST_SIDE).astype(int).tolist()
        pixels = well_exposed(resized(picture.pixels(max(DECODED_SIDE, width, height)), (width, height)))
        padded = cv2.copyMakeBorder(pixels, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_REPLICATE)
        cells = np.dstack(np.meshgrid(*(np.arange(CELL / 2, side, CELL) for side in padded.shape[1::-1])))
        points = view.to_photo((cells * size / working).reshape(-1, 2)).reshape(cells.shape)
        digest, located = self._digest(padded, points), overview.at(overview.odds, points)
        self.maps = maps_of(padded, digest, located, wash, (width, height))
        frame = Region(view.frame.astype(np.float32))
        self.instances = Instances(self.maps, size / working, size, frame, wash)
        self.candidates = self.instances.candidates()

    def _digest(self, pixels: Array, points: Array) -> Array:
        """The overview's serves unless the socks are small in it. Tiles are outlined better without one."""
        overview, (rows, columns) = self.overview, points.shape[:2]
        if not overview.may_be_cloth:
            return np.zeros((rows, columns, DIGEST_CHANNELS), np.float32)
        if overview.size.mean() * self.zoom * LEAST_DETAIL <= CELL:
            return overview.at(overview.digest, points)
        patches = (math.ceil(cells * LEAST_DETAIL) for cells in (columns, rows))
        return cv2.resize(digest_of(dino_features([pixels], *patches)), (columns, rows))

    @property
    def believed(self) -> list[Candidate]:
        """The candidates that are taken for socks, if any is clearly one."""
        clear = any(one.sock.belief > CLEAR_BELIEF for one in self.candidates)
        return [one for one in self.candidates if clear and one.sock.belief > 0.5]

    def scene(self) -> Scene:
        """The socks, hands and heaps."""
        believed = self.believed
        socks = with_material([one.sock for one in believed])
        usual = float(np.mean([sock.cloth for sock in socks] or [0]))
        scraps = [replace(one.sock, cloth=usual) for one in self.candidates if one not in believed]
        socks, scraps = (socks, scraps) if self.wash else with_folds_mended(socks, scraps)
        hands, heaps = self.instances.regions(HAND), self.instances.regions(HEAP)
        if self.wash or not self.overview.may_be_cloth:
            return Scene(socks, hands, heaps, self.zoom, scraps)
        heaps = [one for one in heaps if socks or one.area > LEAST_PILE * self.overview.length**2]
        found = [self._view.to_photo(one.outline) for one in (*socks, *heaps)]
        tangles = [
            Region(self._view.from_photo(one).astype(np.float32)) for one in self.overview.beyond(found)
        ]
        return Scene(socks, hands, heaps, self.zoom, scraps, tangles)
