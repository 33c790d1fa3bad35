"""Judged photos, in memory only, so that every device can show the reveal."""

import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from sockcheck.game.state import Game
from sockcheck.vision.report import Report

if TYPE_CHECKING:
    from sockcheck.vision.known.socks import Known

ALBUM_BYTES = 128_000_000
"""A few rounds of six phone photos each; the oldest then make room."""

T = TypeVar("T")


@dataclass(frozen=True)
class Snapshot:
    """A report and its photo: `jpeg` to show, and the uploaded file, if any, for a bug report."""

    report: Report
    jpeg: bytes
    original: bytes | None = None
    socks: "Known" = ()
    """The cut-out of each sock of the report, by its id, for a ruling that is to be remembered."""

    @property
    def size(self) -> int:
        """Roughly its bytes in memory."""
        return len(self.jpeg) + len(self.original or b"") + sum(len(sock.png) for sock in self.socks)


class Album:
    """The newest snapshots of all games, up to a number of bytes. Safe from any thread."""

    def __init__(self, capacity: int = ALBUM_BYTES) -> None:
        self._capacity = capacity
        self._snapshots: dict[tuple[str, str], Snapshot] = {}
        self._lock = threading.Lock()

    def keep(self, game_id: str, snapshot: Snapshot) -> str:
        """Keeps a snapshot and returns its id."""
        photo_id = secrets.token_hex(8)
        with self._lock:
            size = snapshot.size + sum(kept.size for kept in self._snapshots.values())
            while size > self._capacity and self._snapshots:
                size -= self._snapshots.pop(next(iter(self._snapshots))).size
            self._snapshots[game_id, photo_id] = snapshot
        return photo_id

    def keeping(
        self, game_id: str, snapshots: Sequence[Snapshot], move: Callable[[Game, Sequence[str]], T]
    ) -> Callable[[Game], T]:
        """A move that keeps its pictures here and is given their ids. If refused, it leaves none behind."""

        def kept(game: Game) -> T:
            photo_ids = [self.keep(game_id, snapshot) for snapshot in snapshots]
            try:
                return move(game, photo_ids)
            except Exception:
                for photo_id in photo_ids:
                    self.forget(game_id, photo_id)
                raise

        return kept

    def get(self, game_id: str, photo_id: str) -> Snapshot | None:
        """The snapshot, if it is still here."""
        return self._snapshots.get((game_id, photo_id))

    def forget(self, game_id: str, photo_id: str | None = None) -> None:
        """Drops one snapshot, or all of a game's."""
        with self._lock:
            for game, photo in list(self._snapshots):
                if game == game_id and photo_id in (None, photo):
                    del self._snapshots[game, photo]
