"""Noticing every time at which a camera may have missed something."""

import time
from typing import Protocol

from sockcheck.camera.sources import Frame, Status

SLEEP_SECONDS = 5.0
"""Far longer than any source waits for a frame."""


class Source(Protocol):
    @property
    def status(self) -> Status: ...

    def read(self, interval: float) -> Frame | None: ...


class Gaps:
    """Reads a source. `is_open` says whether there was a gap at the last read."""

    def __init__(self, source: Source) -> None:
        self.is_open = False
        self._source = source
        self._shape: tuple[int, ...] = ()
        self._read_at = time.time(), time.monotonic()

    def read(self, interval: float) -> Frame | None:
        # On most systems the monotonic clock stands still while the computer sleeps.
        judging = time.monotonic() - self._read_at[1]
        frame = self._source.read(interval)
        has_slept = time.time() - self._read_at[0] - judging > SLEEP_SECONDS
        self._read_at = time.time(), time.monotonic()
        was, self._shape = self._shape, frame.pixels.shape if frame else self._shape
        self.is_open = has_slept or was not in ((), self._shape) or self._source.status in ("lost", "frozen")
        return frame
