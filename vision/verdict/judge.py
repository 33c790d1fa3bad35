"""Weighs the evidence on two socks, and the doubts about them, into a score and a verdict."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sockcheck.vision.compare.evidence import PLAUSIBLE, Evidence
from sockcheck.vision.layout.pairing import Couple
from sockcheck.vision.models.folder import Bars, models
from sockcheck.vision.report import Code, Notice, PairVerdict

HIDING: frozenset[Code] = frozenset({"stacked", "glare", "covered", "hand"})
"""Doubts that part of a sock is out of sight."""
STILL_ODD: frozenset[Code] = HIDING | {"greyscale", "coloured_light"}
"""Doubts under which a difference that shows is still a difference. Under no doubt is a pair a match."""
SETTLED_BY_NAMES: frozenset[Code] = HIDING - {"hand"} | {"unclear"}
"""Doubts that do not matter once both socks are recognised."""
WHOLE_PHOTO: frozenset[Code] = frozenset({"dark", "blurred", "greyscale", "coloured_light"})


class Weighed(NamedTuple):
    """The chance of a match, that under the plausible material that is kindest to the pair, and the bars."""

    chance: float
    kindest: float
    bars: Bars

    @property
    def verdict(self) -> PairVerdict:
        """If nothing were in doubt."""
        return (
            "odd" if self.kindest < self.bars.odd else "match" if self.chance > self.bars.match else "unsure"
        )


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
    weighed: Weighed, doubts: Collection[Code], unlaid: bool = False, names: ByNames | None = None
) -> tuple[PairVerdict, float]:
    """The verdict and the score. One that the photo cannot prove becomes unsure, with an even chance.

    Two socks that may be `unlaid`, not laid together, cost nobody a peg for being odd. Their `names` settle
    what their looks leave open, but overturn the looks only where a person has ruled so.
    """
    if names:
        named = Weighed(names.chance, names.chance, weighed.bars)
        if {named.verdict, weighed.verdict} == {"match", "odd"} and not names.ruled:
            return "unsure", 0.5
        if named.verdict != "unsure":
            weighed, doubts = named, {*doubts} - SETTLED_BY_NAMES
    may_be_odd = STILL_ODD.issuperset(doubts) and not unlaid
    if doubts if weighed.chance > 0.5 else not may_be_odd:
        return "unsure", 0.5
    return weighed.verdict, weighed.chance if weighed.verdict == "odd" else max(
        weighed.chance, weighed.bars.odd
    )


def doubts_on(couple: Couple, faults: Sequence[Notice]) -> set[Code]:
    """The faults that bear on a couple. One that names no sock may be about socks that were not found."""
    return {fault.code for fault in faults if {*fault.socks} & {*couple} or fault.code in WHOLE_PHOTO}
