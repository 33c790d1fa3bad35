"""A wash tipped out on a bed: socks of all sizes, crumpled, that touch and cross each other."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from training.scenes.design import Design, fabric_design
from training.scenes.drawer import altered, drawer_design, with_grain
from training.scenes.noise import Array, Rng, grey, log_uniform, pale, pick, yarn
from training.scenes.sprite import Placed
from training.scenes.stage import HEAP, Stage
from training.scenes.surfaces import mottled, rumple, surface, with_surroundings
from training.stock import Stock

BURIED = 0.6
"""The share of a sock that is out of sight when what shows of it counts as heap."""
PACK_CHANGES = "shade", "base", "print", "print-colour", "motif-colour"


def bed(rng: Rng, shape: tuple[int, int], size: float, stock: Stock) -> Array:
    """Mostly a creased sheet, often with the duvet or the floor in view."""
    if rng.random() < 0.6:
        sheet = mottled(rng, shape, size, pick(rng, (pale, pale, yarn))(rng))
        ground = rumple(rng, sheet, size * rng.uniform(0.7, 2), log_uniform(rng, 0.1, 0.8))
    else:
        ground = surface(rng, shape, size, stock.textures)
    return with_surroundings(rng, ground, size, stock.textures, ()) if rng.random() < 0.4 else ground


def washed_designs(rng: Rng, count: int, stock: Stock) -> list[Design]:
    """So many socks of cloth. Many are white or black, and some came in a pack with another."""
    designs: list[Design] = []
    while len(designs) < count:
        kind, plain = rng.random(), pick(rng, (pale(rng), grey(rng, 0.05, 0.3)))
        if kind < 0.25 and designs:
            design = altered(rng, designs[-1], pick(rng, PACK_CHANGES), stock)
        elif kind < 0.6:
            design = with_grain(rng, fabric_design(rng, plain, sporty=True), stock)
        else:
            design = drawer_design(rng, stock)
        designs += [design] * (design not in designs)
    return designs


def tip_out(rng: Rng, stage: Stage, socks: Sequence[Placed]) -> None:
    """Drop the socks in their order, each on the barest of a few places."""
    extent, tries = np.array(stage.owners.shape[::-1]), pick(rng, (2, 4, 8, 16))
    for sock in socks:
        places = [
            replace(sock, turn=rng.uniform(0, 2 * np.pi), flipped=bool(rng.random() < 0.5)).moved(*at)
            for at in rng.uniform(0.1, 0.9, (tries, 2)) * extent
        ]
        stage.lay(min(places, key=lambda place: _taken(stage, place)))


def _taken(stage: Stage, place: Placed) -> float:
    rim = place.outline[::6]
    points = np.concatenate([rim, (rim + rim.mean(0)) / 2]).astype(int)
    x, y = points.clip(0, np.array(stage.owners.shape[::-1]) - 1).T
    return float((stage.owners[y, x] != 0).mean())


def bury(stage: Stage) -> None:
    """Label as heap the socks of which too little shows to find their mates."""
    stage.owners[np.isin(stage.owners, np.flatnonzero(stage.hidden() > BURIED) + 1)] = HEAP
