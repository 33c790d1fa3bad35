"""Joins the referee to one saved game: it shows it the pictures, and carries out its orders."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sockcheck.calibration.seats import Corners
from sockcheck.camera.table import Place, Table
from sockcheck.game import moves
from sockcheck.game.errors import NotNow
from sockcheck.game.events import Event
from sockcheck.game.fold import fold
from sockcheck.game.guard import Seen
from sockcheck.game.moves import Move
from sockcheck.game.spread import Spread
from sockcheck.game.state import Game
from sockcheck.service.games.album import Album, Snapshot
from sockcheck.service.games.library import Games
from sockcheck.service.games.spreads import seat_spread
from sockcheck.service.live.referee import (
    CheckNow,
    Count,
    Input,
    Name,
    Order,
    Referee,
    Settled,
    Try,
    Wait,
    step,
)
from sockcheck.service.live.seating import Seats, is_in_doubt
from sockcheck.service.live.sight import Sight, sight_of
from sockcheck.service.photos.exports import full_jpeg
from sockcheck.vision.intake import load


class Link:
    """Its methods may be called from any thread."""

    def __init__(
        self, games: Games, album: Album, game_id: str, seats: Sequence[Corners], referee: Referee
    ) -> None:
        self.game_id = game_id
        self.seats = Seats(seats)
        self.referee = referee
        self.places: dict[int, list[Place]] = {}
        """What lay in each seat in the newest picture."""
        self._games, self._album = games, album
        self._table: Table | None = None
        self._lock = threading.RLock()

    def now(self) -> tuple[Referee, Game]:
        """The game as it stands, and the referee as it will be once it has caught up with that."""
        with self._lock:
            saved = self._games.get(self.game_id)
            referee, orders = step(self.referee, saved.game, saved.turn, Wait())
            return self.referee if orders else referee, saved.game

    def show(self, table: Table) -> None:
        with self._lock:
            self.tell(Settled(self._sight(table)))

    def check_now(self, table: Table, *, afresh: bool) -> bool:
        """Whether the table's pairs were counted."""
        with self._lock:
            orders = self.tell(CheckNow(self._sight(table), afresh))
        return any(isinstance(order, Count) for order in orders)

    def tell(self, happening: Input, round: int | None = None) -> list[Order]:
        """Takes one step, and gives the orders that were carried out."""
        with self._lock:
            while True:
                saved = self._games.get(self.game_id)
                Seen(round).check_round(saved.game)
                referee, orders = step(self.referee, saved.game, saved.turn, happening)
                try:
                    if orders:
                        self._games.change(
                            self.game_id, self._move(orders), Seen(None, saved.version, "everything")
                        )
                except NotNow as refusal:
                    if refusal.code == "moved_on":
                        continue
                    raise
                self.referee = referee
                return orders

    def _sight(self, table: Table) -> Sight:
        game = self._games.get(self.game_id).game
        self._table, self.places = table, self.seats.places(table, game.seats.values())
        return sight_of(table, self._by_player(game))

    def _by_player(self, game: Game) -> Mapping[str, Sequence[Place]]:
        return {name: self.places.get(game.seats.get(name, -1), []) for name in game.setup.names}

    def _move(self, orders: Sequence[Order]) -> Move:
        """All the orders of a step, as one move."""
        if isinstance(naming := orders[0], Name):
            return lambda game: [
                *(moves.clear_round(game) if naming.anew else []),
                *moves.grab(game, naming.grabber),
            ]
        table = self._table
        assert table is not None, "only a picture is counted or tried"

        def move(game: Game, photo: str) -> list[Event]:
            # The camera's count takes the place of a photo of the table.
            log = moves.clear_round(game) if game.open_round.overview else []
            for order in orders:
                if isinstance(order, Count):
                    log += moves.end_round(fold(log, game), order.grabber, self._spreads(game, table, photo))
                elif isinstance(order, Try):
                    socks = [sock for pair in order.pairs for sock in pair.socks]
                    spread = seat_spread(table.report, photo, socks, ())
                    log += moves.decide_by_camera(fold(log, game), order.player, spread)
            return log

        return self._album.keeping(self.game_id, Snapshot(table.report, full_jpeg(load(table.pixels))), move)

    def _spreads(self, game: Game, table: Table, photo: str) -> dict[str, Spread]:
        places, spreads = self._by_player(game), {}
        doubted = is_in_doubt(table, places.values())
        for name, own in places.items():
            socks = {sock for place in own for sock in table.socks_in(place)}
            spread = seat_spread(table.report, photo, socks, [box for place in own for box in place.stacks])
            spreads[name] = replace(spread, mistrust="grouping") if doubted else spread
        return spreads
