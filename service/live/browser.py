"""A browser as the camera: it sends its frames, of which only the newest is kept, and only in memory."""

import threading
import time

from sockcheck.camera.address import Address
from sockcheck.camera.capture import Frame, Status, swapped
from sockcheck.camera.incoming import Incoming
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


class BrowserCamera(Incoming):
    """`offer` is called from one thread and `read` from another."""

    def __init__(self, address: Address) -> None:
        super().__init__(address, SILENCE_SECONDS)
        self._sender, self._looked = str(address.target), threading.Event()

    def offer(self, upload: Upload, sender: str) -> float:
        """Takes a frame, and gives the seconds until the next is wanted."""
        if self._sender not in ("", sender):
            raise Problem(409, "other_sender", "Another device is the camera.")
        if not upload.data.startswith(b"\xff\xd8"):
            raise Problem(415, "not_an_image", "A frame is a JPEG.")
        arrival, pixels = time.monotonic(), swapped(upload.photo().pixels(FRAME_SIDE_PX))
        self._sender = sender
        self._looked.clear()
        self._bring_in(pixels, arrival)
        # This very frame may show the first motion. If the look takes long, the table is being judged, and
        # more frames would only take the processor from that.
        if self.repeating or not self._looked.wait(BUSY_INTERVAL):
            return IDLE_INTERVAL
        return STILL_INTERVAL if self._interval >= IDLE_INTERVAL else self._interval

    def read(self, interval: float = 0) -> Frame | None:
        self._interval = interval
        self._looked.set()
        return super().read(interval)
