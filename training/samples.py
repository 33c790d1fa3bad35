"""Renders the pictures in sample_images/: `python -m training.samples`."""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image

from training.deck_pictures import sock_pictures
from training.scenes.noise import Array
from training.scenes.photos import LaidPair, new_pair, photograph, rows_of
from training.scenes.sprite import cut_out
from training.scenes.surfaces import mottled, rumple, wood

SHAPE = 1120, 1720
MARGIN = 80
"""Pixels cut from each side, where the tilted view runs off the rendered table."""
LENGTH = 290
DECK_SEED = 1001
"""Decks from seed 1000 on are never trained on."""


def _shot(seed: int, pairs: list[LaidPair], ground: Array) -> Array:
    rng = np.random.default_rng(seed)
    shot = photograph(rng, pairs, rows_of(rng, pairs, LENGTH, 3, least_gap=0.04), ground, harsh=0)
    return shot.picture[MARGIN:-MARGIN, MARGIN:-MARGIN]


def samples() -> dict[str, Array]:
    """Each sample by its file name."""
    rng = np.random.default_rng(7)
    tiles = [cut_out(picture) for picture in sock_pictures(DECK_SEED, "hard", 320)]
    matching = [LaidPair((tiles[index], tiles[index])) for index in (0, 9, 18, 5, 14)]
    odd = [*matching[:3], LaidPair((tiles[4], tiles[5]), "one detail"), matching[4]]
    fabric = [new_pair(rng, True, LENGTH * 1.3, change) for change in (None, "toe", None, None, None)]
    blanket = rumple(rng, mottled(rng, SHAPE, LENGTH, (0.74, 0.76, 0.8)), LENGTH, 0.15)
    return {
        "all-match.jpg": _shot(3, matching, wood(np.random.default_rng(1), SHAPE, LENGTH)),
        "odd-pair.jpg": _shot(5, odd, wood(np.random.default_rng(4), SHAPE, LENGTH)),
        "fabric.jpg": _shot(8, fabric, blanket),
    }


def main() -> None:
    """Render from the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("sample_images"))
    folder = parser.parse_args().folder
    for name, picture in samples().items():
        Image.fromarray(picture).save(
            folder / name, quality=85, comment="Rendered by sockcheck; not a photo."
        )


if __name__ == "__main__":
    main()
