"""Whether the box is complete."""

from collections import Counter
from dataclasses import dataclass

from sockcheck.vision.compare.evidence import Comparisons
from sockcheck.vision.describe.description import describe
from sockcheck.vision.doubt import Code, Doubt
from sockcheck.vision.intake import Photo
from sockcheck.vision.known.socks import Known
from sockcheck.vision.layout.in_play import sort_out
from sockcheck.vision.pipeline import look_at
from sockcheck.vision.report import Notice
from sockcheck.vision.verdict.advice import warnings_for
from sockcheck.vision.verdict.doubts import doubts_in
from sockcheck.vision.verdict.names import recognise
from sockcheck.vision.view.light import light_in
from sockcheck.vision.view.view import View

PRESENT = 0.2
"""The share of a lesson's socks that a photo must show for that lesson to be of the box in the photo."""
LEAST_BOX = 12
"""Socks. A smaller lesson is no box by itself, so it is part of any box of its material."""
STILL_COUNTED: frozenset[Code] = frozenset({"stacked", "unclear", "cut_off", "hand", "covered", "glare"})
"""Doubts that do not matter for a sock that is recognised all the same."""


@dataclass(frozen=True)
class BoxCheck:
    """The learnt socks that a photo lacks, and how many it shows that are unknown.

    With `warnings`, the photo cannot tell, and nothing is called missing. `elsewhere` counts the learnt socks
    that were taken for another box's, and not looked for.
    """

    missing: Known
    strangers: int
    warnings: tuple[Notice, ...] = ()
    elsewhere: int = 0


def _box_shown(counted: Known, seen: Counter[str | None]) -> Known:
    """The socks of the lessons that the photo shows. If it shows none, those of all."""
    lessons = {sock.lesson: [one for one in counted if one.lesson == sock.lesson] for sock in counted}
    shown = {
        name for name, own in lessons.items() if sum(one.pair in seen for one in own) > len(own) * PRESENT
    }
    materials = {lessons[name][0].cloth for name in shown}
    shown |= {name for name, own in lessons.items() if len(own) < LEAST_BOX and own[0].cloth in materials}
    return tuple(sock for sock in counted if sock.lesson in shown or not shown)


def missing_from(photo: Photo, known: Known) -> BoxCheck:
    """Check a photo of everything, laid out in any order, against the learnt socks."""
    view, scene = look_at(View(photo))
    in_play = sort_out(scene, wash=True)
    comparisons = Comparisons(describe(view, scene, in_play.socks, light_in(view, scene)))
    counted = tuple(sock for sock in known if sock.lesson) or known
    pairs = {sock.pair for sock in counted}
    names = recognise(comparisons, tuple(sock for sock in known if sock.pair in pairs)).pairs
    seen, missing = Counter(names), []
    box, strangers = _box_shown(counted, seen), names.count(None)
    for sock in box:
        seen[sock.pair] -= 1
        missing += [sock] * (seen[sock.pair] < 0)
    doubts = []
    for one in doubts_in(view, scene, in_play, comparisons.cutouts, ()):
        socks = [sock for sock in one.socks if one.code not in STILL_COUNTED or names[sock] is None]
        doubts += [Doubt(one.code, tuple(socks))] * bool(socks or not one.socks)
    doubts += [Doubt("stacked")] * bool(in_play.heaps)
    if missing and doubts:
        return BoxCheck((), strangers, tuple(warnings_for(doubts)))
    return BoxCheck(tuple(missing), strangers, elsewhere=len(counted) - len(box))
