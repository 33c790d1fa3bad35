"""Starts real services, as processes on loopback, for the tests to talk to."""

import json
import re
import signal
import ssl
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from tests.processes import PATIENCE_S, start

_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
"""It trusts nobody. By default each client would first read a whole bundle of certificates."""


@dataclass
class Service:
    process: subprocess.Popen
    http: httpx.Client
    url: str
    data_dir: Path

    @property
    def port(self):
        return httpx.URL(self.url).port

    def wait_for_models(self):
        deadline = time.monotonic() + PATIENCE_S
        while (reply := self.http.get("/health")).status_code != 200:
            assert reply.json()["code"] == "starting" and time.monotonic() < deadline, reply.text
            time.sleep(0.02)

    def new_game(self, *players, **options):
        """Starts a game of these players, given by name or in full, and returns its path."""
        players = [{"name": each} if isinstance(each, str) else each for each in players or "AB"]
        reply = self.http.post("/games", json={"players": players, **options})
        assert reply.status_code == 201, reply.text
        return reply.headers["location"]

    def interrupt(self):
        """Presses Ctrl-C, and returns the exit status and what was written to stderr."""
        self.process.send_signal(signal.SIGINT)
        errors = self.process.communicate(timeout=PATIENCE_S)[1]
        return self.process.returncode, errors


def serving(data_dir, *flags):
    return ["serve", "--port", "0", "--data-dir", str(data_dir), *flags]


@contextmanager
def running(data_dir, *flags, **options):
    """`sockcheck serve` on a free port. Its models may still be loading."""
    with start(*serving(data_dir, *flags), **options) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())
            assert address, process.stderr.read()
            with httpx.Client(
                base_url=address[0], timeout=PATIENCE_S, trust_env=False, verify=_NO_TLS
            ) as http:
                yield Service(process, http, address[0], Path(data_dir))
        finally:
            process.kill()


def typed_round(grabber, **correct):
    return {"grabber": grabber, "pairs": {name: {"correct": n, "odd": 0} for name, n in correct.items()}}


def pegs(game):
    return {player["name"]: player["pegs"] for player in game["players"]}


def problem(reply):
    """The status and code of a reply, which must be a problem document."""
    assert reply.headers["content-type"] == "application/problem+json", reply.text
    document = reply.json()
    assert document["status"] == reply.status_code and document["title"] and document["detail"]
    return reply.status_code, document["code"]


def messages(reply):
    """The server-sent events of a streaming reply, as (id or event name, data)."""
    fields = {}
    for line in reply.iter_lines():
        if line:
            name, _, value = line.partition(": ")
            fields[name] = value
            continue
        if "data" in fields:
            yield fields.get("event") or int(fields["id"]), json.loads(fields["data"])
        fields = {}
