"""Tables and films that several tests share."""

from copy import deepcopy
from dataclasses import replace
from functools import cache

import numpy as np

from sockcheck.calibration.calibrate import with_seats
from sockcheck.calibration.seats import preset
from sockcheck.camera.capture import Frame
from sockcheck.camera.table import Table
from training.video.stream import as_jpeg
from training.video.tabletop import Tabletop

SIZE = (1600, 900)
NARROW = (1000, 900)
"""Room enough for two players who face each other. Judging takes time by the area."""


@cache
def _first(players, seed):
    return Tabletop(seed, players, NARROW if players == 2 else SIZE)


def tabletop(players=2, seed=6):
    """A table with only the heap on it. Each one gets the same socks in the same places."""
    return deepcopy(_first(players, seed))


def dealt(players, deal):
    """The same table after so many rounds, which leave other socks on top of the heap."""
    table = tabletop(players)
    for _ in range(deal):
        table.clear()
    return table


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


@cache
def table_photo(*pairs: str, turns: int = 0) -> bytes:
    """A JPEG of a table with a seat for each string, taken so many quarter turns further round it."""
    picture = lay(tabletop(len(pairs)), *pairs)
    return as_jpeg(np.ascontiguousarray(np.rot90(picture, turns)))


def only(table: Table, places, monster=None):
    """A judged table with only those of its pairs that lie at these places, and the token at that one."""
    report, size = table.report, (table.report.image.width, table.report.image.height)
    middles = [
        np.mean([report.socks[sock].box for sock in pair.socks], 0).reshape(2, 2).mean(0)
        for pair in report.pairs
    ]
    kept = sorted({int(np.linalg.norm(np.subtract(middles, place), axis=1).argmin()) for place in places})
    assert len(kept) == len(places) and not report.unpaired and not report.doubtful_places
    groups = (
        replace(it, pairs=tuple(kept.index(at) for at in it.pairs if at in kept)) for it in report.groups
    )
    part = replace(
        report,
        socks=tuple(report.socks[sock] for at in kept for sock in report.pairs[at].socks),
        pairs=tuple(report.pairs[at] for at in kept),
        groups=tuple(group for group in groups if group.pairs),
    )
    return replace(table, report=part, monster=table.monster if monster is None else tuple(monster / size))


def seated(picture, players):
    return with_seats(None, Frame(picture, 0).rgb(), *preset(players), "test")
