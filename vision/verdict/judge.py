"""Weighs the evidence on two socks, and the doubts about them, into a score and a verdict."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sockcheck.vision.compare.evidence import PLAUSIBLE, Evidence
from sockcheck.vision.doubt import CAUSES, Code, Doubt
from sockcheck.vision.layout.pairing import Couple
from sockcheck.vision.models.folder import Bars, models
from sockcheck.vision.report import PairVerdict


class Weighed(NamedTuple):
    """The chance of a match, the best one under any plausible material, and the bars."""

    chance: float
    best_chance: float
    bars: Bars

    @property
    def verdict(self) -> PairVerdict:
        """If nothing were in doubt."""
        if self.best_chance < self.bars.odd:
            return "odd"
        return "match" if self.chance > self.bars.match else "unsure"


class ByNames(NamedTuple):
    """The chance that two recognised socks are of one learnt pair, and whether a person has ruled on them."""

    chance: float
    ruled: bool = False


def weigh(evidence: Evidence) -> Weighed:
    """The judge's opinion of the evidence."""
    opinions = []
    if 1 - evidence.cloth > PLAUSIBLE:
        opinions.append((1 - evidence.cloth, 1 - models().chance("odd tiles", evidence.as_tiles)))
    if evidence.cloth > PLAUSIBLE:
        opinions.append((evidence.cloth, 1 - models().chance("odd cloth", evidence.as_cloth)))
    chance = sum(share * own for share, own in opinions) / sum(share for share, _ in opinions)
    bars = models().bars["cloth" if evidence.cloth > 0.5 else "tiles"]
    return Weighed(chance, max(own for _, own in opinions), bars)


def decide(
    weighed: Weighed, doubts: Collection[Code], names: ByNames | None = None
) -> tuple[PairVerdict, float]:
    """The verdict and the score. One that the photo cannot prove becomes unsure, with an even chance.

    The socks' `names` settle what their looks leave open, but overturn the looks only where a person has
    ruled so.
    """
    if names:
        named = Weighed(names.chance, names.chance, weighed.bars)
        if {named.verdict, weighed.verdict} == {"match", "odd"} and not names.ruled:
            return "unsure", 0.5
        if named.verdict != "unsure":
            weighed, doubts = named, [code for code in doubts if not CAUSES[code].settled_by_names]
    leaning = "match" if weighed.chance > 0.5 else "odd"
    if any(leaning not in CAUSES[code].allows for code in doubts):
        return "unsure", 0.5
    least = 0 if weighed.verdict == "odd" else weighed.bars.odd
    return weighed.verdict, max(weighed.chance, least)


def doubts_on(couple: Couple, doubts: Sequence[Doubt]) -> set[Code]:
    """The causes of the doubts that bear on a couple."""
    return {one.code for one in doubts if {*one.socks} & {*couple} or CAUSES[one.code].everywhere}
