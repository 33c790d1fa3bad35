"""Weighs the evidence on a pair into a chance that it matches, and that chance into a verdict."""

from collections.abc import Callable
from functools import cache

import numpy as np

from sockcheck.vision.compare.cutout import Look
from sockcheck.vision.compare.knit import Knit, boldness, cloth_opinion, compare_cloth, knit_of
from sockcheck.vision.compare.tiles import Comparison, compare
from sockcheck.vision.compare.yarn import Yarn, yarn_evidence, yarn_of
from sockcheck.vision.find.scene import fabric_share
from sockcheck.vision.layout.pairing import Couple
from sockcheck.vision.models.loader import run
from sockcheck.vision.report import Pair
from sockcheck.vision.verdict.explain import differences

MATCH_ABOVE = 0.75
ODD_BELOW = 0.2
"""Between these two chances a pair is unsure, since a wrong verdict is worse than a question."""
DOUBTFUL_MATERIAL = 0.15, 0.5
"""Between these chances of being fabric, a pair is judged both ways, and the two scores are blended.
They lean towards fabric, as cloth taken for cardboard is called odd for every wrinkle."""
WORTH_THE_YARN = -3.0, 4.0
"""The knit's log odds between which the yarn, which is slow to describe, is asked too."""
YARN_WEIGHT, YARN_DISTANCE, YARN_SLOPE, YARN_BOUNDS = 0.4, 0.51, 50.0, (-1.8, 3.0)
"""The share of the yarn's own log odds that counts, and the log odds, within bounds, for each unit of
its plain distance from the second number.

Rendered yarn is too uniform to fit these on. They were chosen by looking at the real test photos.
"""
PLAIN_TO_BOLD = 0.25, 0.4
"""Over this range of boldness a like yarn ceases to speak for a match, as a set's designs share one yarn."""
TILES, KNIT = range(2)
"""Whose log odds the judge is given."""


def _calibrated(source: int, oddness: float) -> float:
    """The log odds that a pair is odd, with that network's overconfidence taken out."""
    return float(run("judge", evidence=np.array([[source, oddness]], np.float32))[0][0])


def _chance_of_match(oddness: float) -> float:
    return float(1 / (1 + np.exp(min(oddness, 50))))


class Judge:
    """Judges couples of one photo's socks, and does no costly piece of the work twice."""

    def __init__(self, looks: list[Look]) -> None:
        self._looks = looks
        self._fabric = fabric_share([look.sock for look in looks])
        self._knit: Callable[[int], Knit] = cache(lambda index: knit_of(looks[index]))
        self._yarn: Callable[[int], Yarn] = cache(lambda i: yarn_of(looks[i].detail, looks[i].mask))
        self._as_tiles: Callable[[int, int], Comparison] = cache(lambda a, b: compare(looks[a], looks[b]))
        self._chances: dict[Couple, tuple[float, bool]] = {}

    def chance(self, couple: Couple) -> float:
        """The chance that the two socks match."""
        return self._weigh(couple)[0]

    def pair(self, couple: Couple, may_match: bool = True, may_be_odd: bool = True) -> Pair:
        """The verdict. One that the photo cannot prove becomes unsure, with an even chance."""
        chance, fabric = self._weigh(couple)
        if (chance > 0.5 and not may_match) or (chance < 0.5 and not may_be_odd):
            chance = 0.5
        if chance < ODD_BELOW:
            seen = compare_cloth(*map(self._knit, couple)) if fabric else self._as_tiles(*couple)
            return Pair(couple, "odd", round(chance, 3), differences(seen))
        return Pair(couple, "match" if chance > MATCH_ABOVE else "unsure", round(chance, 3), ())

    def _as_fabric(self, couple: Couple) -> float:
        cells = [self._knit(index).cells for index in couple]
        oddness = _calibrated(KNIT, cloth_opinion(*cells)[0])
        if WORTH_THE_YARN[0] < oddness < WORTH_THE_YARN[1]:
            yarn, distance = yarn_evidence(*map(self._yarn, couple))
            against = yarn * YARN_WEIGHT + np.clip((distance - YARN_DISTANCE) * YARN_SLOPE, *YARN_BOUNDS)
            oddness += max(against, against * np.interp(boldness(*cells), PLAIN_TO_BOLD, (1, 0)))
        return _chance_of_match(oddness)

    def _weigh(self, couple: Couple) -> tuple[float, bool]:
        """The chance of a match, and whether it rests mostly on taking the socks for fabric."""
        if couple not in self._chances:
            # One table mostly holds one material, so the other socks have half the say.
            own = fabric_share([self._looks[index].sock for index in couple])
            share, chance = float(np.interp((own + self._fabric) / 2, DOUBTFUL_MATERIAL, (0, 1))), 0.0
            if share > 0:
                chance += share * self._as_fabric(couple)
            if share < 1:
                chance += (1 - share) * _chance_of_match(_calibrated(TILES, self._as_tiles(*couple).oddness))
            self._chances[couple] = chance, share > 0.5
        return self._chances[couple]
