"""Tables and films that several tests share."""

import numpy as np

from sockcheck.calibration.calibrate import with_seats
from sockcheck.calibration.seats import preset
from sockcheck.camera.sources import Frame
from training.video.stream import as_jpeg
from training.video.tabletop import Tabletop

SIZE = (1600, 900)


def lay(table: Tabletop, *pairs: str, monster: int | None = None, scattered: bool = False):
    """Clears the table and lays each seat's pairs, `=` matching and `x` odd. Returns its picture."""
    table.clear(scattered=scattered)
    for seat, row in enumerate(pairs):
        for index, pair in enumerate(row):
            if pair != " ":
                table.lay_pair(seat, index, odd=pair == "x")
    if monster is not None:
        table.move_monster(table.slot(monster, 0.6, depth=2.4))
    return table.picture


def table_photo(*pairs: str, turns: int = 0) -> bytes:
    """A JPEG of a table with a seat for each string, taken so many quarter turns further round it."""
    picture = lay(Tabletop(6, len(pairs), SIZE), *pairs)
    return as_jpeg(np.ascontiguousarray(np.rot90(picture, turns)))


def seated(picture, players):
    return with_seats(None, Frame(picture, 0).rgb(), *preset(players), "test")
