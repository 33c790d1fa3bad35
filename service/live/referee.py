"""The link between a camera and one game: it notices the grab, fills in the pairs and opens the next round.

The game holds the grabber, the seating and every verdict. Only which round the socks on the table
belong to is kept here.
"""

import math
from collections.abc import Iterable, Sequence

from sockcheck.calibration.seats import Corners
from sockcheck.camera.changes import NUDGE_SHARE, apart, share_left
from sockcheck.camera.table import Place, Spot, Table, in_middle, spot_of
from sockcheck.game import moves
from sockcheck.game.errors import NotNow
from sockcheck.game.events import Event
from sockcheck.game.fold import fold
from sockcheck.game.state import Game
from sockcheck.service.context import Service
from sockcheck.service.games.album import Snapshot
from sockcheck.service.games.picture_moves import decide_by_camera, end_round_by_camera
from sockcheck.service.live.schema import RoundState, Stage
from sockcheck.service.live.seating import Seats
from sockcheck.service.photos.exports import full_jpeg
from sockcheck.vision.intake import load
from sockcheck.vision.report import Pair

# Children may clear the table and start again without a still moment. It has been cleared when less
# than this share of the scored socks lies where it did.
CLEARED_SHARE = 0.25


class Referee:
    """Not thread-safe, but for `state` and `places`, which only read."""

    def __init__(
        self, service: Service, game_id: str, seats: Sequence[Corners], turn: int | None = None
    ) -> None:
        self.game_id = game_id
        self.seats = Seats(seats)
        self.places: dict[int, list[Place]] = {}
        self._service = service
        self.turn = len(self.game().rounds) if turn is None else turn
        """How many rounds had been scored when the socks on the table were laid."""
        self._table: Table | None = None
        self._scored: Table | None = None
        self._leftover: Spot | None = None
        self._untried: Table | None = None
        self._tried: list[tuple[Spot, str]] = []
        """Where socks lie that are no new try in the decider, each with its pair's verdict."""
        self._tied: list[str] = []

    def game(self) -> Game:
        return self._service.games.get(self.game_id).game

    def stage(self, game: Game) -> Stage:
        if game.open_round.stage == "held" or game.unsure_try:
            return "asking"
        if game.open_round.stage == "checking":
            return "checking" if self._wants_pairs(game) else "asking"
        return "searching" if self.turn == len(game.rounds) and game.phase != "finished" else "clearing"

    def state(self, game: Game) -> RoundState:
        stage = self.stage(game)
        full = [name for name in game.setup.names if self._has_full_count(game, name)]
        proposed = full[0] if len(full) == 1 and stage == "searching" and game.phase == "playing" else None
        tied = self._tied if stage == "searching" and game.phase == "decider" else []
        grabber = game.open_round.grabber
        return RoundState(game=self.game_id, stage=stage, proposed=proposed, grabber=grabber, tied=tied)

    def adopt(self, table: Table | None, before: "Referee | None") -> None:
        """Take note of a table without acting on it: a token that is already down names nobody."""
        if before is not None and before.game_id == self.game_id:
            self._leftover, self._tried, self._tied = before._leftover, before._tried, before._tied
        self._table = table
        self.places = self.seats.places(table, self.game().seats.values()) if table else {}
        if table:
            self._note_token(table, leftover=True)

    def grab(self, player: str | None, round: int | None) -> None:
        """A person names the grabber. Whatever was counted in this round is counted again."""

        def move(game: Game) -> list[Event]:
            if game.phase == "playing" and self.stage(game) == "clearing":
                raise NotNow("seats_not_empty", "These socks have been scored. Put them back on the heap.")
            log = moves.clear_round(game) if game.open_round.spreads else []
            return log + moves.grab(fold(log, game), player)

        self._service.games.change(self.game_id, move, round=round)

    def step(self, table: Table | None, *, asked: bool = False) -> None:
        """Act on a new table, or with None on what people did meanwhile. `asked` is "check now"."""
        game = self.game()
        stage = self.stage(game)
        if stage != "clearing":
            self._scored = None
        elif self._scored is None:
            self._scored = self._table or table
        if table is not None:
            self._table, self.places = table, self.seats.places(table, game.seats.values())
        self._untried = (table or self._untried) if game.phase == "decider" else None
        if stage == "clearing" and game.phase != "finished":
            self._open_if_cleared(game)
        if game.phase == "decider":
            # The table that opens the decider may hold its first pair, and one may be laid during a question.
            if self._untried and self.stage(game) == "searching":
                untried, self._untried = self._untried, None
                self._try_decider(game, untried)
        elif table is None or stage == "clearing" or game.phase == "finished":
            return
        elif stage == "searching":
            self._notice_token(game, table)
        elif asked or (stage == "checking" and table.clear):
            names = game.setup.names if asked else self._wants_pairs(game)
            self._end_round(game, game.open_round.grabber, table, names)

    def _wants_pairs(self, game: Game) -> list[str]:
        return [name for name in game.seats if name not in game.open_round.spreads]

    def _places_of(self, game: Game, player: str) -> list[Place]:
        return self.places.get(game.seats.get(player, -1), [])

    def _count(self, game: Game, player: str) -> int:
        return sum(len(place.pairs) for place in self._places_of(game, player))

    def _has_full_count(self, game: Game, player: str) -> bool:
        return self._count(game, player) >= game.setup.player(player).target

    def _open_if_cleared(self, game: Game) -> None:
        table, scored = self._table, self._scored
        if table is None or scored is None:
            return
        empty = not any(self._count(game, name) for name in game.seats)
        if table.clear and (empty or share_left(scored, table) < CLEARED_SHARE):
            # A scored pair that was left lying must not win the decider.
            self.turn, self._tried, self._tied = len(game.rounds), _laid(scored, scored.report.pairs), []
            self._note_token(table, leftover=True)

    def _note_token(self, table: Table, *, leftover: bool) -> None:
        """Remember a token that was left outside the middle, until it is put back or taken away."""
        if table.monster is None:
            if not table.blocked.any():
                self._leftover = None
        elif in_middle(table.monster, table.report):
            self._leftover = None
        elif leftover:
            self._leftover = table.monster

    def _notice_token(self, game: Game, table: Table) -> None:
        holder = next(
            (name for name in game.seats if any(p.monster for p in self._places_of(game, name))), None
        )
        if holder is None or not any(place.pairs or place.stacks for place in self._places_of(game, holder)):
            self._note_token(table, leftover=True)
            return
        # A token that never went back to the middle may only have been pushed aside.
        if self._leftover and not (
            apart(self._leftover, table.monster) and self._has_full_count(game, holder)
        ):
            return
        if table.clear:
            self._end_round(game, holder, table, game.setup.names)
        else:
            self._service.games.change(self.game_id, lambda game: moves.grab(game, holder), round=game.round)
            self._note_token(table, leftover=True)

    def _end_round(self, game: Game, grabber: str | None, table: Table, names: Iterable[str]) -> None:
        places = {name: self._places_of(game, name) for name in names}
        socks = {name: {sock for place in places[name] for sock in table.socks_in(place)} for name in places}
        stacks = {name: [stack for place in places[name] for stack in place.stacks] for name in places}
        end_round_by_camera(self._service, self.game_id, _snapshot(table), socks, grabber, game.round, stacks)
        self.turn = len(game.rounds)
        self._note_token(table, leftover=True)

    def _try_decider(self, game: Game, table: Table) -> None:
        """Each newly laid pair is tried once. If two may match, only the table knows who was first."""
        if not table.clear:
            return
        report = table.report
        spots = {sock.id: spot_of(sock.box, report) for sock in report.socks}
        self._tried = [old for old in self._tried if any(_same_spot(old[0], at) for at in spots.values())]
        tries: dict[str, list[Pair]] = {}
        for name in game.finalists:
            laid = [report.pairs[index] for place in self._places_of(game, name) for index in place.pairs]
            if pairs := [pair for pair in laid if not self._was_tried(spots, pair)]:
                tries[name] = pairs
        hopeful = [name for name, pairs in tries.items() if any(pair.verdict != "odd" for pair in pairs)]
        # A player who picks up their pair to show it has not lost the tie.
        if len(hopeful) > 1 or (hopeful and self._tied):
            self._tied = [name for name in game.finalists if name in hopeful or name in self._tied]
            return
        self._tied = []
        # Wrong pairs first, as a right one ends the game.
        for name in sorted(tries, key=hopeful.__contains__):
            socks = [sock for pair in tries[name] for sock in pair.socks]
            self._tried += _laid(table, tries[name])
            decide_by_camera(self._service, self.game_id, _snapshot(table), name, socks, game.round)

    def _was_tried(self, spots: dict[int, Spot], pair: Pair) -> bool:
        """An odd pair that is odd no longer has had a sock swapped, and is a new pair."""
        known = [spot for spot, verdict in self._tried if verdict != "odd" or pair.verdict == "odd"]
        return all(any(_same_spot(spots[sock], old) for old in known) for sock in pair.socks)


def _same_spot(one: Spot, other: Spot) -> bool:
    return math.dist(one, other) < NUDGE_SHARE / 2


def _laid(table: Table, pairs: Iterable[Pair]) -> list[tuple[Spot, str]]:
    verdicts = {sock: pair.verdict for pair in pairs for sock in pair.socks}
    report = table.report
    return [(spot_of(sock.box, report), verdicts[sock.id]) for sock in report.socks if sock.id in verdicts]


def _snapshot(table: Table) -> Snapshot:
    return Snapshot(table.report, full_jpeg(load(table.pixels)))
