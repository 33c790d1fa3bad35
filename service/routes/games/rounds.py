"""A whole round in one request: typed as JSON, or as a form that may hold photos."""

from collections.abc import Mapping

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from starlette.routing import Match
from starlette.types import Scope

from sockcheck.game import moves
from sockcheck.game.round.picture import own_spread
from sockcheck.game.round.spread import typed_spread
from sockcheck.game.state import Game
from sockcheck.game.whole_round import TablePhoto, play_round, seats_for
from sockcheck.service.context import Service
from sockcheck.service.games.album import Snapshot
from sockcheck.service.games.bodies import TypedRound
from sockcheck.service.games.documents import GameDocument
from sockcheck.service.games.pictures import picture_of
from sockcheck.service.games.round_form import FORM_CONTENT, TABLE, RoundForm, photo_field, read_round_form
from sockcheck.service.games.snapshots import snapshot_of
from sockcheck.service.http.problems import problems
from sockcheck.service.http.uploads import is_form, receive_form
from sockcheck.service.routes.games.changes import Moving
from sockcheck.vision.intake import PhotoError


class _FormRoute(APIRoute):
    """It takes forms alone, as a route of FastAPI's has one kind of body."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return super().matches(scope) if scope["type"] == "http" and is_form(scope) else (Match.NONE, {})


PATH = "/games/{game_id}/rounds"
form_router = APIRouter(route_class=_FormRoute, include_in_schema=False)
router = APIRouter(tags=["games"])


@router.post(
    PATH,
    status_code=201,
    response_model=GameDocument,
    response_description="The round is scored: it is the last of `rounds`.",
    responses={
        202: {"model": GameDocument, "description": "The round is held for its `open_round.questions`."},
        **problems(404, 409, 415),
    },
    openapi_extra={"requestBody": {"content": FORM_CONTENT}},
)
def score_whole_round(body: TypedRound, move: Moving) -> Response:
    """Scores the open round, in place of anything laid in it. After any error the game is unchanged.

    Send a form for photos, or for photos and counts; JSON takes counts alone. Only a photo can raise a
    question, and the move that answers the last one scores the round.
    """
    counts = {name: typed.count() for name, typed in body.pairs.items()}
    return move(lambda game: moves.score_counts(game, body.grabber, counts), round=body.round, status=201)


@form_router.post(PATH)
async def score_round_form(request: Request, move: Moving) -> Response:
    service = move.service
    if repeated := await move.repeated():
        return repeated
    move, before = await move.begun()
    with service.queue.place():
        form = read_round_form(await receive_form(request), before.setup.names)
        # A slip is refused before the photos have cost any time.
        if form.grabber is not None:
            before.setup.player(form.grabber)
        if TABLE in form.photos:
            seats_for(before, form.seats)
        snapshots = (
            await service.queue.run(lambda: _judged(form, before, service), request) if form.photos else {}
        )

    own = {name: typed_spread(count) for name, count in form.counts.items()}
    for index, name in enumerate(before.setup.names):
        if kept := snapshots.get(photo_field(index)):
            own[name] = own_spread(picture_of(kept.report), kept.id)
    whole = snapshots.get(TABLE)
    table = TablePhoto(picture_of(whole.report), whole.id, form.seats) if whole else None
    keeping = service.album.keeping(
        move.game_id, snapshots.values(), lambda game: play_round(game, form.grabber, own, table)
    )
    return await run_in_threadpool(move, keeping, round=form.round, status=201)


def _judged(form: RoundForm, game: Game, service: Service) -> Mapping[str, Snapshot]:
    snapshots = {}
    for field, upload in form.photos.items():
        try:
            snapshots[field] = snapshot_of(upload, service.drawer, game if field == TABLE else None)
        except PhotoError as error:
            raise PhotoError(error.code, f"{field}: {error.text}") from None
    return snapshots
