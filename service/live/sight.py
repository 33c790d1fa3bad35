"""One settled picture, reduced to what the referee decides by."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from sockcheck.camera.changes import NUDGE_SHARE
from sockcheck.camera.table import Place, Spot, Table, in_middle, spot_of
from sockcheck.service.games.spreads import is_poor, is_ungrouped
from sockcheck.vision.report import PairVerdict


@dataclass(frozen=True)
class SeenPair:
    """A pair in a player's seat: its socks' ids in the report, and where they lie."""

    player: str
    verdict: PairVerdict
    socks: tuple[int, int]
    spots: tuple[Spot, Spot]


@dataclass(frozen=True)
class Sight:
    """The players' seats and the monster token."""

    pairs: tuple[SeenPair, ...] = ()
    stackers: frozenset[str] = frozenset()
    """The players with socks on top of each other."""
    clear: bool = True
    """No hand or motion keeps any sock from view."""
    poor: bool = False
    """So dark or blurred that a seat may only seem empty."""
    ungrouped: bool = False
    """The pipeline could not tell which pairs lie together."""
    token: Spot | None = None
    """Where the token lies, unless that is in the middle."""
    token_back: bool = True
    """The token is in the middle, or plainly off the table."""
    holder: str | None = None
    """The player in whose seat the token lies."""

    @property
    def legible(self) -> bool:
        """Whether a sock that it does not show is really not there."""
        return self.clear and not self.poor

    def count(self, player: str) -> int:
        return sum(pair.player == player for pair in self.pairs)

    @property
    def spots(self) -> list[Spot]:
        return [spot for pair in self.pairs for spot in pair.spots]


def sight_of(table: Table, places: Mapping[str, Sequence[Place]]) -> Sight:
    """`places` holds each player's parts of the table."""
    report, token = table.report, table.monster
    spots = {sock.id: spot_of(sock.box, report) for sock in report.socks}
    owned = [(name, place) for name in places for place in places[name]]
    home = token is not None and in_middle(token, report)
    return Sight(
        pairs=tuple(
            SeenPair(name, pair.verdict, pair.socks, (spots[pair.socks[0]], spots[pair.socks[1]]))
            for name, place in owned
            for pair in (report.pairs[index] for index in place.pairs)
        ),
        stackers=frozenset(name for name, place in owned if place.stacks),
        clear=table.clear,
        poor=is_poor(report),
        ungrouped=is_ungrouped(report),
        token=None if home else token,
        token_back=home or (token is None and not table.blocked.any()),
        holder=next((name for name, place in owned if place.monster), None),
    )


def is_among(spot: Spot, spots: Iterable[Spot]) -> bool:
    """Whether a sock lies where one of these did."""
    return any(math.dist(spot, other) < NUDGE_SHARE / 2 for other in spots)
