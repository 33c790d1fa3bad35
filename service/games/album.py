"""Judged photos, in memory only, so that every device can show the reveal."""

import threading
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sockcheck.game.round.picture import own_spread
from sockcheck.game.round.spread import Spread, new_id
from sockcheck.service.games.pictures import picture_of
from sockcheck.vision.report import Report

if TYPE_CHECKING:
    from sockcheck.vision.known.socks import Known

ALBUM_BYTES = 128_000_000
"""A few rounds of six phone photos each; the oldest then make room."""


@dataclass(frozen=True)
class Snapshot:
    """A report and its photo: `jpeg` to show, and the uploaded file, if any, for a bug report."""

    report: Report
    jpeg: bytes
    original: bytes | None = None
    socks: "Known" = ()
    """The cut-out of each sock of the report, by its id, for a ruling that is to be remembered."""
    id: str = field(default_factory=new_id)

    @property
    def spread(self) -> Spread:
        """What it shows, taken as one player's own photo."""
        return own_spread(picture_of(self.report), self.id)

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

    def keep(self, game_id: str, snapshot: Snapshot) -> None:
        with self._lock:
            size = snapshot.size + sum(kept.size for kept in self._snapshots.values())
            while size > self._capacity and self._snapshots:
                size -= self._snapshots.pop(next(iter(self._snapshots))).size
            self._snapshots[game_id, snapshot.id] = snapshot

    def get(self, game_id: str, photo_id: str) -> Snapshot | None:
        """The snapshot, if it is still here."""
        return self._snapshots.get((game_id, photo_id))

    def forget(self, game_id: str) -> None:
        with self._lock:
            self._snapshots = {key: kept for key, kept in self._snapshots.items() if key[0] != game_id}
