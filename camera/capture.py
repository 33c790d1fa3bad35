"""Opening a camera, around the quirks of OpenCV's backends."""

import os
import sys
import time
from typing import TYPE_CHECKING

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


class Stream:
    """A camera on the network, read as a `cv2.VideoCapture` is. `error` says why it has stopped."""

    def __init__(self, address: Address) -> None:
        # Slow to import, and most cameras are not on the network.
        from sockcheck.camera.video import rtsp_pictures
        from sockcheck.camera.web import web_pictures

        source = rtsp_pictures if str(address.target).startswith("rtsp") else web_pictures
        self._pictures = source(address, READ_SECONDS, lambda: self._due - time.monotonic())
        self._last: bytes | VideoFrame = b""
        self._due = 0.0
        self.error = no_picture(address)

    def grab(self) -> bool:
        self._due = time.monotonic() + FRAME_SECONDS
        try:
            self._last = next(self._pictures, b"")
        except CameraError as error:
            self._last, self.error = b"", error
        return self._last != b""

    def retrieve(self) -> tuple[bool, Pixels | None]:
        if not isinstance(self._last, bytes):
            return True, np.asarray(self._last.to_ndarray(format="bgr24"), np.uint8)
        # OpenCV's decoder prints a warning for every slightly odd frame, and paints missing rows grey.
        try:
            jpeg = load(self._last)
            rgb = jpeg.pixels(max(jpeg.width, jpeg.height))
        except PhotoError:
            return False, None
        return True, np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), np.uint8)

    def release(self) -> None:
        self._pictures.close()


Capture = cv2.VideoCapture | Stream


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
    capture = Stream(address) if address.kind == "stream" else _device(address.target)
    if _warm_up(capture, WARM_UP_SECONDS if address.kind == "device" else 0):
        return capture
    capture.release()
    if isinstance(capture, Stream):
        if capture.error.code == "untrusted_certificate":
            from sockcheck.camera.certificates import check_certificate

            check_certificate(address)  # Its refusal has the fingerprint.
        raise capture.error
    hint = f"plug it in, close other programs that use it, and {_PERMISSION}"
    raise CameraError("no_picture", f"The camera {address.name} gives no picture; {hint}.")


def retrieve(capture: Capture) -> Pixels | None:
    """The frame that was grabbed last, (H, W, 3) BGR, or None if it is damaged."""
    got, pixels = capture.retrieve()
    return np.asarray(pixels, np.uint8) if got and pixels is not None else None


def _silence_logs() -> None:
    """We name each fault ourselves. Whoever wants the libraries' logs sets these variables beforehand."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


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
