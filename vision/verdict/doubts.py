"""Reasons why a photo cannot prove a verdict, each with advice on what to do about it."""

from collections.abc import Iterable, Sequence

import numpy as np

from sockcheck.vision.compare.cutout import Look
from sockcheck.vision.find.scene import CLEAR, FoundSock, Region, Scene
from sockcheck.vision.layout.in_play import InPlay
from sockcheck.vision.layout.pairing import Couple
from sockcheck.vision.layout.spacing import TOUCHING, gap
from sockcheck.vision.report import Code, Notice
from sockcheck.vision.verdict.quality import faults_of
from sockcheck.vision.view.view import View

MOST_SOCKS = 120
"""In one photo. The closest look shows so many at the size that the segmenter needs, with room round them."""
TEXTS: dict[Code, str] = {
    "dark": "The photo is too dark. Turn on a light and try again.",
    "blurred": "The photo is blurred. Hold still and try again.",
    "small": "The socks are too small in the photo. Move closer.",
    "greyscale": "The photo has no colour, so it cannot prove that the colours match.",
    "hand": "A hand covers a sock. Take it away and try again.",
    "cut_off": "A sock is cut off by the edge of the photo. Get all of it in.",
    "stacked": "A sock is partly hidden. Lay the socks flat and side by side.",
    "unclear": "A sock is hard to make out. Move the socks a little apart, or onto a plainer surface.",
    "crowded": f"There are more than {MOST_SOCKS} socks, so some may be missed. Photograph fewer at a time.",
    "unsettled": "Some socks are not judged, as a hand is still on them or next to them.",
    "tilted": "The photo was taken from too low. Hold the phone above the table.",
    "glare": "A reflection hides part of a sock. Switch off the flash, or move the lamp aside.",
    "uneven_light": "The two socks of a pair lie in unlike light. Move them into the same light.",
    "coloured_light": "The light has a strong colour, so colours cannot be compared. Use a white lamp.",
    "face_down": "A tile lies face down. Turn it over.",
    "covered": "Something lies on a sock. Take it off.",
    "missed": "A pair may have been missed. Lay each pair flat and clear of the heap, on a plain surface.",
    "single": "A sock is left over, with no partner.",
    "pairing_tie": "The socks could be paired in more than one way. Leave wider gaps between the pairs.",
    "heap": (
        "Socks in a heap were skipped. Mates have one number: "
        "take these away, spread out the rest and photograph again."
    ),
    "grouping": "It is not clear whose pairs are whose. Move them away from other players' and the heap.",
}
LEAST_LENGTH, LEAST_FABRIC_LENGTH = 56, 80
"""Pixels along a sock, below which a small motif is a pixel or two, and below which its knit is lost."""
LEAST_SEEN_LENGTH = 36
"""Pixels along a sock in the closest look, below which the segmenter misses some."""
MOST_HIDDEN = 0.1
"""The share of a sock that may be out of sight."""
AT_FRAME, CUT_LENGTH = 0.03, 0.33
"""Sock lengths within which an outline lies along the frame, and of such outline that is no mere corner."""
PARTNER_WIDTH = 0.6
"""Sock lengths that a sock and a gap on each side take up."""


def notice(code: Code, socks: Iterable[int] = ()) -> Notice:
    """The warning with that code."""
    return Notice(code, TEXTS[code], tuple(sorted(socks)))


def _cut_off(sock: FoundSock, view: View) -> bool:
    steps = np.linalg.norm(sock.outline - np.roll(sock.outline, 1, 0), axis=1)
    outline = view.to_photo(sock.outline)
    away = np.minimum(outline, (view.photo.width, view.photo.height) - outline).min(1)
    return bool(steps[away < sock.length * AT_FRAME].sum() > sock.length * CUT_LENGTH)


def _small(sock: FoundSock, zoom: float) -> bool:
    least = LEAST_FABRIC_LENGTH if sock.fabric > 0.5 else LEAST_LENGTH
    return sock.length < max(least, LEAST_SEEN_LENGTH / zoom)


def _swollen(single: int, in_play: InPlay) -> bool:
    """Tiles are all of one size, so a single that outgrows those round it has its mate beneath."""
    sock, nearest = in_play.socks[single], np.argsort(in_play.between[single])[:4]
    areas = [in_play.socks[at].area for at in nearest if at != single]
    return bool(areas) and sock.fabric < 0.5 and sock.area > max(areas) * (1 + MOST_HIDDEN)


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

    covered = near(in_play.hands, TOUCHING)
    cut_off = {at for at, sock in socks.items() if _cut_off(sock, view)}
    unclear = {at for at, sock in socks.items() if sock.belief < CLEAR}
    partial = {at for at, sock in socks.items() if sock.intact < 0.5} - covered - cut_off - unclear
    # The partner of a single beside a pile may well have been counted to the pile.
    by_a_heap = near(in_play.heaps, PARTNER_WIDTH).difference(*couples)
    swollen = {at for at in socks.keys() - np.ravel(couples).tolist() if _swollen(at, in_play)}
    return {
        "unclear": unclear - covered - cut_off,
        "small": {at for at, sock in socks.items() if _small(sock, zoom)},
        "hand": covered,
        "cut_off": cut_off,
        "stacked": partial | swollen | by_a_heap | near(in_play.stacks, TOUCHING),
    }


def faults(
    view: View,
    scene: Scene,
    in_play: InPlay,
    looks: Sequence[Look],
    couples: Sequence[Couple],
    recognised: set[int],
) -> list[Notice]:
    """All that keeps the photo, or some of its socks, from being judged. The `recognised` show enough."""
    about = _about_the_socks(view, scene.zoom, in_play, couples)
    about["stacked"] -= recognised
    about["unclear"] -= recognised
    return [
        *map(notice, faults_of(view.flat, looks)),
        *[notice("crowded")] * (len(scene.socks) > MOST_SOCKS),
        *(notice(code, ids) for code, ids in about.items() if ids or (code == "stacked" and in_play.stacks)),
    ]


def remarks(tied: set[int], unpaired: Sequence[int], unclear_groups: bool, skipped: bool) -> list[Notice]:
    """What is worth saying about how the socks lie, though they can be judged."""
    about: dict[Code, Iterable[int]] = {"pairing_tie": tied, "single": unpaired}
    return [
        *(notice(code, ids) for code, ids in about.items() if ids),
        *[notice("grouping")] * unclear_groups,
        *[notice("heap")] * skipped,
    ]
