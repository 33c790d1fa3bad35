"""A whole round as one move, put together from those that play it step by step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sockcheck.game import moves
from sockcheck.game.events import Event
from sockcheck.game.fold import fold
from sockcheck.game.round.clusters import overview_of
from sockcheck.game.round.owners import seated_owners
from sockcheck.game.round.picture import JudgedPicture
from sockcheck.game.round.spread import NOTHING, Spread, typed_spread
from sockcheck.game.rules.errors import InvalidMove
from sockcheck.game.rules.scoring import Count
from sockcheck.game.state import Game, OpenRound
from sockcheck.game.table.seating import given_seats


@dataclass(frozen=True)
class TablePhoto:
    """`photo` is its id. `seats` has the names clockwise from its bottom, or none if they are as before."""

    picture: JudgedPicture
    photo: str
    seats: Sequence[str] = ()


def play_round(
    game: Game, grabber: str | None, own: Mapping[str, Spread], table: TablePhoto | None = None
) -> list[Event]:
    """Scores or holds the round, in place of anything laid in it.

    A player who is not among the `own` spreads has their cluster on the `table` or, without one, no pairs.
    """
    log = [] if game.open_round == OpenRound() else moves.clear_round(game)
    others = {name: typed_spread(Count()) for name in game.setup.names}
    if table is not None:
        of_table, others = _divided(fold(log, game), table)
        log += of_table
    return log + moves.end_round(fold(log, game), grabber, {**others, **own})


def seats_for(game: Game, names: Sequence[str]) -> Mapping[str, int]:
    """The seats that these names stand for; with none, the game's own. Every player needs one."""
    if names:
        return given_seats(game, names, None)
    if set(game.seats) != set(game.setup.names):
        raise InvalidMove("bad_seating", "Say who sits where in the photo of the table, with `seats`.")
    return game.seats


def _divided(game: Game, table: TablePhoto) -> tuple[list[Event], dict[str, Spread]]:
    """The events that give each cluster to a player, and everyone's spread with the doubt that is left."""
    seats, overview = seats_for(game, table.seats), overview_of(table.picture, table.photo)
    log = [] if seats == game.seats else moves.take_seats(game, seats)
    log += moves.photograph_table(fold(log, game), overview)
    order, bearings = sorted(seats, key=seats.__getitem__), fold(log, game).bearings
    owners, is_clear = seated_owners(table.picture, overview, order, bearings, unmoved=not table.seats)
    log += moves.give_clusters(fold(log, game), owners)
    laid = fold(log, game).open_round.spreads
    spreads = {name: laid.get(name, overview.unseen or NOTHING) for name in game.setup.names}
    if owners and not is_clear:
        spreads = {name: replace(spread, mistrust="grouping") for name, spread in spreads.items()}
    return log, spreads
