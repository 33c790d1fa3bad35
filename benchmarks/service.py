"""What the service adds to judging, how it scales with saved games, and how it bears a flood.

python -m benchmarks.service [PHOTO]
"""

import io
import os
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
from PIL import Image

from benchmarks.measure import in_turns, resident_mb, seconds
from sockcheck import samples, verify
from sockcheck.game.events import RoundScored
from sockcheck.game.rules.scoring import Count
from sockcheck.game.rules.setup import Player, Setup
from sockcheck.service.games.album import Album
from sockcheck.service.games.library import Games
from sockcheck.service.games.store import Store
from tests.service.running import running

VERIFY_RUNS = 20
VERIFY_LIMIT = 1.15
OPEN_RUNS = 300
OPEN_NOISE = 1.1
"""Two servers with the same games differ by up to this much."""
PHONE_PIXELS = 12_000_000
FLOOD_SENDERS = 32
FLOOD_S = 12
SETTLE_S = 0.3
"""The models' threads spin for a moment after a photo, and would slow the other process's turn."""


@contextmanager
def served(folder: Path) -> Iterator[tuple[httpx.Client, int]]:
    """A client of a real server whose models are loaded, and that server's process id."""
    with running(folder, env=os.environ) as service:
        service.wait_for_models()
        yield service.http, service.process.pid


def new_game(http: httpx.Client) -> str:
    return http.post("/games", json={"players": [{"name": "A"}, {"name": "B"}]}).headers["location"]


def phone_photo() -> bytes:
    """A sample, enlarged to what a phone takes."""
    image = Image.open(samples.photos()[0])
    scale = (PHONE_PIXELS / (image.width * image.height)) ** 0.5
    file = io.BytesIO()
    image.resize((round(image.width * scale), round(image.height * scale))).save(file, "JPEG", quality=95)
    return file.getvalue()


def verify_overhead(http: httpx.Client, photo: bytes) -> bool:
    jobs = {
        "direct": lambda: verify(photo),
        "body": lambda: http.post("/verify", content=photo).raise_for_status(),
        "form": lambda: http.post("/verify", files={"file": photo}).raise_for_status(),
    }
    direct, body, form = in_turns(jobs, VERIFY_RUNS, SETTLE_S).values()
    print(f"verify() in process, {len(photo) / 1e6:.1f} MB: {direct * 1000:.0f} ms")
    print(f"/verify: {body / direct:.2f} times that as the body, {form / direct:.2f} as a form")
    return max(body, form) <= VERIFY_LIMIT * direct


def flood(http: httpx.Client, pid: int, photo: bytes) -> bool:
    game = new_game(http)
    probes = {
        "/health": lambda: http.get("/health").raise_for_status(),
        "a move": lambda: http.put(f"{game}/round/grabber", json={"grabber": "A"}).raise_for_status(),
    }
    end = time.monotonic() + FLOOD_S

    def send(_: int) -> Counter[int]:
        statuses: Counter[int] = Counter()
        while time.monotonic() < end:
            statuses[status := http.post("/verify", content=photo).status_code] += 1
            time.sleep(0.5 if status == 503 else 0)
        return statuses

    waits: dict[str, list[float]] = {name: [] for name in probes}
    memory = []
    with ThreadPoolExecutor(FLOOD_SENDERS) as senders:
        sent = senders.map(send, range(FLOOD_SENDERS))
        while time.monotonic() < end:
            time.sleep(0.1)
            memory.append(int(resident_mb(pid)))
            for name, probe in probes.items():
                waits[name].append(seconds(probe) * 1000)
        statuses = sum(sent, Counter[int]())
    print(f"{FLOOD_SENDERS} senders for {FLOOD_S} s: replies {dict(statuses)}")
    for name, taken in waits.items():
        print(f"  {name}: median {statistics.median(taken):.0f} ms, worst {max(taken):.0f} ms")
    half = len(memory) // 2
    print(f"  peak memory: {max(memory[:half])} MB in the first half, {max(memory[half:])} MB in the second")
    return set(statuses) == {200, 503}


def store_games(folder: Path, number: int) -> list[str]:
    """Saves that many finished games of three players and five rounds."""
    setup, ids = Setup(tuple(map(Player, "ABC"))), []
    rounds = [RoundScored(grabber, {grabber: Count(5)}, typed=True) for grabber in "ABABA"]
    with closing(Store(folder)) as store:
        games = Games(store, Album())
        for _ in range(number):
            ids.append(str(games.create(setup).game))
            games.change(ids[-1], lambda _: rounds)
    return ids


def start_and_delete(http: httpx.Client) -> None:
    """Deleting it keeps the number of stored games the same."""
    http.delete(new_game(http)).raise_for_status()


def opening_cost(few: Path, many: Path) -> bool:
    """Opens games with nothing held in memory, then ten of them over HTTP, and starts new ones."""
    ids = {few: store_games(few, 10), many: store_games(many, 1000)}
    with closing(Store(few)) as small, closing(Store(many)) as large:
        cold = in_turns(
            {
                "few": lambda: Games(small, Album()).get(random.choice(ids[few])),
                "many": lambda: Games(large, Album()).get(random.choice(ids[many])),
            },
            OPEN_RUNS,
        )
    with served(few) as (first, _), served(many) as (second, _):
        ten = random.sample(ids[many], 10)
        warm = in_turns(
            {
                "few": lambda: first.get(f"/games/{random.choice(ids[few])}").raise_for_status(),
                "many": lambda: second.get(f"/games/{random.choice(ten)}").raise_for_status(),
            },
            OPEN_RUNS,
        )
        new = in_turns(
            {"few": lambda: start_and_delete(first), "many": lambda: start_and_delete(second)}, OPEN_RUNS // 3
        )
    ways = {
        "opening a game from the file": cold.values(),
        "opening it over HTTP": warm.values(),
        "starting and deleting one": new.values(),
    }
    for how, (with_few, with_many) in ways.items():
        times = f"{with_few * 1000:.2f} ms with 10 stored, {with_many * 1000:.2f} ms with 1,000"
        print(f"{how}: {times}, {with_many / with_few:.2f} times")
    return all(with_many <= OPEN_NOISE * with_few for with_few, with_many in ways.values())


def main() -> None:
    random.seed(1)
    photo = Path(sys.argv[1]).read_bytes() if sys.argv[1:] else phone_photo()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with served(folder / "photos") as (http, pid):
            met = [verify_overhead(http, photo), flood(http, pid, photo)]
        met.append(opening_cost(folder / "few", folder / "many"))
    print("All targets are met." if all(met) else "A target is missed.")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
