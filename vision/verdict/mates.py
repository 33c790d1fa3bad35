"""Finds each sock's mate wherever it lies, without comparing every sock with every other."""

import math
from typing import NamedTuple

import numpy as np

from sockcheck.vision.compare.evidence import Comparisons, Evidence
from sockcheck.vision.layout.pairing import Couple, matching
from sockcheck.vision.layout.spacing import TOUCHING, gap
from sockcheck.vision.models.folder import models
from sockcheck.vision.models.regression import MOST_ODDS, log_odds
from sockcheck.vision.verdict.judge import weigh

TRIES = 3
"""Each sock is compared in full with this many of the socks most like it, a round at a time."""
ROUNDS = 2
SETTLED = 3.5
"""The pairing score of a couple whose socks need no further round."""
LEAST_MATE_ODDS = -1.0
"""The log odds of being mates from which two socks are put together."""
PIECE = 0.7
"""The chance of being whole below which a sock may be a piece of one."""


class AsMates(NamedTuple):
    """What speaks for and against two fabric socks of a wash being mates."""

    pattern: float
    dino: float
    hue: float
    shade: float
    grain: float
    crumpled: float
    """Those are the judge's own measures, less the ones that need socks to lie flat."""
    motley: float
    """How many colours both have. Those of a motley sock change more with the side that shows."""
    size: float
    """The logarithm of the ratio of their areas."""
    pieces: float
    """Whether both are pieces and they touch, as the two ends of one sock do."""


def as_mates(evidence: Evidence) -> AsMates:
    """The measures of two fabric socks."""
    seen, (one, other) = evidence.as_cloth, (it.cutout.sock for it in evidence.seen)
    return AsMates(
        seen.pattern,
        seen.dino,
        seen.hue,
        seen.shade,
        seen.grain,
        seen.crumpled,
        motley=math.log1p(min(it.palette.motley for it in evidence.seen)),
        size=abs(math.log((one.area + 1) / (other.area + 1))),
        pieces=max(one.intact, other.intact) < PIECE and gap(one, other) < TOUCHING * one.length,
    )


def mate_odds(evidence: Evidence) -> float:
    """The log odds that two socks are mates."""
    if evidence.cloth > 0.5:
        return models().judge["mates"].log_odds(as_mates(evidence))
    return log_odds(weigh(evidence).chance, MOST_ODDS)


def best_mates(comparisons: Comparisons) -> list[Couple]:
    """The likeliest couples. Socks that would only make an odd pair stay single."""
    if len(comparisons.socks) < 2:
        return []
    untried = comparisons.rough_distances.copy()
    scores, couples = np.zeros(untried.shape), set[Couple]()
    partial = [cutout.intact < PIECE for cutout in comparisons.cutouts]
    for _ in range(ROUNDS):
        settled = {sock for couple in couples if scores[couple] > SETTLED for sock in couple}
        tries = [
            (a, int(b)) for a, row in enumerate(untried) if a not in settled for b in np.argsort(row)[:TRIES]
        ]
        for a, b in tries:
            if np.isfinite(untried[a, b]):
                scores[a, b] = scores[b, a] = mate_odds(comparisons[min(a, b), max(a, b)]) - LEAST_MATE_ODDS
                untried[a, b] = untried[b, a] = np.inf
        couples = matching(scores)
        # A part of a sock is slow to compare and says little, so it gets no further round.
        untried[partial] = untried[:, partial] = np.inf
    return sorted(couples)
