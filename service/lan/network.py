"""Opens the running service to the home network, and closes it again."""

import asyncio
import secrets
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from sockcheck.service.games.store import StorageError
from sockcheck.service.http.problems import Problem
from sockcheck.service.lan.access import Access, read_access, write_access
from sockcheck.service.lan.addresses import EVERYWHERE, LOCAL_NAMES, home_addresses, listen, url_of
from sockcheck.service.settings import Settings, StartError

REOPEN_S = 12 * 3600
"""A restart on the same evening lets phones back in; the next day the service is on loopback again."""

Stop = Callable[[], Awaitable[None]]
Accept = Callable[[socket.socket, Path | None], Awaitable[Stop]]
"""Serves the app on one more socket, by HTTPS if given a certificate, and returns how to stop that."""


class Network:
    """`address` is where phones connect, and None while the service is for this machine alone."""

    def __init__(self, settings: Settings, port: int, accept: Accept) -> None:
        self.address: str | None = None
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
            await self._save(was)
            self.address = self.choices()[0]
        elif was.opened_on is not None and time.time() - was.opened_at < REOPEN_S:
            with suppress(Problem):
                await self._listen(was.opened_on)
        await self._resume_secure()

    async def open(self, address: str | None = None) -> None:
        """Lets phones in at one of the `choices`; by default the present one, or the first."""
        async with self._turn:
            await self._listen(address)
            if self._settings.host in LOCAL_NAMES:
                opening = {"opened_on": self.address, "opened_at": time.time()}
                await self._save(self._access.model_copy(update=opening))
            await self._resume_secure()

    async def open_secure(self) -> None:
        """Also serves HTTPS, at the same address and to the same token."""
        async with self._turn:
            await self._listen_secure()
            await self._save(self._access.model_copy(update={"secure": True}))

    async def close(self, *, forget_phones: bool) -> None:
        """Shuts phones out. With `forget_phones` they have to scan a new code next time."""
        async with self._turn:
            await self.stop()
            await self._save(Access() if forget_phones else Access(token=self._access.token))

    async def stop(self) -> None:
        """Stops listening, but leaves the opening in force for a restart."""
        self.address = self._secure_port = None
        stops, self._stops = self._stops, []
        await asyncio.gather(*(stop() for stop in stops))

    async def _listen(self, address: str | None) -> None:
        choices = self.choices()
        if not choices:
            raise Problem(
                409, "no_network", "This computer is not on a home network. Connect it to the Wi-Fi."
            )
        if address is not None and address not in choices:
            raise Problem(422, "unknown_address", f"This computer's addresses are {', '.join(choices)}.")
        address = address or (self.address if self.address in choices else choices[0])
        if address is not None and address != self.address and self._settings.host in LOCAL_NAMES:
            listener = _listener(address, self._port)
            await self.stop()
            self._stops.append(await self._accept(listener, None))
        self.address = address

    async def _resume_secure(self) -> None:
        # Plain HTTP must not fail with it. Whoever next asks for HTTPS is told why there is none.
        with suppress(Problem, StorageError):
            if self._access.secure:
                await self._listen_secure()

    async def _listen_secure(self) -> None:
        from sockcheck.service.lan.certificate import certificate_file  # Most services never need it.

        if self.address is None:
            raise Problem(409, "network_closed", "Open the service to the home network first.")
        if self._secure_port is None:
            certificate = await asyncio.to_thread(certificate_file, self._settings.data_dir, self.address)
            host = self.address if self._settings.host in LOCAL_NAMES else self._settings.host
            # The next port, so that a phone finds it again after a restart; failing that, any.
            try:
                listener = _listener(host, (self._port + 1) % 65536)
            except Problem:
                listener = _listener(host, 0)
            self._stops.append(await self._accept(listener, certificate))
            self._secure_port = listener.getsockname()[1]

    async def _save(self, access: Access) -> None:
        await asyncio.to_thread(write_access, self._settings.data_dir, access)
        self._access = access


def _listener(host: str, port: int) -> socket.socket:
    try:
        return listen(host, port)
    except StartError as error:
        raise Problem(409, "cannot_listen", str(error)) from error
