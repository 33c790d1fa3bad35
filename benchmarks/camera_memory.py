"""Memory over an hour of video: python -m benchmarks.camera_memory

A round of 720p at 5 frames a second is played every two minutes.
"""

import argparse
import os
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import resident_mb
from sockcheck.camera.address import parse_address
from sockcheck.camera.sources import VideoFile
from sockcheck.camera.watcher import Watcher
from training.video.film import Film, Round, playlist, write_video

ROUND = Round(("=====", "==x"), 0)
ROUND_SECONDS = 120
REST_SECONDS = 2
READINGS = 6
# Times the first reading. One frame kept for each verdict would add several times as much.
LIMIT = 1.05


def long_video(folder: Path, minutes: int) -> Path:
    film = Film(300, 2, (1280, 720), 5)
    played = write_video(folder / "round.mp4", film.game([ROUND]), film.rate)
    rests = int((ROUND_SECONDS - film.seconds) / REST_SECONDS) + 1
    rest = write_video(folder / "rest.mp4", film.rest(REST_SECONDS), film.rate)
    return playlist([played, *[rest] * rests] * (minutes * 60 // ROUND_SECONDS + 1))


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=60)
    minutes = parser.parse_args().minutes
    watcher, verdicts, readings = Watcher(""), 0, []
    with (
        TemporaryDirectory() as folder,
        closing(VideoFile(parse_address(str(long_video(Path(folder), minutes))))) as video,
    ):
        while len(readings) < READINGS and (frame := video.read(watcher.interval)):
            verdicts += watcher.look(frame) is not None
            if frame.seconds >= (len(readings) + 1) * minutes * 60 / READINGS:
                readings.append(resident_mb(os.getpid()))
                print(f"minute {frame.seconds / 60:4.1f}: {readings[-1]:.0f} MB, {verdicts} verdicts")
    return len(readings) == READINGS and readings[-1] <= LIMIT * readings[0]


if __name__ == "__main__":
    sys.exit(not main())
