"""The service's camera and the game that it referees, with the thread that watches."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Literal

from sockcheck.calibration.seats import MIN_SEATS, Corners, preset
from sockcheck.camera.address import Address, CameraError, parse_address
from sockcheck.camera.replay import Replay
from sockcheck.camera.sources import Frame, Status, VideoFile
from sockcheck.camera.table import Table
from sockcheck.game import moves
from sockcheck.game.rules.errors import StorageError, UnknownGame
from sockcheck.game.state import Game
from sockcheck.game.table.referee import Gap, Referee, State, Wait, stage_of, wants_picture
from sockcheck.game.table.seating import given_seats, sitters_in, usual_seats
from sockcheck.service.bell import Bell
from sockcheck.service.context import Service
from sockcheck.service.games.saved import Saved
from sockcheck.service.http.problems import Problem
from sockcheck.service.live.feed import Feed
from sockcheck.service.live.link import Link
from sockcheck.service.live.memory import Memory, kept_address, recall, remember, source_to_keep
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
        self._startup = startup_address(service.settings)
        self._streams: dict[str, Address] = {}
        self.feed: Feed | None = None
        self.link: Link | None = None
        self.tables = 0
        self.bell = Bell()
        """Rings after each look at the camera, and each change to it."""
        self.devices = threading.Lock()
        """Held while cameras are opened, as a device that is being probed looks busy."""
        self._lock = threading.RLock()
        self._last_link: Link | None = None
        """The link in force or, without one, the last, whose referee its game may take up again."""
        self._memory = recall(service.settings.data_dir)
        self.sitters = self._memory.sitters
        """Who sits in each seat, from game to game: a player's picture or, with none, their name."""
        self._thread: threading.Thread | None = None
        self._resume(self._memory)

    @property
    def addresses(self) -> dict[str, Address]:
        """By name: `--camera`, this run's streams and the camera in use. A name holds no password."""
        feed = self.feed
        known = self._startup, *self._streams.values(), feed.address if feed else None
        return {address.name: address for address in known if address is not None}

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
            if feed.profile is not before and self.link:
                self._join(self.link.game_id, self.link.referee)
            self._changed()

    def the_feed(self) -> Feed:
        if (feed := self.feed) is None:
            raise Problem(409, "no_camera", "Choose a camera first.")
        return feed

    def the_link(self) -> Link:
        """It needs no lock, so a tap is taken at once, even while the table is being judged."""
        if (link := self.link) is None:
            raise Problem(409, "no_game", "Give the camera a game to referee first.")
        return link

    def refereed(self) -> tuple[Link, Referee, Game] | None:
        """The link, with its referee and game as they stand."""
        with suppress(UnknownGame, StorageError):
            if (link := self.link) is not None:
                return link, *link.now()
        return None

    def seat(self, sitters: Sequence[str | None]) -> None:
        with self._lock:
            self.sitters = tuple(sitters)
            self._changed()

    def referee(self, game_id: str, players: list[str | None] | Literal["usual"] | None) -> None:
        """Referee this game. `players` says who sits in each seat."""
        feed, saved = self.the_feed(), self.service.games.get(game_id)
        fresh = self.link is None or self.link.game_id != game_id
        if fresh and feed.address.kind == "sample" and saved.game.rounds:
            raise Problem(409, "game_under_way", "The sample video plays a game of its own. Start a new one.")
        room = len(feed.profile.seats) if feed.profile and feed.profile.seats else None
        if players is None or isinstance(players, str):
            seats = usual_seats(saved.game, self.sitters if players else (), room)
        else:
            seats = given_seats(saved.game, players, room)
        self.service.games.change(
            game_id, lambda game: [] if seats == game.seats else moves.take_seats(game, seats)
        )
        if fresh and feed.address.is_video:
            self.choose(feed.address)
        with self._lock:
            if players is not None:
                self.sitters = sitters_in(saved.game, seats)
            if fresh or seats != saved.game.seats:
                self._take_up(saved)
            self._changed()

    def unlink(self) -> None:
        with self._lock:
            self.link = None
            self._changed()

    def check_now(self, *, afresh: bool) -> bool:
        """Whether a game's pairs were counted. None are from a picture that may have begun to freeze."""
        if self.link is not None:
            self.the_feed().await_fresh_frame()
        with self._lock:
            feed, (link, *_) = self.the_feed(), self.refereed() or (None,)
            if link is not None:
                link.tell(Wait())
            table = feed.watcher.check_now(feed.current_frame())
            self._take(feed, table)
            return link is not None and link.check_now(table, afresh=afresh)

    def _resume(self, memory: Memory) -> None:
        """Open `--camera` or the last camera, and take up its game."""
        with suppress(CameraError):
            address = self._startup or kept_address(memory)
            if address is None:
                return
            self._swap(Feed(address, self.service.settings.data_dir, patient=True))
            with self._lock, suppress(UnknownGame, StorageError):
                if memory.game and not address.is_video:
                    saved = self.service.games.get(memory.game)
                    cleared = memory.cleared == saved.turn or memory.turn == len(saved.game.rounds)
                    self._join(saved.id, Referee(saved.turn, cleared))

    def _take_up(self, saved: Saved) -> None:
        """What is known of the socks on the table goes with them into this game."""
        feed, last, current = self.the_feed(), self._last_link, self.refereed()
        restarted = feed.address.is_video and self.link is None
        if last is not None and last.game_id == saved.id and not restarted:
            self._join(saved.id, last.referee)
        elif not restarted and (saved.game.rounds or (current is not None and not current[1].cleared)):
            self._join(saved.id, Referee(saved.turn))
        else:
            # Before the first picture, no token is known to have lain there earlier.
            state: State = "searching" if restarted or feed.table is None else "looking"
            self._join(saved.id, Referee(saved.turn, True, state, len(saved.game.calls)), gap=False)

    def _swap(self, feed: Feed | None) -> None:
        with self._lock:
            self.feed, link, self.link = feed, self.link, None
            if feed is not None and feed.address.kind == "stream":
                self._streams = {**self._streams, feed.address.name: feed.address}
            # A video shows another table than the game's, so it is never handed one unasked.
            if link and feed and not feed.address.is_video:
                self._join(link.game_id, link.referee)
            self._changed()
            old, self._thread = self._thread, None
            if feed is not None:
                self._thread = threading.Thread(target=self._watch, args=(feed,), name="watch", daemon=True)
                self._thread.start()
        if old is not None:
            old.join()

    def _join(self, game_id: str, referee: Referee, *, gap: bool = True) -> None:
        """A game that is gone, or whose players do not all have a seat under this camera, is let go."""
        feed, service, link = self.the_feed(), self.service, None
        with suppress(UnknownGame, StorageError):
            game = service.games.get(game_id).game
            if game.seats and max(game.seats.values()) < len(polygons := _polygons(feed, game)):
                link = Link(service.games, service.album, game_id, polygons, referee)
                if gap:
                    link.tell(Gap())
        self.link, self._last_link = link, link or self._last_link
        self._changed()

    def _changed(self) -> None:
        """Tells the pages, and notes what a restart needs."""
        self.bell.ring()
        feed, link = self.feed, self.link
        memory = Memory(
            source=source_to_keep(feed.address) if feed else None,
            sitters=self.sitters,
            game=link.game_id if link else None,
            cleared=link.referee.turn if link and link.referee.cleared else None,
        )
        if memory != self._memory:
            self._memory = memory
            remember(self.service.settings.data_dir, memory)

    def _watch(self, feed: Feed) -> None:
        said, failure = "connecting", ""
        try:
            while self.feed is feed:
                frame = feed.source.read(feed.watcher.interval)
                if (status := feed.source.status) != said:
                    if {status, said} & {"lost", "frozen"}:
                        log.warning("%s", feed.text(status))
                    said = status
                turned = bool(frame and feed.frame and frame.pixels.shape != feed.frame.pixels.shape)
                feed.frame = frame or feed.frame
                try:
                    with self._lock:
                        if self.feed is feed:
                            self._look(feed, frame, "lost" if turned else status)
                except Exception as error:  # The picture and the routes must outlast a failed verdict.
                    if failure != (failure := str(error)):
                        log.error("The table could not be judged: %s", error)
                    time.sleep(REST_SECONDS)
        finally:
            feed.source.close()

    def _look(self, feed: Feed, frame: Frame | None, status: Status) -> None:
        link, referee, game = self.refereed() or (None, None, None)
        gap, table = status in ("lost", "frozen"), None
        if isinstance(feed.source, Replay):
            feed.source.paused = bool(referee and game and stage_of(referee, game) == "asking")
        if gap:
            feed.forget_pictures()
        elif frame is not None:
            feed.watcher.players = len(game.setup.players) if game else None
            feed.watcher.known = self.service.drawer.known
            table = feed.watcher.look(frame, insist=referee is not None and wants_picture(referee))
        if table is not None:
            self._take(feed, table)
        # The game may have been deleted while the table was being judged.
        with suppress(UnknownGame):
            if link and table:
                link.show(table)
            elif link:
                link.tell(Gap(frozen=status == "frozen") if gap else Wait())
        self._changed()

    def _take(self, feed: Feed, table: Table) -> None:
        self.tables += table is not feed.table
        feed.table = table


def _polygons(feed: Feed, game: Game) -> Sequence[Corners]:
    if feed.profile and feed.profile.seats:
        return feed.profile.seats
    return preset(max(MIN_SEATS, max(game.seats.values()) + 1))[0]
