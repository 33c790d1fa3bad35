"""Puts the routes, the guards and the API's documentation together."""

from contextlib import ExitStack, closing

from fastapi import Depends, FastAPI
from fastapi_offline import FastAPIOffline

from sockcheck.service.context import Service
from sockcheck.service.games.album import Album
from sockcheck.service.games.library import Games
from sockcheck.service.games.store import Store
from sockcheck.service.http.guard import Guard
from sockcheck.service.http.guests import with_cors
from sockcheck.service.http.limits import BodyLimit
from sockcheck.service.http.parameters import only_known_parameters
from sockcheck.service.http.problems import answer_with_problems, problems
from sockcheck.service.known.drawer import Drawer
from sockcheck.service.lan.network import Network
from sockcheck.service.live import routes as camera
from sockcheck.service.live.station import Station
from sockcheck.service.page import routes as page
from sockcheck.service.page import stream as page_stream
from sockcheck.service.photos.queue import JudgingQueue
from sockcheck.service.reference import document_api
from sockcheck.service.routes import known, network, verify
from sockcheck.service.routes.games import games, photos, round, rounds, stream
from sockcheck.service.settings import Settings

ROUTERS = (
    verify.router,
    games.router,
    rounds.form_router,
    rounds.router,
    stream.router,
    round.router,
    photos.router,
    known.router,
    network.router,
    camera.router,
    page_stream.router,
    page.router,
)


def create_app(settings: Settings, network: Network, held: ExitStack) -> FastAPI:
    """The whole service, for one table. What has to be closed in the end goes into `held`.

    Call it on the main thread, from which alone macOS can ask for the camera's permission.
    """
    app = FastAPIOffline(
        title="sockcheck",
        summary="Judges pairs of socks, and scores games of Lucky Sock Dip.",
        version=verify.VERSION,
        redoc_url=None,
        responses=problems(401, 403, 408, 413, 422, 503),
        dependencies=[Depends(only_known_parameters)],
        # Where OpenTelemetry is set up, FastAPI would export every address, and with it the token.
        telemetry=dict.fromkeys(("tracing", "metrics", "logs", "auto_configure"), False),
        generate_unique_id_function=lambda route: route.name,
        # Swagger UI would otherwise send the document's address to a validator on the internet.
        swagger_ui_parameters={"validatorUrl": None},
    )
    drawer, album = Drawer(settings), Album()
    games = Games(held.enter_context(closing(Store(settings.data_dir))), album)
    app.state.service = Service(
        settings, games, album, held.enter_context(closing(JudgingQueue())), network, drawer
    )
    app.state.station = held.enter_context(closing(Station(app.state.service)))
    for router in ROUTERS:
        app.include_router(router)
    answer_with_problems(app)
    document_api(app)
    # The last one added is the first to see a request.
    app.add_middleware(Guard, network=network, settings=settings)
    app.add_middleware(BodyLimit)
    app.add_middleware(with_cors, origins=settings.allow_origins)
    app.add_middleware(network.calls.track)
    return app
