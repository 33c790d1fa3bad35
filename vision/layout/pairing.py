"""Decides which socks were laid as a pair, by where they lie."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import rustworkx

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.scene import Region
from sockcheck.vision.layout.spacing import clusters

Couple = tuple[int, int]
"""Two socks by index, the lower first."""

CENTRE_WEIGHT = 0.35
"""Socks side by side have nearer centres than socks end to end, at the same gap."""
WORST_COST = 1.5
"""Sock lengths. Two socks that cost more than this are two singles: a gap of about one length."""
TIE = 0.06
"""Sock lengths. Groupings whose costs differ by less cannot be told apart by position."""
MUCH_CLOSER = 0.3
"""Sock lengths of cost. Two socks that are this much closer to each other than to their partners may be
a pair between two singles."""
MUCH_LOOSER = 0.6
"""Sock lengths of cost. A couple this much looser than the table's usual one may be two singles."""


@dataclass(frozen=True)
class Choice:
    """The best way to pair one cluster of socks, and the ways that are as good by position."""

    best: set[Couple]
    rivals: list[set[Couple]]


def matching(scores: Array) -> set[Couple]:
    """The couples of the greatest total score, no sock twice. Couples that score nothing are left apart."""
    graph = rustworkx.PyGraph.from_adjacency_matrix(np.triu(scores.clip(0), 1).astype(np.float64))
    chosen = rustworkx.max_weight_matching(graph, weight_fn=lambda score: round(score * 10**6))
    return {(min(couple), max(couple)) for couple in chosen}


def pairing_scores(socks: Sequence[Region], gaps: Array) -> Array:
    """What joining each two socks saves over leaving both single, in sock lengths."""
    centres = np.array([sock.centre for sock in socks]).reshape(-1, 2)
    lengths = np.array([sock.length for sock in socks])
    apart = np.linalg.norm(centres[:, None] - centres, axis=2) * 2 / (lengths[:, None] + lengths)
    return np.asarray(WORST_COST - gaps - CENTRE_WEIGHT * apart)


def _rivals(scores: Array, best: set[Couple]) -> list[set[Couple]]:
    """Other groupings that are nearly as good, each without one of the best's couples."""
    own, rivals = np.zeros(len(scores)), []
    for couple in best:
        own[[*couple]] = scores[couple]
    # A couple far worse than either sock has now is in no tie, and without those the search is quick.
    close = scores * (scores > np.minimum.outer(own, own) - 3 * TIE)
    for members in clusters(close > 0):
        inside = {couple for couple in best if couple[0] in members}
        for a, b in sorted(inside):
            without = close.copy()
            without[a, b] = without[b, a] = 0
            other = {(members[c], members[d]) for c, d in matching(without[np.ix_(members, members)])}
            loss = sum(scores[couple] for couple in inside) - sum(scores[couple] for couple in other)
            if len(other) == len(inside) and loss < TIE and best - inside | other not in rivals:
                rivals.append(best - inside | other)
    return rivals


def _torn_apart(scores: Array, couples: Sequence[Couple]) -> set[int]:
    """Socks that lie like a pair but were each given another partner, and those partners."""
    partner = dict(couples) | {b: a for a, b in couples}
    return {
        sock
        for a, b in combinations(partner, 2)
        if scores[a, b] - max(scores[a, partner[a]], scores[b, partner[b]]) > MUCH_CLOSER
        for sock in (a, b, partner[a], partner[b])
    }


def _stretched(scores: Array, couples: Sequence[Couple]) -> set[int]:
    """The socks of couples that lie much further apart than the others do."""
    usual = np.median([scores[couple] for couple in couples]) if couples else 0
    return {sock for couple in couples if scores[couple] < usual - MUCH_LOOSER for sock in couple}


def as_laid(scores: Array) -> list[Choice]:
    """The ways to pair each cluster of socks, by position alone."""
    choices = []
    for members in clusters(scores > 0):
        local = scores[np.ix_(members, members)]
        own = matching(local)
        best, *rivals = ({(members[a], members[b]) for a, b in way} for way in (own, *_rivals(local, own)))
        choices.append(Choice(best, rivals))
    return choices


def loosely_paired(scores: Array, choices: Sequence[Choice], couples: Sequence[Couple]) -> set[int]:
    """The socks that could as well have been paired another way than in these couples."""
    tied = {sock for one in choices for rival in one.rivals for couple in one.best ^ rival for sock in couple}
    return tied | _torn_apart(scores, couples) | _stretched(scores, couples)
