"""The deck as pictures: each tile cut out along its line, as it lies on the table."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from sockcheck.deck.designs import Level, designs
from sockcheck.deck.drawing import Tile
from sockcheck.deck.sock import sock_tile

OVERSAMPLING = 3
"""Pillow draws hard edges, so draw this many times larger and average."""


def sock_pictures(seed: int, level: Level, height: int = 256) -> list[NDArray[np.uint8]]:
    """One sRGB-and-alpha array (height, width, 4) for each of the 24 designs: cuff up, toe to the right."""
    return [picture(sock_tile(design), height) for design in designs(seed, level)]


def picture(tile: Tile, height: int) -> NDArray[np.uint8]:
    """A tile as an sRGB-and-alpha array (height, width, 4). Alpha is not premultiplied."""
    width_mm, height_mm = tile.outline.max(axis=0)
    scale = height * OVERSAMPLING / height_mm
    size = (int(np.ceil(height * width_mm / height_mm)) * OVERSAMPLING, height * OVERSAMPLING)
    art = Image.new("RGB", size, tile.shapes[0].fill)
    pen = ImageDraw.Draw(art)
    for shape in tile.shapes:
        points = (shape.points * scale).ravel().tolist()
        if shape.fill:
            pen.polygon(points, shape.fill)
            points += points[:4]
        if shape.line:
            pen.line(points, shape.line, max(1, round(shape.width * scale)), "curve")
    alpha = Image.new("L", size)
    ImageDraw.Draw(alpha).polygon((tile.outline * scale).ravel().tolist(), 255)
    return np.dstack([np.asarray(layer.reduce(OVERSAMPLING)) for layer in (art, alpha)])
