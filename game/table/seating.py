"""Who takes which seat under the camera. `room` is the number of seats, or None if none are drawn."""

from collections.abc import Mapping, Sequence

from sockcheck.game.rules.errors import InvalidMove, NotNow
from sockcheck.game.rules.setup import MOST_PLAYERS, Player
from sockcheck.game.state import Game

Sitters = Sequence[str | None]
"""Who sat in each seat, from game to game: a player's picture or, with none, their name."""


def given_seats(game: Game, names: Sequence[str | None], room: int | None) -> dict[str, int]:
    """Each player's seat, from the name in each seat."""
    if sorted(name for name in names if name is not None) != sorted(game.setup.names):
        raise InvalidMove("bad_seating", "Give each of the game's players exactly one seat.")
    seats = {name: seat for seat, name in enumerate(names) if name is not None}
    if max(seats.values()) >= (room or MOST_PLAYERS):
        raise NotNow("too_few_seats", f"The camera has {room} seats. Set more, or none, first.")
    return seats


def usual_seats(game: Game, sitters: Sitters, room: int | None) -> dict[str, int]:
    """The game's own seats if they fit. Else the `sitters` stay put, and the others fill up in order."""
    if set(game.seats) == set(game.setup.names) and max(game.seats.values()) < (room or MOST_PLAYERS):
        return dict(game.seats)
    players = game.setup.players
    order = usual_order([_known_as(player) for player in players], sitters, room or 0)
    return given_seats(game, [None if at is None else players[at].name for at in order], room)


def usual_order(players: Sequence[str], sitters: Sitters, room: int) -> list[int | None]:
    """For each seat, the index of its player. Those without room get seats beyond it."""
    standing = list(range(len(players)))
    order: list[int | None] = [None] * max(room, len(players))
    for seat, sitter in enumerate(sitters[: len(order)]):
        if (regular := next((at for at in standing if players[at] == sitter), None)) is not None:
            order[seat] = regular
            standing.remove(regular)
    for newcomer in standing:
        order[order.index(None)] = newcomer
    return order


def sitters_in(game: Game, seats: Mapping[str, int]) -> tuple[str | None, ...]:
    """What the next game is to know of these seats."""
    sitters = {seat: _known_as(game.setup.player(name)) for name, seat in seats.items()}
    return tuple(sitters.get(seat) for seat in range(max(sitters) + 1))


def _known_as(player: Player) -> str:
    return player.picture or player.name
