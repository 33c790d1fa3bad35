"""Plain scenes whose truth is known, from seeds that training does not use."""

from dataclasses import replace
from functools import cache

import numpy as np

from sockcheck.vision.report import Report
from training.scenes.design import Design, Stripes
from training.scenes.light import snapshot
from training.scenes.shape import Shape
from training.scenes.socks import sock
from training.scenes.sprite import Placed
from training.scenes.stage import Stage
from training.scenes.surfaces import wood

LENGTH = 220
RED, GREEN, BLUE, YELLOW, WHITE = (
    (0.85, 0.15, 0.15),
    (0.15, 0.6, 0.25),
    (0.15, 0.3, 0.8),
    (0.95, 0.85, 0.15),
    (0.95, 0.95, 0.95),
)
NAVY = 0.1, 0.12, 0.3
SHAPE = Shape(2.0, 1.6, 0.9, 0.6, 1.0, 1.0, 1.0, 0.1, 0.35, 0.55, 2.1)
STRIPES = Stripes(-1.5, -0.4, 3, "across", 0.5, (WHITE,))
TILE = Design(SHAPE, False, BLUE, None, YELLOW, RED, YELLOW, 0.4, 0.48, 0.5, 0.0, 0.0, stripes=(STRIPES,))
PRINT_LIKE = replace(TILE, fabric=True, ribs=0.06, marl=0.01)
FABRIC = replace(PRINT_LIKE, base=(0.5, 0.5, 0.52), cuff=None, heel=NAVY, toe=NAVY, stripes=(), marl=0.15)


@cache
def sprite(design, seed=0):
    return sock(np.random.default_rng(seed), design, LENGTH)


def pairs_of(*pairs, seed=0):
    """Pairs of designs in a row, 330 pixels apart; the first is about (200, 220)."""
    return [
        Placed(sprite(design, seed + 2 * index + side), 135 + index * 330 + side * 120, 220)
        for index, pair in enumerate(pairs)
        for side, design in enumerate(pair)
    ]


def slapped(lower, upper):
    """One sock laid across about a quarter of the other."""
    first, second = pairs_of((lower, upper))
    return [first, replace(second, turn=0.5).moved(-85, -10)]


def photo_of(things, width=1080, height=440):
    rng = np.random.default_rng(0)
    stage = Stage(rng, wood(np.random.default_rng(4), (height, width), LENGTH))
    for thing in things:
        stage.lay(thing)
    return snapshot(rng, stage.picture, 0.5)


def verdicts(report: Report):
    return [pair.verdict for pair in report.pairs]


def codes(report: Report):
    return {warning.code for warning in report.warnings}
