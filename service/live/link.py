"""Joins the referee to one saved game: it shows it the pictures, and saves what it orders."""

import threading
from collections.abc import Sequence

from sockcheck.calibration.seats import Corners
from sockcheck.camera.table import Table
from sockcheck.game.events import Event
from sockcheck.game.guard import Seen
from sockcheck.game.moves import Move
from sockcheck.game.round.owners import ANYWHERE, Division, Seat, divide
from sockcheck.game.rules.errors import NotNow
from sockcheck.game.state import Game
from sockcheck.game.table.orders import Count, Name, Order, carry_out
from sockcheck.game.table.referee import CheckNow, Input, Referee, Settled, Wait, step
from sockcheck.game.table.sight import Sight, sight_of
from sockcheck.service.games.album import Album, Snapshot
from sockcheck.service.games.library import Games
from sockcheck.service.games.pictures import picture_of
from sockcheck.service.photos.exports import full_jpeg
from sockcheck.vision.intake import load


class Link:
    """Its methods may be called from any thread."""

    def __init__(
        self, games: Games, album: Album, game_id: str, seats: Sequence[Corners], referee: Referee
    ) -> None:
        self.game_id = game_id
        self.seats = {number: Seat(polygon, "guessed") for number, polygon in enumerate(seats)}
        """Where the players are taken to sit while no drawn seats fit the picture."""
        self.referee = referee
        self.division: Division | None = None
        """Whose pairs are whose in the newest picture."""
        self._games, self._album = games, album
        self._table: Table | None = None
        self._counted: tuple[Division, str] | None = None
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
                        seen = Seen(version=saved.version, minds="everything")
                        self._games.change(self.game_id, self._move(orders), seen)
                except NotNow as refusal:
                    if refusal.code == "moved_on":
                        continue
                    raise
                self.referee = referee
                return orders

    def _sight(self, table: Table) -> Sight:
        game = self._games.get(self.game_id).game
        if self._counted and game.rounds:
            counted, photo = self._counted
            shown = counted.seats_shown(photo, game.rounds[-1].spreads)
            self.seats |= {game.seats[name]: seat for name, seat in shown.items() if name in game.seats}
        drawn = {number: Seat(polygon, "drawn") for number, polygon in enumerate(table.seats)}
        seats = {
            name: (drawn or self.seats).get(game.seats.get(name, -1), ANYWHERE) for name in game.setup.names
        }
        self._table, self.division = table, divide(picture_of(table.report, table.monster), seats)
        return sight_of(self.division, clear=table.clear, hands=bool(table.blocked.any()))

    def _move(self, orders: Sequence[Order]) -> Move:
        table, division = self._table, self.division
        if table is None or division is None or isinstance(orders[0], Name):
            return lambda game: carry_out(game, orders, None, None)

        def move(game: Game, photos: Sequence[str]) -> list[Event]:
            self._counted = division, photos[0]
            return carry_out(game, orders, division, photos[0])

        from sockcheck.vision.known.socks import learnt

        socks = tuple(learnt(cutout, "") for cutout in table.cutouts)
        snapshot = Snapshot(table.report, full_jpeg(load(table.pixels)), socks=socks)
        return self._album.keeping(self.game_id, [snapshot], move)
