"""Finds a baby's socks beside a father's. No one working size suits both, so they get a look of their own."""

from dataclasses import replace

from sockcheck.vision.find.scene import CLEAR_BELIEF, FoundSock, Region, Scene
from sockcheck.vision.find.search import zoom_for
from sockcheck.vision.find.sight import Sight
from sockcheck.vision.layout.spacing import gap

SMALL = 25, 66
"""Pixels along a sock at the working size, between which it is too small to be made out well."""
SMALL_HINT = 0.01
SMALL_MATE_GAP = 0.4
"""Lengths of a small sock within which its mate lies."""


def _overlaps(one: Region, other: Region) -> bool:
    return one.holds(other.centre) or other.holds(one.centre)


def _small_pairs(scene: Scene) -> list[FoundSock]:
    """Small things that lie in twos, and might be socks though they are not clearly so."""
    small = [
        one
        for one in (*scene.socks, *scene.scraps)
        if one.cloth > 0.5 and one.belief > SMALL_HINT and SMALL[0] < one.length * scene.zoom < SMALL[1]
    ]
    return [
        one
        for one in small
        if min(one.belief, one.intact) < CLEAR_BELIEF
        and any(other is not one and gap(one, other) < SMALL_MATE_GAP * one.length for other in small)
    ]


def with_small_socks(sight: Sight) -> Scene:
    """What the look shows, with each small sock as a closer one shows it, if that is clearer."""
    scene = sight.scene()
    if sight.wash or not (scene.socks and (small := _small_pairs(scene))):
        return scene
    zoom = zoom_for(sight.photo, max(one.length for one in small))
    closer = sight.around(small, zoom).scene().socks if zoom > sight.zoom else []
    large = [one for one in scene.socks if one.length * scene.zoom >= SMALL[1]]
    found = [
        one
        for one in closer
        if one.belief > CLEAR_BELIEF
        and any(_overlaps(one, hint) for hint in small)
        and not any(_overlaps(one, other) for other in large)
    ]

    def others(things: list[FoundSock]) -> list[FoundSock]:
        return [thing for thing in things if not any(_overlaps(thing, one) for one in found)]

    return replace(scene, socks=others(scene.socks) + found, scraps=others(scene.scraps))
