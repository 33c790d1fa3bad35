"""One look at a photo, at one working size."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.dino import dino_features
from sockcheck.vision.find.folds import with_folds_mended
from sockcheck.vision.find.instances import Candidate, Instances
from sockcheck.vision.find.maps import HAND, HEAP, STRIDE, VIEWS, answer, maps_of, scaled_like
from sockcheck.vision.find.material import with_material
from sockcheck.vision.find.scene import CLEAR_BELIEF, FoundSock, Region, Scene, box_round
from sockcheck.vision.intake import Photo
from sockcheck.vision.intake.exposure import gain_for, sample_of
from sockcheck.vision.intake.picture import shrunk
from sockcheck.vision.report import Box

DECODED_SIDE = 1000
"""The photo's long side is decoded at no less than this, so that one decode serves most comparing too."""
MOST_SIDE = 4096
"""Pixels along the working picture of a panorama."""
MOST_VIEWED_AREA = 1.5 * 1600 * 900
"""Pixels in a look times its views, which bounds the time."""
CLOSER = 1.25
"""The network errs in other places at another size, so some views are this much larger."""
IN_DOUBT = 0.1, 0.9
"""Chances of being a sock, or of being intact, between which another view is worth its time."""
BELIEVED = 0.5
"""The chance of being a sock from which a thing is reported."""


def resized(pixels: Array, size: tuple[int, int]) -> Array:
    """The pixels at `size` (w, h). Halving first is several times faster than one area resize."""
    pixels = shrunk(pixels, max(size))
    return cv2.resize(
        pixels, size, interpolation=cv2.INTER_AREA if pixels.shape[1] > size[0] else cv2.INTER_LINEAR
    )


class Sight:
    """The photo scaled by `zoom`, the network's `maps` of it, and the `candidates` for socks in those.

    A `thorough` look takes in DINOv2's features. In a `wash` socks lie crumpled and crossed, and no game
    is played. Only that `part` of the photo is looked at, if one is given.
    """

    def __init__(
        self,
        photo: Photo,
        zoom: float,
        *,
        thorough: bool = False,
        wash: bool = False,
        part: Box | None = None,
    ) -> None:
        self.zoom, self.photo, self._part = zoom, photo, np.array(part or (0, 0, photo.width, photo.height))
        self._size = self._part[2:] - self._part[:2]
        self._working = np.clip(np.round(self._size * zoom), STRIDE / 2, MOST_SIDE).astype(int)
        self._first = self._pixels(1)
        self.thorough, self.wash = thorough, wash
        self._dino = dino_features(self._first) if thorough else None
        self._answers = [answer(self._first, self._dino, wash)]
        self._read()

    @property
    def believed(self) -> list[Candidate]:
        """The candidates that are socks, more likely than not, if any is clearly one."""
        clear = any(one.sock.belief > CLEAR_BELIEF for one in self.candidates)
        return [one for one in self.candidates if clear and one.sock.belief > BELIEVED]

    @property
    def socks(self) -> list[FoundSock]:
        """Those that are believed in."""
        return [one.sock for one in self.believed]

    @property
    def shows_a_heap(self) -> bool:
        """Whether it shows a pile of socks."""
        return bool(self._instances.regions(HEAP))

    def again(self, zoom: float, *, thorough: bool) -> "Sight":
        """Another look at the same photo."""
        return Sight(self.photo, zoom, thorough=thorough, wash=self.wash)

    def around(self, things: Sequence[Region], zoom: float) -> "Sight":
        """A look at those things alone, with as much room again round them."""
        points, room = (
            np.concatenate([one.outline for one in things]),
            max(one.length for one in things) * 0.6,
        )
        corners = np.clip(
            [points.min(0) - room, points.max(0) + room], 0, (self.photo.width, self.photo.height)
        )
        return Sight(self.photo, zoom, thorough=self.thorough, wash=self.wash, part=box_round(corners))

    def make_sure(self) -> None:
        """While anything is in doubt, add views of the picture in other poses, every other one closer."""
        closer = None
        for views in (2, len(VIEWS)):
            if (
                not any(_in_doubt(one.sock) for one in self.candidates)
                or views * self._working.prod() > MOST_VIEWED_AREA
            ):
                return
            closer = self._pixels(CLOSER) if closer is None else closer
            self._answers += [
                scaled_like(answer(closer, self._dino, self.wash, view), self._answers[0], CLOSER)
                if view % 2
                else answer(self._first, self._dino, self.wash, view)
                for view in range(len(self._answers), views)
            ]
            self._read()

    def scene(self) -> Scene:
        """The socks, hands and heaps."""
        socks, believed = with_material(self.socks), self.believed
        usual = float(np.mean([sock.cloth for sock in socks] or [0]))
        scraps = [replace(one.sock, cloth=usual) for one in self.candidates if one not in believed]
        socks, scraps = (socks, scraps) if self.wash else with_folds_mended(socks, scraps)
        return Scene(socks, self._instances.regions(HAND), self._instances.regions(HEAP), self.zoom, scraps)

    def _pixels(self, zoom: float) -> Array:
        width, height = (round(side * zoom) for side in self._working)
        long_side = max(width, height) * max(self.photo.width, self.photo.height) // int(self._size.max())
        whole = self.photo.pixels(max(DECODED_SIDE, long_side))
        sides = np.tile(whole.shape[1::-1], 2) / np.tile((self.photo.width, self.photo.height), 2)
        left, top, right, bottom = np.round(self._part * sides).astype(int)
        pixels = resized(whole[top:bottom, left:right], (width, height))
        return cv2.convertScaleAbs(pixels, alpha=gain_for(sample_of(pixels)))

    def _read(self) -> None:
        self.maps = maps_of(self._answers, *self._working[::-1])
        self._instances = Instances(self.maps, self._size / self._working, self._size, self._part[:2])
        self.candidates = self._instances.candidates()


def _in_doubt(sock: FoundSock) -> bool:
    least, most = IN_DOUBT
    return sock.belief > least and (sock.belief < most or least < sock.intact < most)
