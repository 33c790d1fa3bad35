"""What all routes that change a game share: the idempotency key, and the shape of the reply."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import Depends, Header, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from sockcheck.game.moves import Move
from sockcheck.game.state import Game
from sockcheck.service.context import Service, TheService
from sockcheck.service.games.album import Snapshot
from sockcheck.service.games.guard import Seen
from sockcheck.service.games.store import Reply
from sockcheck.service.http.problems import Problem

GameId = Annotated[str, Path(description="The game's `id`.", examples=["5be1c07a93d4"])]
PairId = Annotated[str, Path(description="The `id` of a pair or single.", examples=["9f2c41d7"])]
ClusterId = Annotated[str, Path(description="The `id` of a cluster.", examples=["41d79f2c"])]
PlayerIndex = Annotated[int, Path(ge=0, description="The player's `index`.", examples=[0])]


async def _key(
    request: Request,
    idempotency_key: Annotated[
        str | None,
        Header(alias="Idempotency-Key", max_length=255, description="Repeating it repeats the first reply."),
    ] = None,
) -> str | None:
    return f"{request.method} {request.scope['path']} {idempotency_key}" if idempotency_key else None


Key = Annotated[str | None, Depends(_key)]


@dataclass(frozen=True)
class Mover:
    """Makes one request's move on its game."""

    service: Service
    game_id: str
    key: str | None
    seen: Seen

    def __call__(
        self,
        move: Move,
        *snapshots: Snapshot,
        round: int | None = None,
        version: int | None = None,
        status: int = 200,
    ) -> Response:
        """`round` and `version` are what the body says that the sender last saw."""
        seen = self.seen if round is None else replace(self.seen, round=round)
        seen = seen if version is None else replace(seen, version=version, minds="everything")
        games = self.service.games
        return respond(
            games.change(self.game_id, move, seen, key=self.key, status=status, snapshots=snapshots)
        )

    async def by_photos(self, judge_and_move: Callable[["Mover", Game], Awaitable[Response]]) -> Response:
        """No photo is judged for a key that has its reply, and none that waits lands in the next grab."""
        if first := await run_in_threadpool(self.service.games.first_reply, self.key):
            return respond(first)
        saved = await run_in_threadpool(self.service.games.get, self.game_id)
        of_this_grab = replace(self, seen=replace(self.seen, version=saved.version, minds="grab"))
        return await judge_and_move(self if self.seen.version else of_this_grab, saved.game)


async def _mover(
    service: TheService,
    game_id: GameId,
    key: Key,
    round: Annotated[
        int | None, Query(description="The game's `round` as last seen; 409 if it has moved on.")
    ] = None,
    seen: Annotated[
        int | None,
        Query(
            ge=1,
            le=10**9,
            description="The game's `version` as last seen; 409 if that grab is over, "
            "or if what this move changes has been changed since.",
        ),
    ] = None,
    sender: Annotated[
        str | None,
        Query(max_length=100, description="Any text that names this device. Its own moves count as seen."),
    ] = None,
) -> Mover:
    return Mover(service, game_id, key, Seen(round, seen, sender=sender))


Moving = Annotated[Mover, Depends(_mover)]


def respond(reply: Reply) -> Response:
    """Sends a reply as it was saved."""
    response = Response(reply.body, reply.status, media_type="application/json" if reply.body else None)
    if reply.status == 409:
        refusal = json.loads(reply.body)
        response = Problem(409, refusal["code"], refusal["detail"]).response()
    if reply.repeated:
        response.headers["Idempotent-Replayed"] = "true"
    if reply.status == 201:
        response.headers["Location"] = f"/games/{reply.game}"
    return response


def name_at(game: Game, index: int) -> str:
    """The name of the player that a path means."""
    if index >= len(game.setup.names):
        raise Problem(404, "unknown_player", f"This game's players are 0 to {len(game.setup.names) - 1}.")
    return game.setup.names[index]
