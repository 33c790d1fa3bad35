"""Whether the box check finds a complete box complete, and names exactly the socks that were taken out.

python -m benchmarks.box [--boxes 4] [--data ROOT] [--only PART...]
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from benchmarks.accuracy_tally import identify
from benchmarks.known import LENGTH, designs
from sockcheck import verify
from sockcheck.vision.box import check_box
from sockcheck.vision.intake import load
from sockcheck.vision.known.socks import Known
from sockcheck.vision.learn import lesson_from
from training.scenes.noise import Array, Rng
from training.scenes.photos import LaidPair, shot_of
from training.scenes.socks import sock
from training.stock import Stock, load_stock

SEED, TAKEN_OUT = 11, (0, 1, 4)
PATCHES = 2000
"""Places on the table that are tried, to paint out a sock."""
PHOTOGRAPHED = {
    "deck": ("box", ("box-001.jpg", "box-003.jpg", "box-004.jpg")),
    "white": ("real", ("white-1.jpg", "white-loose-1.jpg", "white-loose-2.jpg")),
}
"""Photos of one set of socks."""
RELETTERED = {"white-loose-2.jpg": str.maketrans("abcde", "edcba")}
"""The labels letter each photo's designs from the top, and in this one the pairs lie in the reverse order."""
PARTS = "deck", "tiles", "drawers", "white"


class Box(NamedTuple):
    """A photo of all the socks in their true pairs, with the place and the design of each."""

    pixels: Array
    boxes: Array
    designs: Sequence[object]


def photographed(data: Path, part: str) -> list[Box]:
    folder, names = data / "photos" / PHOTOGRAPHED[part][0], PHOTOGRAPHED[part][1]
    labels = {one["file"]: one["socks"] for one in json.loads((folder / "labels.json").read_text())["photos"]}
    return [
        Box(
            load(folder / name).pixels(10**5),
            np.array([one["box"] for one in labels[name]], float),
            [one["design"].translate(RELETTERED.get(name, {})) for one in labels[name]],
        )
        for name in names
    ]


def generated(rng: Rng, fabric: bool, stock: Stock) -> Iterator[Box]:
    """Two photos of one new box, each with an order, a surface and a light of its own."""
    box = designs(rng, fabric, stock)
    for _ in range(2):
        order = rng.permutation(len(box))
        pairs = [LaidPair((sock(rng, box[at], LENGTH), sock(rng, box[at], LENGTH))) for at in order]
        shot = shot_of(rng, pairs, LENGTH, stock.textures)
        yield Box(shot.picture, np.array(shot.boxes, float), order.repeat(2).tolist())


def learnt(box: Box) -> tuple[Known, dict[str, object]]:
    """The socks, with true answers to any questions, and the design of each learnt pair."""
    lesson = lesson_from(load(box.pixels), ())
    known = sum((one.taught(one.kind == "odd", ()) for one in lesson.questions), lesson.socks)
    labels = identify(box.boxes, lesson.report)
    design_of = {
        socks[0].pair: box.designs[labels[pair.socks[0]]] if pair.socks[0] in labels else None
        for pair, socks in zip(lesson.report.pairs, lesson.laid, strict=True)
    }
    return known, design_of


def _patched(rng: Rng, pixels: Array, outline: Array, occupied: Array) -> Array:
    """With a sock replaced by the bare table that fits best. A smear would look like a blank tile."""
    brush, hole = round(cv2.arcLength(outline, True) / 70), np.zeros(occupied.shape, np.uint8)
    for value, width in ((1, 3 * brush), (2, brush)):
        cv2.polylines(hole, [outline], True, value, width)
    cv2.fillPoly(hole, [outline], 2)
    inside, rim = np.argwhere(hole == 2), np.argwhere((hole == 1) & ~occupied)[::9]
    both = np.vstack([inside, rim])
    shifts = rng.integers(-both.min(0), occupied.shape - both.max(0), (PATCHES, 2))
    bare = [shift for shift in shifts if not occupied[*(both[::50] + shift).T].any()]
    best = min(bare, key=lambda shift: cv2.absdiff(pixels[*rim.T], pixels[*(rim + shift).T]).mean())
    patched = pixels.copy()
    patched[*inside.T] = pixels[*(inside + best).T]
    return patched


def painted_out(rng: Rng, box: Box) -> Iterator[tuple[Array, list[object]]]:
    """The photo with more and more socks painted out, and their designs."""
    report, occupied = verify(box.pixels), np.zeros(box.pixels.shape[:2], np.uint8)
    labels, outlines = identify(box.boxes, report), [np.array(one.outline, np.int32) for one in report.socks]
    for outline in outlines:
        cv2.fillPoly(occupied, [outline], 1)
    occupied = cv2.dilate(occupied, np.ones((15, 15), np.uint8)) > 0
    for count in TAKEN_OUT:
        pixels, chosen = box.pixels, rng.permutation([*labels])[:count]
        for at in chosen:
            pixels = _patched(rng, pixels, outlines[at], occupied)
        yield pixels, [box.designs[labels[at]] for at in chosen]


def outcomes(rng: Rng, couples: Sequence[tuple[Box, Box]]) -> Iterator[tuple[int, str]]:
    """For each check, the number of socks that were taken out and how it ended."""
    for taught, checked in couples:
        known, design_of = learnt(taught)
        for pixels, gone in painted_out(rng, checked):
            check = check_box(load(pixels), known)
            # A pair that could not be learnt cannot be missed.
            expected = Counter(one for one in gone if one in {design_of[sock.pair] for sock in known})
            named = Counter(design_of[sock.pair] for sock in check.missing)
            if check.warnings:
                yield len(gone), "asked" if check.questions else f"cannot tell ({check.warnings[0]})"
            else:
                yield len(gone), "exact" if named == expected else "WRONG"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--boxes", type=int, default=4, help="generated ones, of each material")
    parser.add_argument("--data", type=Path, default=Path("../shared"), help="as for benchmarks.accuracy")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    asked = parser.parse_args()
    for part in asked.only:
        rng, tally = np.random.default_rng([SEED, PARTS.index(part)]), defaultdict[int, Counter[str]](Counter)
        if part in PHOTOGRAPHED:
            couples = [*permutations(photographed(asked.data, part), 2)]
        else:
            stock = load_stock(asked.data, "kept aside")
            couples = [(*generated(rng, part == "drawers", stock),) for _ in range(asked.boxes)]
        for count, outcome in outcomes(rng, couples):
            tally[count][outcome] += 1
        for count, counts in tally.items():
            print(f"{part}, {count} taken out: {dict(sorted(counts.items()))}", flush=True)


if __name__ == "__main__":
    main()
