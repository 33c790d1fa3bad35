"""Frames from a video file or a live camera."""

import atexit
import logging
import math
import threading
import time
from contextlib import closing

import cv2
import numpy as np

from sockcheck.camera.address import Address, CameraError
from sockcheck.camera.capture import READ_SECONDS, Frame, Grabs, Status, open_capture, retrieve, silence_logs
from sockcheck.camera.incoming import FROZEN_SECONDS, Incoming

# Frames a second, for a file that states no believable rate.
DEFAULT_RATE = 25.0
# A damaged frame and the end of a file fail alike, in 0.1 ms. So many failures in a row mean the end:
# as many as the file says that it has frames left, within these bounds.
BAD_FRAMES = 30, 20_000
# Seconds between attempts to reconnect; the last repeats.
RETRY_SECONDS = (0.2, 0.5, 1.0, 2.0)
# Frames seldom fall exactly on the interval asked for; one this much early will do.
EARLY_SECONDS = 0.02

log = logging.getLogger(__name__)


class VideoFile:
    """A file's frames in order, as fast as they are asked for. `lost_frames` counts the damaged ones."""

    gap = False
    """A file misses nothing."""

    def __init__(self, address: Address) -> None:
        """Raises `CameraError`."""
        silence_logs()
        self.address = address
        self.status: Status = "live"
        self.lost_frames = 0
        self._capture = cv2.VideoCapture(str(address.target), cv2.CAP_FFMPEG)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.rate = rate if 0.01 <= rate <= 1000 else DEFAULT_RATE
        self._seconds, self._given = -1 / self.rate, -math.inf
        self._first = self._next(0)
        if self._first is None:
            self.close()
            text = f"{address.name} is not a video that can be read. Save it as H.264."
            raise CameraError("not_a_video", text)

    def read(self, interval: float = 0) -> Frame | None:
        """The first frame that is `interval` seconds after the last one given, or None at the end."""
        first, self._first = self._first, None
        return first or self._next(interval)

    def close(self) -> None:
        self._capture.release()

    def _next(self, interval: float) -> Frame | None:
        # Skipped frames are decoded, as later ones build on them, but never converted to colour.
        while self._grab():
            # Phones record at a varying rate, so a frame's own time comes first, where it has one.
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            self._seconds = stamp if stamp > self._seconds else self._seconds + 1 / self.rate
            due = self._seconds - self._given >= interval - EARLY_SECONDS
            if due and (pixels := retrieve(self._capture)) is not None:
                self._given = self._seconds
                return Frame(pixels, self._seconds)
        self.status = "ended"
        return None

    def _grab(self) -> bool:
        left = self._capture.get(cv2.CAP_PROP_FRAME_COUNT) - self._capture.get(cv2.CAP_PROP_POS_FRAMES)
        for failures in range(int(np.clip(left, *BAD_FRAMES))):
            if self._capture.grab():
                self.lost_frames += failures
                return True
        return False


class LiveCamera(Incoming):
    """A device or stream, drained by a thread of its own so that no old frame waits in a buffer."""

    def __init__(self, address: Address, *, patient: bool = False) -> None:
        """Raises `CameraError` if there is no picture now, unless it is `patient` and keeps trying."""
        grabs = None
        try:
            # Not in the reading thread: macOS shows its permission dialog only from the main one.
            grabs = open_capture(address)
        except CameraError:
            if not patient:
                raise
        super().__init__(address, READ_SECONDS)
        if grabs is None:
            self._lose()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(grabs,), name="camera", daemon=True)
        # A read that returns from OpenCV while Python shuts down aborts the process.
        atexit.register(self.close, None)
        self._thread.start()

    def close(self, patience: float | None = 1.0) -> None:
        """A read that hangs for longer than `patience` seconds is left to time out by itself."""
        self._closed.set()
        self._thread.join(patience)

    def _run(self, grabs: Grabs | None) -> None:
        failures, refused = 0, None
        while not self._closed.is_set():
            try:
                with closing(grabs or open_capture(self.address)) as opened:
                    grabs, failures = None, 0
                    self._drain(opened)
            except (CameraError, cv2.error) as error:
                self._lose()
                # Waiting cures most faults, but not this one.
                if (fingerprint := getattr(error, "fingerprint", None)) not in (None, refused):
                    log.warning("%s Choose the camera again to trust it.", error)
                    refused = fingerprint
            self._closed.wait(RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])
            failures += 1
        atexit.unregister(self.close)

    def _drain(self, grabs: Grabs) -> None:
        """Reads until the camera is closed, lost or frozen. One that was frozen gets a while to move."""
        opened, taken, decoding = time.monotonic(), -math.inf, 0.0
        for decode in grabs:
            now = time.monotonic()
            if self._closed.is_set() or (self._status == "frozen" and now - opened > FROZEN_SECONDS):
                return
            # A slow machine decodes for half its time at most, and skips what has queued up meanwhile.
            if now - taken >= max(self._interval - EARLY_SECONDS, 2 * decoding):
                self._bring_in(decode(), now)
                taken, decoding = now, time.monotonic() - now


def status_text(address: Address, status: Status) -> str:
    name = address.name
    return {
        "connecting": f"Connecting to the camera {name}.",
        "live": f"Watching the {'video' if address.is_video else 'camera'} {name}.",
        "frozen": f"The picture from the camera {name} is frozen; reconnecting.",
        "lost": f"The camera {name} is unplugged or does not answer; reconnecting.",
        "ended": f"The video {name} has ended.",
    }[status]
