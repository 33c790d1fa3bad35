"""A game's changes, as server-sent events."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Header, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from sockcheck.service.context import TheService
from sockcheck.service.games.library import Games
from sockcheck.service.games.routes.changes import GameId
from sockcheck.service.games.store import StorageError
from sockcheck.service.http.problems import Problem, problems

KEEP_ALIVE_S = 15
"""Home routers drop connections that stay silent for a minute or so."""
RECONNECT_MS = 1000
"""How long a browser waits before it reconnects; about as long as a restart takes."""
BATCH = 50
"""Missed versions rendered at a time, so that catching up takes little memory."""

router = APIRouter(tags=["games"])


class EventStream(StreamingResponse):
    """Server-sent events."""

    media_type = "text/event-stream"


@router.get("/games/{game_id}/events", response_class=EventStream, responses=problems(404))
async def stream_game(
    game_id: GameId,
    service: TheService,
    last_event_id: Annotated[
        str | None, Header(alias="Last-Event-ID", description="The last `version` received.")
    ] = None,
    after: Annotated[int | None, Query(description="The same, for a first connection.")] = None,
) -> Response:
    """Sends the game as it stands, then again after each change; the event's id is the game's `version`.

    With `Last-Event-ID`, it starts with the versions since that one. An event named `deleted` ends it.
    """
    await run_in_threadpool(service.games.get, game_id)
    with suppress(ValueError):
        after = int(last_event_id or "")
    return EventStream(_messages(service.games, game_id, after), headers={"X-Accel-Buffering": "no"})


async def _messages(games: Games, game_id: str, version: int | None) -> AsyncIterator[bytes]:
    loop, changed = asyncio.get_running_loop(), asyncio.Event()

    def wake(changed_id: str) -> None:
        if changed_id == game_id:
            loop.call_soon_threadsafe(changed.set)

    def unsent() -> list[tuple[int, bytes]]:
        return [(saved.version, games.document(saved)) for saved in games.since(game_id, version, BATCH)]

    yield b"retry: %d\n\n" % RECONNECT_MS
    with games.watching(wake):
        while True:
            changed.clear()
            try:
                batch = await run_in_threadpool(unsent)
            except Problem:
                yield b"event: deleted\ndata: {}\n\n"
                return
            except StorageError:
                return
            for version, document in batch:
                yield b"id: %d\ndata: %b\n\n" % (version, document)
            if len(batch) < BATCH:
                try:
                    await asyncio.wait_for(changed.wait(), KEEP_ALIVE_S)
                except TimeoutError:
                    yield b": still here\n\n"
