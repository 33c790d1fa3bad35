"""12-megapixel photos of a table with a chosen number of socks, the same on every machine."""

import math
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from sockcheck.deck.pictures import sock_pictures
from training.scenes.surfaces import wood

SIZE = (4000, 3000)
DECK_SEED = 1001
"""A deck that training never saw."""
SENSOR_NOISE = 3
"""Levels of 255. Without noise the JPEG would be far smaller, and quicker to decode, than a phone's."""


def table_photo(pairs: int, folder: Path, odd: bool = True) -> Path:
    """Write a photo of `pairs` pairs that fill the frame, every fourth one `odd`."""
    chance = np.random.default_rng(pairs)
    columns = math.ceil(math.sqrt(pairs * 1.2))
    cell = np.array(SIZE) // (columns, math.ceil(pairs / columns))
    socks = sock_pictures(DECK_SEED, "hard", height=round(0.48 * cell[0]))
    surface = np.clip(255 * wood(np.random.default_rng(0), (SIZE[1] // 4, SIZE[0] // 4), 150), 0, 255)
    table = Image.fromarray(cv2.resize(surface.astype(np.uint8), SIZE))
    for pair in range(pairs):
        centre = cell * (pair % columns + 0.5, pair // columns + 0.5)
        for side, design in ((-1, pair), (1, pair ^ 1 if odd and pair % 4 == 1 else pair)):
            upright = Image.fromarray(socks[design % len(socks)])
            sock = upright.rotate(chance.uniform(-6, 6), Image.Resampling.BICUBIC, expand=True)
            left, top = centre + np.subtract((side * upright.width, 0), sock.size) / 2
            table.paste(sock, (round(left), round(top)), sock)
    grain = chance.standard_normal((SIZE[1], SIZE[0], 1), np.float32) * SENSOR_NOISE
    path = folder / f"{2 * pairs}-socks.jpg"
    Image.fromarray(np.clip(np.asarray(table) + grain, 0, 255).astype(np.uint8)).save(path, quality=92)
    return path
