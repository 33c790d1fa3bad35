"""Whole games: starting, listing, typed rounds, the decider, undo."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from sockcheck.game import moves
from sockcheck.service.context import TheService
from sockcheck.service.games.bodies import (
    DeciderVerdict,
    NewGame,
    PairRuling,
    SeatChoice,
    StarterChoice,
    Undo,
)
from sockcheck.service.games.documents import GameDocument, GameList
from sockcheck.service.http.problems import problems
from sockcheck.service.routes.games.changes import GameId, Key, Moving, PairId, respond

router = APIRouter(prefix="/games", tags=["games"])
_MOVE = problems(404, 409)


@router.post("", status_code=201, response_model=GameDocument)
def create_game(body: NewGame, service: TheService, key: Key) -> Response:
    """Starts a game of 2 to 6 players."""
    return respond(service.games.create(body.setup(), key, body.follows))


@router.get("")
def list_games(
    service: TheService,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> GameList:
    """Lists the saved games, the last played first."""
    return service.games.listing(limit, offset)


@router.get("/{game_id}", response_model=GameDocument, responses=problems(404))
def get_game(game_id: GameId, service: TheService) -> Response:
    """The game as it stands."""
    return Response(service.games.document(service.games.get(game_id)), media_type="application/json")


@router.delete("/{game_id}", status_code=204, responses=problems(404))
def delete_game(game_id: GameId, service: TheService, key: Key) -> Response:
    """Erases a game for good."""
    return respond(service.games.delete(game_id, key))


@router.post(
    "/{game_id}/rematch",
    status_code=201,
    response_model=GameDocument,
    responses={200: {"model": GameDocument, "description": "The rematch under way."}, **problems(404)},
)
def rematch(game_id: GameId, service: TheService, key: Key) -> Response:
    """Starts a new game with the same players, options and seats, unless one is already under way."""
    return respond(service.games.rematch(game_id, key))


@router.post("/{game_id}/resume", response_model=GameDocument, responses=problems(404))
def resume_game(game_id: GameId, service: TheService, key: Key) -> Response:
    """Goes back to an earlier game. The devices that show the one played last follow."""
    return respond(service.games.resume(game_id, key))


@router.put("/{game_id}/rounds/last/pairs/{pair_id}", response_model=GameDocument, responses=_MOVE)
def overrule_scored_pair(
    pair_id: PairId,
    body: PairRuling,
    move: Moving,
    ask: Annotated[
        bool,
        Query(description="Leave the round open if a skipped count now matters and a player is uncounted."),
    ] = False,
) -> Response:
    """Overrules a pair of the last scored round and scores it again, as one move."""
    return move(lambda game: moves.overrule_scored(game, pair_id, body.ruling, ask))


@router.post("/{game_id}/decider", response_model=GameDocument, responses=_MOVE)
def decide(body: DeciderVerdict, move: Moving) -> Response:
    """Gives the verdict on a pair in the decider. A match wins; after a wrong pair it goes on."""
    return move(lambda game: moves.decide(game, body.player, body.match), version=body.version)


@router.post("/{game_id}/undo", response_model=GameDocument, responses=_MOVE)
def undo(
    move: Moving,
    body: Undo | None = None,
    keep: Annotated[
        bool, Query(description="409 `would_forget` rather than drop pairs counted since.")
    ] = True,
) -> Response:
    """Takes back the last scored round, whose pairs can then be corrected, or the last try in the decider."""
    seen = body or Undo()
    return move(lambda game: moves.undo(game, keep), round=seen.round, version=seen.version)


@router.put("/{game_id}/starter", response_model=GameDocument, responses=_MOVE)
def choose_starter(body: StarterChoice, move: Moving) -> Response:
    """Chooses who starts the open round, where the rules leave several candidates."""
    return move(lambda game: moves.choose_starter(game, body.player))


@router.put("/{game_id}/seats", response_model=GameDocument, responses=_MOVE)
def take_seats(body: SeatChoice, move: Moving) -> Response:
    """Says who sits where under the camera."""
    return move(lambda game: moves.take_seats(game, body.seats))
