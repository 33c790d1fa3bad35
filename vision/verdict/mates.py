"""Finds each sock's mate wherever it lies, without comparing every sock with every other."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.evidence import Comparisons, Described
from sockcheck.vision.compare.palette import contrast, contrasts
from sockcheck.vision.compare.thumbnails import unlikeness
from sockcheck.vision.compare.yarn import yarn_evidence
from sockcheck.vision.layout.pairing import Couple, matching
from sockcheck.vision.models.folder import models
from sockcheck.vision.models.regression import MOST_ODDS, log_odds
from sockcheck.vision.verdict.judge import MATCH_ABOVE, ODD_BELOW, Judge

TRIES = 4
"""Each sock is compared in full with this many of the socks most like it, a round at a time."""
ROUNDS = 3
SETTLED = 3.5
"""The worth of a couple whose socks need no further round."""
FLAT = 0.9
"""The chance of being intact from which a fabric sock is compared as laid flat, and not as crumpled."""
SIZE_PRICE = 3.0
"""Log odds for each unit of log length between two socks: enough to sort one design by size, and no more."""


class AsMates(NamedTuple):
    """What tells two fabric socks apart that may be crumpled. The first four are their `Contrast`."""

    hue: float
    shade: float
    spread: float
    grain: float
    knit: float
    veiled: float
    missing: float
    """Those three as for laid cloth."""
    yarn: float
    distance: float
    """The yarn matcher's log odds that they differ, and the distance between their patches."""
    size: float
    """The logarithm of the larger's area over the smaller's."""


def as_mates(comparisons: Comparisons, couple: Couple) -> AsMates:
    """The measures of two fabric socks."""
    one, other = (comparisons.socks[at] for at in couple)
    return AsMates(
        *contrast(one.palette, other.palette),
        *comparisons.as_cloth(couple),
        *yarn_evidence(one.yarn, other.yarn),
        size=abs(math.log((one.look.sock.area + 1) / (other.look.sock.area + 1))),
    )


def rough_distances(socks: Sequence[Described]) -> Array:
    """From each sock to each other: for a tile by its picture, and for cloth by its palette."""
    thumbnails = [sock.thumbnail for sock in socks]
    distances = unlikeness(thumbnails, thumbnails)
    if cloth := [at for at, sock in enumerate(socks) if sock.look.sock.fabric > 0.5]:
        distances[cloth] = contrasts(
            [socks[at].palette for at in cloth], [sock.palette for sock in socks]
        ).sum(2)
    np.fill_diagonal(distances, np.inf)
    return distances


def _worth(comparisons: Comparisons, judge: Judge, couple: Couple) -> float:
    """The log odds by which two socks are more like a pair than need be."""
    one, other = (comparisons.looks[at].sock for at in couple)
    if one.fabric + other.fabric > 1 and min(one.intact, other.intact) < FLAT:
        return models().judge["mates"].log_odds(as_mates(comparisons, couple)) - log_odds(
            MATCH_ABOVE, MOST_ODDS
        )
    odds = log_odds(judge.chance(couple), MOST_ODDS) - log_odds(ODD_BELOW, MOST_ODDS)
    return max(odds - abs(math.log(one.length / other.length)) * SIZE_PRICE, odds / 4)


def best_mates(comparisons: Comparisons, judge: Judge) -> list[Couple]:
    """The likeliest couples. Socks that would only make an odd pair stay single."""
    if len(comparisons.socks) < 2:
        return []
    untried = rough_distances(comparisons.socks)
    worth, couples = np.zeros(untried.shape), set[Couple]()
    for _ in range(ROUNDS):
        settled = {sock for couple in couples if worth[couple] > SETTLED for sock in couple}
        tries = [
            (a, int(b)) for a, row in enumerate(untried) if a not in settled for b in np.argsort(row)[:TRIES]
        ]
        for a, b in tries:
            if np.isfinite(untried[a, b]):
                worth[a, b] = worth[b, a] = _worth(comparisons, judge, (min(a, b), max(a, b)))
                untried[a, b] = untried[b, a] = np.inf
        couples = matching(worth)
    return sorted(couples)
