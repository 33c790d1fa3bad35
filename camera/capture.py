"""Opening a camera with OpenCV, around the quirks of its backends. docs/camera.md gives the reasons."""

import os
import sys
import time
from io import BytesIO
from itertools import chain

import cv2
import numpy as np
from PIL import Image

from sockcheck.camera.address import Address, CameraError
from sockcheck.vision.intake import Pixels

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


def open_capture(address: Address) -> cv2.VideoCapture:
    """An open capture; a device or stream is past its warm-up frames. Raises `CameraError`."""
    _silence_logs()
    if isinstance(address.target, str) and address.is_video:
        capture = cv2.VideoCapture(address.target, cv2.CAP_FFMPEG)
        if not capture.isOpened():
            raise CameraError("not_a_video", f"{address.name} is not a video that can be read.")
        return capture
    capture = _stream(str(address.target)) if address.kind == "stream" else _device(address.target)
    if capture.isOpened() and _warm_up(capture, WARM_UP_SECONDS if address.kind == "device" else 0):
        return capture
    capture.release()
    if address.kind == "stream":
        hint = "check the address and password, and that the camera is on this network"
    else:
        hint = f"plug it in, close other programs that use it, and {_PERMISSION}"
    raise CameraError("no_picture", f"The camera {address.name} gives no picture; {hint}.")


def retrieve(capture: cv2.VideoCapture) -> Pixels | None:
    """The frame that was grabbed last, (H, W, 3) BGR, or None if it is damaged."""
    got, pixels = capture.retrieve()
    if not got or pixels is None:
        return None
    if pixels.ndim == 2:
        # Pillow, as OpenCV's decoder prints a warning for every slightly odd frame that webcams send.
        try:
            with Image.open(BytesIO(pixels.tobytes()), formats=["JPEG"]) as jpeg:
                pixels = np.asarray(jpeg if jpeg.mode == "RGB" else jpeg.convert("RGB"))
        except (OSError, Image.DecompressionBombError):
            return None
        pixels = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    return np.asarray(pixels, np.uint8)


def _silence_logs() -> None:
    """Both libraries log whole URLs. Whoever wants their logs sets these variables beforehand."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def _stream(url: str) -> cv2.VideoCapture:
    settings = {
        # These count only when given on opening, with the backend named.
        cv2.CAP_PROP_OPEN_TIMEOUT_MSEC: int(OPEN_SECONDS * 1000),
        cv2.CAP_PROP_READ_TIMEOUT_MSEC: int(READ_SECONDS * 1000),
        # Each further decoding thread holds one more frame back.
        cv2.CAP_PROP_N_THREADS: 2,
    }
    capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, list(chain.from_iterable(settings.items())))
    if capture.get(cv2.CAP_PROP_FOURCC) == _MJPG:
        # Undecoded, a frame that is skipped costs nothing, and one of a new size is not stretched to the old.
        capture.set(cv2.CAP_PROP_FORMAT, -1)
    return capture


def _device(target: int | str) -> cv2.VideoCapture:
    capture = cv2.VideoCapture()
    capture.open(target, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
    if capture.isOpened():
        # Uncompressed, USB carries a large picture only a few times a second. V4L2 needs the format
        # first, to choose among that format's sizes; DirectShow can drop it with the size, so ask again.
        capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, FULL_SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, FULL_SIZE[1])
        if capture.get(cv2.CAP_PROP_FOURCC) != _MJPG:
            capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    return capture


def _warm_up(capture: cv2.VideoCapture, seconds: float) -> bool:
    if not all(capture.grab() for _ in range(WARM_UP_FRAMES)):
        return False
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        if not capture.grab():
            return False
    return True
