"""Generates the pairs on which socks are learnt to be compared: `python -m training.pairs --help`."""

import argparse
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np

from sockcheck.vision.compare.align import overlay
from sockcheck.vision.compare.strip import straightened, strip_of
from sockcheck.vision.compare.tiles import layers
from training.families import Family, family
from training.scenes.noise import Array
from training.scenes.surfaces import load_textures

SHARD = 100
"""Families in a file. A file that is already there is kept, so a run can be resumed."""
COUPLES = (0, 1), (2, 3), (0, 2), (1, 3)
"""Of a family's strips: two pairs that match, then two that are odd."""


def _strips(one: Family) -> dict[str, Array]:
    """Two fabric socks of one design and then two of the other, each with where it differs."""
    order = np.argsort(one.designs)
    strips = [strip_of(one.looks[index]) for index in order]
    spots = [straightened(one.spots[index], strip.source) for index, strip in zip(order, strips, strict=True)]
    return {
        "layers": np.stack([strip.layers for strip in strips]),
        "details": np.stack([one.looks[index].detail for index in order]),
        "masks": np.stack([(one.looks[index].mask * 255).astype(np.uint8) for index in order]),
        "slenderness": np.array([strip.slenderness for strip in strips], np.float32),
        "spots": np.stack([cv2.resize(spot, None, None, 0.25, 0.25, cv2.INTER_AREA) for spot in spots]),
        "change": np.array(one.change),
    }


def _overlays(one: Family) -> dict[str, Array]:
    """Two matching pairs of tiles and then two odd ones, each with where its first tile differs."""
    same = [(a, b) for a, b in combinations(range(4), 2) if one.designs[a] == one.designs[b]]
    odd = [(0, 1), (2, 3)] if one.designs[0] != one.designs[1] else [(1, 2), (3, 0)]
    members = [same[0], same[1][::-1], *odd]
    return {
        "layers": np.stack([layers(one.looks[a], overlay(one.looks[a], one.looks[b])) for a, b in members]),
        "spots": np.stack([one.spots[a] * (one.designs[a] != one.designs[b]) for a, b in members]),
        "change": np.array(one.change),
    }


def read(files: Sequence[Path], *names: str) -> list[Array]:
    """The named columns of these files, with a row for each family."""
    return [np.concatenate([np.load(file)[name] for file in files]) for name in names]


def main() -> None:
    """Generate from the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("textures", type=Path, help="a folder of JPEG photos of surfaces")
    parser.add_argument("material", choices=["tile", "fabric"])
    parser.add_argument("first", type=int, help="the first shard, which seeds it")
    parser.add_argument("last", type=int)
    parser.add_argument("--segmented", action="store_true", help="take outlines from the exported segmenter")
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    args = parser.parse_args()
    textures, fabric = load_textures(args.textures), args.material == "fabric"
    args.runs.mkdir(parents=True, exist_ok=True)
    for shard in range(args.first, args.last + 1):
        path = args.runs / f"{args.material}-{shard:03}.npz"
        if path.exists():
            continue
        rng = np.random.default_rng([2, fabric, shard])
        rows: list[dict[str, Array]] = []
        while len(rows) < SHARD:
            if one := family(rng, fabric, textures, args.segmented):
                rows.append((_strips if fabric else _overlays)(one))
        with path.with_suffix(".part").open("wb") as file:
            np.savez(
                file, allow_pickle=False, **{name: np.stack([row[name] for row in rows]) for name in rows[0]}
            )
        path.with_suffix(".part").replace(path)
        print(path, flush=True)


if __name__ == "__main__":
    main()
