"""A thread that does heavy work for one request at a time, and the short queue in front of it."""

import asyncio
import ctypes
import platform
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request

from sockcheck.service.http.problems import Problem

PLACES = 8
"""Photos being received, waiting or judged: six players at once and two to spare. It bounds memory."""
HEAVY_S = 2
"""After work this long, memory is handed back. After quick work, that would slow the next by a twentieth."""

T = TypeVar("T")


class Lane:
    """Use it from the event loop."""

    def __init__(self, loading: Future[None]) -> None:
        """No work is done until the models have finished `loading`."""
        self._thread = ThreadPoolExecutor(1, "judge")
        self._loading = loading
        self._taken = 0

    @contextmanager
    def place(self) -> Iterator[None]:
        """Holds a place in the queue, or raises a 503 `Problem`. Take it before reading the upload."""
        self._check_not_broken()
        if self._taken >= PLACES:
            raise Problem(503, "busy", "Too many photos are waiting. Try again in a moment.")
        self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1

    async def run(self, work: Callable[[], T], sender: Request | None = None) -> T:
        """Does the work when its turn comes, unless the `sender` has left by then. Read the body first."""

        def checked() -> T:
            wait([self._loading])
            self._check_not_broken()
            started = time.monotonic()
            try:
                return work()
            finally:
                # Unlike other C libraries, this one keeps what has been freed.
                if time.monotonic() - started > HEAVY_S and platform.libc_ver()[0] == "glibc":
                    ctypes.CDLL(None).malloc_trim(0)

        job = self._thread.submit(checked)
        done = asyncio.wrap_future(job)
        if sender is None:
            return await done
        # Once the body has been read, the only message that can come is that the sender has left.
        leaving: asyncio.Future[Any] = asyncio.ensure_future(sender.receive())
        try:
            await asyncio.wait([done, leaving], return_when=asyncio.FIRST_COMPLETED)
            if job.cancel():
                raise ClientDisconnect
            return await done
        finally:
            leaving.cancel()
            done.cancel()

    def close(self) -> None:
        """Drops the work that is waiting."""
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _check_not_broken(self) -> None:
        if self._loading.done() and (error := self._loading.exception()):
            raise Problem(503, "no_models", f"The models could not be loaded: {error}")
