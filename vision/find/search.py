"""Searches for the working size at which a photo's socks are best seen.

Only two socks that are believed in earn a close or a thorough look at a large size. So a table that is
empty, or holds other things, takes little longer than a full one.
"""

import math
from collections.abc import Iterable, Iterator
from statistics import mean, median

from sockcheck.vision.find.instances import BEST_LENGTH
from sockcheck.vision.find.material import with_material
from sockcheck.vision.find.scene import FoundSock, usual_length
from sockcheck.vision.find.sight import Sight
from sockcheck.vision.intake import Photo

USUAL_AREA, FAR_AREA, MOST_AREA = 448 * 336, 1075 * 806, 1600 * 900
"""Pixels in the look that suits one player's row of socks, in that for a far table, and in the closest."""
FIRST_ZOOMS = 1.0, 0.55, 0.3
"""Of the usual look: for a row, for a few pairs, and for a sock that fills the frame."""
GOOD_LENGTHS = 72, 125
"""Pixels along a sock at the working size. Outside them the photo is looked at again."""
REFOCUSINGS = 2
HINT = 0.1
"""The chance of being a sock from which a thing is worth a look at its own size."""
FAINT, FAINT_AREA = 0.02, 0.35
"""The chance, and the share of the usual sock's area, from which a thing among tiles may be one too."""
PLAIN = 0.95
"""The chances of a sock, and of cardboard, that most tiles reach in a quick look and playing cards seldom."""


def promise(sight: Sight) -> float:
    """How much sure sock a look shows. Lengths, as a count would favour scraps, and an area whole rows."""
    return sum(one.sock.belief**2 * one.sock.length for one in sight.candidates)


def zoom_for(photo: Photo, length: float, most_area: int = MOST_AREA) -> float:
    """The zoom that suits socks of that length."""
    return min(BEST_LENGTH / length, _zoom_to(photo, most_area))


def _zoom_to(photo: Photo, area: int) -> float:
    return math.sqrt(area / (photo.width * photo.height))


def _in_focus(sight: Sight) -> Sight:
    """The look whose size suits the socks that this one shows."""
    for _ in range(REFOCUSINGS):
        socks = [one.sock for one in sight.believed or sight.candidates if one.sock.belief > HINT]
        if not socks or GOOD_LENGTHS[0] <= usual_length(socks) * sight.zoom <= GOOD_LENGTHS[1]:
            break
        earned = MOST_AREA if len(sight.believed) >= 2 else USUAL_AREA if sight.thorough else FAR_AREA
        zoom = zoom_for(sight.photo, usual_length(socks), earned)
        if zoom == sight.zoom:
            break
        sight = sight.again(zoom, thorough=sight.thorough)
    return sight


def first_looks(photo: Photo, *, thorough: bool, wash: bool = False) -> Iterator[Sight]:
    """The photo at each of FIRST_ZOOMS."""
    usual = _zoom_to(photo, USUAL_AREA)
    return (Sight(photo, usual * factor, thorough=thorough, wash=wash) for factor in FIRST_ZOOMS)


def _best_of(looks: Iterable[Sight]) -> Sight:
    """The most promising look, in focus. One that shows two plain pairs needs no rival."""
    taken = []
    for look in looks:
        taken.append(look)
        if sum(sock.belief * sock.intact > PLAIN for sock in look.socks) >= 4:
            break
    return _in_focus(max(taken, key=promise))


def _printed(socks: list[FoundSock]) -> bool:
    return median(sock.cloth for sock in with_material(socks)) < 1 - PLAIN


def _shows_a_far_pair(sight: Sight) -> bool:
    """So close a look turns any print into a sock or two, but seldom into a pair of plain ones."""
    beliefs = sorted(sock.belief for sock in sight.socks)
    return len(beliefs) >= 2 and mean(beliefs[len(beliefs) // 4 :]) > PLAIN


def glance(photo: Photo, *, wash: bool = False) -> Sight:
    """The first look that shows two socks: a quick one, a thorough one, or one for a far table."""
    quick = _best_of(first_looks(photo, thorough=False, wash=wash))
    if len(quick.socks) >= 2:
        return quick
    thorough = _best_of(first_looks(photo, thorough=True, wash=wash))
    if thorough.socks:
        return thorough
    zoom = _zoom_to(photo, FAR_AREA)
    far = quick if quick.zoom == zoom else quick.again(zoom, thorough=False)
    return far if _shows_a_far_pair(far) and _shows_a_far_pair(far := _in_focus(far)) else thorough


def _shows_a_faint_sock(sight: Sight) -> bool:
    """A tile that is face down, or much like the table, is only a hint to a quick look."""
    least, believed = median(sock.area for sock in sight.socks) * FAINT_AREA, sight.believed
    others = (one.sock for one in sight.candidates if one not in believed)
    return any(other.belief > FAINT and other.area > least for other in others)


def needs_thorough_look(sight: Sight) -> bool:
    """Only for plain tiles is a quick look enough. Tiles that lie by a pile are never plain."""
    socks = sight.socks
    if sight.thorough or not socks:
        return False
    plain = median(sock.belief for sock in socks) > PLAIN and not _shows_a_faint_sock(sight)
    return not (_printed(socks) and (plain or sight.shows_a_heap))


def made_sure(sight: Sight) -> Sight:
    """That look, as thorough as it needs to be, and from more sides while anything is in doubt."""
    if needs_thorough_look(sight):
        sight = _in_focus(sight.again(sight.zoom, thorough=True))
        if len(sight.socks) < 2:
            sight = _best_of(first_looks(sight.photo, thorough=True, wash=sight.wash))
    sight.make_sure()
    return sight


def best_sight(photo: Photo) -> Sight:
    """The last look at a photo, taken as it is."""
    return made_sure(glance(photo))
