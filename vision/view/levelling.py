"""Takes a camera's tilt out of a view, where the socks of a first look show one."""

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.scene import Region, usual_length
from sockcheck.vision.find.search import HINT, needs_thorough_look, zoom_for
from sockcheck.vision.find.sight import Sight
from sockcheck.vision.report import ImageSize
from sockcheck.vision.view.tilt import Tilt, tilt_of
from sockcheck.vision.view.view import View

LEAST_DEGREES, STEEP = 25, 35
"""A smaller tilt than the first changes no verdict. Under the second, it does not hide socks unnoticed."""
LIKELY_TILT, POSSIBLE_TILT = 3.0, -1.0
"""The log odds from which a tilt is tried, and from which it is tried if the socks are hard to make out."""
MURKY = 0.88
"""The mean clarity below which they are."""
FRAGMENT = 0.4
"""The clarity of a piece of a sock, which must not count in favour of the look that broke it."""
MARGIN = 0.5
"""Socks by which a level view may be less clear if its tilt is likely, and must be clearer if it is not."""
ROUNDS = 2
SEARCHED, KEPT = 3.5, 1.0
"""Sock lengths round what was seen, in which further socks are sought, and which the last look keeps."""


def _clarities(sight: Sight) -> Array:
    return np.array([sock.belief**2 * (1 + sock.intact) / 2 for sock in sight.socks])


def _is_murky(sight: Sight) -> bool:
    return bool(_clarities(sight).mean() < MURKY)


def _gain(before: Sight, after: Sight) -> float:
    return float((_clarities(after) - FRAGMENT).sum() - (_clarities(before) - FRAGMENT).sum())


def _tilt(view: View, sight: Sight, least_degrees: float) -> tuple[Tilt, float]:
    outlines = [view.to_photo(sock.outline).astype(np.float32) for sock in sight.socks]
    return tilt_of(outlines, ImageSize(view.photo.width, view.photo.height), least_degrees)


def _is_likely(view: View, sight: Sight) -> bool:
    """One pair shows only a part of a tilt."""
    tilt, odds = _tilt(view, sight, 0)
    return tilt.degrees >= (STEEP if len(sight.socks) > 3 else LEAST_DEGREES) and odds > LIKELY_TILT


def _look(
    view: View, sight: Sight, tilt: Tilt, margin: float, *, thorough: bool = False
) -> tuple[View, Sight]:
    """The view without that tilt, over all that this look shows and a margin, and a look at it."""
    plane, scene = tilt.plane(ImageSize(view.photo.width, view.photo.height)), sight.scene()
    socks = [Region(plane.to_table(view.to_photo(sock.outline)).astype(np.float32)) for sock in scene.socks]
    things = [*scene.socks, *scene.heaps, *(scrap for scrap in scene.scraps if scrap.belief > HINT)]
    points, length = view.to_photo(np.concatenate([thing.outline for thing in things])), usual_length(socks)
    level = View(view.photo, plane, view.white, (points, length * margin))
    return level, Sight(level.flat, zoom_for(level.flat, length), thorough=thorough)


def levelled(view: View, sight: Sight) -> tuple[View, Sight]:
    """The view from straight above and a look at it, or those given if the photo is better as it is.

    A plane that was measured stands, and crumpled socks say nothing of one.
    """
    if view.plane or sight.wash or len(sight.socks) < 2:
        return view, sight
    for _ in range(ROUNDS):
        tilt, odds = _tilt(view, sight, LEAST_DEGREES)
        if not (odds > POSSIBLE_TILT if _is_murky(sight) else _is_likely(view, sight) and not view.plane):
            break
        level, wide = _look(view, sight, tilt, SEARCHED)
        if len(wide.socks) < 2 or _gain(sight, wide) < (-MARGIN if odds > LIKELY_TILT else MARGIN):
            break
        view, sight = level, wide
    if not view.plane:
        return view, sight
    return _look(view, sight, _tilt(view, sight, 0)[0], KEPT, thorough=needs_thorough_look(sight))
