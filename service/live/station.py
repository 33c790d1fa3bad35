"""The service's camera and the game that it referees, with the thread that watches."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Literal

from sockcheck.camera.address import Address, CameraError
from sockcheck.camera.capture import Frame
from sockcheck.camera.replay import Replay
from sockcheck.game import moves
from sockcheck.game.rules.errors import StorageError, UnknownGame
from sockcheck.game.table.referee import Begin, Gap
from sockcheck.game.table.seating import given_seats, sitters_in, usual_seats
from sockcheck.game.table.waiting import stage_of
from sockcheck.service.bell import Bell
from sockcheck.service.context import Service
from sockcheck.service.http.problems import Problem
from sockcheck.service.live.feed import Feed
from sockcheck.service.live.link import Link
from sockcheck.service.live.memory import Memory, kept_address, recall, remember, source_to_keep

# After a failure that may well recur, such as missing models or a full disk.
REST_SECONDS = 2.0
# A camera must not score into a game that was abandoned yesterday.
RESUME_SECONDS = 3600

log = logging.getLogger(__name__)


class Station:
    """Its methods may be called from any thread. Those that change it wait for a verdict under way."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.feed: Feed | None = None
        self.link = Link(service.games)
        """It has a lock of its own, so a tap is taken at once, even while the table is being judged."""
        self.tables = 0
        self.bell = Bell()
        """Rings after each look at the camera, and each change to it."""
        self.devices = threading.Lock()
        """Held while cameras are opened, as a device that is being probed looks busy."""
        self._lock = threading.RLock()
        self._thread: threading.Thread | None = None
        self._memory = memory = recall(service.settings.data_dir)
        self.sitters = memory.sitters
        """Who sits in each seat, from game to game: a player's picture or, with none, their name."""
        startup = service.settings.camera
        self._streams = {startup.name: startup} if startup else {}
        with suppress(CameraError):
            if address := startup or kept_address(memory):
                with suppress(UnknownGame, StorageError):
                    if memory.game and time.time() - service.games.get(memory.game).changed <= RESUME_SECONDS:
                        self.link.game_id = memory.game
                self.use(Feed(address, service.settings.data_dir, patient=True))

    @property
    def addresses(self) -> dict[str, Address]:
        """By name: `--camera`, this run's streams and the camera in use. A name holds no password."""
        return self._streams | ({feed.address.name: feed.address} if (feed := self.feed) else {})

    def close(self) -> None:
        with self._lock:
            self.feed = None
        if self._thread is not None:
            self._thread.join()

    def choose(self, address: Address) -> None:
        """Raises `CameraError`, and then the camera in use stays."""
        with self.devices:
            feed = self.feed
            if feed is None or feed.address != address or address.is_video:
                self.use(Feed(address, self.service.settings.data_dir))

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Every change is made within this, which then tells the pages and notes what a restart needs."""
        with self._lock:
            was, profile = self.feed, self.feed and self.feed.profile
            yield
            if (feed := self.feed) is None:
                self.link.game_id = None
            elif feed is not was or feed.profile is not profile:
                self.link.reseat(feed.profile.seats if feed.profile else ())
            self.bell.ring()
            source = source_to_keep(feed.address) if feed else None
            if (
                memory := Memory(source=source, sitters=self.sitters, game=self.link.game_id)
            ) != self._memory:
                self._memory = memory
                remember(self.service.settings.data_dir, memory)

    def the_feed(self) -> Feed:
        if (feed := self.feed) is None:
            raise Problem(409, "no_camera", "Choose a camera first.")
        return feed

    def referee(self, game_id: str, players: list[str | None] | Literal["usual"] | None) -> None:
        """Referee this game. `players` says who sits in each seat."""
        feed, saved = self.the_feed(), self.service.games.get(game_id)
        is_new = self.link.game_id != game_id
        if is_new and feed.address.kind == "sample" and saved.game.rounds:
            raise Problem(409, "game_under_way", "The sample video plays a game of its own. Start a new one.")
        room = len(self.link.saved_seats) or None
        if players is None or isinstance(players, str):
            seats = usual_seats(saved.game, self.sitters if players else (), room)
        else:
            seats = given_seats(saved.game, players, room)
        if seats != saved.game.seats:
            self.service.games.change(game_id, lambda game: moves.take_seats(game, seats))
        if is_new and feed.address.is_video:
            self.choose(feed.address)
        with self.changing():
            if players is not None:
                self.sitters = sitters_in(saved.game, seats)
            had_game, self.link.game_id = self.link.now(), game_id
            if not had_game:
                self.link.tell(Begin())
                if saved.game.rounds or self.the_feed().watcher.told is not None:
                    self.link.tell(Gap())

    def check_now(self, *, afresh: bool) -> bool:
        """Whether a game's pairs were counted. None are from a picture that may have begun to freeze."""
        if self.link.game_id is not None:
            self.the_feed().await_fresh_frame()
        with self._lock:
            feed = self.the_feed()
            if self.link.now():
                self.link.tell()
            table = feed.watcher.check_now(feed.current_frame())
            self.tables += 1
            log = self.link.show(table, asked=True, afresh=afresh)
            return any(event.kind == "pairs_laid" for event in log)

    def use(self, feed: Feed | None) -> None:
        """None switches the camera off."""
        with self.changing():
            self.feed, old, self._thread = feed, self._thread, None
            if feed is not None:
                # A video shows another table than the game's, so it is never handed one unasked.
                if feed.address.is_video:
                    self.link = Link(self.service.games)
                if feed.address.kind == "stream":
                    self._streams = {**self._streams, feed.address.name: feed.address}
                self._thread = threading.Thread(target=self._watch, args=(feed,), name="watch", daemon=True)
                self._thread.start()
        if old is not None:
            old.join()

    def _watch(self, feed: Feed) -> None:
        said, failure = "connecting", ""
        with closing(feed.source):
            while self.feed is feed:
                frame = feed.source.read(feed.watcher.interval)
                if (status := feed.source.status) != said:
                    if {status, said} & {"lost", "frozen"}:
                        log.warning("%s", feed.text(status))
                    said = status
                feed.frame = frame or feed.frame
                try:
                    # The game may be deleted while the table is being judged.
                    with self._lock, suppress(UnknownGame):
                        if self.feed is feed:
                            self._look(feed, frame)
                            self.bell.ring()
                except Exception as error:  # The picture and the routes must outlast a failed verdict.
                    if failure != (failure := str(error)):
                        log.error("The table could not be judged: %s", error)
                    time.sleep(REST_SECONDS)

    def _look(self, feed: Feed, frame: Frame | None) -> None:
        source, watcher, told = feed.source, feed.watcher, feed.watcher.told
        if self.link.now():
            is_stale = source.status == "frozen" and not isinstance(source, Replay) and not source.is_noisy
            self.link.tell(Gap(is_stale) if source.gap else None)
        referee, game = self.link.now() or (None, None)
        if isinstance(source, Replay):
            source.paused = bool(referee and game and stage_of(referee, game) == "asking")
        if source.gap:
            watcher.forget()
        elif frame is not None:
            watcher.players = len(game.setup.players) if game else None
            watcher.known = self.service.drawer.known
            is_wanted = referee is not None and referee.state in ("looking", "checking")
            if table := watcher.look(frame, insist=is_wanted):
                self.tables += table is not told
                self.link.show(table)
