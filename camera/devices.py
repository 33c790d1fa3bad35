"""The cameras on this computer, and what they really deliver, which is seldom what they claim."""

import sys
import time
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from sockcheck.camera.address import Address, CameraError, no_picture, parse_address
from sockcheck.camera.capture import Grabs, open_capture
from sockcheck.camera.sources import VideoFile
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
        # Linux has a second node, of metadata only, for every webcam.
        with suppress(CameraError):
            if str(index) not in skip:
                yield measure(parse_address(str(index)), name)


def measure(address: Address, name: str = "") -> Delivery:
    """Count frames for a moment. A file's rate is its own. Raises `CameraError`."""
    if address.is_video:
        with closing(VideoFile(address)) as video:
            pixels, rate = frame.pixels if (frame := video.read()) else None, video.rate
    else:
        with closing(open_capture(address)) as grabs:
            pixels = next(grabs)()
            # Frames that were buffered while opening come in a rush, so the first stretch is not counted.
            _rate(grabs, MEASURE_SECONDS / 2)
            rate = _rate(grabs, MEASURE_SECONDS)
    if pixels is None:
        raise no_picture(address)
    return Delivery(address.name, name, ImageSize(pixels.shape[1], pixels.shape[0]), round(rate, 1))


def _rate(grabs: Grabs, seconds: float) -> float:
    start = time.monotonic()
    frames = 1 + sum(1 for _ in takewhile(lambda _: time.monotonic() - start < seconds, grabs))
    return frames / (time.monotonic() - start)


def _candidates() -> dict[int, str]:
    if sys.platform != "linux":
        return dict.fromkeys(range(PROBED_INDEXES), "")
    names = {
        int(file.parent.name.removeprefix("video")): file.read_text(errors="replace").strip()
        for file in V4L_DEVICES.glob("video[0-9]*/name")
    }
    return dict(sorted(names.items()))
