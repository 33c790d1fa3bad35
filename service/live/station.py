"""The service's camera and the game that it referees, with the thread that watches."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from sockcheck.calibration.seats import MAX_SEATS, MIN_SEATS, Corners, preset
from sockcheck.camera.address import Address, CameraError, parse_address
from sockcheck.camera.replay import Replay
from sockcheck.camera.sources import Frame, VideoFile, status_text
from sockcheck.camera.table import Table
from sockcheck.game import moves
from sockcheck.game.errors import RuleError
from sockcheck.game.state import Game
from sockcheck.service.context import Service
from sockcheck.service.games.store import StorageError
from sockcheck.service.http.problems import Problem
from sockcheck.service.live.feed import Feed
from sockcheck.service.live.memory import Memory, recall, remember
from sockcheck.service.live.referee import Referee
from sockcheck.service.settings import Settings, StartError

# After a failure that may well recur, such as missing models or a full disk.
REST_SECONDS = 2.0

log = logging.getLogger(__name__)


def startup_address(settings: Settings) -> Address | None:
    """The camera named by `--camera`. Raises `StartError` for one that can never give a picture."""
    if settings.camera is None:
        return None
    try:
        address = parse_address(settings.camera)
        if address.is_video:
            VideoFile(address).close()
    except CameraError as error:
        raise StartError(error.text) from None
    return address


class Station:
    """Its methods may be called from any thread. Those that change it wait for a verdict under way."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.startup = startup_address(service.settings)
        self.feed: Feed | None = None
        self.referee: Referee | None = None
        self.tables = 0
        self.devices = threading.Lock()
        """Held while cameras are opened, as a device that is being probed looks busy."""
        self._lock = threading.Lock()
        self._remembered: Memory | None = None
        self._thread: threading.Thread | None = None
        self._closing = False
        self._resume()

    def close(self) -> None:
        self._closing = True
        self._swap(None)

    def choose(self, address: Address) -> None:
        """Raises `CameraError`, and then the camera in use stays."""
        with self.devices:
            feed = self.feed
            if feed is None or feed.address != address or address.is_video:
                self._swap(Feed(address, self.service.settings.data_dir))

    def release(self) -> None:
        self._swap(None)

    @contextmanager
    def changing(self) -> Iterator[Feed]:
        """The feed, to change its profile."""
        with self._lock:
            feed = self.the_feed()
            before = feed.profile
            yield feed
            if feed.profile is not before:
                self._reseat()

    def the_feed(self) -> Feed:
        if (feed := self.feed) is None:
            raise Problem(409, "no_camera", "Choose a camera first.")
        return feed

    def refereed(self) -> tuple[Referee, Game] | tuple[None, None]:
        """The referee and its game as it stands."""
        referee = self.referee
        game = self._game(referee.game_id) if referee else None
        return (referee, game) if referee and game else (None, None)

    def link(self, game_id: str, players: Sequence[str | None] | None) -> None:
        """Referee this game. `players` says who sits in each seat."""
        feed = self.the_feed()
        fresh = self.referee is None or self.referee.game_id != game_id
        seats = _seating(self.service.games.get(game_id).game, players, feed)
        self.service.games.change(
            game_id, lambda game: [] if seats == game.seats else moves.take_seats(game, seats)
        )
        if fresh and feed.address.is_video:
            self.unlink()
            self.choose(feed.address)
        with self._lock:
            self._link(game_id, None if fresh or self.referee is None else self.referee.turn)

    def unlink(self) -> None:
        with self._lock:
            self.referee = None
            self._remember()

    def grab(self, player: str | None, round: int | None) -> None:
        # Not under the lock: a tap is taken at once, even while the table is being judged.
        if (referee := self.referee) is None:
            raise Problem(409, "no_game", "Give the camera a game to referee first.")
        referee.grab(player, round)

    def check_now(self) -> None:
        with self._lock:
            feed = self.the_feed()
            self._step(feed, feed.watcher.check_now(feed.current_frame()), asked=True)

    def _resume(self) -> None:
        """Open `--camera`; and after a restart in the middle of a game, that game's camera and link."""
        address, memory = self.startup, recall(self.service.settings.data_dir)
        game = self._game(memory.game) if memory and memory.game else None
        playing = memory if game and game.phase != "finished" and game.seats else None
        with suppress(CameraError):
            address = address or (parse_address(playing.source) if playing and playing.source else None)
            if address:
                self._swap(Feed(address, self.service.settings.data_dir, patient=True))
        if self.feed and playing and playing.game:
            with self._lock:
                self._link(playing.game, playing.turn)

    def _game(self, game_id: str) -> Game | None:
        try:
            return self.service.games.get(game_id).game
        except (Problem, StorageError):
            return None

    def _swap(self, feed: Feed | None) -> None:
        with self._lock:
            self.feed = feed
            if not self._closing:
                self._reseat()
            old, self._thread = self._thread, None
            if feed is not None:
                self._thread = threading.Thread(target=self._watch, args=(feed,), name="watch", daemon=True)
                self._thread.start()
        if old is not None:
            old.join()

    def _reseat(self) -> None:
        if self.referee is not None:
            self._link(self.referee.game_id, self.referee.turn)

    def _link(self, game_id: str, turn: int | None) -> None:
        """A game whose players do not all have a seat under this camera is let go."""
        feed, game, referee = self.feed, self._game(game_id), None
        if feed and game and max(game.seats.values()) < len(polygons := _polygons(feed, game)):
            referee = Referee(self.service, game_id, polygons, turn)
            referee.adopt(feed.table, self.referee)
        self.referee = referee
        self._remember()

    def _remember(self) -> None:
        feed, referee = self.feed, self.referee
        source = None
        if feed and referee:
            address = feed.address
            secret = address.kind == "stream" and address.name != address.target
            source = None if secret else str(address.target) if address.kind == "file" else address.name
        game, turn = (referee.game_id, referee.turn) if referee else (None, None)
        memory = Memory(source=source, game=game, turn=turn)
        if memory != self._remembered and (referee or self._remembered):
            self._remembered = memory
            remember(self.service.settings.data_dir, memory)

    def _watch(self, feed: Feed) -> None:
        said, failure = "connecting", ""
        try:
            while self.feed is feed:
                frame = feed.source.read(feed.watcher.interval)
                if (status := feed.source.status) != said:
                    if {status, said} & {"lost", "frozen"}:
                        log.warning("%s", status_text(feed.address, status))
                    said = status
                if frame is None:
                    continue
                feed.frame = frame
                try:
                    self._look(feed, frame)
                except Exception as error:  # The picture and the routes must outlast a failed verdict.
                    if failure != (failure := str(error)):
                        log.error("The table could not be judged: %s", error)
                    time.sleep(REST_SECONDS)
        finally:
            feed.source.close()

    def _look(self, feed: Feed, frame: Frame) -> None:
        with self._lock:
            if self.feed is not feed or feed.source.status == "frozen":
                return
            referee, game = self.refereed()
            stage = referee.stage(game) if referee and game else None
            if isinstance(feed.source, Replay):
                feed.source.paused = stage == "asking"
            # People may have scored, undone or deleted the round while the table was being judged.
            with suppress(RuleError, Problem):
                self._step(feed, feed.watcher.look(frame, insist=stage == "checking"))

    def _step(self, feed: Feed, table: Table | None, *, asked: bool = False) -> None:
        if table is not None and table is not feed.table:
            feed.take(table)
            self.tables += 1
        if self.referee is not None:
            if self._game(self.referee.game_id) is None:
                self.referee = None
            else:
                self.referee.step(table, asked=asked)
            self._remember()


def _polygons(feed: Feed, game: Game) -> Sequence[Corners]:
    if feed.profile and feed.profile.seats:
        return feed.profile.seats
    return preset(max(MIN_SEATS, max(game.seats.values()) + 1))[0]


def _seating(game: Game, players: Sequence[str | None] | None, feed: Feed) -> dict[str, int]:
    """Each player's seat: as given, else as in the game that this is a rematch of, else in order."""
    names = game.setup.names
    room = len(feed.profile.seats) if feed.profile and feed.profile.seats else MAX_SEATS
    if players is None:
        if set(game.seats) == set(names) and max(game.seats.values()) < room:
            return dict(game.seats)
        players = names
    if sorted(name for name in players if name is not None) != sorted(names):
        raise Problem(422, "bad_seating", "Give each of the game's players exactly one seat.")
    seats = {name: seat for seat, name in enumerate(players) if name is not None}
    if max(seats.values()) >= room:
        raise Problem(409, "too_few_seats", f"The camera has {room} seats. Set more, or none, first.")
    return seats
