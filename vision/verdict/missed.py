"""Places where a laid sock may lie that was not found, and socks that may have been found twice."""

import math
from collections.abc import Sequence

from sockcheck.vision.describe.cutout import cut_outs
from sockcheck.vision.describe.visibility import with_hidden_parts
from sockcheck.vision.doubt import Code, Doubt
from sockcheck.vision.find.scene import FoundSock, Region, Scene, usual_length
from sockcheck.vision.layout.heap import STRAY_GAPS
from sockcheck.vision.layout.in_play import GLIMPSE, InPlay
from sockcheck.vision.layout.pairing import Couple, as_laid, pairing_scores
from sockcheck.vision.layout.spacing import TOUCHING, gap, gaps
from sockcheck.vision.view.light import Light
from sockcheck.vision.view.view import View

POSSIBLE_SOCK = 0.15
"""The chance of being a sock from which a thing may be one. Where a mate is lacking, any glimpse may."""
LEAST_AREA = 0.3
"""Of the smallest sock. Less is a crumb."""
MOSTLY = 0.25
"""The share of a thing that must be hidden for that to be why it was not made out."""
IN_PLAY, BESIDE = 1.5, 0.3
"""Sock lengths from the laid socks within which a reflection may hide more of them, and within a pair."""
MOST_SCRAPS = 12


Suspects = dict[Region, Code]
"""The places that may hold a sock, and what kept each from being made out."""


def _scraps(view: View, scene: Scene, in_play: InPlay, singles: list[FoundSock]) -> Suspects:
    length, least = usual_length(in_play.socks), min(sock.area for sock in in_play.socks) * LEAST_AREA
    scraps = [
        one
        for one in sorted(scene.scraps, key=lambda one: -one.belief)
        if one.belief > GLIMPSE
        and one.area > least
        and one not in in_play.socks
        and all(gap(one, heap) > STRAY_GAPS[1] * length for heap in in_play.heaps)
    ]
    found = Suspects()
    for cutout in with_hidden_parts(cut_outs(view, scene, scraps[:MOST_SCRAPS])):
        scrap, causes = cutout.sock, [cause for cause, share in cutout.hidden.items() if share > MOSTLY]
        to_a_single = min((gap(scrap, single) / length for single in singles), default=math.inf)
        # Any clutter looks like a thing on a sock, so only the other causes speak for a sock.
        if scrap.belief > POSSIBLE_SOCK or to_a_single < BESIDE or {*causes} - {"covered"}:
            found[scrap] = causes[-1] if causes else "stacked" if to_a_single < TOUCHING else "missed"
    return found


def doubts_of_missed(
    view: View, scene: Scene, light: Light, in_play: InPlay, couples: Sequence[Couple], whole_table: bool
) -> list[Doubt]:
    """What is too like a sock to be passed over, and reflections that are large enough to hide one.

    On a `whole_table` a player's only pair may lie far from all other socks.
    """
    if not in_play.socks:
        return []
    singles = sorted(set(range(len(in_play.socks))).difference(*couples))
    length, area = usual_length(in_play.socks), min(sock.area for sock in in_play.socks)
    dazzled: Suspects = {
        place: "glare"
        for place in light.reflections
        if place.area > area * LEAST_AREA
        and (whole_table or any(gap(place, sock) < IN_PLAY * length for sock in in_play.socks))
    }
    suspects = _scraps(view, scene, in_play, [in_play.socks[at] for at in singles]) | dazzled
    doubts = [Doubt(cause, box=place.in_photo(view).box) for place, cause in suspects.items()]
    unlaid = _shifted_by(suspects, in_play.socks, couples) | _perhaps_split(in_play, couples, singles)
    return doubts + [Doubt("pairing_tie", tuple(sorted(unlaid)))] * bool(unlaid)


def _shifted_by(suspects: Suspects, socks: Sequence[Region], couples: Sequence[Couple]) -> set[int]:
    """The socks that would have other partners if the suspects were socks. One gap can shift a whole row."""
    if not suspects:
        return set()
    things = [*socks, *suspects]
    others = {couple for choice in as_laid(pairing_scores(things, gaps(things))) for couple in choice.best}
    return {sock for couple in {*couples} - others for sock in couple}


def _perhaps_split(in_play: InPlay, couples: Sequence[Couple], singles: Sequence[int]) -> set[int]:
    """Couples beside a single that may be two parts of one sock, and that its mate.

    They are fabric socks that touch, or two that both lack a part, as when a peg lies across a tile.
    """
    socks, between = in_play.socks, in_play.between
    return {
        at
        for couple in couples
        for at in couple
        if (
            (socks[at].cloth > 0.5 and between[couple] < TOUCHING)
            or all(socks[part].intact < 0.5 for part in couple)
        )
        and any(between[single, couple].min() < BESIDE for single in singles)
    }
