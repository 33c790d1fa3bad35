"""One settled picture from the camera, and how a pair or the table is known again in another."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sockcheck.game.round.geometry import centre
from sockcheck.game.round.spread import Laid
from sockcheck.game.table.division import Division, Owners

Look = NDArray[np.float32]
"""A part of a picture, reduced to a few cells: (h, w, 3), RGB in levels of 255."""

SAME_LOOK = 0.9
"""The correlation from which two looks are of one pair. It is over 0.94 after a bump in another light."""
UNTOUCHED_LOOK = 0.97
"""The same for a pair that nobody has touched. One that was laid again in its old place can reach 0.94."""
SAME_DESIGN = 0.85
"""The same for their designs. One pair that was moved and turned, in a dimmer light, keeps 0.89 or more."""
REACH_SHARE = 0.08
"""The share of the picture's long side by which a nudge, or a bump of the camera, may shift a pair."""
SAME_COLOUR, SAME_SURFACE_SHARE = 0.2, 0.5
"""The logarithm by which a cell's channels may differ, and the share of cells that one table keeps so."""
MOST_GAIN = 0.5
"""The logarithm by which the exposure may change over one table."""


@dataclass(frozen=True, eq=False)
class SeenPair:
    """A pair and whose it may be. `spot` is in shares of the picture's long side.

    `look` is that of its place, and `design` that of its socks alone, each turned upright.
    """

    laid: Laid
    owners: Owners
    spot: complex
    look: Look
    design: Look

    @property
    def may_match(self) -> bool:
        return self.laid.verdict != "odd"

    def is_among(self, pairs: Iterable["SeenPair"], likeness: float = SAME_LOOK) -> bool:
        """Whether one of these lay about here and looked the same."""
        near = (pair for pair in pairs if abs(pair.spot - self.spot) < REACH_SHARE)
        return any(_correlation(self.look, pair.look) > likeness for pair in near)

    def may_be_among(self, pairs: Iterable["SeenPair"]) -> bool:
        """Whether it could be one of these, moved or turned."""
        return any(_correlation(self.design, pair.design) > SAME_DESIGN for pair in pairs)


@dataclass(frozen=True, eq=False)
class Sight:
    """`photo` is the picture's id. `surface` is its look, and `looks` has each pair's two, by id."""

    division: Division
    photo: str
    surface: Look
    looks: Mapping[str, tuple[Look, Look]]
    clear: bool = True
    """No hand or motion keeps any sock from view."""
    hands: bool = False
    """Something moves or a hand is in view, if only away from the socks."""

    @property
    def poor(self) -> bool:
        """Whether it is so dark or blurred that a seat may only seem empty."""
        return self.division.picture.mistrust == "poor_photo"

    @property
    def legible(self) -> bool:
        """Whether a sock that it does not show is really not there."""
        return self.clear and not self.poor

    @cached_property
    def pairs(self) -> tuple[SeenPair, ...]:
        """Also those that are most likely nobody's."""
        picture, owners = self.division.picture, self.division.owners
        return tuple(
            SeenPair(it, owners[it.id], centre(picture.box_of(it)) / max(picture.size), *self.looks[it.id])
            for it in picture.pairs
        )

    @property
    def token(self) -> complex | None:
        """Where the monster token lies, as for a pair's `spot`."""
        picture = self.division.picture
        return picture.token and picture.token / max(picture.size)

    @property
    def token_is_back(self) -> bool:
        """Whether it is in the middle, or plainly off the table."""
        picture = self.division.picture
        return not self.hands if picture.token is None else picture.is_in_middle(picture.token)

    @property
    def stackers(self) -> set[str | None]:
        """The players with socks on top of each other."""
        singles, owners = self.division.picture.singles, self.division.owners
        return {owners[laid.id][0] for laid in singles if laid.seen == "stacked"} - {None}


def _correlation(one: Look, other: Look) -> float:
    one, other = one - one.mean(axis=(0, 1)), other - other.mean(axis=(0, 1))
    return float(np.vdot(one, other) / (np.linalg.norm(one) * np.linalg.norm(other) or 1))


def is_same_surface(one: Look, other: Look) -> bool:
    """Whether two pictures show one table, with whatever lies on it. A bump changes too little to matter."""
    ratios = np.log((one + 8) / (other + 8))
    gain = np.clip(np.median(ratios), -MOST_GAIN, MOST_GAIN)
    return bool((np.abs(ratios - gain).max(axis=2) < SAME_COLOUR).mean() >= SAME_SURFACE_SHARE)
