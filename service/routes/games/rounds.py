"""A whole round in one request: typed as JSON, or as a form that may hold photos."""

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from starlette.routing import Match
from starlette.types import Scope

from sockcheck.game import moves
from sockcheck.game.state import Game
from sockcheck.service.games.bodies import TypedRound
from sockcheck.service.games.documents import GameDocument
from sockcheck.service.games.round_form import FORM_CONTENT, RoundForm
from sockcheck.service.http.problems import problems
from sockcheck.service.http.uploads import is_form, receive_form
from sockcheck.service.routes.games.changes import Mover, Moving


class _FormRoute(APIRoute):
    """It takes forms alone, as a route of FastAPI's has one kind of body."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return super().matches(scope) if is_form(scope) else (Match.NONE, {})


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
    async def judge_and_move(move: Mover, before: Game) -> Response:
        with (queue := move.service.queue).place():
            form = RoundForm(await receive_form(request), before)
            if form.uploads:
                await queue.run(lambda: form.judge(move.service.drawer), request)
        return await run_in_threadpool(move, form.play, *form.snapshots, round=form.round, status=201)

    return await move.by_photos(judge_and_move)
