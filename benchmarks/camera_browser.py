"""The wait for a verdict from a browser's camera, against a stream's: python -m benchmarks.camera_browser

One generated 1080p game is shown to a running service twice: as a Motion JPEG stream, and through Chromium's
fake camera. The wait is from the last hand leaving until `GET /camera` counts one more table.
"""

import os
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.camera_wait import PLAYERS, SIZE
from tests.service.running import Service, running
from training.video.film import Film, random_rounds
from training.video.stream import MjpegCamera, as_jpeg, fake_camera_flags

RATE, ROUNDS, REST_SECONDS = 10, 2, 3.0
MOST_RATIO = 1.5
NOTE_START = """const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = (wish) => ((window.asked = Date.now() / 1000), ask(wish));"""
"""The fake camera starts a little after it is asked for, and that delay counts against the browser."""


def median_wait(service: Service, film: Film, start: Callable[[], float]) -> float:
    """`start` begins the film, and gives the time of its first frame."""
    zero, told, tables = start(), [], 0
    while time.time() < zero + film.seconds:
        if tables != (tables := service.http.get("/camera").json()["tables"]):
            told.append(time.time() - zero)
        time.sleep(0.05)
    service.http.delete("/camera")
    waits = [min((at - one.start for at in told if at > one.start), default=999) for one in film.settled[1:]]
    print(*(f"{wait:.2f}" for wait in waits), flush=True)
    return median(waits)


def main() -> bool:
    film, jpegs = Film(200, PLAYERS, SIZE, RATE), []
    frames = film.game(random_rounds(200, PLAYERS, ROUNDS), rest=REST_SECONDS)
    with (
        TemporaryDirectory() as folder,
        running(folder, env=os.environ) as service,
        sync_playwright() as playwright,
    ):
        flags = fake_camera_flags(
            Path(folder, "game.y4m"), (jpegs.append(as_jpeg(frame)) or frame for frame in frames), RATE
        )
        service.wait_for_models()
        with MjpegCamera(lambda number: jpegs[number % len(jpegs)], RATE) as stream:

            def by_stream() -> float:
                service.http.put("/camera", json={"source": stream.url})
                return time.time() - (time.monotonic() - stream.started)

            streamed = median_wait(service, film, by_stream)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_context(permissions=["camera"], locale="en-GB").new_page()
        page.add_init_script(NOTE_START)

        def by_browser() -> float:
            page.goto(f"{service.url}/#/camera")
            page.get_by_role("button", name="Use this device's camera").click()
            page.get_by_text("This device is the camera.").wait_for()
            page.get_by_role("link", name="First screen").click()
            return page.evaluate("asked")

        browsed = median_wait(service, film, by_browser)
    print(f"median wait: stream {streamed:.2f} s, browser {browsed:.2f} s, ratio {browsed / streamed:.2f}")
    return browsed <= MOST_RATIO * streamed


if __name__ == "__main__":
    sys.exit(not main())
