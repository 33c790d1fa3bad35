"""The one record that comparing two socks gives: measures for each material that they may be of."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.align import Overlay
from sockcheck.vision.compare.cloth import AsCloth, as_cloth, compare_cloth
from sockcheck.vision.compare.excuses import excuse_for
from sockcheck.vision.compare.lighting import UNLIKE_LIGHT, Lit, in_one_light, step_between
from sockcheck.vision.compare.tiles import MOST_NETWORK_ODDS, Comparison, compare
from sockcheck.vision.describe.description import Description
from sockcheck.vision.describe.palette import contrasts
from sockcheck.vision.describe.thumbnails import unlikeness
from sockcheck.vision.doubt import Code
from sockcheck.vision.layout.pairing import Couple

PLAUSIBLE = 0.05
"""The chance from which a material is considered."""
REFITTED_ODDS = -1.5
"""The comparer's log odds above which two tiles are overlaid once more, by their prints alone."""


class AsTiles(NamedTuple):
    """What tells two tiles apart."""

    comparer: float
    """Its log odds that they differ."""
    refit: float
    """How much lower those are once the prints alone are fitted, as an outline may take in some table."""
    hidden_odds: float
    """The lower of the two, times the chance that a tile is not all there."""
    missing: float
    """That chance."""


class Evidence:
    """What can be measured of two socks. Each measure is taken when it is first asked for."""

    def __init__(self, first: Description, second: Description, *, two_photos: bool = False) -> None:
        self.seen, self._two_photos = (first, second), two_photos
        self.cloth = (first.cutout.sock.cloth + second.cutout.sock.cloth) / 2
        """The chance that they are of cloth."""
        self._missing = 1 - min(first.cutout.intact, second.cutout.intact)

    @cached_property
    def as_cloth(self) -> AsCloth:
        """The measures if they are cloth."""
        return as_cloth(*self._lit, self._two_photos)

    @cached_property
    def as_tiles(self) -> AsTiles:
        """The measures if they are cardboard."""
        first, second = (
            min(max(fit.oddness, -MOST_NETWORK_ODDS), MOST_NETWORK_ODDS)
            for fit in (self._overlaid, self._refitted)
        )
        return AsTiles(first, first - second, second * self._missing, self._missing)

    @cached_property
    def places(self) -> Comparison:
        """Where they differ, taken for the likelier material."""
        return (
            compare_cloth(self._lit.first.cloth, self._lit.second.cloth)
            if self.cloth > 0.5
            else self._overlaid
        )

    @cached_property
    def excuse(self) -> Code | None:
        """What explains the place where they differ most, if anything but the socks does."""
        excuse = excuse_for(*self.seen, self.places)
        # Cloth is not overlaid exactly, so the light must also explain its colours as a whole.
        return None if excuse == "uneven_light" and self.cloth > 0.5 and not self._lit.step else excuse

    @property
    def in_unlike_light(self) -> bool:
        """Whether the light on them differs much, and that shows in their colours."""
        return self._lit.step > UNLIKE_LIGHT

    @property
    def evened(self) -> tuple[Description, Description]:
        """The two socks, with the light evened out if that makes them more alike."""
        return self._lit.first, self._lit.second

    @property
    def overlay(self) -> Overlay:
        """The second tile as it fits the first best."""
        return self._refitted.overlay

    @cached_property
    def _overlaid(self) -> Comparison:
        """As they were seen, or evenly lit if they are more alike so. A change of ink survives both."""
        first, second = self.seen
        seen = compare(first.cutout, second.cutout)
        if seen.oddness < REFITTED_ODDS or step_between(*self.seen) < UNLIKE_LIGHT:
            return seen
        return min(
            seen, compare(first.evenly_lit.cutout, second.evenly_lit.cutout), key=lambda one: one.oddness
        )

    @cached_property
    def _lit(self) -> Lit:
        return in_one_light(*self.seen)

    @cached_property
    def _refitted(self) -> Comparison:
        seen = self._overlaid
        if seen.oddness < REFITTED_ODDS:
            return seen
        again = compare(seen.first, seen.second, seen.overlay)
        # Between whole tiles, a fit that leaves a doubt has only squeezed one print towards the other.
        bar = seen.oddness if self._missing > 0.5 else REFITTED_ODDS
        return again if again.oddness < bar else seen


class Comparisons(dict[Couple, Evidence]):
    """The evidence on any couple of some socks, so that none is compared twice."""

    def __init__(self, socks: Sequence[Description]) -> None:
        self.socks, self.cutouts = socks, [sock.cutout for sock in socks]

    @cached_property
    def rough_distances(self) -> Array:
        """From each sock to each other: for a tile by its picture, and for cloth by its palette."""
        thumbnails = [sock.thumbnail for sock in self.socks]
        distances = unlikeness(thumbnails, thumbnails)
        if cloth := [at for at, cutout in enumerate(self.cutouts) if cutout.sock.cloth > 0.5]:
            palettes = [sock.palette for sock in self.socks]
            distances[cloth] = contrasts([palettes[at] for at in cloth], palettes).sum(2)
        np.fill_diagonal(distances, np.inf)
        return distances

    def __missing__(self, couple: Couple) -> Evidence:
        return self.setdefault(couple, Evidence(self.socks[couple[0]], self.socks[couple[1]]))
