"""Finds the socks, hands and heaps in a photo, at a working size chosen from the size of the socks."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.cores import PART
from sockcheck.vision.find.instances import instances
from sockcheck.vision.find.maps import VIEWS, answer, maps_of, scaled_like
from sockcheck.vision.find.material import with_material
from sockcheck.vision.find.scene import FoundSock, Region, Scene, usual_length
from sockcheck.vision.intake import Photo
from sockcheck.vision.intake.exposure import gain_for, sample_of
from sockcheck.vision.layout.spacing import TOUCHING, gap

FIRST_AREA = 448 * 336
"""Pixels in the first look. One player's row of socks comes out near the length the network likes."""
OTHER_ZOOMS = 0.4, 2.4
"""Where to start again, for a close-up and for a far table, if the first look leads to no pair."""
MOST_AREA = 1600 * 900
"""Pixels in the closest look, which bounds time and memory."""
MOST_VIEWED_AREA = 1.5 * MOST_AREA
"""Pixels in a look times its views."""
CLOSER = 1.25
"""The network errs in other places at another size, so some views are this much larger."""
BEST_LENGTH = 90
GOOD_LENGTHS = 68, 120
"""Pixels along a sock at the working size. Outside them the photo is looked at again."""
DECODED_SIDE = 1000
"""The photo's long side is decoded at no less than this, so that one decode serves most comparing too."""
PLAIN = 0.93, 0.55
"""The certainty and wholeness of a sock that needs no second view."""
CLEAR = 0.9, 0.5
"""Those of a sock that is believed though the first look missed it."""
LIKELY = (0.8, 0.35), (0.87, 0.0)
"""A sock reaches one of these certainties, with its wholeness."""
FAINT = 0.72, 0.55
PARTNER_GAP = 0.2
"""A fainter sock is still reported, as unclear, within so many of its lengths from another."""
HINT = 0.68, 0.0
"""Anything fainter is not worth another look."""
LEAST_AREA_SHARE = 0.2
"""Of the usual sock's area. A baby's sock beside a parent's has a third."""


def shrink(pixels: Array, size: tuple[int, int]) -> Array:
    """The pixels at `size` (w, h). Halving first is several times faster than one area resize."""
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1]:
        pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(
        pixels, size, interpolation=cv2.INTER_AREA if pixels.shape[1] > size[0] else cv2.INTER_LINEAR
    )


def _reaches(sock: FoundSock, bar: tuple[float, float]) -> bool:
    return sock.certainty >= bar[0] and sock.wholeness >= bar[1]


class Sight:
    """The photo scaled by `zoom`, and the `scene` that the network sees in it."""

    def __init__(self, photo: Photo, zoom: float) -> None:
        self._photo, self._size = photo, np.array([photo.width, photo.height])
        self._working = np.clip(np.round(self._size * zoom), 16, 4096).astype(int)
        self._first = self._pixels(1)
        self._answers = [answer(self._first)]
        self.scene = self._seen()

    def make_sure(self) -> None:
        """While anything is in doubt, add views of the picture in other poses, every other one closer."""
        closer = None
        for views in (2, len(VIEWS)):
            plain = all(_reaches(sock, PLAIN) for sock in _hints(self.scene.socks))
            if plain or views * self._working.prod() > MOST_VIEWED_AREA:
                return
            closer = self._pixels(CLOSER) if closer is None else closer
            self._answers += [
                scaled_like(answer(closer, view), self._answers[0], CLOSER)
                if view % 2
                else answer(self._first, view)
                for view in range(len(self._answers), views)
            ]
            self.scene = self._seen()

    def _pixels(self, zoom: float) -> Array:
        width, height = (round(side * zoom) for side in self._working)
        pixels = shrink(self._photo.pixels(max(DECODED_SIDE, width, height)), (width, height))
        return cv2.convertScaleAbs(pixels, alpha=gain_for(sample_of(pixels)))

    def _seen(self) -> Scene:
        maps = maps_of(self._answers, *self._working[::-1])
        return instances(maps, self._size / self._working, self._size)


