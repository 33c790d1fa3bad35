"""Prints every table of docs/accuracy.md, from the shipped models.

python -m benchmarks.accuracy_page [--data ROOT] [--only PART...]
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import camera_mishaps, deck, games, known
from benchmarks.accuracy_photos import Labelled, from_folder, labelled, rendered
from benchmarks.accuracy_tally import tally, upper_bound
from benchmarks.seeds import FIRST_UNSEEN_SEED
from sockcheck.storage.known import save_known
from sockcheck.vision.intake import load
from sockcheck.vision.known.socks import Known
from sockcheck.vision.learn import lesson_from
from sockcheck.vision.models.folder import models
from training import cloth_judge, validation
from training.cloth_rows import all_rows
from training.living_room import MISHAPS, rooms
from training.stock import load_stock

FOLDERS = (
    *("pairs", "real", "singles", "clothes", "empty"),
    *("near", "shop", "twins", "drawer", "look-alikes", "overlapped-fabric"),
    *("tiles", "tables", "overlapped-tiles"),
)
TAGS = {
    "mishaps": ("from-a-chair", "two-lights", "coloured-light", "glare", "face-down", "thing-on-top"),
    "askew": ("from-a-chair", "two-lights"),
}
RENDERED_PHOTOS, ROOMS, WASHES, GAMES, BOXES, ROUNDS, DECK_SCENES = 40, 10, 12, 3, 4, 5, 10
ERRORS = "false matches among odd pairs", "false odds among true pairs"


def _row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _head(*names: str) -> None:
    print()
    _row(*names)
    print("|---" * len(names) + "|")


def _errors(errors: int, trials: int) -> str:
    return f"{errors} of {trials} ({100 * upper_bound(errors, trials):.1f} %)" if trials else ""


def _pairs_head(name: str) -> None:
    _head(name, "socks found", "phantoms", "pairs right", *ERRORS, "firm, but not laid")


def _pairs_row(name: str, counts: Counter[str]) -> None:
    errors = _errors(counts["false match"], counts["odd"]), _errors(counts["false odd"], counts["true"])
    found, right = f"{counts['found']} of {counts['socks']}", f"{counts['right']} of {counts['pairs']}"
    _row(name, found, counts["phantoms"], right, *errors, counts["unlaid"])


def _scored(name: str, photos: Iterable[Labelled], learnt: Path | None = None) -> Counter[str]:
    _pairs_row(name, counts := tally(photos, learnt).counts)
    return counts


def folders(data: Path) -> None:
    _pairs_head("set")
    for tag in ("flat", "two-sides", "overlapping"):
        _scored(f"homes, {tag}", from_folder(data / "photos" / "homes", tag))
    for name in FOLDERS:
        _scored(name, from_folder(data / "photos" / name))


def kept_aside(data: Path) -> None:
    textures = load_stock(data, "kept aside").textures
    _pairs_head("rendered")
    _scored("tiles", rendered(False, RENDERED_PHOTOS, textures))
    counts = _scored("fabric", rendered(True, RENDERED_PHOTOS, textures))
    hidden = Counter({name: counts[f"{name}, out of sight"] for name in counts})
    _pairs_row("fabric, where the change shows", counts - hidden)


def left_out(data: Path) -> None:
    rows = all_rows(data)
    print()
    cloth_judge.show(rows, cloth_judge.left_out_in_turn(rows), models().bars["cloth"])


def living_room(data: Path) -> None:
    _pairs_head("mishap")
    for name, tags in TAGS.items():
        for tag in tags:
            _scored(f"{name}, {tag}", from_folder(data / "photos" / name, tag))
    stock = load_stock(data, "kept aside")
    _pairs_head("our own rooms, kept aside")
    for mishap in MISHAPS:
        _scored(f"tiles, {mishap}", map(labelled, rooms(stock, "kept aside", mishap, "tiles", ROOMS)))
    for mishap in ("none", "from a chair", "two lights", "thing on top"):
        _scored(f"fabric, {mishap}", map(labelled, rooms(stock, "kept aside", mishap, "cloth", ROOMS)))


def learnt(data: Path) -> None:
    stock, socks = load_stock(data, "kept aside"), Known()
    with TemporaryDirectory() as folder:
        file = Path(folder, "known.json")
        for box in ("box-001.jpg", "box-002.jpg"):
            socks += lesson_from(load(data / "photos" / "box" / box), socks).socks
        save_known(file, socks)
        _pairs_head("with both decks learnt")
        for name in ("tiles", "tables", "overlapped-tiles", "real"):
            _scored(name, from_folder(data / "photos" / name), file)
        columns = "pairs", "right with", "wrong with", "right without", "wrong without"
        _head("generated boxes", *columns)
        for at, name in enumerate(known.PARTS[:2]):
            rng = np.random.default_rng([known.SEED, at])
            counts = _sum(known.play_box(rng, name == "fabric", stock, ROUNDS, file) for _ in range(BOXES))
            _row(name, *(counts[column] for column in columns))
    washes = _sum(map(known.sort_wash, islice(validation.washes(stock, "kept aside"), WASHES)))
    _head("washes", *washes)
    _row(WASHES, *washes.values())


def whole_games(data: Path) -> None:
    textures, seeds = (
        load_stock(data, "kept aside").textures,
        range(FIRST_UNSEEN_SEED, FIRST_UNSEEN_SEED + GAMES),
    )

    def played() -> Iterator[tuple[str, Counter[str]]]:
        for kind in games.DECKS:
            yield f"photos: {kind}", _sum(games.play_game(kind, seed, textures) for seed in seeds)
        for kind in ("tiles", "printed"):
            tallies = (games.play_game(kind, seed, textures, mishaps=True) for seed in seeds)
            yield f"photos, each with a mishap: {kind}", _sum(tallies)
        for mishap in MISHAPS:
            yield f"camera: {mishap}", camera_mishaps.play_games(mishap, GAMES)

    _head("games", "rounds", "with the true pegs", "questions")
    for name, counts in played():
        _row(name, counts["rounds"], counts["true rounds"], counts["questions"])


def decks(data: Path) -> None:
    textures = load_stock(data, "kept aside").textures
    _pairs_head("printed deck")
    for name, style in deck.STYLES.items():
        _scored(name, deck.scenes(FIRST_UNSEEN_SEED, "hard", style, DECK_SCENES, textures))


def _sum(tallies: Iterable[Counter[str]]) -> Counter[str]:
    return sum(tallies, Counter[str]())


def main() -> None:
    parts = {
        one.__name__: one for one in (folders, kept_aside, left_out, living_room, learnt, whole_games, decks)
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("../shared"), help="as for benchmarks.accuracy")
    parser.add_argument("--only", nargs="+", choices=parts, default=[*parts], help="the parts to measure")
    asked = parser.parse_args()
    for name in asked.only:
        parts[name](asked.data)


if __name__ == "__main__":
    main()
