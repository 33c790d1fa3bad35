"""The SQLite file: each game's log of events, and the replies kept for idempotency keys."""

import json
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from itertools import groupby
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import TypeAdapter

from sockcheck.game.events import Event
from sockcheck.game.rules.errors import NotNow, StorageError, UnknownGame
from sockcheck.service.games.saved import Saved, begun

FILE_NAME = "games.sqlite3"
CLAIM_NAME = ".sockcheck-service.lock"
FORMAT = 1
"""The version of the tables and of the events in them."""
APPLICATION_ID = int.from_bytes(b"Sock")
KEY_LIFE_S = 30 * 24 * 3600
"""Far longer than any retry, yet short enough that old replies do not fill the file."""
LOCK_WAIT_S = 5
"""Long enough for a backup program to finish with the file."""

# The default rollback journal, not WAL: games stay in one file, and reading never writes.
# EXTRA also syncs the journal's removal, which is the commit; macOS needs fullfsync.
_SETTINGS = ("synchronous = EXTRA", "fullfsync = ON", "foreign_keys = ON", "secure_delete = ON")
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
class Reply:
    """An answer as it was first sent, and the game that it is about. A 409 has only its code and detail."""

    status: int
    body: bytes
    game: str | None
    repeated: bool = False


class Store:
    """One connection, shared by all threads. Use the other methods inside `reading` or `writing`."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._lock = threading.Lock()
        try:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise StorageError(f"The data folder {folder} cannot be made: {error.strerror}.") from error
        with self._explained(), ExitStack() as unless_opened:
            self._db = sqlite3.connect(self.path, LOCK_WAIT_S, isolation_level=None, check_same_thread=False)
            unless_opened.callback(self._db.close)
            for setting in _SETTINGS:
                self._db.execute(f"PRAGMA {setting}")
            self._prepare()
            self._claim = _claimed(folder)
            unless_opened.pop_all()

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

    def version(self, game: str) -> int:
        """The game's latest version. Raises `UnknownGame` if there is none."""
        if (row := self._db.execute("SELECT version FROM games WHERE id = ?", (game,)).fetchone()) is None:
            raise UnknownGame
        return int(row[0])

    def history(self, game: str) -> list[Saved]:
        """The game after each move. Events are not checked, so damaged ones can raise nearly anything."""
        query = "SELECT version, at, CAST(event AS BLOB) FROM events WHERE game = ? ORDER BY version, step"
        history: list[Saved] = []
        for (_, at), rows in groupby(self._db.execute(query, (game,)), lambda row: row[:2]):
            log = [_EVENTS[json.loads(row[2])["kind"]].validate_json(row[2]) for row in rows]
            history.append(history[-1].after(log, at) if history else begun(game, log, at))
        if len(history) != self.version(game):
            raise ValueError("Events are lost.")
        return history

    def append(self, saved: Saved, summary: str) -> None:
        """Adds a move to its game's log. The summary is kept beside it so that a listing folds no events."""
        self._db.execute(
            "INSERT INTO games VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
            " SET version = excluded.version, changed = excluded.changed, summary = excluded.summary",
            (saved.id, saved.version, saved.changed, summary),
        )
        for step, event in enumerate(saved.events):
            fields = _EVENTS[event.kind].dump_python(event, mode="json") | {"kind": event.kind}
            row = saved.id, saved.version, step, saved.changed, FORMAT, json.dumps(fields)
            self._db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", row)

    def summaries(self, limit: int, offset: int) -> tuple[list[bytes], int]:
        """One page of summaries, the last played first, and how many games there are."""
        # As bytes, or one row that is no longer UTF-8 would fail the whole query.
        query = f"SELECT CAST(summary AS BLOB) FROM games {_LAST_PLAYED_FIRST} LIMIT ? OFFSET ?"
        page = [row[0] for row in self._db.execute(query, (limit, offset))]
        return page, self._db.execute("SELECT count(*) FROM games").fetchone()[0]

    def last_played(self) -> tuple[str, float]:
        """The id of the game that changed last, and when it did. With no games, the id is empty."""
        query = f"SELECT id, CAST(changed AS REAL) FROM games {_LAST_PLAYED_FIRST} LIMIT 1"
        return self._db.execute(query).fetchone() or ("", 0.0)

    def delete(self, game: str) -> None:
        """Removes the game, its events and its replies. Raises `UnknownGame` if there is none."""
        if not self._db.execute("DELETE FROM games WHERE id = ?", (game,)).rowcount:
            raise UnknownGame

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
