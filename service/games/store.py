"""The SQLite file: each game's log of events, and the replies kept for idempotency keys."""

import json
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from itertools import groupby
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import TypeAdapter

from sockcheck.game.events import Event
from sockcheck.game.rules.errors import NotNow, StorageError

FILE_NAME = "games.sqlite3"
CLAIM_NAME = ".sockcheck-service.lock"
FORMAT = 1
"""The version of the tables and of the events in them."""
APPLICATION_ID = int.from_bytes(b"Sock")
KEY_LIFE_S = 30 * 24 * 3600
"""Far longer than any retry, yet short enough that old replies do not fill the file."""
LOCK_WAIT_S = 5
"""Long enough for a backup program to finish with the file."""

_TABLES = (
    """CREATE TABLE games (
        id TEXT PRIMARY KEY, version INTEGER NOT NULL, changed REAL NOT NULL, summary TEXT NOT NULL)""",
    "CREATE INDEX games_by_change ON games (changed)",
    """CREATE TABLE events (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, version INTEGER NOT NULL,
        step INTEGER NOT NULL, at REAL NOT NULL, format INTEGER NOT NULL, event TEXT NOT NULL,
        PRIMARY KEY (game, version, step))""",
    """CREATE TABLE replies (
        key TEXT PRIMARY KEY, game TEXT REFERENCES games ON DELETE CASCADE,
        at REAL NOT NULL, status INTEGER NOT NULL, body BLOB NOT NULL)""",
    "CREATE INDEX replies_by_game ON replies (game)",
    "CREATE INDEX replies_by_age ON replies (at)",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
_LAST_PLAYED_FIRST = "ORDER BY changed DESC, rowid DESC"
_EVENTS = {event.kind: TypeAdapter(event) for event in Event.__subclasses__()}


@dataclass(frozen=True)
class Change:
    """The events of one move. They are saved together, and raise the game's version by one."""

    version: int
    at: float
    events: Sequence[Event]


@dataclass(frozen=True)
class Reply:
    """An answer as it was first sent, and the game that it is about."""

    status: int
    body: bytes
    game: str | None
    repeated: bool = False

    @classmethod
    def refusing(cls, refusal: NotNow, game: str | None) -> "Reply":
        """A refusal, as it is kept for its key."""
        return cls(409, json.dumps({"code": refusal.code, "detail": refusal.text}).encode(), game)

    @property
    def refusal(self) -> NotNow | None:
        """Why the move was refused, if it was."""
        if self.status != 409:
            return None
        kept = json.loads(self.body)
        return NotNow(kept["code"], kept["detail"])


class Store:
    """One connection, shared by all threads. Use the other methods inside `reading` or `writing`."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._lock = threading.Lock()
        try:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise StorageError(f"The data folder {folder} cannot be made: {error.strerror}.") from error
        with self._explained():
            self._db = sqlite3.connect(self.path, LOCK_WAIT_S, isolation_level=None, check_same_thread=False)
        try:
            self._prepare()
            self._claim = _claimed(folder)
        except StorageError:
            self._db.close()
            raise

    def close(self) -> None:
        """Waits for a write in progress, then lets go of the file."""
        with self._lock:
            self._db.close()
            self._claim.release()

    def reading(self) -> AbstractContextManager[None]:
        """One consistent view."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[None]:
        """All or nothing, one writer at a time, and on the disk when the block ends."""
        return self._transaction("BEGIN IMMEDIATE")

    def version(self, game: str) -> int | None:
        """The game's latest version; None if there is no such game."""
        row = self._db.execute("SELECT version FROM games WHERE id = ?", (game,)).fetchone()
        return None if row is None else int(row[0])

    def changes(self, game: str, after: int) -> list[Change]:
        """The game's changes after that version, oldest first. Raises `ValueError` if one is damaged."""
        rows = self._db.execute(
            "SELECT version, at, CAST(event AS BLOB) FROM events WHERE game = ? AND version > ?"
            " ORDER BY version, step",
            (game, after),
        )
        return [
            Change(version, at, [_EVENTS[json.loads(row[2])["kind"]].validate_json(row[2]) for row in steps])
            for (version, at), steps in groupby(rows, lambda row: row[:2])
        ]

    def append(self, game: str, change: Change, summary: str) -> None:
        """Adds to a game's log. The summary is kept beside it so that a listing folds no events."""
        self._db.execute(
            "INSERT INTO games VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
            " SET version = excluded.version, changed = excluded.changed, summary = excluded.summary",
            (game, change.version, change.at, summary),
        )
        self._db.executemany(
            "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)",
            [
                (
                    game,
                    change.version,
                    step,
                    change.at,
                    FORMAT,
                    _as_text(event),
                )
                for step, event in enumerate(change.events)
            ],
        )

    def summaries(self, limit: int, offset: int) -> tuple[list[bytes], int]:
        """One page of summaries, the last played first, and how many games there are."""
        # As bytes, or one row that is no longer UTF-8 would fail the whole query.
        query = f"SELECT CAST(summary AS BLOB) FROM games {_LAST_PLAYED_FIRST} LIMIT ? OFFSET ?"
        page = [row[0] for row in self._db.execute(query, (limit, offset))]
        return page, self._db.execute("SELECT count(*) FROM games").fetchone()[0]

    def last_played(self) -> tuple[str, float] | None:
        """The id of the game that changed last, and when it did."""
        row = self._db.execute(
            f"SELECT id, CAST(changed AS REAL) FROM games {_LAST_PLAYED_FIRST} LIMIT 1"
        ).fetchone()
        return None if row is None else (row[0], row[1])

    def delete(self, game: str) -> None:
        """Removes the game, its events and its replies."""
        self._db.execute("DELETE FROM games WHERE id = ?", (game,))

    def reply(self, key: str | None) -> Reply | None:
        """What was answered when this key was first used. Raises `NotNow` if that cannot be read."""
        query = "SELECT status, CAST(body AS BLOB), game FROM replies WHERE key = ?"
        if (row := self._db.execute(query, (key,)).fetchone()) is None:
            return None
        try:
            return Reply(HTTPStatus(row[0]), zlib.decompress(row[1]), row[2], repeated=True)
        except (ValueError, zlib.error) as error:
            text = "This request was already dealt with, but its saved reply is damaged. Fetch the game."
            raise NotNow("reply_lost", text) from error

    def keep_reply(self, key: str, reply: Reply) -> None:
        """Remembers the answer to a key, and forgets those that are too old to be asked for."""
        now = time.time()
        self._db.execute("DELETE FROM replies WHERE at < ?", (now - KEY_LIFE_S,))
        row = (key, reply.game, now, reply.status, zlib.compress(reply.body))
        self._db.execute("INSERT INTO replies VALUES (?, ?, ?, ?, ?)", row)

    def _prepare(self) -> None:
        with self._explained():
            # The default rollback journal, not WAL: games stay in one file, and reading never writes.
            # EXTRA also syncs the journal's removal, which is the commit; macOS needs fullfsync.
            for setting in (
                "synchronous = EXTRA",
                "fullfsync = ON",
                "foreign_keys = ON",
                "secure_delete = ON",
            ):
                self._db.execute(f"PRAGMA {setting}")
        with self.writing():
            is_new = not self._db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
            if is_new:
                for statement in _TABLES:
                    self._db.execute(statement)
            else:
                self._check()
            self._db.execute(f"PRAGMA user_version = {FORMAT}")
            if not is_new:
                # That write has shown that the file and its folder are writable.
                self._db.rollback()

    def _check(self) -> None:
        def pragma(name: str) -> object:
            return self._db.execute(f"PRAGMA {name}").fetchone()[0]

        if pragma("application_id") != APPLICATION_ID:
            raise StorageError(f"{self.path} is not a sockcheck database. Move it away, or use --data-dir.")
        if pragma("user_version") != FORMAT:
            raise StorageError(f"{self.path} was written by a newer sockcheck. Upgrade, or use --data-dir.")
        tables = {row[0] for row in self._db.execute("SELECT name FROM sqlite_master")}
        if not tables >= {"games", "events", "replies"} or pragma("quick_check(1)") != "ok":
            raise self._damaged()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._lock, self._explained():
            self._db.execute(begin)
            try:
                yield
                self._db.commit()
            finally:
                self._db.rollback()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise self._damaged() from error
            raise StorageError(f"Games cannot be saved in {self.path}: {error}.") from error

    def _damaged(self) -> StorageError:
        return StorageError(f"{self.path} is damaged and was left as it is. Move it away to start afresh.")


def _as_text(event: Event) -> str:
    return json.dumps({**_EVENTS[event.kind].dump_python(event, mode="json"), "kind": event.kind})


def _claimed(folder: Path) -> BaseFileLock:
    """The moves of a second service would never reach the first one's pages."""
    # Open to all, so that one run as root does not shut the folder's owner out.
    claim = FileLock(folder / CLAIM_NAME, timeout=0, mode=0o666, thread_local=False)
    try:
        claim.acquire()
    except Timeout:
        raise StorageError(f"Another sockcheck is serving {folder}. Stop it, or use --data-dir.") from None
    except OSError as error:
        raise StorageError(f"Games cannot be saved in {folder}: {error.strerror}.") from error
    return claim
