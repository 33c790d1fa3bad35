"""Runs the service until Ctrl-C."""

import asyncio
import signal
import socket
import ssl
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from types import FrameType
from weakref import WeakSet

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from sockcheck.camera.sources import VideoFile
from sockcheck.game.rules.errors import StorageError
from sockcheck.service.app import create_app
from sockcheck.service.http.addresses import EVERYWHERE, listen, url_of
from sockcheck.service.http.calls import GRACE_S
from sockcheck.service.lan.network import Network, Stop
from sockcheck.service.settings import Settings, StartError

OnReady = Callable[[str, str | None], None]
"""Gets the address for this machine, and the one for phones, with its token, if they are let in."""


def serve(settings: Settings, on_ready: OnReady) -> None:
    """Serves until interrupted. Raises a `Refusal`, whose message is one line, if it cannot start."""
    if settings.camera and settings.camera.is_video:
        VideoFile(settings.camera).close()
    # FastAPI hides this false alarm only for a moment, which another thread can cut short.
    warnings.filterwarnings("ignore", "The '.*' attribute with value .* was provided to the `Field")
    with ExitStack() as held:
        # The port comes first, so that a second service by mistake touches nothing.
        listener = held.enter_context(listen(settings.host, settings.port))
        try:
            _Server(settings, listener.getsockname()[1], held, on_ready).run([listener])
        except StorageError as error:
            raise StartError(str(error)) from error


class _Server(uvicorn.Server):
    def __init__(self, settings: Settings, port: int, held: ExitStack, on_ready: OnReady) -> None:
        self._network, self._on_ready = Network(settings, port, self._accept), on_ready
        self._url = url_of("127.0.0.1" if settings.host in EVERYWHERE else settings.host, port)
        config = uvicorn.Config(
            create_app(settings, self._network, held),
            lifespan="off",
            # The loop that Windows has by default stops listening once a new connection is reset.
            loop="asyncio:SelectorEventLoop",
            ws="none",
            # The access log would show the token, and a forwarded address could pass for this machine.
            access_log=False,
            proxy_headers=False,
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=round(GRACE_S + 1),
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await self._network.start()
        await super().startup(sockets)
        self._on_ready(self._url, self._network.link())

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # A second Ctrl-C ends the process, which loses no game. uvicorn's way cancels tasks, with tracebacks.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await asyncio.gather(
            self._network.calls.end(local_too=True), self._network.stop(), super().shutdown(sockets)
        )

    async def _accept(self, listener: socket.socket, certificate: Path | None) -> Stop:
        """uvicorn takes its sockets only at the start, so a later one is handed to its protocol here."""
        tls, connections = None, WeakSet[H11Protocol]()
        if certificate is not None:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(certificate)

        def connection() -> H11Protocol:
            connections.add(protocol := H11Protocol(self.config, self.server_state, self.lifespan.state))
            return protocol

        server = await asyncio.get_running_loop().create_server(connection, sock=listener, ssl=tls)

        async def stop() -> None:
            server.close()
            await self._network.calls.end()
            # A polite close of HTTPS would wait for the phone's own goodbye, and one that sleeps says none.
            for protocol in self.server_state.connections.intersection(connections):
                protocol.transport.abort()

        return stop
