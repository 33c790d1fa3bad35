"""Says which learnt pair each sock is of, given the company that it is in."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.cutout import Look
from sockcheck.vision.known.odds import odds_of
from sockcheck.vision.known.socks import Known
from sockcheck.vision.layout.pairing import Couple
from sockcheck.vision.verdict.judge import MATCH_ABOVE

STRANGERS = np.array([0.04, 0.5, 0.99])
"""Their share in a photo of the learnt socks, of a mixture, and of other socks."""
HALF_STRANGE = 0.5
"""Added to a partly hidden sock's odds of being a stranger, as its outline may take in some of another."""
USUAL_ODDS = 2.0
"""Those that the judge gives a match before it has looked."""
SETTLED = 0.98
"""The chance from which two socks need not be compared with each other. So an overrule is remembered."""


class Recognised(NamedTuple):
    """The id of each sock's learnt pair, if any, and the chance of a match for couples that seem known."""

    pairs: list[str | None]
    chances: dict[Couple, float]


def _stranger(odds: Array) -> float:
    """How much it counts that a sock may be none of the known: little among socks that mostly are."""
    fits = np.log(STRANGERS + np.outer(odds / USUAL_ODDS, 1 - STRANGERS)).sum(0)
    share = softmax(fits) @ STRANGERS
    return float(USUAL_ODDS * share / (1 - share))


def _together(one: Array, other: Array, match: float) -> Array:
    """The chance of each two identities, given that of a `match` by looks. Strangers are last."""
    both, odds = np.outer(one, other), match / (1 - match + 1e-9)
    both[np.diag_indices(len(one))] *= [*[odds] * (len(one) - 1), (1 + odds) / 2]
    return np.asarray(both / both.sum())


def recognise(
    looks: Sequence[Look],
    known: Known,
    couples: Sequence[Couple] = (),
    chance: Callable[[Couple], float] = lambda _: 0.5,
) -> Recognised:
    """`chance` is that of a couple's match by looks. It is asked where knowing them leaves a doubt."""
    if not (looks and known):
        return Recognised([None] * len(looks), {})
    names, whole = sorted({sock.pair for sock in known}), np.array([look.sock.intact > 0.5 for look in looks])
    found = odds_of(looks, known, dict(couples) | {b: a for a, b in couples})
    odds = np.array([[own.get(name, 0) for name in names] for own in found])
    shares = np.column_stack([odds, _stranger(odds[whole].sum(1)) + HALF_STRANGE * ~whole])
    shares /= shares.sum(1, keepdims=True)
    chances = {}

    def sureness(*socks: int) -> float:
        return float(shares[socks, :-1].max(1).min())

    for a, b in couples:
        before = sureness(a, b)
        # Two socks look alike wherever their difference is hidden, so then their looks prove nothing.
        match = chance((a, b)) if whole[a] and whole[b] and before < SETTLED else 0.5
        both = _together(shares[a], shares[b], match)
        shares[a], shares[b] = both.sum(1), both.sum(0)
        if max(before, sureness(a, b)) > MATCH_ABOVE:
            chances[a, b] = float(np.trace(both) - both[-1, -1] * (1 - match))
    named = [names[row.argmax()] if sureness(at) > MATCH_ABOVE else None for at, row in enumerate(shares)]
    return Recognised(named, chances)
