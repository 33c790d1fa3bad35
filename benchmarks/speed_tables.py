"""Photos of tables to time, the same on every machine."""

import math
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from sockcheck.vision.intake import load
from sockcheck.vision.report import ImageSize
from sockcheck.vision.view.tilt import Tilt
from training.deck_pictures import sock_pictures
from training.scenes.clutter import clutter
from training.scenes.sprite import Placed
from training.scenes.surfaces import wood
from training.video.tabletop import Tabletop

SIZE = (4000, 3000)
DECK_SEED = 1001
"""A deck that training never saw."""
SENSOR_NOISE = 3
"""Levels of 255. Without noise the JPEG would be far smaller, and quicker to decode, than a phone's."""


def table_photo(pairs: int, folder: Path, odd: bool = True) -> Path:
    """Write a 12-megapixel photo of `pairs` pairs that fill the frame, every fourth one `odd`."""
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


def slanted(photo: Path, degrees: float, folder: Path) -> Path:
    """Write the photo as a camera sees it that is tilted by so much, and stands a little further off."""
    pixels = load(photo).pixels(max(SIZE))
    height, width = pixels.shape[:2]
    view = Tilt(degrees, 270, 0.8).plane(ImageSize(width, height)).homography
    view = view @ np.diag([0.8, 0.8, 1]) @ [(1, 0, -width / 2), (0, 1, -height / 2), (0, 0, 1)]
    seen = cv2.warpPerspective(pixels, view, (width, height), borderValue=cv2.mean(pixels))
    path = folder / f"slanted-{photo.name}"
    Image.fromarray(seen).save(path, quality=92)
    return path


def webcam_tables(folder: Path, degrees: float) -> dict[str, Path]:
    """Write one table for three players at 1080p: full, with only the heap, with other things, and empty."""
    table, rng = Tabletop(1, 3, (1920, 1080)), np.random.default_rng(0)
    pictures = {"the heap alone": table.picture}
    for seat, index in np.ndindex(3, 4):
        table.lay_pair(seat, index, odd=index == seat)
    pictures["full"] = table.picture
    table.take_all_off()
    pictures["empty"] = table.picture
    for seat, index in np.ndindex(3, 4):
        table.put(Placed(clutter(rng, table.sock), *table.slot(seat, index, 1.5), rng.uniform(0, 7)))
    pictures["other things"] = table.picture
    paths = {name: folder / f"{name}.jpg" for name in pictures}
    for name, picture in pictures.items():
        cv2.imwrite(str(paths[name]), picture)
    return {name: slanted(path, degrees, folder) if degrees else path for name, path in paths.items()}
