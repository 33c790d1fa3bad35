"""A browser as the camera: it sends its frames, of which only the newest is kept, and only in memory."""

import threading
import time

import cv2
import numpy as np

from sockcheck.camera.address import Address
from sockcheck.camera.freezing import Freezing
from sockcheck.camera.sources import Frame, Newest, Status
from sockcheck.camera.watcher import BUSY_INTERVAL, IDLE_INTERVAL
from sockcheck.service.http.problems import Problem
from sockcheck.service.http.uploads import Upload

BROWSER = "browser"
# Several missed frames of a still table, and room for a hiccup of the Wi-Fi.
SILENCE_SECONDS = 6.0
# Between frames of a still table. Each costs a phone far more than it costs a webcam.
STILL_INTERVAL = 1.0
# Frames up to twice as long, such as 4K, keep their size.
FRAME_SIDE_PX = 2100

TEXTS: dict[Status, str] = {
    "connecting": "Waiting for the browser's first frame.",
    "live": "Watching a browser's camera.",
    "frozen": "The browser's picture stands still. Look at its device, and start its camera again.",
    "lost": "The browser sends no frames. Unlock its device, and keep the page open.",
}


def browser_address(sender: str | None = None) -> Address:
    """With no `sender`, the camera is whoever sends first."""
    return Address("browser", BROWSER, sender or "")


class BrowserCamera:
    """`offer` is called from one thread and `read` from another."""

    def __init__(self, address: Address) -> None:
        self._sender = str(address.target)
        self._status: Status = "connecting"
        self._heard = time.monotonic()
        self._interval = BUSY_INTERVAL
        self.freezing = Freezing()
        self._newest, self._looked = Newest(), threading.Event()

    @property
    def status(self) -> Status:
        return "lost" if time.monotonic() - self._heard > SILENCE_SECONDS else self._status

    def offer(self, upload: Upload, sender: str) -> float:
        """Takes a frame, and gives the seconds until the next is wanted."""
        if self._sender not in ("", sender):
            raise Problem(409, "other_sender", "Another device is the camera.")
        if not upload.data.startswith(b"\xff\xd8"):
            raise Problem(415, "not_an_image", "A frame is a JPEG.")
        arrival = time.monotonic()
        pixels = np.asarray(cv2.cvtColor(upload.photo().pixels(FRAME_SIDE_PX), cv2.COLOR_RGB2BGR), np.uint8)
        if self.status == "lost":
            self.freezing.wait_afresh()
        is_new = self.freezing.is_new(pixels)
        self._sender, self._heard = sender, arrival
        self._status = "frozen" if self.freezing.frozen else "live"
        if not is_new:
            return min(self._interval, IDLE_INTERVAL)
        self._looked.clear()
        self._newest.put(Frame(pixels, arrival))
        # This very frame may show the first motion. If the look takes long, the table is being judged, and
        # more frames would only take the processor from that.
        if not self._looked.wait(BUSY_INTERVAL):
            return IDLE_INTERVAL
        return STILL_INTERVAL if self._interval >= IDLE_INTERVAL else self._interval

    def read(self, interval: float) -> Frame | None:
        """The newest frame not yet given, or None if none comes soon."""
        self._interval = interval
        self._looked.set()
        return self._newest.take()

    def close(self) -> None:
        """The browser learns of it from the reply to its next frame."""