def is_likely(sock: FoundSock) -> bool:
    """Whether the segmenter is sure enough of the sock for a verdict to rest on its outline."""
    return any(_reaches(sock, bar) for bar in LIKELY)


def _believable(socks: list[FoundSock]) -> list[FoundSock]:
    return _without_crumbs([sock for sock in socks if is_likely(sock)])


def _hints(socks: list[FoundSock]) -> list[FoundSock]:
    return _without_crumbs([sock for sock in socks if _reaches(sock, HINT)])


def _without_crumbs(socks: list[FoundSock]) -> list[FoundSock]:
    if not socks:
        return []
    length = usual_length(socks)
    usual_area = np.median([sock.area for sock in socks if sock.length >= length * 0.7])
    return [sock for sock in socks if sock.area >= usual_area * LEAST_AREA_SHARE]


def _worth_reporting(scene: Scene) -> list[FoundSock]:
    """The likely socks, and the faint ones whose absence would pass for a table with nothing amiss.

    Those lie under a hand, or are whole, as large as the rest, and lie beside another as a partner does.
    """
    socks, hints = _believable(scene.socks), _hints(scene.socks)
    if not socks:
        return []
    area = float(np.median([sock.area for sock in socks]))
    whole = [sock for sock in hints if _reaches(sock, FAINT) and 0.6 < sock.area / area < 1.7]

    def beside(sock: FoundSock, things: Sequence[Region], reach: float) -> bool:
        return any(thing is not sock and gap(sock, thing) < reach * sock.length for thing in things)

    return socks + [
        sock
        for sock in hints
        if sock not in socks
        and (
            beside(sock, scene.hands, TOUCHING)
            or (sock in whole and beside(sock, socks + whole, PARTNER_GAP))
        )
    ]


def _mere_scraps(scene: Scene, photo: Photo) -> bool:
    """Whether no sock has its two ends, with no hand or frame to hide them. Pegs look so from close by."""
    return not scene.hands and all(
        sock.wholeness < PART and not on_frame(sock, photo).any() for sock in scene.socks
    )


def on_frame(sock: FoundSock, photo: Photo) -> Array:
    """Which points of the outline lie at the edge of the photo."""
    away = np.minimum(sock.outline, (photo.width, photo.height) - sock.outline).min(1)
    return np.asarray(away < sock.length * 0.03)


def _in_focus(photo: Photo, zoom: float, closest: float) -> Scene:
    """The scene at the zoom that suits its socks, starting from this one."""
    sight = Sight(photo, zoom)
    for _ in range(2):
        socks = _believable(sight.scene.socks) or _hints(sight.scene.socks)
        if not socks:
            break
        length = usual_length(socks) * zoom
        better = min(zoom * BEST_LENGTH / length, closest)
        if GOOD_LENGTHS[0] <= length <= GOOD_LENGTHS[1] or 0.9 < better / zoom < 1.1:
            break
        zoom = better
        sight = Sight(photo, zoom)
    sight.make_sure()
    scene = replace(sight.scene, socks=with_material(_worth_reporting(sight.scene)))
    return replace(scene, socks=[]) if _mere_scraps(scene, photo) else scene


def find(photo: Photo) -> Scene:
    """The socks, hands and heaps."""
    area = photo.width * photo.height
    zoom, closest = float(np.sqrt(FIRST_AREA / area)), float(np.sqrt(MOST_AREA / area))
    scene = _in_focus(photo, zoom, closest)
    for factor in OTHER_ZOOMS if len(scene.socks) < 2 else ():
        other = _in_focus(photo, zoom * factor, closest)
        # Every further look is one more chance of a phantom, and a closer one turns any print into socks.
        clear = sum(_reaches(sock, PLAIN if factor > 1 else CLEAR) for sock in other.socks)
        if clear >= max(2, len(other.socks) / 2):
            return other
    return scene
