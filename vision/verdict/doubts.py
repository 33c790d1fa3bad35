"""Reasons why a photo cannot prove a verdict, each with advice on what to do about it."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.cutout import Look, sample_round
from sockcheck.vision.find.cores import PART
from sockcheck.vision.find.scene import FoundSock, Region, fabric_share
from sockcheck.vision.find.search import DECODED_SIDE, is_likely, on_frame, shrink
from sockcheck.vision.intake import Photo
from sockcheck.vision.intake.exposure import highlights, sample_of
from sockcheck.vision.layout.in_play import InPlay
from sockcheck.vision.layout.pairing import Couple
from sockcheck.vision.layout.spacing import TOUCHING, gap
from sockcheck.vision.report import Notice

TEXTS = {
    "dark": "The photo is too dark. Turn on a light and try again.",
    "blurred": "The photo is blurred. Hold still and try again.",
    "small": "The socks are too small in the photo. Move closer.",
    "greyscale": "The photo has no colour, so it cannot prove that the colours match.",
    "hand": "A hand covers a sock. Take it away and try again.",
    "cut_off": "A sock is cut off by the edge of the photo. Get all of it in.",
    "stacked": "One sock lies on top of another. Lay them side by side.",
    "unclear": "A sock is hard to make out. Move the socks a little apart, or onto a plainer surface.",
    "single": "A sock is left over, with no partner.",
    "pairing_tie": "The socks could be paired in more than one way. Leave wider gaps between the pairs.",
    "grouping": "It is not clear whose pairs are whose. Move them away from other players' and the heap.",
}
LEAST_LENGTH, LEAST_FABRIC_LENGTH = 56, 80
"""Pixels along a sock, below which a small motif is a pixel or two, and below which its knit is lost."""
LEAST_LIGHT = 45
"""The sRGB level, of 255, that the photo's highlights must reach."""
MOST_BLUR = 2.6
"""The spread of the sharpest edges, in pixels of a cut-out."""
WHOLE_SIDE = 600
LEAST_SLOPE = 1.5
"""With no sock found, blur is measured at this size, if there are edges of so many levels a pixel."""
LEAST_CHROMA = 1.7
"""sRGB levels. A picture of one hue has less, and even white socks on a white sheet have more."""
CUT_LENGTH = 0.33
"""Sock lengths of outline along the frame, beyond which more than a corner is missing."""
LARGER = 1.13
"""A tile this much larger than its neighbours has another showing from beneath it."""
PARTNER_WIDTH = 0.6
"""Sock lengths that a sock and a gap on each side take up."""
LEAST_SHARE = 0.62
"""A sock that shows less than this share of its neighbour's area is of another size, or lies under it."""


def notice(code: str, socks: Iterable[int] = ()) -> Notice:
    """The warning with that code."""
    return Notice(code, TEXTS[code], tuple(sorted(socks)))


def _steepest(pixels: Array) -> tuple[float, float]:
    """The slope of the sharpest edges, in levels a pixel, after a blur of 1 and of 3 pixels."""
    grey, slopes = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32), []
    for sigma in (1.0, 3.0):
        soft = cv2.GaussianBlur(grey, (0, 0), sigma)
        slope = cv2.magnitude(cv2.Sobel(soft, -1, 1, 0), cv2.Sobel(soft, -1, 0, 1))
        slopes.append(float(np.percentile(slope[::2, ::2], 99)) / 8 + 1e-4)
    return slopes[0], slopes[1]


def _edge_spread(sharp: float, soft: float) -> float:
    """The blur of the sharpest edges, as a Gaussian's sigma, from how little more blur softens them."""
    ratio = max((sharp / soft) ** 2, 1.01)
    return float(np.sqrt(max((9 - ratio) / (ratio - 1), 0)))


