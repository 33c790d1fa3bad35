"""A video file played as if it were a camera, for a game to be played from."""

import time

from sockcheck.camera.capture import Frame
from sockcheck.camera.sources import VideoFile

# A longer gap in a file is not waited out, so that the caller is never blocked for long.
LONGEST_WAIT_SECONDS = 1.0


class Replay(VideoFile):
    """Never faster than the clock. On a slow machine it falls behind rather than drop a frame.

    While `paused`, and after its end, the last frame repeats, as a table that nobody touches would.
    """

    paused = False
    _last: Frame | None = None
    _added_seconds = _given_at = 0.0

    def read(self, interval: float = 0) -> Frame | None:
        last = self._last
        if frame := None if last and (self.paused or self.status == "ended") else super().read(interval):
            self._last = Frame(frame.pixels, frame.seconds + self._added_seconds)
        elif last:
            self._added_seconds += interval
            self._last = Frame(last.pixels, last.seconds + interval)
        if last and self._last:
            step = min(self._last.seconds - last.seconds, LONGEST_WAIT_SECONDS)
            time.sleep(max(0, self._given_at + step - time.monotonic()))
        self._given_at = time.monotonic()
        return self._last
