"""A phone or Raspberry Pi as a webcam: Motion JPEG over HTTP, on loopback."""

import base64
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Self

import cv2

from training.video.tabletop import Picture


def as_jpeg(frame: Picture) -> bytes:
    return cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


class MjpegCamera:
    """Sends `frame_at(n)` at n / `rate` seconds on its clock, which runs whoever is connected.

    A frame of None is not sent, as when a network stalls. `plugged = False` hangs up and refuses callers.
    """

    def __init__(
        self, frame_at: Callable[[int], bytes | None], rate: float, login: str | None = None
    ) -> None:
        self.frame_at, self.rate = frame_at, rate
        self.plugged = True
        self.connections = 0
        self.started = time.monotonic()
        self._login = login and f"Basic {base64.b64encode(login.encode()).decode()}"
        camera = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                with suppress(OSError):
                    camera._serve(self)

            def log_message(self, format: str, *args: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/video"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.plugged = False
        self._server.shutdown()
        self._server.server_close()

    @property
    def frame(self) -> int:
        """The number of the frame that is due."""
        return int((time.monotonic() - self.started) * self.rate)

    def _serve(self, request: BaseHTTPRequestHandler) -> None:
        if not self.plugged:
            return
        if self._login and request.headers["Authorization"] != self._login:
            request.send_response(401)
            request.send_header("WWW-Authenticate", 'Basic realm="camera"')
            request.end_headers()
            return
        self.connections += 1
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        while self.plugged:
            number = self.frame + 1
            time.sleep(max(0, self.started + number / self.rate - time.monotonic()))
            if (jpeg := self.frame_at(number)) is not None:
                head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                request.wfile.write(head + jpeg + b"\r\n")


def fake_camera_flags(path: Path, frames: Iterable[Picture], rate: int) -> list[str]:
    """Writes the frames to `path`, and gives the flags with which Chromium's camera shows them in a loop."""
    with path.open("wb") as file:
        for number, frame in enumerate(frames):
            header = f"YUV4MPEG2 W{frame.shape[1]} H{frame.shape[0]} F{rate}:1 Ip A1:1 C420jpeg\n" * (
                not number
            )
            file.write(f"{header}FRAME\n".encode() + cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420).tobytes())
    return ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={path}"]
