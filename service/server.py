"""Runs the service until Ctrl-C."""

import asyncio
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from types import FrameType
from typing import Literal

import uvicorn
from fastapi import FastAPI

from sockcheck.service.app import create_app
from sockcheck.service.context import Service
from sockcheck.service.games.album import Album
from sockcheck.service.games.library import Games
from sockcheck.service.games.store import StorageError, Store
from sockcheck.service.http.calls import GRACE_S, Calls
from sockcheck.service.http.guests import host_named, origin_named
from sockcheck.service.known.drawer import Drawer
from sockcheck.service.lan.addresses import EVERYWHERE, listen, url_of
from sockcheck.service.lan.network import Network, Stop
from sockcheck.service.live.station import startup_address
from sockcheck.service.photos.queue import JudgingQueue
from sockcheck.service.settings import Settings, StartError

OnReady = Callable[[str, str | None], None]
"""Gets the address for this machine, and the one for phones, with its token, if they are let in."""


def serve(settings: Settings, on_ready: OnReady) -> None:
    """Serves until interrupted. Raises `StartError`, whose message is one line, if it cannot start."""
    startup_address(settings)
    settings = replace(
        settings,
        allow_origins=tuple(map(origin_named, settings.allow_origins)),
        allow_hosts=tuple(map(host_named, settings.allow_hosts)),
    )
    with ExitStack() as held:
        # The port comes first, so that a second service by mistake touches nothing.
        listener = held.enter_context(listen(settings.host, settings.port))
        try:
            store = held.enter_context(closing(Store(settings.data_dir)))
            queue = held.enter_context(closing(JudgingQueue()))
            _Server(settings, listener, store, queue, on_ready).run([listener])
        except StorageError as error:
            raise StartError(str(error)) from error


def _config(app: FastAPI, lifespan: Literal["on", "off"], certificate: Path | None = None) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        lifespan=lifespan,
        ssl_certfile=certificate,
        ws="none",
        # The access log would show the token, and a forwarded address could pass for this machine.
        access_log=False,
        proxy_headers=False,
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=round(GRACE_S + 1),
    )


class _Server(uvicorn.Server):
    def __init__(
        self,
        settings: Settings,
        listener: socket.socket,
        store: Store,
        queue: JudgingQueue,
        on_ready: OnReady,
    ) -> None:
        port, album = listener.getsockname()[1], Album()
        network = Network(settings, port, self._accept)
        self._service = Service(
            settings, Games(store, album), album, queue, network, Calls(), Drawer(settings)
        )
        self._app = create_app(self._service)
        self._url = url_of("127.0.0.1" if settings.host in EVERYWHERE else settings.host, port)
        self._on_ready = on_ready
        super().__init__(_config(self._app, "on"))

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await self._service.network.start()
        await super().startup(sockets)
        self._on_ready(self._url, self._service.network.link())

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # A second Ctrl-C ends the process, which loses no game. uvicorn's way cancels tasks, with tracebacks.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._service.calls.end(local_too=True)
        await asyncio.gather(self._service.network.stop(), super().shutdown(sockets))

    async def _accept(self, listener: socket.socket, certificate: Path | None) -> Stop:
        annex = _Annex(_config(self._app, "off", certificate))
        serving = asyncio.create_task(annex.serve([listener]))

        async def stop() -> None:
            annex.should_exit = True
            await serving

        return stop


class _Annex(uvicorn.Server):
    """Serves the same app on the home network's address, and leaves signals to the main server."""

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Closing HTTPS waits for the phone's own goodbye, and one that sleeps says none.
        if self.config.is_ssl:
            if self.server_state.tasks:
                await asyncio.wait(self.server_state.tasks, timeout=GRACE_S)
            for connection in list(self.server_state.connections):
                connection.transport.abort()
        await super().shutdown(sockets)
