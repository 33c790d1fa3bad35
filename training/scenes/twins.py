"""Socks of two designs that differ in one way, to learn to compare on and to fit the judge on."""

from dataclasses import replace

import numpy as np

from training.scenes.design import Design, fabric_design, finely_printed, plain_design, tile_design
from training.scenes.drawer import CLOTH_CHANGES, all_over, altered, drawer_design, with_grain
from training.scenes.lookalike import CHANGES, KNITTED_CHANGES, STRANGERS
from training.scenes.noise import Array, Rng, pale, pick, yarn
from training.scenes.socks import sock
from training.scenes.sprite import Sprite, bent
from training.stock import Stock

LEAST_SPOT = {False: 0.0035, True: 0.012}
"""The share of a tile, or of a fabric sock, that must differ for the two designs to count as different."""
BUSY = 0.4
"""The share of tiles that are printed all over."""
TWICE = 0.25
"""The share of tiles whose twin differs in a second way."""
LAID_ALIKE = 0.2
"""The share of fabric families that are smoothed out with one side up, as a tidy person lays them."""


def any_change(rng: Rng, fabric: bool) -> str:
    """A kind of change, with the hard kinds more often."""
    if fabric:
        again = (
            "heel",
            "dipped",
            "shade",
            "shade",
            "motif-shape",
            "motif-colour",
            "stranger",
            "other",
            *["make"] * 6,
        )
        return pick(rng, (*KNITTED_CHANGES, *CLOTH_CHANGES, "dipped", "motif-shape", *again))
    return pick(rng, (*CHANGES, "motif-moved", *["motif-shape"] * 3, *["neighbour"] * 3))


def _designs(rng: Rng, fabric: bool, change: str, stock: Stock) -> tuple[Design, Design]:
    if not fabric:
        design, kind = tile_design(rng), rng.random()
        if kind < BUSY:
            design = all_over(rng, design, 0.2) if kind < BUSY / 3 else finely_printed(rng, design)
    elif change == "make":
        design = plain_design(rng, pick(rng, (pale, pale, pale, yarn))(rng))
    elif rng.random() < (0.45 if change == "other" else 0.08):
        design = fabric_design(rng, pale(rng), sporty=True)
    else:
        design = drawer_design(rng, stock) if rng.random() < 0.68 else fabric_design(rng)
    if fabric and not (design.cloth or design.grain) and rng.random() < 0.35:
        design = with_grain(rng, design, stock)
    other = altered(rng, design, change, stock)
    if not fabric and other != design and rng.random() < TWICE:
        other = altered(rng, other, any_change(rng, fabric), stock)
    if change in STRANGERS and bool(design.grain) != bool(other.grain):
        other = (
            with_grain(rng, other, stock) if design.grain and not other.cloth else replace(other, grain=None)
        )
    return design, other


def twin_designs(
    rng: Rng, fabric: bool, length: float, change: str, stock: Stock
) -> tuple[Design, Design, Array, Sprite]:
    """Two designs that visibly differ by `change`, four seeds, and the first's sock from the first seed."""
    while True:
        design, other = _designs(rng, fabric, change, stock)
        if other == design:
            continue
        seeds = rng.integers(2**32, size=4)
        first = sock(np.random.default_rng(seeds[0]), design, length, other)
        assert first.spot is not None
        whole = fabric and change in (*STRANGERS, "shade")
        if whole or first.spot.sum() > first.alpha.sum() * LEAST_SPOT[fabric]:
            return design, other, seeds, first


def look_alikes(rng: Rng, fabric: bool, length: float, change: str, stock: Stock) -> list[Sprite]:
    """Two socks of one design, and then two of its twin."""
    design, other, seeds, first = twin_designs(rng, fabric, length, change, stock)
    if not fabric or rng.random() < LAID_ALIKE:
        second = sock(np.random.default_rng(seeds[0]), other, length, design)
        return [
            bent(rng, one, rng.uniform(0.2, 1)) if fabric else one for one in (first, first, second, second)
        ]
    rest = zip(seeds[1:], (design, other, other), (other, design, design), strict=True)
    socks = [first, *(sock(np.random.default_rng(seed), own, length, against) for seed, own, against in rest)]
    return [bent(rng, one) if rng.random() < 0.15 else one for one in socks]
