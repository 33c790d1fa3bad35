"""A picture each time a camera's view comes to rest, with no judging: what calibration looks at."""

import time
from collections.abc import Generator
from contextlib import closing

from sockcheck.camera.address import Address
from sockcheck.camera.capture import swapped
from sockcheck.camera.settle import Settling, State
from sockcheck.camera.sources import LiveCamera, VideoFile
from sockcheck.camera.watcher import BUSY_INTERVAL
from sockcheck.vision.intake import Pixels

# Time enough to fetch the sheet from the printer's tray, or to slide it on.
GIVE_UP_SECONDS = 20.0


def stills(address: Address) -> Generator[Pixels, None, None]:
    """RGB pictures, until a video ends or a camera has shown nothing new for a while."""
    with closing(VideoFile(address) if address.is_video else LiveCamera(address)) as source:
        settling, last = None, time.monotonic()
        while source.status != "ended" and (address.is_video or time.monotonic() - last < GIVE_UP_SECONDS):
            if (frame := source.read(BUSY_INTERVAL)) is None:
                continue
            if settling is None or source.gap:
                settling = Settling(frame)
            elif settling.look(frame) is State.SETTLED:
                yield swapped(settling.examine())
                last = time.monotonic()
