"""Finds each sock's mate wherever it lies, without comparing every sock with every other."""

import math
from collections.abc import Sequence

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.evidence import Comparisons, Evidence
from sockcheck.vision.describe.description import Description
from sockcheck.vision.describe.palette import contrasts
from sockcheck.vision.describe.thumbnails import unlikeness
from sockcheck.vision.layout.pairing import Couple, matching
from sockcheck.vision.layout.spacing import TOUCHING, gap
from sockcheck.vision.models.regression import MOST_ODDS, log_odds
from sockcheck.vision.verdict.judge import weigh

TRIES = 3
"""Each sock is compared in full with this many of the socks most like it, a round at a time."""
ROUNDS = 2
SETTLED = 3.5
"""The pairing score of a couple whose socks need no further round."""
LEAST_MATE_ODDS = -1.4, 0.0
"""The log odds of being mates from which two socks are put together, if they lie flat and if crumpled."""
CRUMPLED = 0.1, 0.4
"""The chances of a fold between which socks go from flat to crumpled."""
DINO_PRICE, USUAL_DINO, AREA_PRICE = 4.0, -1.1, 1.5
"""Crumpling hides what the judge goes by, so DINOv2's distance beyond the usual and the area count more."""
PIECE = 0.7
"""The chance of being whole below which a sock may be a piece of one."""
SIZE_PRICE = 3.0
"""Log odds for each unit of log length between two socks: enough to sort one design by size, and no more."""


def rough_distances(socks: Sequence[Description]) -> Array:
    """From each sock to each other: for a tile by its picture, and for cloth by its palette."""
    thumbnails = [sock.thumbnail for sock in socks]
    distances = unlikeness(thumbnails, thumbnails)
    if cloth := [at for at, sock in enumerate(socks) if sock.cutout.sock.cloth > 0.5]:
        distances[cloth] = contrasts(
            [socks[at].palette for at in cloth], [sock.palette for sock in socks]
        ).sum(2)
    np.fill_diagonal(distances, np.inf)
    return distances


def _crumpled(evidence: Evidence) -> float:
    return float(np.interp(evidence.as_cloth.crumpled, CRUMPLED, (0, 1))) if evidence.cloth > 0.5 else 0.0


def mate_odds(evidence: Evidence) -> float:
    """The log odds that two socks are mates. In a wash, either may also be no whole sock at all."""
    odds, (one, other) = log_odds(weigh(evidence).chance, MOST_ODDS), (it.cutout.sock for it in evidence.seen)
    if crumpled := _crumpled(evidence):
        odds += crumpled * math.log(one.belief * other.belief)
        odds -= crumpled * DINO_PRICE * (evidence.as_cloth.dino - USUAL_DINO)
        odds -= crumpled * AREA_PRICE * abs(math.log((one.area + 1) / (other.area + 1)))
    return odds


def _pairing_score(comparisons: Comparisons, couple: Couple) -> float:
    """The log odds by which two socks are more like a pair than need be."""
    evidence, (one, other) = comparisons[couple], (comparisons.cutouts[at].sock for at in couple)
    if (
        evidence.cloth > 0.5
        and max(one.intact, other.intact) < PIECE
        and gap(one, other) < TOUCHING * one.length
    ):
        return 0.0  # Two pieces that touch and look alike are more likely the two ends of one sock.
    odds = mate_odds(evidence) - float(np.interp(_crumpled(evidence), (0, 1), LEAST_MATE_ODDS))
    return max(odds - abs(math.log(one.length / other.length)) * SIZE_PRICE, odds / 4)


def best_mates(comparisons: Comparisons) -> list[Couple]:
    """The likeliest couples. Socks that would only make an odd pair stay single."""
    if len(comparisons.socks) < 2:
        return []
    untried = rough_distances(comparisons.socks)
    scores, couples = np.zeros(untried.shape), set[Couple]()
    partial = [cutout.intact < PIECE for cutout in comparisons.cutouts]
    for _ in range(ROUNDS):
        settled = {sock for couple in couples if scores[couple] > SETTLED for sock in couple}
        tries = [
            (a, int(b)) for a, row in enumerate(untried) if a not in settled for b in np.argsort(row)[:TRIES]
        ]
        for a, b in tries:
            if np.isfinite(untried[a, b]):
                scores[a, b] = scores[b, a] = _pairing_score(comparisons, (min(a, b), max(a, b)))
                untried[a, b] = untried[b, a] = np.inf
        couples = matching(scores)
        # A part of a sock is slow to compare and says little, so it gets no further round.
        untried[partial] = untried[:, partial] = np.inf
    return sorted(couples)
