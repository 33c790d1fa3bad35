"""Scores the printed deck: its PDF is rasterised, cut out, laid on tables, photographed and judged.

python -m benchmarks.deck [--seed 1000] [--decks 3] [--scenes 20] [--styles NAME...] [--textures DIR]
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
from PIL import Image
from scipy.ndimage import find_objects

from benchmarks.accuracy_photos import Labelled, TruePair
from benchmarks.accuracy_tally import Tally
from benchmarks.seeds import FIRST_UNSEEN_SEED
from sockcheck import verify
from sockcheck.deck.designs import Level
from sockcheck.deck.pdf import PAPER_SIZES, deck_pdf, sheets
from sockcheck.deck.style import Style
from training.scenes.layout import in_a_row, side_by_side
from training.scenes.light import oblique_view, room_light, snapshot
from training.scenes.noise import Array, Rng
from training.scenes.sprite import Placed, Sprite, cut_out
from training.scenes.stage import Stage
from training.scenes.surfaces import surface
from training.stock import textures_kept_aside

PIXELS_PER_MM = 4
WOBBLE_MM = 0.6
"""How far a parent's scissors stray from the line, to either side."""
OUT_OF_REGISTER_MM = 0.8
"""How far a home printer puts the back from the front, each way at most."""
INK_RANGE = (25, 240)
"""Black and white on matt paper, in grey levels."""
SOCK_PIXELS = (120, 240)
"""A sock's length: from a webcam over the whole table to a phone over one seat."""
STYLES = {
    "socks": Style(),
    "cards": Style("cards"),
    "light": Style(ink="light"),
    "small": Style(small=True),
    "one-sided": Style(backs=False),
    "light-cards": Style("cards", "light", small=True, backs=False),
}


def cut_socks(rng: Rng, seed: int, level: Level, style: Style) -> list[tuple[Sprite, ...]]:
    """The printed sides of each sock, all with the toe to the right. Mates are neighbours."""
    pages = pypdfium2.PdfDocument(deck_pdf(seed, level, "a4", style))
    socks = []
    for number, sheet in enumerate(sheets(seed, level, "a4", style)):
        front, *backs = (
            _printed(pages[(1 + style.backs) * number + side]) for side in range(1 + style.backs)
        )
        slip = rng.uniform(-1, 1, 2) * OUT_OF_REGISTER_MM * PIXELS_PER_MM
        backs = [np.roll(back[:, ::-1], tuple(slip.round().astype(int)), (0, 1)) for back in backs]
        for placed in sheet:
            outline = (_wobbly(rng, placed.tile.outline) + placed.at) * PIXELS_PER_MM
            sock = (placed.tile.bleed + placed.at) * PIXELS_PER_MM if style.cut == "cards" else None
            socks.append(tuple(_cut(side, outline, sock) for side in (front, *backs)))
    return socks[:-1]


def _printed(page: pypdfium2.PdfPage) -> Array:
    pixels = np.asarray(page.render(PIXELS_PER_MM * 25.4 / 72).to_pil().convert("RGB"))
    width, height = (round(side * PIXELS_PER_MM) for side in PAPER_SIZES["a4"])
    black, white = INK_RANGE
    return (black + pixels[:height, :width] * ((white - black) / 255)).astype(np.uint8)


def _wobbly(rng: Rng, outline: Array) -> Array:
    around = np.linspace(0, 2 * np.pi, len(outline))[:, None]
    waves = sum(np.sin(around * turns + rng.uniform(0, 2 * np.pi, 2)) for turns in (2, 5, 9))
    return outline + waves * WOBBLE_MM / 3


def _filled(page: Array, outline: Array) -> Array:
    alpha = np.zeros(page.shape[:2], np.uint8)
    return cv2.fillPoly(alpha, [(outline * 16).astype(np.int32)], 255, cv2.LINE_AA, shift=4)


def _cut(page: Array, outline: Array, sock: Array | None) -> Sprite:
    """What is to be found on a card is the `sock` printed there."""
    alpha = _filled(page, outline)
    left, top, width, height = cv2.boundingRect(alpha)
    window = np.s_[top : top + height, left : left + width]
    tile = cut_out(np.dstack([page[window], alpha[window]]))
    printed = None if sock is None else np.pad(_filled(page, sock)[window], 2) / np.float32(255)
    return replace(tile, printed=printed)


