"""A game's changes, as server-sent events."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Query
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent

from sockcheck.game.rules.errors import StorageError, UnknownGame
from sockcheck.service.context import TheService
from sockcheck.service.http.problems import problems
from sockcheck.service.routes.games.changes import GameId

RECONNECT_MS = 1000
"""How long a browser waits before it reconnects; about as long as a restart takes."""
BATCH = 50
"""Missed versions rendered at a time, so that catching up takes little memory."""

router = APIRouter(tags=["games"])


def _expect_game(game_id: GameId, service: TheService) -> None:
    """A dependency, since a stream that has begun can no longer answer 404."""
    service.games.get(game_id)


@router.get(
    "/games/{game_id}/events",
    response_class=EventSourceResponse,
    responses=problems(404),
    dependencies=[Depends(_expect_game)],
)
async def stream_game(
    game_id: GameId,
    service: TheService,
    last_event_id: Annotated[
        str | None, Header(alias="Last-Event-ID", description="The last `version` received.")
    ] = None,
    after: Annotated[int | None, Query(description="The same, for a first connection.")] = None,
) -> AsyncIterator[ServerSentEvent]:
    """Sends the game as it stands, then again after each change; the event's id is the game's `version`.

    With `Last-Event-ID`, it starts with the versions since that one. An event named `deleted` ends it.
    """
    with suppress(ValueError):
        after = int(last_event_id or "")
    games, changed = service.games, asyncio.Event()

    def unsent() -> list[tuple[int, bytes]]:
        history = games.history(game_id)
        known = after if after is not None and 0 <= after <= len(history) else len(history) - 1
        return [(saved.version, games.document(saved)) for saved in history[known : known + BATCH]]

    yield ServerSentEvent(retry=RECONNECT_MS)
    with games.bell.setting(changed):
        while True:
            changed.clear()
            try:
                batch = await run_in_threadpool(unsent)
            except UnknownGame:
                yield ServerSentEvent(event="deleted", data={})
                return
            except StorageError:
                return
            for after, document in batch:
                yield ServerSentEvent(id=str(after), raw_data=document.decode())
            if len(batch) < BATCH:
                await changed.wait()
