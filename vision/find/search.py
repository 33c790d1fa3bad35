"""Searches for the working size at which a photo's socks are best seen."""

import math
from statistics import mean, median

from sockcheck.vision.find.instances import BEST_LENGTH
from sockcheck.vision.find.material import with_material
from sockcheck.vision.find.scene import Scene, usual_length
from sockcheck.vision.find.sight import Sight
from sockcheck.vision.intake import Photo

USUAL_AREA, MOST_AREA = 448 * 336, 1600 * 900
"""Pixels in the look that suits one player's row of socks, and in the closest, which bounds the time."""
FIRST_ZOOMS = 1.0, 0.55, 0.3
"""Of the usual look: for a row, for a few pairs, and for a sock that fills the frame."""
FAR_ZOOM = 2.4
"""For a far table, if those show nothing."""
GOOD_LENGTHS = 72, 125
"""Pixels along a sock at the working size. Outside them the photo is looked at again."""
REFOCUSINGS = 2
HINT = 0.1
"""The chance of being a sock from which a thing is worth a look at its own size."""
PLAIN = 0.95
"""The chances of a sock, and of cardboard, that most tiles reach in a quick look and playing cards seldom."""


def promise(sight: Sight) -> float:
    """How much sure sock a look shows. Lengths, as a count would favour scraps, and an area whole rows."""
    return sum(one.sock.belief**2 * one.sock.length for one in sight.candidates)


def _in_focus(photo: Photo, sight: Sight) -> Sight:
    """The look whose size suits the socks that this one shows."""
    for _ in range(REFOCUSINGS):
        socks = [one.sock for one in sight.believed or sight.candidates if one.sock.belief > HINT]
        if not socks or GOOD_LENGTHS[0] <= usual_length(socks) * sight.zoom <= GOOD_LENGTHS[1]:
            break
        zoom = min(BEST_LENGTH / usual_length(socks), _zoom_to(photo, MOST_AREA))
        if zoom == sight.zoom:
            break
        sight = sight.again(zoom, thorough=sight.thorough)
    return sight


def first_looks(photo: Photo, *, thorough: bool, wash: bool = False) -> list[Sight]:
    """The photo at each of FIRST_ZOOMS."""
    return [
        Sight(photo, _zoom_to(photo, USUAL_AREA) * factor, thorough=thorough, wash=wash)
        for factor in FIRST_ZOOMS
    ]


def _zoom_to(photo: Photo, area: int) -> float:
    return math.sqrt(area / (photo.width * photo.height))


def _shows_tiles(sight: Sight) -> bool:
    socks = with_material([one.sock for one in sight.believed])
    printed = median(sock.fabric for sock in socks) < 1 - PLAIN
    return printed and median(sock.belief for sock in socks) > PLAIN


def _with_a_pair(photo: Photo, glance: Sight) -> Sight | None:
    """The last look, if two socks that a quick one shows hold up. Only for plain tiles is quick enough."""
    sight = _in_focus(photo, glance)
    if len(sight.believed) < 2:
        return None
    if not _shows_tiles(sight):
        sight = _in_focus(photo, sight.again(sight.zoom, thorough=True))
    sight.make_sure()
    return sight if len(sight.believed) >= 2 else None


def best_sight(photo: Photo, *, wash: bool = False) -> Sight:
    """The most promising of the first looks, brought into focus. Quick ones are tried first."""
    if found := _with_a_pair(photo, max(first_looks(photo, thorough=False, wash=wash), key=promise)):
        return found
    sight = _in_focus(photo, max(first_looks(photo, thorough=True, wash=wash), key=promise))
    sight.make_sure()
    if sight.believed:
        return sight
    # So close a look turns any print into a sock or two, but seldom into a pair of plain ones.
    far = _with_a_pair(photo, sight.again(_zoom_to(photo, USUAL_AREA) * FAR_ZOOM, thorough=False))
    return far if far and mean(one.sock.belief for one in far.believed) > PLAIN else sight


def find(photo: Photo, *, wash: bool = False) -> Scene:
    """The socks, hands and heaps."""
    return best_sight(photo, wash=wash).scene()
