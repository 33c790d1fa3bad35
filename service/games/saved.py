"""A game as the store knows it: its state, with an id, a version and times."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sockcheck.game.fold import fold
from sockcheck.game.state import Game
from sockcheck.service.games.store import Change


@dataclass(frozen=True)
class Saved:
    """`change` is the move that led here. Times are seconds since 1970."""

    id: str
    game: Game
    change: Change
    created: float
    turn: int
    """The version at which the rounds last moved on or back. Socks laid before it belong to another round."""

    @property
    def version(self) -> int:
        """Rises by one with every change, an undo included."""
        return self.change.version


def replay(game_id: str, changes: Iterable[Change], saved: Saved | None = None) -> Iterator[Saved]:
    """The game after each change, from its start or from `saved` on."""
    for change in changes:
        if saved is None:
            saved = Saved(game_id, fold(change.events), change, change.at, change.version)
        else:
            game = fold(change.events, saved.game)
            turn = saved.turn if _progress(game) == _progress(saved.game) else change.version
            saved = Saved(game_id, game, change, saved.created, turn)
        yield saved


def _progress(game: Game) -> tuple[int, bool]:
    return len(game.rounds), game.phase == "playing"
