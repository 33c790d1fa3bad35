"""Socks of unusual build: thick ones that were knitted by hand, a baby's and knee socks."""

from dataclasses import replace

import numpy as np

from training.scenes.design import Design, Stripes, fabric_design
from training.scenes.drawer import with_grain
from training.scenes.noise import Rng, bright, pale, pick, yarn
from training.scenes.shape import fabric_shape
from training.stock import Stock


def hand_knit(rng: Rng, stock: Stock) -> Design:
    """Wide, with coarse ribs and flecked yarn, which often makes uneven stripes of its own."""
    shape = replace(
        fabric_shape(rng),
        leg=rng.uniform(0.8, 2.3),
        foot=rng.uniform(1.4, 2.2),
        bend=rng.uniform(0.5, 1.2),
        cuff_width=rng.uniform(0.75, 1.1),
        tab=0.0,
    )
    design = fabric_design(rng, pick(rng, (yarn, bright))(rng), True, shape)
    inks = [pick(rng, (yarn, bright, pale))(rng) for _ in range(rng.integers(2, 6))]
    edges = np.sort(rng.uniform(-shape.leg, shape.foot, pick(rng, (0, 0, 14, 40))))
    stripes = (
        Stripes(start, end, 1, "across", 1.0, (pick(rng, inks),))
        for start, end in zip(edges[:-1].tolist(), edges[1:].tolist(), strict=True)
    )
    design = replace(
        design,
        stripes=tuple(stripes),
        marks=(),
        panels=(),
        ribs=rng.uniform(0.09, 0.22),
        ribbed=(-shape.leg, pick(rng, (-0.3, shape.foot - 0.5))),
        marl=rng.uniform(0.04, 0.3),
        marl_grain=rng.uniform(0.025, 0.07),
        marl_stretch=rng.uniform(1, 6),
        marl_from=-9.0,
    )
    return with_grain(rng, design, stock)


def knee_sock(rng: Rng, stock: Stock) -> Design:
    """Long, and often with a foot that is plainer than its leg."""
    shape = replace(fabric_shape(rng), leg=rng.uniform(3, 4.8), foot=rng.uniform(2.2, 3), tab=0.0)
    design = fabric_design(rng, shape=shape)
    if rng.random() < 0.6:
        design = replace(design, marks=tuple(mark for mark in design.marks if mark.u < -0.6))
    return with_grain(rng, design, stock)


def baby_sock(rng: Rng, stock: Stock) -> Design:
    """Stubby, and mostly pale or bright."""
    shape = replace(fabric_shape(rng), leg=rng.uniform(0.6, 1.3), foot=rng.uniform(1.0, 1.6), tab=0.0)
    return with_grain(rng, fabric_design(rng, pick(rng, (pale, bright))(rng), shape=shape), stock)