def _blurred(photo: Photo, looks: Sequence[Look]) -> bool:
    if looks:
        spreads = [_edge_spread(*_steepest(look.pixels)) for look in looks[:: len(looks) // 6 + 1]]
        return bool(np.median(spreads) > MOST_BLUR)
    pixels = photo.pixels(DECODED_SIDE)
    zoom = min(WHOLE_SIDE / max(pixels.shape), 1)
    pixels = shrink(pixels, (max(round(pixels.shape[1] * zoom), 1), max(round(pixels.shape[0] * zoom), 1)))
    sharp, soft = _steepest(pixels)
    return soft > LEAST_SLOPE and _edge_spread(sharp, soft) > MOST_BLUR


def chroma(looks: Sequence[Look]) -> float:
    """How far the most colourful pixels lie from what their brightness alone would give, in sRGB levels.

    That is next to nothing in a grey picture, and in a sepia one too.
    """
    # Averaging takes out the false colours that JPEG leaves along edges.
    thumbnails = [cv2.resize(look.pixels, (8, 12), interpolation=cv2.INTER_AREA) for look in looks]
    colours = np.reshape(thumbnails, (-1, 3)).astype(np.float64)
    powers = np.vander(colours.mean(1) / 255, 4)
    rest = colours - powers @ np.linalg.lstsq(powers, colours, rcond=None)[0]
    return float(np.percentile(np.abs(rest).max(1), 99.5))


def about_the_photo(photo: Photo, looks: Sequence[Look]) -> list[Notice]:
    """Faults of the picture as a whole. Light and colour are measured where the socks are."""
    socks = [look.sock for look in looks]
    sample = sample_round(photo, socks) if socks else sample_of(photo.pixels(DECODED_SIDE))
    dark = highlights(sample) < LEAST_LIGHT
    faults = {
        "dark": dark,
        "greyscale": looks and not dark and chroma(looks) < LEAST_CHROMA,
        "blurred": _blurred(photo, looks),
    }
    return [notice(code) for code, found in faults.items() if found]


def lopsided(one: FoundSock, other: FoundSock, between: float) -> bool:
    """Whether two socks differ in size by more than a tilted camera explains, at that gap."""
    return between < PARTNER_WIDTH and min(one.area, other.area) < max(one.area, other.area) * LEAST_SHARE


def _holds_two(single: FoundSock, socks: Sequence[FoundSock]) -> bool:
    """Whether a tile is larger than those round it, though all are of one cut."""
    nearest = sorted(socks, key=lambda sock: float(np.hypot(*(sock.centre - single.centre))))[1:4]
    return single.area > max((s.area for s in nearest), default=np.inf) * LARGER


def _cut_off(sock: FoundSock, photo: Photo) -> bool:
    steps = np.linalg.norm(sock.outline - np.roll(sock.outline, 1, 0), axis=1)
    return bool(steps[on_frame(sock, photo)].sum() > sock.length * CUT_LENGTH)


def about_the_socks(
    photo: Photo, in_play: InPlay, couples: Sequence[Couple], stacked: Sequence[Couple]
) -> list[Notice]:
    """Socks that are not all there to be seen. Of the `couples`, some seem to be `stacked`."""
    socks, fabric = in_play.socks, fabric_share(in_play.socks) > 0.5

    def touching(things: Sequence[Region]) -> set[int]:
        return {
            i for i, sock in enumerate(socks) if any(gap(sock, t) < TOUCHING * sock.length for t in things)
        }

    hidden = {index for couple in stacked for index in couple}
    # The partner of a single beside a pile may well have been counted to the pile.
    hidden |= {
        index
        for index in set(range(len(socks))).difference(*couples)
        if any(gap(socks[index], heap) < PARTNER_WIDTH * socks[index].length for heap in in_play.heaps)
        or (not fabric and _holds_two(socks[index], socks))
    }
    least = LEAST_FABRIC_LENGTH if fabric else LEAST_LENGTH
    covered = touching(in_play.hands)
    cut_off = {index for index, sock in enumerate(socks) if _cut_off(sock, photo)}
    faults = {
        "unclear": {index for index, sock in enumerate(socks) if not is_likely(sock) or sock.wholeness < PART}
        - covered
        - cut_off,
        "small": {index for index, sock in enumerate(socks) if sock.length < least},
        "hand": covered,
        "cut_off": cut_off,
        "stacked": hidden | touching(in_play.stacks),
    }
    return [
        notice(code, ids) for code, ids in faults.items() if ids or (code == "stacked" and in_play.stacks)
    ]
