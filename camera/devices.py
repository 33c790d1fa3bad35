"""The cameras on this computer, and what they really deliver, which is seldom what they claim."""

import sys
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2

from sockcheck.camera.address import Address, CameraError, no_picture, parse_address
from sockcheck.camera.capture import Capture, not_a_video, open_capture, open_video, retrieve
from sockcheck.vision.report import ImageSize

# Long enough to tell 5 frames a second from 30.
MEASURE_SECONDS = 1.0
# Where the system does not list its cameras, this many indexes are tried.
PROBED_INDEXES = 6
V4L_DEVICES = Path("/sys/class/video4linux")


@dataclass(frozen=True)
class Delivery:
    """`source` is what to pass to `--camera`; `name` is the maker's, where the system tells it."""

    source: str
    name: str
    image: ImageSize
    frames_per_second: float


def list_devices(skip: Collection[str] = ()) -> Iterator[Delivery]:
    """Each device that gives a picture, but for the sources in `skip`."""
    for index, name in _candidates().items():
        if str(index) not in skip:
            try:
                yield measure(parse_address(str(index)), name)
            except CameraError:
                # Linux has a second node, of metadata only, for every webcam.
                continue


def measure(address: Address, name: str = "") -> Delivery:
    """Count frames for a moment. A file's rate is its own. Raises `CameraError`."""
    video = open_video(address) if address.is_video else None
    capture = video or open_capture(address)
    try:
        pixels = retrieve(capture) if capture.grab() else None
        if pixels is None:
            raise not_a_video(address) if video else no_picture(address)
        rate = video.get(cv2.CAP_PROP_FPS) if video else _count(capture)
    finally:
        capture.release()
    return Delivery(address.name, name, ImageSize(pixels.shape[1], pixels.shape[0]), round(rate, 1))


def _count(capture: Capture) -> float:
    # Frames that were buffered while opening come in a rush, so the first stretch is not counted.
    rate = 0.0
    for seconds in (MEASURE_SECONDS / 2, MEASURE_SECONDS):
        start, frames = time.monotonic(), 0
        while time.monotonic() - start < seconds and capture.grab():
            frames += 1
        rate = frames / max(time.monotonic() - start, seconds)
    return rate


def _candidates() -> dict[int, str]:
    if sys.platform != "linux":
        return dict.fromkeys(range(PROBED_INDEXES), "")
    names = {
        int(file.parent.name.removeprefix("video")): file.read_text(errors="replace").strip()
        for file in V4L_DEVICES.glob("video[0-9]*/name")
    }
    return dict(sorted(names.items()))
