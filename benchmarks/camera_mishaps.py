"""Whole games under a camera in a bad living room: python -m benchmarks.camera_mishaps [--games 1]

The light and the camera's slant last for a game. A tile face down or a thing on top strikes in each round.
The table names the grabber, and types a player's true count whenever it is asked about that player.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.games import ODD_SHARE
from sockcheck.camera.capture import Frame
from sockcheck.camera.watcher import Watcher
from sockcheck.game import moves
from sockcheck.game.round.spread import typed_spread
from sockcheck.game.rules.scoring import Count, score_round
from sockcheck.game.rules.setup import Player, Setup
from sockcheck.game.table.referee import Begin, GrabberNamed
from sockcheck.service.games.album import Album
from sockcheck.service.games.library import Games
from sockcheck.service.games.store import Store
from sockcheck.service.live.link import Link
from training.living_room import MISHAPS, Mishap
from training.scenes import mishaps
from training.scenes.noise import Rng
from training.scenes.sprite import Placed
from training.scenes.things import any_thing
from training.video.tabletop import SLOTS, Picture, Tabletop
from training.video.webcam import Sensor

SIZE = 1920, 1080
FIRST_SEED = 200
STILL_FRAMES, FRAME_SECONDS = 16, 0.1


def seen_in_the_room(seed: int, mishap: Mishap, table: Tabletop) -> Picture:
    """The table under the mishaps that last. The same seed gives the same lamp and the same slant."""
    rng, picture = np.random.default_rng(seed), table.picture[..., ::-1] / np.float32(255)
    spot = table.slot(0, rng.uniform(0, SLOTS - 1))
    if mishap == "two lights":
        picture = mishaps.two_lights(rng, picture, table.sock, spot)
    elif mishap == "coloured light":
        picture = mishaps.coloured_bulb(rng, picture)
    elif mishap == "glare":
        picture = mishaps.dazzled(rng, picture, mishaps.glare(rng, picture.shape[:2], table.sock, spot))
    elif mishap == "from a chair":
        corners = np.array([(0, 0), (SIZE[0], 0), SIZE, (0, SIZE[1])])
        view, extent = mishaps.from_a_chair(rng, corners, rng.uniform(25, 45))
        view = np.diag([*[min(np.divide(SIZE, extent))] * 2, 1]) @ view
        picture = cv2.warpPerspective(picture, view, SIZE, borderValue=(0.3, 0.3, 0.3))
    return np.asarray(cv2.convertScaleAbs(picture[..., ::-1].clip(0), alpha=255), np.uint8)


def lay_round(rng: Rng, mishap: Mishap, table: Tabletop, pairs: list[int]) -> list[Count]:
    """So many pairs at each seat, and what they count. One pair of each seat may be struck."""
    counts = []
    for seat, number in enumerate(pairs):
        odd, struck = rng.random(number) < ODD_SHARE, rng.integers(SLOTS)
        for index in range(number):
            backs = int(rng.integers(1, 3)) if mishap == "face down" and index == struck else 0
            table.lay_pair(seat, index, odd=bool(odd[index]), backs=backs)
            if mishap == "thing on top" and index == struck:
                place = table.slot(seat, index) + rng.uniform(-0.3, 0.3, 2) * table.sock
                table.put(Placed(any_thing(rng, table.sock), *place, rng.uniform(0, 2 * np.pi)))
        counts.append(Count(int((~odd).sum()), int(odd.sum())))
    return counts


def play_game(seed: int, mishap: Mishap, store: Store) -> Counter[str]:
    """For two to four players. A decider is not played."""
    rng, names = np.random.default_rng([seed, MISHAPS.index(mishap)]), "ABCD"[: 2 + seed % 3]
    table, sensor, watcher = Tabletop(seed, len(names), SIZE), Sensor(rng, SIZE), Watcher("")
    tally, watcher.players = Counter[str](), len(names)
    games, clock = Games(store, Album()), count(0, FRAME_SECONDS)
    game_id = games.create(Setup(tuple(map(Player, names)))).game
    games.change(game_id, lambda game: moves.take_seats(game, {name: at for at, name in enumerate(names)}))
    link = Link(games)
    link.game_id = game_id
    link.tell(Begin())

    def still_frames() -> Iterator[Frame]:
        picture = seen_in_the_room(seed, mishap, table)
        for _, seconds in zip(range(STILL_FRAMES), clock, strict=False):
            yield Frame(sensor.see(picture, seconds), seconds)

    def watch() -> None:
        for frame in still_frames():
            link.tell()
            if settled := watcher.look(frame, insist=link.now()[0].state in ("looking", "checking")):
                link.show(settled)

    while (game := games.get(game_id).game).phase == "playing":
        grabber, done = names[rng.integers(len(names))], len(game.rounds)
        laid = [SLOTS if name == grabber else int(rng.integers(1, SLOTS)) for name in names]
        counts = dict(zip(names, lay_round(rng, mishap, table, laid), strict=True))
        link.tell(GrabberNamed(grabber, afresh=link.now()[0].state == "clearing"))
        watch()
        asked = 0
        while len((game := games.get(game_id).game).rounds) == done:
            # Where the camera has counted nothing, it has said why, and all counts are typed.
            whose = [question.player for question in game.questions[:1]] or [*names]
            typed = {name: typed_spread(counts[name]) for name in whose}
            games.change(game_id, lambda game, typed=typed: moves.lay(game, typed))
            if not game.questions:
                games.change(game_id, moves.score)
            asked += 1
        true = game.rounds[-1].outcome.pegs == score_round(game.setup, grabber, counts).pegs
        tally.update({"rounds": 1, "true rounds": int(true), "questions": asked})
        table.clear()
        watch()
    return tally


def play_games(mishap: Mishap, games: int) -> Counter[str]:
    """Each mishap begins with another number of players."""
    first = FIRST_SEED + MISHAPS.index(mishap)
    with TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        return sum((play_game(seed, mishap, store) for seed in range(first, first + games)), Counter[str]())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=1, help="games under each mishap")
    games = parser.parse_args().games
    for mishap in MISHAPS:
        print(mishap, dict(play_games(mishap, games)), flush=True)


if __name__ == "__main__":
    main()
