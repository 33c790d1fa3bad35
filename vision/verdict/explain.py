"""Says where and how an odd pair differs."""

import math

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.evidence import Evidence
from sockcheck.vision.compare.tiles import Comparison
from sockcheck.vision.describe.cutout import HEIGHT, WIDTH, Cutout
from sockcheck.vision.find.scene import PARTS, whole
from sockcheck.vision.report import Difference, Reason, Ring, What, Where
from sockcheck.vision.verdict.colours import colour_name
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


def _in_view(cutout: Cutout, points: Array) -> Array:
    return np.asarray(points @ cutout.to_view[:, :2].T + cutout.to_view[:, 2])


def _ways_to_parts(cutout: Cutout, points: Array) -> Array:
    """For points of the cut-out, the distance to each part, in sock lengths."""
    cuff, leg, heel, foot, toe = cutout.sock.parts
    # The leg and the foot are long, so each gets a second anchor towards its end.
    anchors = np.array([cuff, leg, heel, foot, toe, cuff * 0.4 + leg * 0.6, toe * 0.25 + foot * 0.75])
    away = np.linalg.norm(_in_view(cutout, points)[:, None] - anchors, axis=2) / cutout.sock.length
    away[:, [1, 3]] = np.minimum(away[:, [1, 3]], away[:, 5:])
    return np.asarray(away[:, :5])


def _parts_at(seen: Comparison, x: Array, y: Array) -> Array:
    """The part that each point of the first cut-out lies in, going by both socks."""
    first = _ways_to_parts(seen.first, np.column_stack([x, y]))
    return np.asarray((first + _ways_to_parts(seen.second, seen.overlay.source[y, x])).argmin(1))


def _ring(cutout: Cutout, points: Array, weights: Array) -> Ring:
    there = _in_view(cutout, points)
    centre = np.average(there, 0, weights)
    spread = np.sqrt(np.average(((there - centre) ** 2).sum(1), weights=weights))
    return (
        *whole(centre),
        round(float(np.clip(spread * 1.7, cutout.sock.length * 0.11, cutout.sock.length * 0.55))),
    )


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


def whole_rings(evidence: Evidence) -> tuple[Ring, ...]:
    """A ring round each of the two socks."""
    return tuple(
        (*whole(one.cutout.sock.centre), round(one.cutout.sock.length * 0.55)) for one in evidence.seen
    )


def to_compare(evidence: Evidence) -> Reason:
    """What a person should compare in two socks that are hard to tell apart."""
    place = differences(evidence, np.ones(3))[0]
    text = english("unsure.look_alike", where=english(f"where.{place.where}"))
    return Reason("look_alike", text, place.rings, place.where)


def differences(evidence: Evidence, white: Array) -> tuple[Difference, ...]:
    """The differences between two socks that were judged odd, the plainest first.

    Colours are named as they are once `white`, a factor for each channel, has taken the light's own out.
    """
    seen = evidence.places
    first, second = seen.first, seen.second
    both = first.mask * seen.overlay.mask > 0.5
    heat = cv2.resize(seen.heat, (WIDTH, HEIGHT)) * both
    socks = first.sock, second.sock
    slender = [sock.length**2 / max(sock.area, 1) for sock in socks]
    other_cut = max(slender) > min(slender) * OTHER_CUT
    if heat.max() < FAINT_HEAT:
        return (_difference("whole", "shape" if other_cut else "pattern", whole_rings(evidence), ("", "")),)

    y, x = np.nonzero(heat > heat.max() * 0.5)
    step = cv2.absdiff(first.pixels, seen.overlay.pixels)[y, x].max(1)
    weights = heat[y, x] * np.minimum(step + 1.0, 70)
    what: What = "colour" if seen.colourness > 0 else "pattern"
    parts = _parts_at(seen, x, y)
    areas = np.bincount(_parts_at(seen, *np.nonzero(both)[::-1]), minlength=len(PARTS))
    if (np.bincount(parts, minlength=len(PARTS)) > areas * WHOLE_SHARE).sum() >= WHOLE_PARTS:
        return (_difference("whole", what, whole_rings(evidence), _colours(seen, white, x, y, weights)),)

    places = np.column_stack([x, y]), seen.overlay.source[y, x]
    totals = np.bincount(parts, weights, len(PARTS))
    found: list[Difference] = []
    for part in np.argsort(-totals)[:3]:
        if totals[part] >= totals.max() * LESSER_SHARE:
            here = parts == part
            rings = (
                _ring(first, places[0][here], weights[here]),
                _ring(second, places[1][here], weights[here]),
            )
            # One mark on the border of two parts is one difference.
            if all(math.dist(rings[0][:2], old.rings[0][:2]) > old.rings[0][2] * 1.2 for old in found):
                colours = _colours(seen, white, x[here], y[here], weights[here])
                found.append(_difference(PARTS[part], what, rings, colours))
    return tuple(found)
