"""The saved games. Every method blocks on the disk and may be called from any thread."""

import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice, pairwise

from pydantic import ValidationError

from sockcheck.game import moves
from sockcheck.game.events import Event, GameResumed, RematchStarted
from sockcheck.game.moves import Move
from sockcheck.game.rules.errors import NotNow, RuleError, StorageError, UnknownGame
from sockcheck.game.rules.setup import Setup
from sockcheck.service.bell import Bell
from sockcheck.service.games.album import Album
from sockcheck.service.games.documents import GameList, GameSummary
from sockcheck.service.games.guard import Missed, Seen, guarded
from sockcheck.service.games.render import render_game, render_summary
from sockcheck.service.games.saved import Saved, replay
from sockcheck.service.games.store import Change, Reply, Store

FOLDED_GAMES = 16
"""Games kept folded in memory. A table plays one at a time; any other is folded again in a moment."""
TICK_S = 0.001
"""The least time between two changes, as they are saved."""
SENDERS_KEPT = 1000
"""Changes whose sender is remembered: several games' worth. Any other counts as someone else's."""


class Games:
    """`key` is an idempotency key: its reply is saved in the same transaction as the change."""

    def __init__(self, store: Store, album: Album) -> None:
        self._store = store
        self._album = album
        self._folded: dict[str, Saved] = {}
        self._senders: dict[tuple[str, int], str | None] = {}
        self.bell = Bell()
        """Rings after each change is saved."""

    def get(self, game_id: str) -> Saved:
        """The game as it stands. Raises `UnknownGame` if there is none."""
        with self._store.reading():
            return self._load(game_id)

    def since(self, game_id: str, version: int | None, limit: int) -> list[Saved]:
        """The game after each change since `version`; just as it stands for a version it never had."""
        with self._store.reading():
            latest = self._load(game_id)
            if version == latest.version:
                return []
            if version is None or not 0 <= version < latest.version - 1:
                return [latest]
            changes = self._store.changes(game_id, after=0)
        return list(islice(replay(game_id, changes), version, version + limit))

    def listing(self, limit: int, offset: int) -> GameList:
        """One page of games, the last played first."""
        with self._store.reading():
            page, total = self._store.summaries(limit, offset)
        games = []
        for summary in page:
            # One damaged row must not hide all the other games. Its game's next move writes it afresh.
            with suppress(ValidationError):
                games.append(GameSummary.model_validate_json(summary))
        return GameList(games=games, total=total)

    def document(self, saved: Saved) -> bytes:
        """The game as the routes send it."""
        return render_game(saved, self._album).model_dump_json().encode()

    def first_reply(self, key: str | None) -> Reply | None:
        """What this key was answered with, if it has been used."""
        with self._store.reading():
            return self._store.reply(key)

    def create(self, setup: Setup, key: str | None = None, follows: str | None = None) -> Reply:
        """Starts a game, and tells the one that it `follows`, if that can still be read."""

        def work() -> Reply:
            log, old = moves.start(setup), None
            with suppress(UnknownGame, StorageError):
                old = self._load(follows) if follows else None
            return self._reply(201, self._start(log, old))

        return self._once(key, follows, work)

    def change(
        self, game_id: str, move: Move, seen: Seen | None = None, *, key: str | None = None, status: int = 200
    ) -> Reply:
        """Makes a move on the game as it stands, unless that is no longer as its sender has `seen` it."""
        seen = seen or Seen()

        def work() -> Reply:
            saved = self._load(game_id)
            log = guarded(move, saved.game, seen, self._missed(saved, seen))
            after = self._append(game_id, saved, log, seen.sender)
            # A round that was to be created is only accepted while it is held.
            return self._reply(
                202 if status == 201 and after.game.open_round.stage == "held" else status, after
            )

        return self._once(key, game_id, work)

    def resume(self, game_id: str, key: str | None = None) -> Reply:
        """Makes this the game played last, and tells the one that was, if that can still be read."""

        def work() -> Reply:
            saved = self._load(game_id)
            last, _ = self._store.last_played() or (game_id, 0.0)
            if last != game_id:
                with suppress(StorageError):
                    self._append(last, self._load(last), [RematchStarted(game_id)])
            if last != game_id or saved.game.rematch is not None:
                saved = self._append(game_id, saved, [GameResumed()])
            return self._reply(200, saved)

        return self._once(key, game_id, work)

    def rematch(self, game_id: str, key: str | None = None) -> Reply:
        """Starts a game with the same players, options and seats. Two phones asking get the same one."""

        def work() -> Reply:
            old = self._load(game_id)
            with suppress(UnknownGame, StorageError):
                running = self._load(old.game.rematch or "")
                if running.game.phase != "finished" and running.game.setup == old.game.setup:
                    return self._reply(200, running)
            return self._reply(201, self._start(moves.start_again(old.game), old))

        return self._once(key, game_id, work)

    def delete(self, game_id: str, key: str | None = None) -> Reply:
        """Erases a game, even a damaged one, and its photos."""

        def work() -> Reply:
            if self._store.version(game_id) is None:
                raise UnknownGame
            self._store.delete(game_id)
            self._folded.pop(game_id, None)
            self._album.forget(game_id)
            return Reply(204, b"", None)

        return self._once(key, game_id, work)

    def _once(self, key: str | None, game_id: str | None, work: Callable[[], Reply]) -> Reply:
        with self._store.writing():
            if (first := self._store.reply(key)) is not None:
                return first
            try:
                reply = work()
            except NotNow as refusal:
                if key is None:
                    raise
                # Kept as well, or a late retry of a refused undo could take back a later round.
                reply = Reply.refusing(refusal, game_id)
            if key is not None:
                self._store.keep_reply(key, reply)
        self.bell.ring()
        return reply

    def _missed(self, saved: Saved, seen: Seen) -> list[Missed]:
        if seen.version is None or seen.version == saved.version:
            return []
        if not 1 <= seen.version < saved.version:
            raise NotNow("moved_on", f"The game is at version {saved.version}, not {seen.version}.")
        history = islice(replay(saved.id, self._store.changes(saved.id, after=0)), seen.version - 1, None)
        return [
            Missed(before.game, after.change.events, self._senders.get((saved.id, after.version)))
            for before, after in pairwise(history)
        ]

    def _load(self, game_id: str) -> Saved:
        # Only what was read back from the file is remembered, so a failed write leaves nothing behind.
        saved = self._folded.pop(game_id, None)
        version = self._store.version(game_id)
        if version is None:
            raise UnknownGame
        if saved is not None and saved.version > version:
            # A backup was put back while the service ran.
            saved = None
        try:
            saved = self._caught_up(game_id, saved, version)
        except (ValueError, LookupError, TypeError, ArithmeticError, AssertionError, RuleError) as error:
            text = f"Game {game_id} in {self._store.path} is damaged. Other games still work."
            raise StorageError(text) from error
        self._folded[game_id] = saved
        if len(self._folded) > FOLDED_GAMES:
            del self._folded[next(iter(self._folded))]
        return saved

    def _caught_up(self, game_id: str, saved: Saved | None, version: int) -> Saved:
        """Events are not checked as they are folded, so damaged ones can raise nearly anything."""
        known = saved.version if saved else 0
        changes = self._store.changes(game_id, after=known)
        if [change.version for change in changes] != list(range(known + 1, version + 1)):
            raise ValueError("Events are lost.")
        latest = [*filter(None, [saved]), *replay(game_id, changes, saved)][-1]
        if saved is None:
            self.document(latest)
        return latest

    def _start(self, log: Sequence[Event], after: Saved | None) -> Saved:
        game_id = secrets.token_hex(6)
        if after is not None:
            self._append(after.id, after, [RematchStarted(game_id)])
        return self._append(game_id, None, log)

    def _append(
        self, game_id: str, saved: Saved | None, log: Sequence[Event], sender: str | None = None
    ) -> Saved:
        if saved is not None and not log:
            return saved
        # The table's game is the one that changed last, even by a clock that is coarse or was set back.
        _, last = self._store.last_played() or (game_id, 0.0)
        change = Change(saved.version + 1 if saved else 1, max(time.time(), last + TICK_S), log)
        after = next(replay(game_id, [change], saved))
        self._store.append(game_id, change, render_summary(after).model_dump_json())
        self._senders[game_id, after.version] = sender
        if len(self._senders) > SENDERS_KEPT:
            del self._senders[next(iter(self._senders))]
        return after

    def _reply(self, status: int, saved: Saved) -> Reply:
        return Reply(status, self.document(saved), saved.id)
