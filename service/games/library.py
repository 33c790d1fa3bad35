"""The saved games. Every method blocks on the disk and may be called from any thread."""

import json
import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from pydantic import ValidationError

from sockcheck.game import moves
from sockcheck.game.events import Event, GameResumed, RematchStarted
from sockcheck.game.moves import Move
from sockcheck.game.rules.errors import NotNow, RuleError, StorageError, UnknownGame
from sockcheck.game.rules.setup import Setup
from sockcheck.service.bell import Bell
from sockcheck.service.games.album import Album, Snapshot
from sockcheck.service.games.documents import GameList, GameSummary
from sockcheck.service.games.guard import ANY_STATE, Seen, guarded
from sockcheck.service.games.render import render_game, render_summary
from sockcheck.service.games.saved import Saved, begun
from sockcheck.service.games.store import Reply, Store

FOLDED_GAMES = 16
"""Games kept folded in memory. A table plays one at a time; any other is folded again in a moment."""
TICK_S = 0.001
"""The least time between two changes, as they are saved."""


class Games:
    """`key` is an idempotency key: its reply is saved in the same transaction as the change."""

    def __init__(self, store: Store, album: Album) -> None:
        self._store = store
        self._album = album
        self._histories: dict[str, list[Saved]] = {}
        self.bell = Bell()
        """Rings after each change is saved."""

    def history(self, game_id: str) -> Sequence[Saved]:
        """The game in each of its versions. Raises `UnknownGame` if there is none."""
        with self._store.reading():
            return tuple(self._load(game_id))

    def get(self, game_id: str) -> Saved:
        """The game as it stands."""
        return self.history(game_id)[-1]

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
        """Starts a game, and tells the one that it `follows`."""
        return self._once(key, follows, lambda: self._start(moves.start(setup), follows))

    def change(
        self,
        game_id: str,
        move: Move,
        seen: Seen = ANY_STATE,
        *,
        key: str | None = None,
        status: int = 200,
        snapshots: Iterable[Snapshot] = (),
    ) -> Reply:
        """Makes a move and keeps its `snapshots`, if the game is still as its sender has `seen` it."""

        def work() -> Reply:
            saved = self._append(game_id, guarded(move, self._load(game_id), seen), seen.sender)
            for snapshot in snapshots:
                self._album.keep(game_id, snapshot)
            # A round that was to be created is only accepted while it is held.
            is_held = status == 201 and saved.game.open_round.stage == "held"
            return self._reply(202 if is_held else status, saved)

        return self._once(key, game_id, work)

    def resume(self, game_id: str, key: str | None = None) -> Reply:
        """Makes this the game played last, and tells the one that was."""

        def work() -> Reply:
            game, (last, _) = self._load(game_id)[-1].game, self._store.last_played()
            if last != game_id:
                self._hand_over(last, game_id)
            is_left = last != game_id or game.rematch is not None
            return self._reply(200, self._append(game_id, [GameResumed()] * is_left))

        return self._once(key, game_id, work)

    def rematch(self, game_id: str, key: str | None = None) -> Reply:
        """Starts a game with the same players, options and seats. Two phones asking get the same one."""

        def work() -> Reply:
            old = self._load(game_id)[-1].game
            with suppress(UnknownGame, StorageError):
                running = self._load(old.rematch or "")[-1]
                if running.game.phase != "finished" and running.game.setup == old.setup:
                    return self._reply(200, running)
            return self._start(moves.start_again(old), game_id)

        return self._once(key, game_id, work)

    def delete(self, game_id: str, key: str | None = None) -> Reply:
        """Erases a game, even a damaged one, and its photos."""

        def work() -> Reply:
            self._store.delete(game_id)
            self._histories.pop(game_id, None)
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
                reply = Reply(
                    409, json.dumps({"code": refusal.code, "detail": refusal.text}).encode(), game_id
                )
            if key is not None:
                self._store.keep_reply(key, reply)
        self.bell.ring()
        return reply

    def _load(self, game_id: str) -> list[Saved]:
        history = self._histories.pop(game_id, [])
        # The two also differ after a write has failed, or when a backup was put back.
        if len(history) != self._store.version(game_id) or not history:
            try:
                history = self._store.history(game_id)
                self.document(history[-1])
            except (ValueError, LookupError, TypeError, ArithmeticError, AssertionError, RuleError) as error:
                text = f"Game {game_id} in {self._store.path} is damaged. Other games still work."
                raise StorageError(text) from error
        self._histories[game_id] = history
        if len(self._histories) > FOLDED_GAMES:
            del self._histories[next(iter(self._histories))]
        return history

    def _start(self, log: Sequence[Event], follows: str | None) -> Reply:
        self._hand_over(follows or "", game_id := secrets.token_hex(6))
        return self._reply(201, self._save(begun(game_id, log, self._now())))

    def _hand_over(self, old: str, new: str) -> None:
        """Tells a game, if that can still be read, to which one the table has gone on."""
        with suppress(UnknownGame, StorageError):
            self._append(old, [RematchStarted(new)])

    def _append(self, game_id: str, log: Sequence[Event], sender: str | None = None) -> Saved:
        history = self._load(game_id)
        if log:
            history.append(self._save(history[-1].after(log, self._now(), sender)))
        return history[-1]

    def _save(self, saved: Saved) -> Saved:
        self._store.append(saved, render_summary(saved).model_dump_json())
        return saved

    def _now(self) -> float:
        """The table's game is the one that changed last, even by a clock that is coarse or was set back."""
        return max(time.time(), self._store.last_played()[1] + TICK_S)

    def _reply(self, status: int, saved: Saved) -> Reply:
        return Reply(status, self.document(saved), saved.id)
