"""The one record that comparing two socks gives: measures for each material that they may be of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, NamedTuple

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.align import Overlay
from sockcheck.vision.compare.cutout import Look
from sockcheck.vision.compare.knit import Knit, boldness, cloth_oddness, compare_cloth, knit_of
from sockcheck.vision.compare.palette import Palette, palette_of
from sockcheck.vision.compare.thumbnails import thumbnail_of
from sockcheck.vision.compare.tiles import Comparison, compare
from sockcheck.vision.compare.yarn import Yarn, plainness, yarn_of, yarn_opinion
from sockcheck.vision.layout.pairing import Couple
from sockcheck.vision.models.folder import models

PLAUSIBLE = 0.05
"""The chance from which a material is considered."""
WORTH_A_REFIT = -1.5, 7.0
"""The comparer's log odds between which two tiles are overlaid once more, by their prints alone."""
WORTH_THE_YARN = -3.0, 4.0
"""The knit's log odds between which the yarn, which is slow to describe, is asked too."""
MOST_ODDS = 10.0
"""A network's log odds beyond this say no more."""


class AsTiles(NamedTuple):
    """What tells two tiles apart."""

    comparer: float
    """Its log odds that they differ."""
    refit: float
    """How much lower those are once the prints alone are fitted, as an outline may take in some table."""
    veiled: float
    """The lower of the two, times the chance that a tile is not all there."""
    missing: float
    """That chance."""


class AsCloth(NamedTuple):
    """What tells two fabric socks apart."""

    knit: float
    """Its log odds that they differ."""
    veiled: float
    """Those, times the chance that a sock is not all there."""
    missing: float
    """That chance."""


@dataclass(frozen=True)
class Evidence:
    """The chance that two socks are `cloth`, and the measures for each material that is plausible."""

    cloth: float
    as_tiles: AsTiles | None
    as_cloth: AsCloth | None
    yarn: float = 0.0
    """The log odds that their yarn adds, if they are cloth."""


def bounded(network: Literal["comparer", "knit-matcher"], odds: float) -> float:
    """A network's log odds, as the judge takes them."""
    return min(max(models().calibrated(network, odds), -MOST_ODDS), MOST_ODDS)


@dataclass(frozen=True)
class Described:
    """A sock's look, and each description of it once that is asked for."""

    look: Look

    @cached_property
    def thumbnail(self) -> Array:
        return thumbnail_of(self.look)

    @cached_property
    def palette(self) -> Palette:
        return palette_of(self.look)

    @cached_property
    def knit(self) -> Knit:
        return knit_of(self.look)

    @cached_property
    def yarn(self) -> Yarn:
        return yarn_of(self.look.detail, self.look.mask)


class Comparisons:
    """Compares couples of some socks, and does no costly piece of the work twice."""

    def __init__(self, socks: Sequence[Described]) -> None:
        self.socks = socks
        self.looks = looks = [sock.look for sock in socks]
        self._overlaid: Callable[[Couple], Comparison] = cache(
            lambda two: compare(looks[two[0]], looks[two[1]])
        )
        self._refitted: Callable[[Couple], Comparison] = cache(self._refit)
        self.evidence: Callable[[Couple], Evidence] = cache(self._evidence)
        """All that was measured of the two."""

    def _evidence(self, couple: Couple) -> Evidence:
        cloth = self._cloth(couple)
        as_cloth = self.as_cloth(couple) if cloth > PLAUSIBLE else None
        return Evidence(
            cloth,
            self.as_tiles(couple) if 1 - cloth > PLAUSIBLE else None,
            as_cloth,
            self._yarn(couple, as_cloth.knit) if as_cloth else 0.0,
        )

    def places(self, couple: Couple) -> Comparison:
        """Where they differ, taken for the likelier material."""
        return (
            compare_cloth(*(self.socks[at].knit for at in couple))
            if self._cloth(couple) > 0.5
            else self._overlaid(couple)
        )

    def as_tiles(self, couple: Couple) -> AsTiles:
        """The measures if they are cardboard."""
        first, second = (bounded("comparer", fit(couple).oddness) for fit in (self._overlaid, self._refitted))
        missing = self._missing(couple)
        return AsTiles(first, first - second, second * missing, missing)

    def overlay(self, couple: Couple) -> Overlay:
        """The second tile as it fits the first best."""
        return self._refitted(couple).overlay

    def as_cloth(self, couple: Couple) -> AsCloth:
        """The measures if they are cloth."""
        first, second = (self.socks[at].knit for at in couple)
        knit, missing = bounded("knit-matcher", cloth_oddness(first, second)), self._missing(couple)
        return AsCloth(knit, knit * missing, missing)

    def _refit(self, couple: Couple) -> Comparison:
        seen = self._overlaid(couple)
        if not WORTH_A_REFIT[0] < seen.oddness < WORTH_A_REFIT[1]:
            return seen
        again = compare(seen.first, seen.second, seen.overlay)
        # Between whole tiles, a fit that leaves a doubt has only squeezed one print towards the other.
        bar = seen.oddness if self._missing(couple) > 0.5 else WORTH_A_REFIT[0]
        return again if again.oddness < bar else seen

    def _yarn(self, couple: Couple, knit: float) -> float:
        first, second = (self.socks[at] for at in couple)
        plain = plainness(boldness(first.knit, second.knit))
        if not (plain and WORTH_THE_YARN[0] < knit < WORTH_THE_YARN[1]):
            return 0.0
        return plain * yarn_opinion(first.yarn, second.yarn)

    def _cloth(self, couple: Couple) -> float:
        return sum(self.looks[index].sock.fabric for index in couple) / 2

    def _missing(self, couple: Couple) -> float:
        return 1 - min(self.looks[index].sock.intact for index in couple)
