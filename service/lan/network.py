"""Opens the running service to the home network, and closes it again."""

import asyncio
import secrets
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from sockcheck.game.rules.errors import StorageError
from sockcheck.service.http.addresses import EVERYWHERE, LOCAL_NAMES, home_addresses, listen, url_of
from sockcheck.service.http.calls import Calls
from sockcheck.service.http.problems import Problem
from sockcheck.service.lan.access import Access, erase_access, read_access, write_access
from sockcheck.service.settings import Settings, StartError

Stop = Callable[[], Awaitable[None]]
Accept = Callable[[socket.socket, Path | None], Awaitable[Stop]]
"""Serves the app on one more socket, by HTTPS if given a certificate, and returns how to stop that."""


class Network:
    """`address` is where phones connect, and None while the service is for this machine alone."""

    def __init__(self, settings: Settings, port: int, accept: Accept) -> None:
        self.address: str | None = None
        self.calls = Calls()
        self._settings = settings
        self._port = port
        self._accept = accept
        self._secure_port: int | None = None
        self._stops: list[Stop] = []
        self._access = read_access(settings.data_dir)
        self._turn = asyncio.Lock()

    def admits(self, token: str | None) -> bool:
        """Whether this is the token."""
        given = (token or "").encode(errors="replace")
        return self.address is not None and secrets.compare_digest(given, self._access.token.encode())

    def link(self, path: str = "/", *, secure: bool = False) -> str | None:
        """The address, with the token, that takes a phone to `path`."""
        port, scheme = (self._secure_port, "https") if secure else (self._port, "http")
        if self.address is None or port is None:
            return None
        parts = urlsplit(url_of(self.address, port, scheme) + path)
        query = "&".join(filter(None, (parts.query, urlencode({"token": self._access.token}))))
        return parts._replace(query=query).geturl()

    def choices(self) -> list[str]:
        """The addresses that phones could connect to, the likeliest first."""
        settings = self._settings
        if settings.host not in (*LOCAL_NAMES, *EVERYWHERE):
            return [settings.host]
        if settings.network_address is not None:
            return [settings.network_address]
        found = home_addresses()
        return found or ([socket.gethostname()] if settings.host in EVERYWHERE else [])

    async def start(self) -> None:
        """Opens if the host asks for it, or if it was open lately at an address that we still have."""
        was = self._access
        if self._settings.host not in LOCAL_NAMES:
            await self._open(self.choices()[0], was.model_copy(update={"opened_on": None}))
        elif was.opened_on and was.opened_on in self.choices():
            with suppress(Problem):
                await self._open(was.opened_on, was)

    async def open(self, address: str | None = None) -> None:
        """Lets phones in at one of the `choices`; by default the present one, or the first."""
        async with self._turn:
            choices = self.choices()
            if not choices:
                detail = "This computer is not on a home network. Connect it to the Wi-Fi."
                raise Problem(409, "no_network", detail)
            if address is not None and address not in choices:
                raise Problem(422, "unknown_address", f"This computer's addresses are {', '.join(choices)}.")
            address = address or (self.address if self.address in choices else choices[0])
            access = self._access if self.address else Access()
            if self._settings.host in LOCAL_NAMES:
                access = access.model_copy(update={"opened_on": address, "opened_at": time.time()})
            await self._open(address, access)

    async def open_secure(self) -> None:
        """Also serves HTTPS, at the same address and to the same token."""
        async with self._turn:
            if self.address is None:
                raise Problem(409, "network_closed", "Open the service to the home network first.")
            await self._save(self._access.model_copy(update={"secure": True}))
            await self._listen_secure(self.address)

    async def close(self) -> None:
        """Shuts phones out for good: the next opening has another token."""
        async with self._turn:
            await asyncio.gather(self.stop(), self.calls.end())
            erase_access(self._settings.data_dir)

    async def stop(self) -> None:
        """Stops listening, but leaves the opening in force for a restart."""
        self.address = self._secure_port = None
        stops, self._stops = self._stops, []
        await asyncio.gather(*(stop() for stop in stops))

    async def _open(self, address: str, access: Access) -> None:
        """Nobody is let in until the address is ours and the opening is saved, as either can fail."""
        with ExitStack() as unless_opened:
            listener = None
            if address != self.address and self._settings.host in LOCAL_NAMES:
                listener = unless_opened.enter_context(_listener(address, self._port))
            await self._save(access)
            unless_opened.pop_all()
        if listener is not None:
            await self.stop()
            self._stops.append(await self._accept(listener, None))
        self.address = address
        # Plain HTTP must not fail with it. Whoever next asks for HTTPS is told why there is none.
        with suppress(Problem, StorageError):
            if access.secure:
                await self._listen_secure(address)

    async def _listen_secure(self, address: str) -> None:
        from sockcheck.service.lan.certificate import certificate_file  # Most services never need it.

        if self._secure_port is None:
            certificate = await asyncio.to_thread(certificate_file, self._settings.data_dir, address)
            host = address if self._settings.host in LOCAL_NAMES else self._settings.host
            # The next port, so that a phone finds it again after a restart; failing that, any.
            try:
                listener = _listener(host, (self._port + 1) % 65536)
            except Problem:
                listener = _listener(host, 0)
            self._stops.append(await self._accept(listener, certificate))
            self._secure_port = listener.getsockname()[1]

    async def _save(self, access: Access) -> None:
        if access != read_access(self._settings.data_dir):
            await asyncio.to_thread(write_access, self._settings.data_dir, access)
        self._access = access


def _listener(host: str, port: int) -> socket.socket:
    try:
        return listen(host, port)
    except StartError as error:
        raise Problem(409, "cannot_listen", str(error)) from error
