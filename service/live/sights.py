"""Turns a judged table into what the referee calls a sight."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

import cv2
import numpy as np

from sockcheck.camera.table import Table
from sockcheck.game.round.clusters import clusters_in
from sockcheck.game.round.spread import new_id
from sockcheck.game.table.division import Division, Seat, outline_of
from sockcheck.game.table.sight import Look, Sight
from sockcheck.service.games.pictures import picture_of
from sockcheck.vision.intake import Pixels

if TYPE_CHECKING:
    from sockcheck.vision.describe.cutout import Cutout

LOOK_CELLS = 12
"""Along each side of a look: enough for a sock's stripes, and too few for a pixel's shift to matter."""


def sight_of(table: Table, seats: Mapping[str, Seat]) -> Sight:
    picture = picture_of(table.report, table.monster)
    looks = {}
    for pair in picture.pairs:
        left, top, right, bottom = picture.box_of(pair)
        one, other = (_design(table.cutouts[sock]) for sock in pair.socks)
        looks[pair.id] = _look(table.pixels[top:bottom, left:right]), one + other
    surface, hands = _surface(table.pixels), bool(table.blocked.any())
    return Sight(Division(picture, seats), new_id(), surface, looks, table.clear, hands)


@lru_cache(maxsize=1)
def sight_without_players(table: Table) -> Sight:
    """Outside a game each drawn seat or, with none, each cluster of pairs has its number for a name."""
    picture = picture_of(table.report)
    polygons = table.seats or [outline_of(picture, cluster) for cluster in clusters_in(picture)]
    return sight_of(table, {str(number): Seat(it, "drawn") for number, it in enumerate(polygons, 1)})


def _look(pixels: Pixels) -> Look:
    return cv2.resize(pixels, (LOOK_CELLS, LOOK_CELLS), interpolation=cv2.INTER_AREA).astype(np.float32)


def _design(cutout: "Cutout") -> Look:
    """How the sock differs from its own mean colour, with nothing of the table round it."""
    look, within = _look(cutout.pixels), _look(cutout.mask)[..., None]
    return np.where(within > 0.9, look - (look * within).sum(axis=(0, 1)) / within.sum(), 0)


def _surface(pixels: Pixels) -> Look:
    """Each cell's median, which a sock or two in it leave as it is."""
    samples = cv2.resize(pixels, (LOOK_CELLS**2,) * 2, interpolation=cv2.INTER_NEAREST)
    return np.asarray(np.median(samples.reshape(*(LOOK_CELLS,) * 4, 3), axis=(1, 3)), np.float32)
