"""What learning the socks gains and costs, and how a wash is sorted, on generated socks kept aside.

python -m benchmarks.known [--boxes 4] [--rounds 5] [--washes 10] [--data ROOT] [--only PART...]
"""

import argparse
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.accuracy_tally import identify
from benchmarks.games import ODD_SHARE, judged, play_round
from benchmarks.measure import in_turns
from benchmarks.speed_tables import table_photo
from sockcheck import verify
from sockcheck.game import moves
from sockcheck.game.fold import fold
from sockcheck.game.scoring import score_round
from sockcheck.game.setup import Player, Setup
from sockcheck.vision.intake import load
from sockcheck.vision.known.file import save_known
from sockcheck.vision.known.learn import lesson_from
from training.scenes.design import Design, tile_design
from training.scenes.drawer import drawer_design
from training.scenes.lookalike import changed
from training.scenes.noise import Array, Rng, pick
from training.scenes.photos import LaidPair, photograph, shot_of
from training.scenes.socks import sock
from training.scenes.sprite import Placed
from training.scenes.surfaces import surface
from training.stock import Stock, load_stock

SEED, PAIRS, LENGTH = 10, 12, 190
LAID = {"A": 5, "B": 3, "C": 2}
PARTS = "tiles", "fabric", "wash", "speed"


def designs(rng: Rng, fabric: bool, stock: Stock) -> list[Design]:
    """A drawer's socks are of all kinds. A deck's come in threes, which differ in a heel or a cuff."""
    if fabric:
        return [drawer_design(rng, stock) for _ in range(PAIRS)]
    first = tile_design(rng)
    families = [changed(rng, first, "other") for _ in range(PAIRS // 3)]
    return [one for own in families for one in (own, changed(rng, own, "heel"), changed(rng, own, "cuff"))]


def learn(photo: Array | Path, into: Path) -> None:
    """With true answers: each pair is one, and no two are the same."""
    lesson = lesson_from(load(photo), ())
    save_known(into, lesson.socks + sum((one.answered(one.kind == "odd") for one in lesson.questions), ()))


def play_box(rng: Rng, fabric: bool, stock: Stock, rounds: int, known: Path) -> Counter[str]:
    """Every photo has a surface and a light of its own."""
    box, tally = designs(rng, fabric, stock), Counter[str]()

    def pair(index: int, odd: bool = False) -> LaidPair:
        other = index // 3 * 3 + (index + pick(rng, (1, 2))) % 3 if odd else index
        return LaidPair(
            (sock(rng, box[index], LENGTH), sock(rng, box[other], LENGTH)), "other" if odd else None
        )

    learn(shot_of(rng, [*map(pair, range(PAIRS))], LENGTH, stock.textures).picture, known)
    game = fold(moves.start(Setup(tuple(map(Player, LAID)))))
    for _ in range(rounds):
        dealt = (pair(int(index), rng.random() < ODD_SHARE) for index in rng.permutation(PAIRS))
        shots = {
            name: shot_of(rng, [next(dealt) for _ in range(n)], LENGTH, stock.textures)
            for name, n in LAID.items()
        }
        tally.update(rounds=1, pairs=sum(LAID.values()))
        for way, file in (("without", None), ("with", known)):
            seats = {name: judged(shot, file) for name, shot in shots.items()}
            truth = score_round(game.setup, "A", {name: seat.count for name, seat in seats.items()})
            tally[f"true {way}"] += (
                play_round(game, "A", seats, Counter()).rounds[0].outcome.pegs == truth.pegs
            )
            for seat in seats.values():
                for laid in seat.spread.laid:
                    if laid.verdict in ("match", "odd"):
                        right = seat.truths.get(laid.id) == (laid.verdict == "match")
                        tally[f"{'right' if right else 'wrong'} {way}"] += 1
    return tally


def sort_wash(rng: Rng, stock: Stock) -> Counter[str]:
    """The socks are dropped anyhow on a grid so close that some overlap."""
    pairs = [LaidPair((sock(rng, one, LENGTH), sock(rng, one, LENGTH))) for one in designs(rng, True, stock)]
    places = (
        (rng.permutation([*np.ndindex(6, 4)]) - (2.5, 1.5) + rng.normal(0, 0.15, (2 * PAIRS, 2)))
        * LENGTH
        * 0.9
    )
    sprites = [sprite for pair in pairs for sprite in pair.sprites]
    things = [Placed(one, *at, rng.uniform(0, 2 * np.pi)) for one, at in zip(sprites, places, strict=True)]
    shot = photograph(rng, pairs, things, surface(rng, (LENGTH * 5, LENGTH * 7), LENGTH, stock.textures))
    report = verify(shot.picture, "best")
    found = identify(np.array(shot.boxes), report)
    true = [found.get(one.socks[0], -2) // 2 == found.get(one.socks[1], -4) // 2 for one in report.pairs]
    return Counter(socks=2 * PAIRS, found=len(found), true=sum(true), false=len(true) - sum(true))


def slowing(known: Path) -> float:
    """For a 12-megapixel photo of ten tiles."""
    learn(table_photo(24, known.parent, odd=False), known)
    photo = table_photo(5, known.parent)
    taken = in_turns({"without": lambda: verify(photo), "with": lambda: verify(photo, known=known)}, 7)
    return taken["with"] / taken["without"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name, default in (("--boxes", 4), ("--rounds", 5), ("--washes", 10)):
        parser.add_argument(name, type=int, default=default)
    parser.add_argument("--data", type=Path, default=Path("../shared"), help="as for benchmarks.accuracy")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    asked = parser.parse_args()
    stock = load_stock(asked.data, "kept aside")
    with TemporaryDirectory() as folder:
        known = Path(folder, "known.json")
        for part in asked.only:
            rng = np.random.default_rng([SEED, PARTS.index(part)])
            if part == "speed":
                print(f"speed: {slowing(known):.2f} times as long with 48 known socks")
                continue
            tallies = (
                (sort_wash(rng, stock) for _ in range(asked.washes))
                if part == "wash"
                else (play_box(rng, part == "fabric", stock, asked.rounds, known) for _ in range(asked.boxes))
            )
            print(part, dict(sorted(sum(tallies, Counter()).items())), flush=True)


if __name__ == "__main__":
    main()
