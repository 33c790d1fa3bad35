"""The one stream that feeds the page: its game, the camera and the other games, all of the same moment."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import suppress

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent

from sockcheck.game.rules.errors import StorageError, UnknownGame
from sockcheck.service.games.saved import Saved
from sockcheck.service.http.problems import as_problem
from sockcheck.service.live.routes import TheStation
from sockcheck.service.live.station import Station
from sockcheck.service.live.status import render_camera

HEARTBEAT_S = 10
"""The longest silence. A browser cannot tell a dead connection from a quiet one in any other way."""
GAMES_SEARCHED = 50
UNFINISHED_SHOWN = 3

router = APIRouter(include_in_schema=False)


@router.get("/page/events", response_class=EventSourceResponse)
async def stream_page(station: TheStation, game: str | None = None) -> AsyncIterator[ServerSentEvent]:
    """Each message holds those of `game`, `camera`, `latest` and `unfinished` that have changed.

    The first holds them all. A message with a `failure`, which is a problem document, is the last.
    """
    news, changed, due = _News(station, game), asyncio.Event(), 0.0
    with station.service.games.bell.setting(changed), station.bell.setting(changed):
        while True:
            changed.clear()
            try:
                parts = await run_in_threadpool(news.untold)
            except (UnknownGame, StorageError) as error:
                yield ServerSentEvent(data={"failure": json.loads(as_problem(error).body)})
                return
            if parts or time.monotonic() >= due:
                yield ServerSentEvent(data=parts)
                due = time.monotonic() + HEARTBEAT_S
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), due - time.monotonic())


class _News:
    """What one page has been told."""

    def __init__(self, station: Station, game_id: str | None) -> None:
        self._station, self._games, self._game_id = station, station.service.games, game_id
        self._told: dict[str, object] = {}
        self._drawn_up: tuple[int, Saved | None] | None = None

    def untold(self) -> dict[str, object]:
        rings = self._games.bell.rings
        while True:
            saved, camera = self._saved(), render_camera(self._station)
            # The camera's word on a round holds only for the version of the game that it was about.
            if saved == self._saved():
                break
        parts: dict[str, object] = {"camera": camera.model_dump(mode="json")}
        # The camera rings several times a second, and the games need not be drawn up again each time.
        if self._drawn_up != (rings, saved):
            self._drawn_up = rings, saved
            parts |= self._about_games(saved)
        untold = {name: part for name, part in parts.items() if (name, part) not in self._told.items()}
        self._told |= untold
        return untold

    def _saved(self) -> Saved | None:
        return None if self._game_id is None else self._games.get(self._game_id)

    def _about_games(self, saved: Saved | None) -> dict[str, object]:
        games = self._games.listing(GAMES_SEARCHED, 0).model_dump(mode="json")["games"]
        return {
            "game": saved and json.loads(self._games.document(saved)),
            "latest": games[0] if games else None,
            "unfinished": [game for game in games if game["phase"] != "finished"][:UNFINISHED_SHOWN],
        }
