"""Says which learnt pair each sock is of, given the company that it is in."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.evidence import Comparisons, Evidence
from sockcheck.vision.known.odds import Odds, nearest, odds_of
from sockcheck.vision.known.socks import Known
from sockcheck.vision.layout.pairing import Couple
from sockcheck.vision.verdict.judge import ByNames, weigh

STRANGERS = np.array([0.04, 0.5, 0.99])
"""Their share in a photo of the learnt socks, of a mixture, and of other socks."""
USUAL_ODDS = 2.0
"""Those that the judge gives a match before it has looked."""
NAMED = 0.8
"""The chance of being of a learnt pair from which a sock gets its name."""


class Recognised(NamedTuple):
    """The id of each sock's learnt pair, if any, and what that says of the couples whose socks have one.

    `mates` are all the couples, which in a wash the ids may have changed.
    """

    pairs: list[str | None]
    couples: dict[Couple, ByNames]
    mates: Sequence[Couple] = ()


def _stranger(odds: Array) -> float:
    """How much it counts that a sock may be none of the known: little among socks that mostly are."""
    fits = np.log(STRANGERS + np.outer(odds / USUAL_ODDS, 1 - STRANGERS)).sum(0)
    share = np.average(STRANGERS, weights=np.exp(fits - fits.max()))
    return float(USUAL_ODDS * share / (1 - share))


def _together(one: Array, other: Array, match: float) -> Array:
    """The chance of each two identities, given that of a `match` by looks. Strangers are last."""
    both, odds = np.outer(one, other), match / (1 - match + 1e-9)
    both[np.diag_indices(len(one))] *= [*[odds] * (len(one) - 1), (1 + odds) / 2]
    return np.asarray(both / both.sum())


def _was_ruled_on(comparisons: Comparisons, couple: Couple, names: Sequence[str], known: Known) -> bool:
    """Whether the learnt socks that these two are were learnt against their looks, as only a person does.

    Two pairs that only a lesson tells apart do not count, since a sock is easily given its twin's name.
    """
    if names[0] != names[1] and all(sock.lesson for sock in known if sock.pair in names):
        return False
    first, second = (
        nearest(comparisons.socks[at], tuple(sock for sock in known if sock.pair == name)).get(name)
        for at, name in zip(couple, names, strict=True)
    )
    if first is None or second is None or first is second or first.lesson != second.lesson:
        return False
    return (weigh(Evidence(first.description, second.description)).chance > 0.5) != (names[0] == names[1])


def _shares(found: Sequence[Odds], names: Sequence[str], whole: Array) -> Array:
    """For each sock, by its own looks, the chance of each learnt pair and last that of a stranger."""
    odds = np.array([[own.get(name, 0) for name in names] for own in found])
    shares = np.column_stack([odds, np.full(len(odds), _stranger(odds[whole].sum(1)))])
    return np.asarray(shares / shares.sum(1, keepdims=True))


def _mates(comparisons: Comparisons, couples: Sequence[Couple], names: Sequence[str | None]) -> list[Couple]:
    """Two socks of one learnt pair are mates, unless one of them is a firm match for another sock."""
    firm = [couple for couple in couples if weigh(comparisons[couple]).verdict == "match"]
    namesakes = [(a, b) for a, b in combinations(range(len(names)), 2) if names[a] and names[a] == names[b]]
    namesakes.sort(key=lambda couple: -weigh(comparisons[couple]).chance)
    mates = list[Couple]()
    for couple in (*firm, *namesakes, *couples):
        if all({*couple}.isdisjoint(other) for other in mates):
            mates.append(couple)
    return sorted(mates)


def recognise(
    comparisons: Comparisons, known: Known, couples: Sequence[Couple] = (), *, wash: bool = False
) -> Recognised:
    """How a sock looks beside its partner counts too, which keeps a learnt name off a mere look-alike."""
    if not (comparisons.socks and known):
        return Recognised([None] * len(comparisons.socks), {}, couples)
    names, partners = sorted({sock.pair for sock in known}), dict(couples) | {b: a for a, b in couples}
    whole = np.array([cutout.intact > 0.5 for cutout in comparisons.cutouts])
    shares, by_names = _shares(odds_of(comparisons.socks, known, partners), names, whole), {}

    def name_of(sock: int) -> str | None:
        return names[shares[sock].argmax()] if shares[sock, :-1].max() > NAMED else None

    if wash:
        couples = _mates(comparisons, couples, [*map(name_of, range(len(shares)))])
    for a, b in couples:
        match, first, second = weigh(comparisons[a, b]).chance, name_of(a), name_of(b)
        ruled = False
        if first and second and (match > 0.5) != (first == second):
            ruled = _was_ruled_on(comparisons, (a, b), (first, second), known)
        # Two socks look alike wherever their difference is hidden, so then a likeness proves nothing.
        match = 0.5 if ruled else match if whole[a] and whole[b] else min(match, 0.5)
        both = _together(shares[a], shares[b], match)
        shares[a], shares[b] = both.sum(1), both.sum(0)
        if name_of(a) and name_of(b):
            by_names[a, b] = ByNames(float(np.trace(both) - both[-1, -1] * (1 - match)), ruled)
    return Recognised([*map(name_of, range(len(shares)))], by_names, couples)
