"""Opening a camera, around the quirks of OpenCV's backends."""

import os
import sys
import time
from collections.abc import Generator
from contextlib import nullcontext
from itertools import chain
from urllib.parse import urlsplit

import cv2
import numpy as np

from sockcheck.camera.address import Address, CameraError, Cause, cause_of, no_picture
from sockcheck.vision.intake import PhotoError, Pixels, load

# Every backend answers a size that a device lacks with the nearest that it has. More than 4K adds
# little, and such modes deliver few frames.
FULL_SIZE = (3840, 2160)
# FFmpeg's own limits are 30 s. Opening has longer, as it waits for a key frame.
OPEN_SECONDS = 10.0
READ_SECONDS = 5.0
# A webcam's first frames are black, green or wrongly exposed.
WARM_UP_SECONDS = 0.7
WARM_UP_FRAMES = 3

_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_PERMISSION = {
    "darwin": "allow your terminal under System Settings > Privacy & Security > Camera",
    "win32": "allow desktop apps under Settings > Privacy & security > Camera",
}.get(sys.platform, "check that you are in the group `video`")


class Jpegs:
    """JPEGs that are read as those of an undecoded `cv2.VideoCapture` are."""

    def __init__(self, jpegs: Generator[bytes, None, None]) -> None:
        self._jpegs, self._last = jpegs, b""

    def grab(self) -> bool:
        self._last = next(self._jpegs, b"")
        return bool(self._last)

    def retrieve(self) -> tuple[bool, Pixels]:
        return True, np.frombuffer(self._last, np.uint8)[None]

    def release(self) -> None:
        self._jpegs.close()


Capture = cv2.VideoCapture | Jpegs


def open_video(address: Address) -> cv2.VideoCapture:
    """A video file. Raises `CameraError`."""
    _silence_logs()
    capture = cv2.VideoCapture(str(address.target), cv2.CAP_FFMPEG)
    if not capture.isOpened():
        raise not_a_video(address)
    return capture


def not_a_video(address: Address) -> CameraError:
    return CameraError("not_a_video", f"{address.name} is not a video that can be read. Save it as H.264.")


def open_capture(address: Address) -> Capture:
    """A device or stream, past its warm-up frames. Raises `CameraError`."""
    _silence_logs()
    capture = _stream(address) if address.kind == "stream" else _device(address.target)
    if _warm_up(capture, WARM_UP_SECONDS if address.kind == "device" else 0):
        return capture
    capture.release()
    if address.kind == "stream":
        raise no_picture(address, _ask_rtsp(address) if address.name.startswith("rtsp") else "no_picture")
    hint = f"plug it in, close other programs that use it, and {_PERMISSION}"
    raise CameraError("no_picture", f"The camera {address.name} gives no picture; {hint}.")


def retrieve(capture: Capture) -> Pixels | None:
    """The frame that was grabbed last, (H, W, 3) BGR, or None if it is damaged."""
    got, pixels = capture.retrieve()
    if not got or pixels is None:
        return None
    if pixels.ndim == 2:
        # OpenCV's decoder prints a warning for every slightly odd frame, and paints missing rows grey.
        try:
            jpeg = load(pixels.tobytes())
            pixels = cv2.cvtColor(jpeg.pixels(max(jpeg.width, jpeg.height)), cv2.COLOR_RGB2BGR)
        except PhotoError:
            return None
    return np.asarray(pixels, np.uint8)


def _silence_logs() -> None:
    """Both libraries log whole URLs. Whoever wants their logs sets these variables beforehand."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def _stream(address: Address) -> Capture:
    # Slow to import, and most cameras are not on the network.
    from sockcheck.camera.certificates import check_certificate, ffmpeg_checking
    from sockcheck.camera.web import web_jpegs

    check_certificate(address)
    url = str(address.target)
    if url.startswith("http") and (jpegs := web_jpegs(address, READ_SECONDS)):
        return Jpegs(jpegs)
    settings = {
        # These count only when given on opening, with the backend named.
        cv2.CAP_PROP_OPEN_TIMEOUT_MSEC: int(OPEN_SECONDS * 1000),
        cv2.CAP_PROP_READ_TIMEOUT_MSEC: int(READ_SECONDS * 1000),
        # Each further decoding thread holds one more frame back.
        cv2.CAP_PROP_N_THREADS: 2,
    }
    with nullcontext() if url.startswith("rtsp:") else ffmpeg_checking(address):
        capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, list(chain.from_iterable(settings.items())))
    if capture.get(cv2.CAP_PROP_FOURCC) == _MJPG:
        # Undecoded, a frame that is skipped costs nothing, and one of a new size is not stretched to the old.
        capture.set(cv2.CAP_PROP_FORMAT, -1)
    return capture


def _ask_rtsp(address: Address) -> Cause:
    """Why the stream could not be opened. The password is not sent again.

    Ours, as OpenCV hides FFmpeg's error, and the libraries that speak RTSP each bring a second FFmpeg.
    """
    from sockcheck.camera.certificates import connect

    try:
        with connect(address) as camera:
            url = urlsplit(str(address.target))
            bare = url._replace(netloc=url.netloc.rpartition("@")[2]).geturl()
            camera.sendall(f"DESCRIBE {bare} RTSP/1.0\r\nCSeq: 1\r\n\r\n".encode())
            return cause_of(int(camera.recv(12).removeprefix(b"RTSP/1.0")))
    except (OSError, ValueError):
        return "wrong_address"


def _device(target: int | str) -> cv2.VideoCapture:
    capture = cv2.VideoCapture()
    capture.open(target, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
    if capture.isOpened():
        # Uncompressed, USB carries a large picture only a few times a second. V4L2 needs the format
        # first, to choose among that format's sizes; DirectShow drops it with the size, so needs it last.
        # AVFoundation and Media Foundation choose the format themselves, and are asked for the size alone.
        backend = capture.getBackendName()
        if backend == "V4L2":
            capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, FULL_SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, FULL_SIZE[1])
        if backend == "DSHOW":
            capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    return capture


def _warm_up(capture: Capture, seconds: float) -> bool:
    if not all(capture.grab() for _ in range(WARM_UP_FRAMES)):
        return False
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        if not capture.grab():
            return False
    return True
