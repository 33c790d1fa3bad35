"""Weighs the evidence on two socks, and the doubts about them, into a score and a verdict."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sockcheck.vision.compare.evidence import Comparisons, Evidence
from sockcheck.vision.layout.pairing import Couple
from sockcheck.vision.models.folder import models
from sockcheck.vision.report import Code, Notice, Pair, PairVerdict
from sockcheck.vision.verdict.explain import differences

MATCH_ABOVE, ODD_BELOW = 0.8, 0.2
"""Between these chances a pair is unsure: a wrong verdict is as bad as four questions."""
STILL_ODD: frozenset[Code] = frozenset({"greyscale", "stacked"})
"""Doubts under which a difference that shows is still a difference. Under no doubt is a pair a match."""


class Weighed(NamedTuple):
    """The chance of a match, and that under the plausible material that is kindest to the pair."""

    chance: float
    kindest: float


def weigh(evidence: Evidence) -> Weighed:
    """The judge's opinion of the evidence."""
    shares, chances = [], []
    if evidence.as_tiles:
        shares.append(1 - evidence.cloth)
        chances.append(1 - models().chance("odd tiles", evidence.as_tiles))
    if evidence.as_cloth:
        shares.append(evidence.cloth)
        odds = models().judge["odd cloth"].log_odds(evidence.as_cloth)
        # A set's designs share one yarn, so that can cast doubt on a difference, but not prove a match.
        odds = max(odds + evidence.yarn, 0) if odds > 0 else odds + evidence.yarn
        chances.append(1 / (1 + math.exp(odds)))
    return Weighed(sum(a * b for a, b in zip(shares, chances, strict=True)) / sum(shares), max(chances))


def decide(weighed: Weighed, doubts: Collection[Code], tied: bool = False) -> tuple[PairVerdict, float]:
    """The verdict and the score. One that the photo cannot prove becomes unsure, with an even chance.

    Two socks that may not have been laid together, being `tied`, cost nobody a peg for being odd.
    """
    may_be_odd = STILL_ODD.issuperset(doubts) and not tied
    if doubts if weighed.chance > 0.5 else not may_be_odd:
        return "unsure", 0.5
    if weighed.kindest < ODD_BELOW:
        return "odd", weighed.chance
    return "match" if weighed.chance > MATCH_ABOVE else "unsure", max(weighed.chance, ODD_BELOW)


class Judge:
    """Judges couples of one photo's socks."""

    def __init__(self, comparisons: Comparisons) -> None:
        self._comparisons = comparisons

    def _weighed(self, couple: Couple) -> Weighed:
        return weigh(self._comparisons.evidence(couple))

    def chance(self, couple: Couple) -> float:
        """The chance that the two socks match."""
        return self._weighed(couple).chance

    def pair(
        self, couple: Couple, faults: Sequence[Notice], tied: set[int], recalled: float | None = None
    ) -> Pair:
        """The verdict, given the photo's faults and, for known socks, the `recalled` chance of a match."""
        doubts = {fault.code for fault in faults if bears_on(fault, couple)}
        verdict, score = decide(
            self._weighed(couple) if recalled is None else Weighed(recalled, recalled),
            doubts,
            tied >= set(couple),
        )
        found = differences(self._comparisons.places(couple)) if verdict == "odd" else ()
        return Pair(couple, verdict, round(score, 3), found)


def bears_on(fault: Notice, couple: Couple) -> bool:
    """A fault that names no sock spoils the whole photo, unless it is about socks that were not found."""
    return bool({*fault.socks} & {*couple}) if fault.socks else fault.code not in ("stacked", "crowded")
