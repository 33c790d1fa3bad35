"""Says where and how an odd pair differs."""

import math

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.evidence import Evidence
from sockcheck.vision.compare.tiles import Comparison
from sockcheck.vision.describe.cutout import HEIGHT, WIDTH
from sockcheck.vision.find.scene import PARTS
from sockcheck.vision.report import Difference, Reason, Ring, What, Where
from sockcheck.vision.verdict.at_a_glance import plain_differences
from sockcheck.vision.verdict.colours import colour_name
from sockcheck.vision.verdict.rings import ring_round, ways_to_parts, whole_rings
from sockcheck.words import english

WHOLE_SHARE, WHOLE_PARTS = 0.45, 4
"""When this much of so many parts differs, no one part is to blame. Stripes take up three at most."""
LESSER_SHARE = 0.4
"""A part is named as well if this much differs there, as a share of the worst part."""
FAINT_HEAT = 0.12
"""Below this chance the comparer has found no place, and the difference is one of texture or cut."""
OTHER_CUT = 1.25
"""The ratio of slenderness at which two socks are of another shape."""
PLURALS = {"cuff": "cuffs", "leg": "legs", "heel": "heels", "foot": "feet", "toe": "toes", "whole": "socks"}


def _parts_at(seen: Comparison, x: Array, y: Array) -> Array:
    """The part that each point of the first cut-out lies in, going by both socks."""
    first = ways_to_parts(seen.first, np.column_stack([x, y]))
    return np.asarray((first + ways_to_parts(seen.second, seen.overlay.source[y, x])).argmin(1))


def _colours(seen: Comparison, white: Array, x: Array, y: Array, weights: Array) -> tuple[str, str]:
    """The commonest pair of colour names among the points that differ most."""
    brightest = max(float(np.percentile((seen.first.pixels[::3, ::3] * white).max(2), 98)), 150)
    most = np.argsort(weights)[len(weights) // 2 :]
    most = most[:: max(len(most) // 40, 1)]
    names = [
        tuple(
            colour_name(pixels[y[i], x[i]] * white * (245 / brightest))
            for pixels in (seen.first.pixels, seen.overlay.pixels)
        )
        for i in most
    ]
    one, other = max(names, key=names.count)
    return one, other


def _difference(where: Where, what: What, rings: tuple[Ring, ...], colours: tuple[str, str]) -> Difference:
    if what == "colour" and colours[0] != colours[1]:
        return Difference(
            where, what, f"The {PLURALS[where]} differ: {' and '.join(colours)}.", rings, colours, "colours"
        )
    return Difference(where, what, f"The {PLURALS[where]} differ in {what}.", rings, kind=what)


def to_compare(evidence: Evidence) -> Reason:
    """What a person should compare in two socks that are hard to tell apart."""
    place = differences(evidence, np.ones(3))[0]
    text = english("unsure.look_alike", where=english(f"where.{place.where}"))
    return Reason("look_alike", text, place.rings, place.where)


def differences(evidence: Evidence, white: Array) -> tuple[Difference, ...]:
    """The differences between two socks that were judged odd, the plainest first.

    Colours are named as they are once `white`, a factor for each channel, has taken the light's own out.
    """
    if evidence.cloth > 0.5 and (plain := tuple(plain_differences(evidence.evened, white))):
        return plain
    seen = evidence.places
    first, second = seen.first, seen.second
    both = first.mask * seen.overlay.mask > 0.5
    heat = cv2.resize(seen.heat, (WIDTH, HEIGHT)) * both
    socks = first.sock, second.sock
    slender = [sock.length**2 / max(sock.area, 1) for sock in socks]
    other_cut = max(slender) > min(slender) * OTHER_CUT
    if heat.max() < FAINT_HEAT:
        return (
            _difference("whole", "shape" if other_cut else "pattern", whole_rings(evidence.seen), ("", "")),
        )

    y, x = np.nonzero(heat > heat.max() * 0.5)
    step = cv2.absdiff(first.pixels, seen.overlay.pixels)[y, x].max(1)
    weights = heat[y, x] * np.minimum(step + 1.0, 70)
    what: What = "colour" if seen.colourness > 0 else "pattern"
    parts = _parts_at(seen, x, y)
    areas = np.bincount(_parts_at(seen, *np.nonzero(both)[::-1]), minlength=len(PARTS))
    if (np.bincount(parts, minlength=len(PARTS)) > areas * WHOLE_SHARE).sum() >= WHOLE_PARTS:
        if evidence.cloth > 0.5:  # It is not overlaid exactly, and its main colours are the same.
            return (_difference("whole", "pattern", whole_rings(evidence.seen), ("", "")),)
        return (_difference("whole", what, whole_rings(evidence.seen), _colours(seen, white, x, y, weights)),)

    places = np.column_stack([x, y]), seen.overlay.source[y, x]
    totals = np.bincount(parts, weights, len(PARTS))
    found: list[Difference] = []
    for part in np.argsort(-totals)[:3]:
        if totals[part] >= totals.max() * LESSER_SHARE:
            here = parts == part
            rings = (
                ring_round(first, places[0][here], weights[here]),
                ring_round(second, places[1][here], weights[here]),
            )
            # One mark on the border of two parts is one difference.
            if all(math.dist(rings[0][:2], old.rings[0][:2]) > old.rings[0][2] * 1.2 for old in found):
                colours = _colours(seen, white, x[here], y[here], weights[here])
                found.append(_difference(PARTS[part], what, rings, colours))
    return tuple(found)
