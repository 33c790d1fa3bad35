"""Joins the referee to a saved game: it shows it the pictures, and saves the events that follow."""

import threading
from collections.abc import Sequence
from contextlib import suppress

from sockcheck.calibration.seats import MAX_SEATS, MIN_SEATS, Corners, preset
from sockcheck.camera.table import Table
from sockcheck.game.events import Event
from sockcheck.game.rules.errors import NotNow, StorageError, UnknownGame
from sockcheck.game.state import Game
from sockcheck.game.table.division import ANYWHERE, Seat
from sockcheck.game.table.referee import Gap, Input, Referee, Settled, step
from sockcheck.service.games.guard import Seen, check_round
from sockcheck.service.games.library import Games
from sockcheck.service.games.snapshots import table_snapshot
from sockcheck.service.http.problems import Problem
from sockcheck.service.live.sights import sight_of


class Link:
    """Its methods may be called from any thread. The referee remembers the socks from game to game."""

    def __init__(self, games: Games) -> None:
        self.game_id: str | None = None
        self.saved_seats: Sequence[Corners] = ()
        """The profile's. While it does not fit the picture, they are only a guess."""
        self._games, self._referee = games, Referee()
        self._table: Table | None = None
        self._lock = threading.RLock()

    def now(self) -> tuple[Referee, Game] | None:
        """The game as it stands, if there is one, and the referee once it has caught up with that."""
        with self._lock, suppress(UnknownGame, StorageError):
            if self.game_id is not None:
                saved = self._games.get(self.game_id)
                return step(self._referee, saved.game, (saved.id, saved.turn))[0], saved.game
        return None

    def polygons(self, game: Game) -> Sequence[Corners]:
        """The seats, by their numbers. Without saved ones they are the usual ones."""
        room = max(game.seats.values(), default=0) + 1
        return self.saved_seats or preset(min(max(room, MIN_SEATS), MAX_SEATS))[0]

    def reseat(self, saved_seats: Sequence[Corners]) -> None:
        """A game that is gone, or whose players do not all have one of these seats, is let go."""
        self.saved_seats = saved_seats
        if (now := self.now()) and max(now[1].seats.values(), default=0) < len(self.polygons(now[1])):
            self.tell(Gap())
        else:
            self.game_id = None

    def show(self, table: Table, *, asked: bool = False, afresh: bool = False) -> Sequence[Event]:
        with self._lock:
            if (now := self.now()) is None:
                return []
            referee, game = now
            places = {
                at: Seat(it, "drawn" if table.seats else "guessed")
                for at, it in enumerate(self.polygons(game))
            }
            seats = {name: places.get(game.seats.get(name, -1), ANYWHERE) for name in game.setup.names}
            self._table = table
            sight = sight_of(table, seats if table.seats else {**seats, **referee.seats_shown})
            return self.tell(Settled(sight, asked, afresh))

    def tell(self, happening: Input = None, round: int | None = None) -> Sequence[Event]:
        """Takes one step, and gives the events that were saved."""
        with self._lock:
            if self.game_id is None:
                raise Problem(409, "no_game", "Give the camera a game to referee first.")
            saved = self._games.get(self.game_id)
            check_round(saved.game, round)
            referee, log = step(self._referee, saved.game, (saved.id, saved.turn), happening)
            if log:
                table, sight = self._table, referee.sight
                is_shown = any(event.kind in ("pairs_laid", "decider_tried") for event in log)
                shown = [table_snapshot(table, sight.photo)] if is_shown and table and sight else []
                try:
                    seen = Seen(version=saved.version, minds="everything")
                    self._games.change(saved.id, lambda _: log, seen, snapshots=shown)
                except NotNow:
                    return self.tell(happening, round)
            self._referee = referee
            return log
