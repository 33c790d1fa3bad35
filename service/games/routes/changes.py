"""What all routes that change a game share: the idempotency key, and the shape of the reply."""

from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import Depends, Header, Path, Query, Request, Response

from sockcheck.game.state import Game
from sockcheck.service.context import Service, TheService
from sockcheck.service.games.library import Move, Seen
from sockcheck.service.games.store import Reply
from sockcheck.service.http.problems import MEDIA_TYPE, Problem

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
    round: int | None
    seen: Seen | None

    def naming_grabber(self) -> "Mover":
        """The same for a move that names the grabber, which must not overrule a name that it never saw."""
        seen = self.seen and replace(self.seen, spoilers=(*self.seen.spoilers, "grabbed"))
        return replace(self, seen=seen)

    def __call__(
        self, move: Move, *, round: int | None = None, version: int | None = None, status: int = 200
    ) -> Response:
        """`round` and `version` are what the body says that the sender last saw."""
        round = self.round if round is None else round
        reply = self.service.games.change(
            self.game_id, move, round=round, version=version, seen=self.seen, key=self.key, status=status
        )
        return respond(reply)


async def _mover(
    service: TheService,
    game_id: GameId,
    key: Key,
    round: Annotated[
        int | None, Query(description="The game's `round` as last seen; 409 if it has moved on.")
    ] = None,
    seen: Annotated[
        int | None,
        Query(ge=1, le=10**9, description="The game's `version` as last seen; 409 if that grab is over."),
    ] = None,
) -> Mover:
    return Mover(service, game_id, key, round, Seen(seen) if seen else None)


Moving = Annotated[Mover, Depends(_mover)]


def respond(reply: Reply) -> Response:
    """Sends a reply byte for byte as it was saved."""
    headers = {"Idempotent-Replayed": "true"} if reply.repeated else {}
    if reply.status == 201:
        headers["Location"] = f"/games/{reply.game}"
    kind = MEDIA_TYPE if reply.status >= 400 else "application/json"
    return Response(reply.body, reply.status, headers, kind if reply.body else None)


def name_at(game: Game, index: int) -> str:
    """The name of the player that a path means."""
    if index >= len(game.setup.names):
        raise Problem(404, "unknown_player", f"This game's players are 0 to {len(game.setup.names) - 1}.")
    return game.setup.names[index]