def five_pairs(rng: Rng, level: Level, designs: int) -> Iterator[tuple[int, int]]:
    """Socks by number. Half of the pairs are odd, and those are always the nearest look-alikes."""
    for design in rng.choice(designs, 5, replace=False).tolist():
        nearest = [step for step in ((1, 2, 4) if level == "hard" else (1, 2, 3)) if design ^ step < designs]
        other = design if rng.random() < 0.5 else design ^ int(rng.choice(nearest))
        yield 2 * design, 2 * other + 1


def _pair_of(rng: Rng, socks: Sequence[tuple[Sprite, ...]], scale: float, gap: float) -> list[Placed]:
    """A sock that is turned over shows its printed back. Socks that have none are laid face up."""
    while True:
        placed = side_by_side(rng, *(sides[0] for sides in socks), rng.normal(0, 0.2), scale, gap)
        if len(socks[0]) > 1 or not any(it.flipped for it in placed):
            return [replace(it, sprite=sides[it.flipped]) for it, sides in zip(placed, socks, strict=True)]


def scene(
    rng: Rng,
    socks: Sequence[tuple[Sprite, ...]],
    pairs: Sequence[tuple[int, int]],
    textures: Sequence[Array],
) -> tuple[Array, Array]:
    """A photo of the pairs in two rows, and which sock, counted from 1, lies at each of its pixels."""
    length = rng.uniform(*SOCK_PIXELS)
    scale = length / socks[0][0].length
    extent = (round(length * 7), round(length * 4.4))
    stage = Stage(rng, surface(rng, extent[::-1], length, textures))
    for row, height in ((pairs[:3], 0.3), (pairs[3:], 0.7)):
        laid = [
            _pair_of(rng, [socks[sock] for sock in pair], scale, length * rng.uniform(0, 0.12))
            for pair in row
        ]
        for thing in in_a_row(laid, 0, length * rng.uniform(0.35, 0.55, len(row))):
            stage.lay(thing.moved(extent[0] / 2, extent[1] * height))
    stage.tilt(oblique_view(rng, extent, extent, 0.7), extent)
    photo, turns = snapshot(rng, room_light(rng, stage.picture, length)), int(rng.integers(4))
    return np.ascontiguousarray(np.rot90(photo, turns)), np.rot90(stage.owners, turns)


def labelled(photo: Array, owners: Array, pairs: Sequence[tuple[int, int]]) -> Labelled:
    """The scene with its truth. Socks were laid in the order of `pairs`."""
    boxes = [(x.start, y.start, x.stop, y.stop) for y, x in find_objects(owners)]
    truth = [
        TruePair(frozenset((2 * index, 2 * index + 1)), None if one // 2 == other // 2 else "look-alike")
        for index, (one, other) in enumerate(pairs)
    ]
    return Labelled(photo, np.array(boxes, float), truth)


def scenes(
    seed: int, level: Level, style: Style, count: int, textures: Sequence[Array]
) -> Iterator[Labelled]:
    """Photos of five pairs from one printed deck."""
    rng = np.random.default_rng([seed, level == "hard"])
    socks = cut_socks(rng, seed, level, style)
    for _ in range(count):
        pairs = list(five_pairs(rng, level, len(socks) // 2))
        yield labelled(*scene(rng, socks, pairs, textures), pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=FIRST_UNSEEN_SEED, help="the first deck")
    parser.add_argument("--decks", type=int, default=3, help="decks of each level")
    parser.add_argument("--scenes", type=int, default=20, help="scenes of five pairs from each deck")
    parser.add_argument(
        "--textures", type=Path, help="photos of surfaces; those kept out of training are used"
    )
    parser.add_argument("--failures", type=Path, help="a folder for the scenes that are not all right")
    parser.add_argument("--styles", nargs="+", choices=STYLES, default=list(STYLES))
    asked = parser.parse_args()
    textures = textures_kept_aside(asked.textures)
    for name, level in product(asked.styles, ("easy", "hard")):
        tally = Tally()
        for seed in range(asked.seed, asked.seed + asked.decks):
            for number, one in enumerate(scenes(seed, level, STYLES[name], asked.scenes, textures)):
                right = tally.counts["right"]
                tally.add(one, verify(one.photo))
                if asked.failures and tally.counts["right"] - right < len(one.pairs):
                    asked.failures.mkdir(parents=True, exist_ok=True)
                    Image.fromarray(one.pixels).save(asked.failures / f"{name}-{level}-{seed}-{number}.png")
        right, laid = tally.counts["right"], tally.counts["pairs"]
        rest = ", ".join(f"{tally.counts[kind]} {kind}" for kind in ("unsure", "missed", "wrong"))
        print(f"{name}, {level}: {right} of {laid} pairs right ({right / laid:.1%}); {rest}", flush=True)


if __name__ == "__main__":
    main()
