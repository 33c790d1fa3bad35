"""Frames from a video file or a live camera."""

import atexit
import logging
import math
import threading
import time
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from sockcheck.camera.address import Address, CameraError
from sockcheck.camera.capture import READ_SECONDS, Capture, not_a_video, open_capture, open_video, retrieve
from sockcheck.camera.freezing import FROZEN_SECONDS, Freezing
from sockcheck.vision.intake import Pixels

Status = Literal["connecting", "live", "frozen", "lost", "ended"]

# Frames a second, for a file that states no believable rate.
DEFAULT_RATE = 25.0
# A damaged frame and the end of a file fail alike, in 0.1 ms. So many failures in a row mean the end:
# as many as the file says that it has frames left, within these bounds.
BAD_FRAMES = 30, 20_000
# Seconds between attempts to reconnect; the last repeats.
RETRY_SECONDS = (0.2, 0.5, 1.0, 2.0)
# How long `read` waits for a live frame, so that its caller can do other things.
WAIT_SECONDS = 0.25
# Frames seldom fall exactly on the interval asked for; one this much early will do.
EARLY_SECONDS = 0.02

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Frame:
    """`pixels` is (H, W, 3) BGR, as OpenCV gives it. `seconds` is the video's own time, or the clock's."""

    pixels: Pixels
    seconds: float

    def rgb(self) -> Pixels:
        return np.asarray(cv2.cvtColor(self.pixels, cv2.COLOR_BGR2RGB), np.uint8)


class Newest:
    """Hands frames from one thread to another. A newer one takes the place of any that still waits."""

    def __init__(self) -> None:
        self._frame: Frame | None = None
        self._arrived = threading.Condition()

    def put(self, frame: Frame) -> None:
        with self._arrived:
            self._frame = frame
            self._arrived.notify()

    def take(self) -> Frame | None:
        """The frame, or None if none comes soon."""
        with self._arrived:
            self._arrived.wait_for(lambda: self._frame, WAIT_SECONDS)
            frame, self._frame = self._frame, None
        return frame


class VideoFile:
    """A file's frames in order, as fast as they are asked for. `lost_frames` counts the damaged ones."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.status: Status = "live"
        self.lost_frames = 0
        self._capture = open_video(address)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._step = 1 / (rate if 0.01 <= rate <= 1000 else DEFAULT_RATE)
        self._seconds = -self._step
        self._given = -math.inf
        self._first = self._next(0)
        if self._first is None:
            self.close()
            raise not_a_video(address)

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
            self._seconds = stamp if stamp > self._seconds else self._seconds + self._step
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


class LiveCamera:
    """A device or stream, drained by a thread of its own so that no old frame waits in a buffer."""

    def __init__(self, address: Address, *, patient: bool = False) -> None:
        """Raises `CameraError` if there is no picture now, unless it is `patient` and keeps trying."""
        self.address = address
        self._status: Status = "connecting"
        self._newest = Newest()
        self._heard = time.monotonic()
        self._interval = 0.0
        self.freezing = Freezing()
        self._closed = threading.Event()
        capture = None
        try:
            # Not in the reading thread: macOS shows its permission dialog only from the main one.
            capture = open_capture(address)
        except CameraError:
            if not patient:
                raise
            self._status = "lost"
        self._thread = threading.Thread(target=self._run, args=(capture,), name="camera", daemon=True)
        atexit.register(self._wait_for_the_end)
        self._thread.start()

    @property
    def status(self) -> Status:
        # Some drivers block in a read for much longer than FFmpeg's timeout.
        silent = time.monotonic() - self._heard > READ_SECONDS
        return "lost" if silent and self._status == "live" else self._status

    def read(self, interval: float = 0) -> Frame | None:
        """The newest frame not yet given, or None if none comes soon. They come `interval` seconds apart."""
        self._interval = interval
        return self._newest.take()

    def close(self) -> None:
        self._closed.set()
        # A read that hangs is left to time out by itself.
        self._thread.join(1.0)

    def _wait_for_the_end(self) -> None:
        """A read that returns from OpenCV while Python shuts down aborts the process."""
        self._closed.set()
        self._thread.join()

    def _run(self, capture: Capture | None) -> None:
        failures, refused = 0, None
        while True:
            if capture is not None:
                try:
                    self._drain(capture)
                except cv2.error:
                    self._status = "lost"
                finally:
                    capture.release()
            if self._closed.wait(RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)]):
                return atexit.unregister(self._wait_for_the_end)
            try:
                capture, failures = open_capture(self.address), 0
            except (CameraError, cv2.error) as error:
                capture, failures = None, failures + 1
                # Waiting cures most faults, but not this one.
                if (fingerprint := getattr(error, "fingerprint", None)) not in (None, refused):
                    log.warning("%s Choose the camera again to trust it.", error)
                    refused = fingerprint
                self._status = "lost"

    def _drain(self, capture: Capture) -> None:
        """Read until the camera is closed, lost or frozen."""
        opened, taken, decoding = time.monotonic(), -math.inf, 0.0
        # A frozen camera that was reopened stays frozen until its picture moves, and gets a while to do so.
        if self._status != "frozen":
            self.freezing.wait_afresh()
        while not self._closed.is_set():
            if not capture.grab():
                self._status = "lost"
                return
            self._heard = now = time.monotonic()
            # A slow machine decodes for half its time at most, and skips what has queued up meanwhile.
            if now - taken < max(self._interval - EARLY_SECONDS, 2 * decoding):
                continue
            if (pixels := retrieve(capture)) is not None:
                taken, decoding = now, time.monotonic() - now
                if self.freezing.is_new(pixels):
                    self._status = "live"
                    self._newest.put(Frame(pixels, now))
            # An unplugged camera may go on reporting success with its last frame, or with none.
            if self.freezing.frozen:
                self._status = "frozen"
                if now - opened > FROZEN_SECONDS:
                    return


def status_text(address: Address, status: Status) -> str:
    name = address.name
    return {
        "connecting": f"Connecting to the camera {name}.",
        "live": f"Watching the {'video' if address.is_video else 'camera'} {name}.",
        "frozen": f"The picture from the camera {name} is frozen; reconnecting.",
        "lost": f"The camera {name} is unplugged or does not answer; reconnecting.",
        "ended": f"The video {name} has ended.",
    }[status]
