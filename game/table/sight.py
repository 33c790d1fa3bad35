"""One settled picture from the camera, reduced to what the referee decides by."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from sockcheck.game.round.geometry import centre
from sockcheck.game.round.owners import Division, Owners
from sockcheck.game.round.spread import Laid

Spot = tuple[float, float]
"""A point, in fractions of the picture's width and height."""

SAME_SPOT_SHARE = 0.02
"""The share of the picture within which a sock lies where it did."""
NUDGE_SHARE = 0.04
"""The same for the token, which is lifted and put down again."""


@dataclass(frozen=True)
class SeenPair:
    """A pair, whose it may be, and where its socks lie."""

    laid: Laid
    owners: Owners
    spots: tuple[Spot, ...]

    @property
    def may_match(self) -> bool:
        return self.laid.verdict != "odd"


@dataclass(frozen=True)
class Sight:
    """The players' pairs and the monster token."""

    pairs: tuple[SeenPair, ...] = ()
    strays: tuple[SeenPair, ...] = ()
    """Pairs that are most likely nobody's."""
    stackers: frozenset[str] = frozenset()
    """The players with socks on top of each other."""
    may_have_more: frozenset[str] = frozenset()
    """The players of whom a pair may have been missed."""
    clear: bool = True
    """No hand or motion keeps any sock from view."""
    poor: bool = False
    """So dark or blurred that a seat may only seem empty."""
    ungrouped: bool = False
    """It could not be told which pairs lie together."""
    token: Spot | None = None
    """Where the token lies, unless that is in the middle."""
    token_back: bool = True
    """The token is in the middle, or plainly off the table."""
    holder: str | None = None
    """The player who has the token."""

    @property
    def legible(self) -> bool:
        """Whether a sock that it does not show is really not there."""
        return self.clear and not self.poor

    @property
    def all_pairs(self) -> tuple[SeenPair, ...]:
        return (*self.pairs, *self.strays)

    @property
    def spots(self) -> list[Spot]:
        return [spot for pair in self.pairs for spot in pair.spots]

    def count(self, player: str) -> int:
        return sum(pair.owners[0] == player for pair in self.pairs)


def sight_of(division: Division, *, clear: bool, hands: bool) -> Sight:
    """With `hands`, something moves or a hand is in view, if only away from the socks."""
    picture, owners = division.picture, division.owners

    def spot(point: complex) -> Spot:
        return point.real / picture.size[0], point.imag / picture.size[1]

    pairs = [
        SeenPair(pair, owners[pair.id], tuple(spot(centre(picture.socks[sock])) for sock in pair.socks))
        for pair in picture.pairs
    ]
    stackers = {owners[laid.id][0] for laid in picture.singles if laid.seen == "stacked"}
    missing = (
        set(division.seats) if picture.mistrust else {it for laid in picture.missed for it in owners[laid.id]}
    )
    is_home = picture.token is not None and picture.is_in_middle(picture.token)
    return Sight(
        pairs=tuple(pair for pair in pairs if pair.owners[0] is not None),
        strays=tuple(pair for pair in pairs if pair.owners[0] is None),
        stackers=frozenset(filter(None, stackers)),
        may_have_more=frozenset(filter(None, missing)),
        clear=clear,
        poor=picture.mistrust == "poor_photo",
        ungrouped=picture.is_ungrouped,
        token=None if picture.token is None or is_home else spot(picture.token),
        token_back=is_home or (picture.token is None and not hands),
        holder=division.holder,
    )


def is_among(spot: Spot, spots: Iterable[Spot]) -> bool:
    """Whether a sock lies where one of these did."""
    return any(math.dist(spot, other) < SAME_SPOT_SHARE for other in spots)


def was_moved(old: Spot, new: Spot | None) -> bool:
    """Whether the token is seen, and more than a nudge from where it was."""
    return new is not None and math.dist(old, new) > NUDGE_SHARE
