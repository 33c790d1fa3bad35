"""A household's fabric socks: one photo to learn them from, and others in which they are played with.

Every photo has a surface and a light of its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from training.scenes.design import Design
from training.scenes.noise import Rng, log_uniform, pick
from training.scenes.photos import LaidPair, Shot, shot_of
from training.scenes.socks import sock
from training.scenes.twins import any_change, twin_designs
from training.stock import MANIFEST, Share, Stock
from training.validation import SEEDS

TWINS, LEARNT = 8, 12
"""A drawer has so many couples of look-alike designs. So many designs are learnt: one or both of each."""
PHOTOS, PAIRS = 2, 5


@dataclass(frozen=True)
class Laying:
    """A photo, and the number of each sock's design."""

    shot: Shot
    designs: list[int]


@dataclass(frozen=True)
class Drawer:
    """The `lesson` shows the learnt designs in true pairs. The `plays` also hold their other look-alikes."""

    lesson: Laying
    plays: list[Laying]


def _laying(rng: Rng, designs: Sequence[Design], pairs: Sequence[tuple[int, int]], stock: Stock) -> Laying:
    length = log_uniform(rng, 150, 240)
    laid = [
        LaidPair((sock(rng, designs[a], length), sock(rng, designs[b], length)), None if a == b else "other")
        for a, b in pairs
    ]
    return Laying(shot_of(rng, laid, length, stock.textures), np.ravel(pairs).tolist())


def _dealt(rng: Rng) -> list[tuple[int, int]]:
    """Two pairs in three match, and most of the odd ones are twins."""
    return [
        (one, pick(rng, (*[one] * 6, *[(one + TWINS) % (2 * TWINS)] * 2, int(rng.integers(2 * TWINS)))))
        for one in rng.permutation(2 * TWINS)[:PAIRS].tolist()
    ]


def drawers(stock: Stock, share: Share) -> Iterator[Drawer]:
    """That share's drawers. `stock` is the same share's."""
    for number in range(MANIFEST["drawers"]):
        rng = np.random.default_rng([SEEDS[share], number, *b"drawer"])
        twins = [twin_designs(rng, True, 150, any_change(rng, True), stock) for _ in range(TWINS)]
        designs = [one[0] for one in twins] + [one[1] for one in twins]
        lesson = _laying(rng, designs, [(one, one) for one in range(LEARNT)], stock)
        yield Drawer(lesson, [_laying(rng, designs, _dealt(rng), stock) for _ in range(PHOTOS)])
