"""Opening a camera, around the quirks of OpenCV's backends."""

import math
import os
import sys
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

import cv2
import numpy as np

from sockcheck.camera.address import Address, CameraError, no_picture
from sockcheck.vision.intake import PhotoError, Pixels, load

if TYPE_CHECKING:
    from av import VideoFrame

# Every backend answers a size that a device lacks with the nearest that it has. More than 4K adds
# little, and such modes deliver few frames.
FULL_SIZE = (3840, 2160)
# A camera is lost after this silence. One that is sending has longer, as a video starts at a key frame.
READ_SECONDS = 5.0
FRAME_SECONDS = 8.0
# A webcam's first frames are black, green or wrongly exposed.
WARM_UP_SECONDS = 0.7
WARM_UP_FRAMES = 3

_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_PERMISSION = {
    "darwin": "allow your terminal under System Settings > Privacy & Security > Camera",
    "win32": "allow desktop apps under Settings > Privacy & security > Camera",
}.get(sys.platform, "check that you are in the group `video`")


Status = Literal["connecting", "live", "frozen", "lost", "ended"]
Grabs = Generator[Callable[[], Pixels | None], None, None]
"""For each frame, what decodes it to (H, W, 3) BGR, or to None if it is damaged. It ends in `CameraError`."""


@dataclass(frozen=True)
class Frame:
    """`pixels` is (H, W, 3) BGR, as OpenCV gives it. `seconds` is the video's own time, or the clock's."""

    pixels: Pixels
    seconds: float

    def rgb(self) -> Pixels:
        return swapped(self.pixels)


def open_capture(address: Address) -> Grabs:
    """A device or stream, past its warm-up frames. Raises `CameraError`."""
    grabs = _from_stream(address) if address.kind == "stream" else _from_device(address)
    for _ in range(WARM_UP_FRAMES):
        next(grabs)
    return grabs


def retrieve(capture: cv2.VideoCapture) -> Pixels | None:
    """The frame that was grabbed last, or None if it is damaged."""
    got, pixels = capture.retrieve()
    return np.asarray(pixels, np.uint8) if got else None


def decode(picture: "bytes | VideoFrame") -> Pixels | None:
    """A stream's frame, or None if it is damaged."""
    if not isinstance(picture, bytes):
        return np.asarray(picture.to_ndarray(format="bgr24"), np.uint8)
    # OpenCV's decoder prints a warning for every slightly odd frame, and paints missing rows grey.
    try:
        jpeg = load(picture)
        return swapped(jpeg.pixels(max(jpeg.width, jpeg.height)))
    except PhotoError:
        return None


def swapped(pixels: Pixels) -> Pixels:
    """RGB as BGR, or BGR as RGB."""
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), np.uint8)


def silence_logs() -> None:
    """We name each fault ourselves. Whoever wants the libraries' logs sets these variables beforehand."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def _from_stream(address: Address) -> Grabs:
    # Slow to import, and most cameras are not on the network.
    from sockcheck.camera import certificates, video, web

    source = video.rtsp_pictures if str(address.target).startswith("rtsp") else web.web_pictures
    due = time.monotonic() + FRAME_SECONDS
    try:
        with closing(source(address, READ_SECONDS, lambda: due - time.monotonic())) as pictures:
            for picture in pictures:
                yield partial(decode, picture)
                due = time.monotonic() + FRAME_SECONDS
    except CameraError as error:
        if error.code == "untrusted_certificate":
            certificates.check_certificate(address)  # Its refusal has the fingerprint.
        raise
    raise no_picture(address)


def _from_device(address: Address) -> Grabs:
    silence_logs()
    capture = cv2.VideoCapture()
    try:
        if capture.open(address.target, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY):
            _ask_for_full_size(capture)
        warm = math.inf
        while capture.grab():
            if time.monotonic() > (warm := min(warm, time.monotonic() + WARM_UP_SECONDS)):
                yield partial(retrieve, capture)
    finally:
        capture.release()
    hint = f"plug it in, close other programs that use it, and {_PERMISSION}"
    raise CameraError("no_picture", f"The camera {address.name} gives no picture; {hint}.")


def _ask_for_full_size(capture: cv2.VideoCapture) -> None:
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
