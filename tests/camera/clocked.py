"""A service within the test's own process, whose camera lives by a clock that the test drives."""

import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import cv2
import numpy as np
import pytest
from fastapi.testclient import TestClient

from sockcheck.camera import incoming, replay
from sockcheck.camera.address import parse_address
from sockcheck.service.app import create_app
from sockcheck.service.lan.network import Network
from sockcheck.service.live import browser, feed
from sockcheck.service.settings import Settings
from tests.camera.waiting import eventually
from tests.service import running
from training.video.stream import as_jpeg

FRAME_SECONDS = 0.35


class Clock:
    """It stands in for the module `time`, and moves only when it is told to."""

    def __init__(self):
        self.seconds, self.slept = 0.0, 0.0
        """`slept` is the time for which the whole computer was asleep."""

    def monotonic(self):
        return self.seconds

    def time(self):
        return self.seconds + self.slept

    def sleep(self, seconds):
        """Only other threads get their turn."""
        time.sleep(min(seconds, 0.005))


@dataclass
class Clocked(running.Service):
    clock: Clock

    def camera(self):
        return self.http.get("/camera").json()

    def send(self, jpeg, seconds=FRAME_SECONDS):
        """One frame from a browser, so long after the last."""
        self.clock.seconds += seconds
        pace = self.http.post("/camera/frames?sender=phone", content=jpeg).json()
        # This waits for a verdict under way, as more frames would only take the processor from that.
        with self.http.app.state.station.changing():
            return pace

    def film(self, picture, until):
        """Sends that picture, with a sensor's noise, until the camera is as wanted. Gives the last frame."""
        noise, picture = np.random.default_rng(0), np.ascontiguousarray(picture)
        jpegs = [
            as_jpeg(cv2.add(picture, noise.integers(6, size=picture.shape, dtype="u1"))) for _ in range(3)
        ]

        def send():
            jpegs.append(jpegs.pop(0))
            pace = self.send(jpegs[-1])
            return until({**self.camera(), **pace})

        eventually(send)
        return jpegs[-1]


@contextmanager
def in_process(data_dir, camera=None, clock=None):
    """With no `clock`, it lives by the real one."""
    settings = Settings("127.0.0.1", 8000, data_dir, camera and parse_address(camera))
    with ExitStack() as held:
        patch = held.enter_context(pytest.MonkeyPatch.context())
        for module in (browser, feed, incoming, replay) if clock else ():
            patch.setattr(module, "time", clock)
        app = create_app(settings, Network(settings, settings.port, None), held)
        http = TestClient(app, url := "http://127.0.0.1:8000", client=("127.0.0.1", 1))
        service = Clocked(None, http, url, data_dir, clock)
        service.wait_for_models()
        yield service


def clocked(data_dir, camera=None):
    return in_process(data_dir, camera, Clock())


def round_is(**wanted):
    return lambda state: state["round"] and wanted.items() <= state["round"].items()
