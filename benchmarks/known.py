"""What learning the socks gains and costs, and how a wash is sorted, on generated socks kept aside.

python -m benchmarks.known [--boxes 4] [--rounds 5] [--washes 12] [--data ROOT] [--only PART...]
"""

import argparse
from collections import Counter
from itertools import islice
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
from sockcheck.game.rules.scoring import score_round
from sockcheck.game.rules.setup import Player, Setup
from sockcheck.storage.known import save_known
from sockcheck.vision.intake import load
from sockcheck.vision.learn import lesson_from
from training.scenes.design import Design, tile_design
from training.scenes.drawer import drawer_design
from training.scenes.lookalike import changed
from training.scenes.noise import Array, Rng, pick
from training.scenes.photos import LaidPair, shot_of
from training.scenes.socks import sock
from training.stock import Stock, load_stock
from training.validation import Truth, washes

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
    save_known(into, sum((one.taught(one.kind == "odd", ()) for one in lesson.questions), lesson.socks))


def in_pairs(rng: Rng, box: list[Design], stock: Stock) -> Array:
    """A photo of a true pair of each design."""
    pairs = [LaidPair((sock(rng, design, LENGTH), sock(rng, design, LENGTH))) for design in box]
    return shot_of(rng, pairs, LENGTH, stock.textures).picture


def play_box(rng: Rng, fabric: bool, stock: Stock, rounds: int, known: Path) -> Counter[str]:
    """Every photo has a surface and a light of its own."""
    box, tally = designs(rng, fabric, stock), Counter[str]()

    def pair(index: int, odd: bool) -> LaidPair:
        other = index // 3 * 3 + (index + pick(rng, (1, 2))) % 3 if odd else index
        return LaidPair(
            (sock(rng, box[index], LENGTH), sock(rng, box[other], LENGTH)), "other" if odd else None
        )

    learn(in_pairs(rng, box, stock), known)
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


def sort_wash(truth: Truth) -> Counter[str]:
    """A sock is free if at most a third of it is covered or folded away."""
    report, free = verify(truth.picture, "best"), truth.hidden < 1 / 3
    found = identify(truth.boxes, report)
    true = [found.get(one.socks[0], -2) // 2 == found.get(one.socks[1], -4) // 2 for one in report.pairs]
    return Counter(
        {
            "free socks": int(free.sum()),
            "of them found": int(free[[*found.values()]].sum()),
            "phantoms": len(report.socks) - len(found),
            "pairs": len(truth.changes),
            "true": sum(true),
            "false": len(true) - sum(true),
        }
    )


def slowing(box: Array | Path, photo: Array | Path, known: Path) -> float:
    """How many times as long the photo takes once the box is learnt."""
    learn(box, known)
    taken = in_turns({"without": lambda: verify(photo), "with": lambda: verify(photo, known=known)}, 7)
    return taken["with"] / taken["without"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name, default in (("--boxes", 4), ("--rounds", 5), ("--washes", 12)):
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
                tiles = slowing(table_photo(24, known.parent, odd=False), table_photo(5, known.parent), known)
                drawer = [drawer_design(rng, stock) for _ in range(24)]
                fabric = slowing(in_pairs(rng, drawer, stock), in_pairs(rng, drawer[:5], stock), known)
                print(
                    f"With 48 known socks, ten tiles take {tiles:.2f} times as long, and fabric {fabric:.2f}"
                )
                continue
            tallies = (
                map(sort_wash, islice(washes(stock, "kept aside"), asked.washes))
                if part == "wash"
                else (play_box(rng, part == "fabric", stock, asked.rounds, known) for _ in range(asked.boxes))
            )
            print(part, dict(sorted(sum(tallies, Counter()).items())), flush=True)


if __name__ == "__main__":
    main()
