"""Reasons why a photo cannot prove a verdict."""

from collections.abc import Sequence

import numpy as np

from sockcheck.vision.describe.cutout import MOST_HIDDEN, Cutout, length_in_photo
from sockcheck.vision.doubt import Code, Doubt
from sockcheck.vision.find.scene import CLEAR_BELIEF, FoundSock, Region, Scene, usual_length
from sockcheck.vision.layout.in_play import InPlay
from sockcheck.vision.layout.pairing import Couple
from sockcheck.vision.layout.spacing import TOUCHING, gap
from sockcheck.vision.verdict.quality import faults_of
from sockcheck.vision.view.levelling import LEAST_DEGREES
from sockcheck.vision.view.view import View

MOST_SOCKS = 120
"""In one photo. The closest look shows so many at the size that the segmenter needs, with room round them."""
LEAST_LENGTH, LEAST_FABRIC_LENGTH = 56, 80
"""Pixels along a sock, below which a small motif is a pixel or two, and below which its texture is lost."""
LEAST_SEEN_LENGTH = 36
"""Pixels along the usual sock in the second look, below which the segmenter misses some."""
AT_FRAME, CUT_LENGTH = 0.03, 0.33
"""Sock lengths within which an outline lies along the frame, and of such outline that is no mere corner."""
PARTNER_WIDTH = 0.6
"""Sock lengths that a sock and a gap on each side take up."""


def _cut_off(sock: FoundSock, view: View) -> bool:
    steps = np.linalg.norm(sock.outline - np.roll(sock.outline, 1, 0), axis=1)
    outline = view.to_photo(sock.outline)
    away = np.minimum(outline, (view.photo.width, view.photo.height) - outline).min(1)
    return bool(steps[away < sock.length * AT_FRAME].sum() > sock.length * CUT_LENGTH)


def _small(sock: FoundSock, view: View) -> bool:
    least = LEAST_FABRIC_LENGTH if sock.cloth > 0.5 else LEAST_LENGTH
    return length_in_photo(view, sock) < least


def _swollen(single: int, in_play: InPlay) -> bool:
    """Tiles are all of one size, so a single that outgrows those round it has its mate beneath."""
    sock, nearest = in_play.socks[single], np.argsort(in_play.between[single])[:4]
    areas = [in_play.socks[at].area for at in nearest if at != single]
    return bool(areas) and sock.cloth < 0.5 and sock.area > max(areas) * (1 + MOST_HIDDEN)


def _about_the_socks(
    view: View, zoom: float, in_play: InPlay, couples: Sequence[Couple]
) -> dict[Code, set[int]]:
    socks = dict(enumerate(in_play.socks))

    def near(things: Sequence[Region], reach: float) -> set[int]:
        return {
            at
            for at, sock in socks.items()
            if any(gap(sock, thing) < reach * sock.length for thing in things)
        }

    too_far = bool(socks) and usual_length(in_play.socks) * zoom < LEAST_SEEN_LENGTH
    covered = near(in_play.hands, TOUCHING)
    cut_off = {at for at, sock in socks.items() if _cut_off(sock, view)}
    unclear = {at for at, sock in socks.items() if sock.belief < CLEAR_BELIEF}
    partial = {at for at, sock in socks.items() if sock.intact < 0.5} - covered - cut_off - unclear
    # The partner of a single beside a pile may well have been counted to the pile.
    by_a_heap = near(in_play.heaps, PARTNER_WIDTH).difference(*couples)
    swollen = {at for at in socks.keys() - np.ravel(couples).tolist() if _swollen(at, in_play)}
    return {
        "unclear": unclear - covered - cut_off,
        "small": {at for at, sock in socks.items() if too_far or _small(sock, view)},
        "hand": covered,
        "cut_off": cut_off,
        "stacked": partial | swollen | by_a_heap | near(in_play.stacks, TOUCHING),
    }


def _hidden(cutouts: Sequence[Cutout], hands: set[int]) -> dict[Code, set[int]]:
    """The socks of which too much is hidden, by what hides most of each."""
    about: dict[Code, set[int]] = {}
    for at, cutout in enumerate(cutouts):
        if cutout.obscured:
            cause = max(cutout.hidden, key=cutout.hidden.__getitem__)
            about.setdefault("hand" if cause == "covered" and at in hands else cause, set()).add(at)
    return about


def doubts_in(
    view: View, scene: Scene, in_play: InPlay, cutouts: Sequence[Cutout], couples: Sequence[Couple]
) -> list[Doubt]:
    """All that keeps the photo, or some of the socks that were found, from being judged."""
    about = _about_the_socks(view, scene.zoom, in_play, couples)
    about |= {code: ids | about.get(code, set()) for code, ids in _hidden(cutouts, about["hand"]).items()}
    return [
        *map(Doubt, faults_of(view, cutouts)),
        *(Doubt(code, tuple(sorted(ids))) for code, ids in about.items() if ids),
        *(Doubt("stacked", box=stack.in_photo(view).box) for stack in in_play.stacks),
        *(Doubt("missed", box=place.in_photo(view).box) for place in in_play.swallowed),
        *[Doubt("crowded")] * (len(scene.socks) > MOST_SOCKS),
    ]


def slanted_socks(view: View, in_play: InPlay) -> set[int]:
    """The socks that a slant may keep from being judged. One under another is hidden from any angle."""
    tilted = view.plane is not None and round(view.plane.tilt_degrees) > LEAST_DEGREES
    return {at for at, sock in enumerate(in_play.socks) if tilted and not sock.covered}
