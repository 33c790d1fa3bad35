"""A game as the store knows it: its state, with an id, a version and times."""

from collections.abc import Sequence
from dataclasses import dataclass

from sockcheck.game.events import Event
from sockcheck.game.fold import fold
from sockcheck.game.state import Game


@dataclass(frozen=True)
class Saved:
    """`events` are those of the move that led here. Times are seconds since 1970."""

    id: str
    game: Game
    events: Sequence[Event]
    created: float
    changed: float
    version: int = 1
    """Rises by one with every move, an undo included."""
    turn: int = 1
    """The version at which the rounds last moved on or back. Socks laid before it belong to another round."""
    sender: str | None = None
    """Who made that move, if it was made since the game was last read from the file."""

    def after(self, events: Sequence[Event], at: float, sender: str | None = None) -> "Saved":
        was, game, version = self.game, fold(events, self.game), self.version + 1
        is_same = (len(game.rounds), game.phase == "playing") == (len(was.rounds), was.phase == "playing")
        return Saved(
            self.id, game, events, self.created, at, version, self.turn if is_same else version, sender
        )


def begun(game_id: str, events: Sequence[Event], at: float) -> Saved:
    return Saved(game_id, fold(events), events, at, at)
