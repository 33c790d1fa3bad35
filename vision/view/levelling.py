"""Takes a camera's tilt out of a view, where the socks that were outlined show one."""

import numpy as np

from sockcheck.vision.find.scene import Region, usual_length
from sockcheck.vision.find.segmentation import Segmentation
from sockcheck.vision.report import ImageSize
from sockcheck.vision.view.tilt import tilt_of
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
ROOM = 1.0
"""Sock lengths round all that was seen, which the level view keeps."""


def _clarities(seen: Segmentation) -> list[float]:
    return [one.sock.belief**2 * (1 + one.sock.intact) / 2 for one in seen.believed]


def _clear_socks(seen: Segmentation) -> float:
    return sum(clarity - FRAGMENT for clarity in _clarities(seen))


def levelled(view: View, seen: Segmentation) -> tuple[View, Segmentation]:
    """The view from straight above and a third look at it, or those given if the photo is better as it is.

    A plane that was measured stands, and crumpled socks say nothing of one.
    """
    outlines = [one.sock.outline for one in seen.believed]
    if view.plane or seen.wash or len(outlines) < 2:
        return view, seen
    size = ImageSize(view.width, view.height)
    one_pair = len(outlines) < 4
    murky = not one_pair and np.mean(_clarities(seen)) < MURKY
    tilt, odds = tilt_of(outlines, size, LEAST_DEGREES if murky else 0)
    # One pair shows only a part of a tilt.
    steep = tilt.degrees >= (LEAST_DEGREES if one_pair else STEEP)
    if not (odds > POSSIBLE_TILT if murky else steep and odds > LIKELY_TILT):
        return view, seen
    plane, points = tilt.plane(size), np.concatenate([*outlines, seen.overview.places])
    length = usual_length([Region(plane.to_table(outline).astype(np.float32)) for outline in outlines])
    level = View(view.photo, plane, view.white, (points, length * ROOM))
    again = Segmentation(level, seen.overview, length)
    better = _clear_socks(again) - _clear_socks(seen) >= (-MARGIN if odds > LIKELY_TILT else MARGIN)
    return (level, again) if better else (view, seen)
