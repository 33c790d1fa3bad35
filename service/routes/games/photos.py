"""Photos within a game: sending them, and fetching them while they are in memory."""

from collections.abc import Callable, Sequence
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from sockcheck.game import moves
from sockcheck.game.events import Event
from sockcheck.game.round.clusters import overview_of
from sockcheck.game.state import Game
from sockcheck.service.context import Service, TheService
from sockcheck.service.games.album import Snapshot
from sockcheck.service.games.documents import GameDocument
from sockcheck.service.games.marks import marked_jpeg
from sockcheck.service.games.pictures import picture_of
from sockcheck.service.games.snapshots import snapshot_of
from sockcheck.service.http.problems import Problem, problems
from sockcheck.service.http.responses import JpegResponse, ZipResponse
from sockcheck.service.http.uploads import PHOTO_BODY, with_upload
from sockcheck.service.photos.exports import bug_report
from sockcheck.service.routes.games.changes import GameId, Mover, Moving, PlayerIndex, name_at
from sockcheck.vision.intake import load
from sockcheck.vision.report import Report

router = APIRouter(prefix="/games/{game_id}", tags=["photos"], responses=problems(404))
_UPLOAD = problems(409, 415)


@router.post("/round/photo", response_model=GameDocument, responses=_UPLOAD, openapi_extra=PHOTO_BODY)
async def send_table_photo(request: Request, move: Moving) -> Response:
    """Judges a photo of the whole table, and gives its `clusters`. A second photo is a retake."""
    return await _move_by_photo(
        request,
        move,
        lambda game, it: moves.photograph_table(game, overview_of(picture_of(it.report), it.id)),
    )


@router.post(
    "/round/players/{index}/photo", response_model=GameDocument, responses=_UPLOAD, openapi_extra=PHOTO_BODY
)
async def send_round_photo(request: Request, index: PlayerIndex, move: Moving) -> Response:
    """Judges a photo of one player's pairs and keeps them in the open round. A second photo is a retake."""
    return await _move_by_photo(
        request, move, lambda game, it: moves.lay(game, {name_at(game, index): it.spread}), index
    )


@router.post(
    "/decider/players/{index}/photo", response_model=GameDocument, responses=_UPLOAD, openapi_extra=PHOTO_BODY
)
async def send_decider_photo(request: Request, index: PlayerIndex, move: Moving) -> Response:
    """Judges a player's pair in the decider. An unsure one waits for a person's verdict or a retake."""
    return await _move_by_photo(
        request, move, lambda game, it: moves.decide_by_camera(game, name_at(game, index), it.spread), index
    )


@router.get("/photos/{photo_id}", response_class=JpegResponse)
async def get_photo(game_id: GameId, photo_id: str, service: TheService) -> Response:
    """The photo, upright. Scale the report's coordinates by its width over the report's."""
    return JpegResponse(_snapshot(service, game_id, photo_id).jpeg)


@router.get("/photos/{photo_id}/marked", response_class=JpegResponse)
def get_marked_photo(
    game_id: GameId,
    photo_id: str,
    service: TheService,
    pair: Annotated[str | None, Query(description="The `id` of a pair or single to show close up.")] = None,
) -> Response:
    """A question's `picture`: the photo, with a frame round each pair that is counted and whose it is."""
    game = service.games.get(game_id).game
    rounds = [game.open_round.spreads, *(scored.spreads for scored in game.rounds)]
    spreads = {name: it for each in rounds for name, it in each.items() if it.photo == photo_id}
    return JpegResponse(marked_jpeg(_snapshot(service, game_id, photo_id), spreads, pair))


@router.get("/photos/{photo_id}/report")
async def get_photo_report(game_id: GameId, photo_id: str, service: TheService) -> Report:
    """The report on the photo, as `/verify` gives it."""
    return _snapshot(service, game_id, photo_id).report


@router.get("/photos/{photo_id}/bug-report", response_class=ZipResponse)
async def get_bug_report(game_id: GameId, photo_id: str, service: TheService) -> Response:
    """A ZIP of the full-size photo, without its metadata, and the report."""
    kept = _snapshot(service, game_id, photo_id)
    with (lane := service.queue.aside).place():
        return ZipResponse(await lane.run(lambda: bug_report(load(kept.original or kept.jpeg), kept.report)))


async def _move_by_photo(
    request: Request,
    move: Mover,
    photo_move: Callable[[Game, Snapshot], Sequence[Event]],
    index: int | None = None,
) -> Response:
    """The photo is of the player with that `index`, or of the whole table."""

    async def judge_and_move(move: Mover, before: Game) -> Response:
        # A wrong player is refused before the photo has cost any time.
        name_at(before, index or 0)
        service, table_of = move.service, before if index is None else None
        taken = await with_upload(
            request, service.queue, lambda it: snapshot_of(it, service.drawer, table_of)
        )
        return await run_in_threadpool(move, lambda game: photo_move(game, taken), taken)

    return await move.by_photos(judge_and_move)


def _snapshot(service: Service, game_id: str, photo_id: str) -> Snapshot:
    snapshot = service.album.get(game_id, photo_id)
    if snapshot is None:
        raise Problem(404, "photo_gone", "That photo is no longer in memory, and photos are not saved.")
    return snapshot
