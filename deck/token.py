"""The monster beside the marker by which the camera knows who has grabbed it."""

import numpy as np

from sockcheck.deck.drawing import Shape, Tile, box
from sockcheck.deck.monster import RADIUS, monster_tile
from sockcheck.deck.sock import BLEED

SIZE = (126.0, 68.0)
"""Millimetres, which leaves the marker a white margin of more than one cell."""
_MARKER = ("#######", "##...##", "###.###", "###.#.#", "####..#", "##.#..#", "#######")
"""The one that `calibration/monster.py` looks for."""
_CELL = 7.0
_BLACK = (0, 0, 0)
_MONSTER_SCALE = 0.6


def token_tile() -> Tile:
    """Its back shows the marker mirrored, which the camera knows too."""
    width, height = SIZE
    margin = (height - _CELL * len(_MARKER)) / 2
    # The fine line closes the hairlines between cells.
    cells = [
        Shape(box(margin + column * _CELL, margin + row * _CELL, _CELL, _CELL), _BLACK, _BLACK, 0.1)
        for row, column in np.argwhere(np.array([[*line] for line in _MARKER]) == "#").tolist()
    ]
    corner = np.array([width - height / 2 + 2, height / 2]) - RADIUS * _MONSTER_SCALE
    monster = [shape.placed(corner, _MONSTER_SCALE) for shape in monster_tile().shapes[1:]]
    bleed = box(-BLEED, -BLEED, width + 2 * BLEED, height + 2 * BLEED)
    return Tile(box(0, 0, *SIZE), bleed, (*cells, *monster))
