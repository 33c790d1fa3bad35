"""The page's service. It runs within the tests' own process, so that they can spare it work and waiting."""

import hashlib
import threading
import time
from contextlib import contextmanager
from queue import SimpleQueue

import httpx
import pytest
import uvicorn

from sockcheck.service.server import serve
from sockcheck.service.settings import Settings
from sockcheck.vision.pipeline import examine
from tests.service.running import PATIENCE_S, Service

_FINDINGS = {}


@contextmanager
def serving(data_dir, **options):
    """The real server on a free port, with its models loaded."""
    servers, addresses, run = [], SimpleQueue(), uvicorn.Server.run
    settings = Settings("127.0.0.1", 0, data_dir, **options)
    thread = threading.Thread(target=serve, args=(settings, lambda url, _: addresses.put(url)), daemon=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(uvicorn.Server, "run", lambda it, sockets: servers.append(it) or run(it, sockets))
        thread.start()
        url = addresses.get(timeout=PATIENCE_S)
    with httpx.Client(base_url=url, timeout=PATIENCE_S, trust_env=False) as http:
        service = Service(None, http, url, data_dir)
        service.wait_for_models()
        yield service
    servers[0].should_exit = True
    thread.join(PATIENCE_S)


def examine_once(view, *arguments, **options):
    """What the real models found in this photo. Many tests send the same few."""
    if options.get("known") or options.get("whole_table"):
        return examine(view, *arguments, **options)
    pixels = view.photo.pixels(max(view.photo.width, view.photo.height))
    key = hashlib.sha1(pixels).digest(), view.photo.name, "best" in arguments
    if key not in _FINDINGS:
        _FINDINGS[key] = examine(view, *arguments, **options)
    return _FINDINGS[key]


class VideoClock:
    """It stands in for the module `time` in a video, which then creeps unless the test winds it on."""

    SLOWER = 10
    AHEAD_S = 2

    def __init__(self):
        self._seconds = self._wound_to = 0.0

    def wind(self):
        self._wound_to = self._seconds + self.AHEAD_S

    def monotonic(self):
        return self._seconds

    def sleep(self, seconds):
        self._seconds += seconds
        deadline = time.monotonic() + self.SLOWER * seconds
        while self._seconds > self._wound_to and time.monotonic() < deadline:
            time.sleep(0.02)
