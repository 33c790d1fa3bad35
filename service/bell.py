"""Lets a thread that has changed something wake the streams that wait for it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Bell:
    """`rings` counts how often it has rung."""

    def __init__(self) -> None:
        self.rings = 0
        self._listeners: set[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = set()

    def ring(self) -> None:
        """It may be called from any thread, and never blocks."""
        self.rings += 1
        for loop, rung in self._listeners.copy():
            # The loop may have closed since the copy was made.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(rung.set)

    @contextmanager
    def setting(self, rung: asyncio.Event) -> Iterator[None]:
        """Sets the event at each ring. Use it from the event loop."""
        listener = asyncio.get_running_loop(), rung
        self._listeners.add(listener)
        try:
            yield
        finally:
            self._listeners.discard(listener)
