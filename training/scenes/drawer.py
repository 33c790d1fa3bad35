"""Socks as families own them: of every cut, printed all over, or cut from photographed cloth."""

from dataclasses import replace

import numpy as np

from training.scenes.cloth import Cloth
from training.scenes.design import Design, Mark, Stripes, any_motif, fabric_design, unlike
from training.scenes.lookalike import changed
from training.scenes.motifs import PLAIN_SHAPES
from training.scenes.noise import Colour, Rng, bright, colour_gap, grey, log_uniform, pale, pick, yarn
from training.scenes.prints import Print, bold_print
from training.scenes.shape import Shape, fabric_shape
from training.stock import Garment, Stock

SHADE_GAPS = 13.0, 28.0
"""CIE76 distances between two shades of one colour. Less is what a shadow does."""
CLOTH_CHANGES = "shade", "motif-shade", "patch", "print", "print-colour"


def any_cut(rng: Rng) -> Shape:
    """A knee sock, a flat tube with no heel to see, one shaped as if worn, a stubby one, or a usual one."""
    shape, kind = fabric_shape(rng), rng.random()
    if kind < 0.18:
        return replace(
            shape, leg=rng.uniform(2.8, 4.8), foot=rng.uniform(1.9, 2.8), bend=rng.uniform(0.2, 1.9), tab=0.0
        )
    if kind < 0.4:
        leg, foot = rng.uniform(0.6, 2.0), rng.uniform(1.3, 2.0)
        return replace(
            shape, leg=leg, foot=foot, bend=0.03, heel_bulge=0.0, cuff_width=rng.uniform(0.85, 1.05)
        )
    if kind < 0.56:
        return replace(
            shape,
            leg=rng.uniform(0.7, 2.6),
            foot=rng.uniform(1.2, 2.3),
            bend=rng.uniform(0.8, 1.5),
            foot_width=rng.uniform(0.45, 0.85),
            cuff_width=rng.uniform(0.85, 1.1),
            waist=rng.uniform(0.75, 0.95),
            heel_bulge=rng.uniform(0.1, 0.35),
            toe_length=rng.uniform(0.5, 1.1),
        )
    if kind < 0.62:
        return replace(shape, leg=rng.uniform(0.7, 1.5), foot=rng.uniform(1.2, 1.8))
    return shape


def _dark(rng: Rng) -> Colour:
    red, green, blue = np.array(bright(rng)) * rng.uniform(0.1, 0.4)
    return pick(rng, ((red, green, blue), grey(rng, 0.04, 0.25)))


def all_over(rng: Rng, design: Design, least: float = 0.07) -> Design:
    """With one or two little pictures repeated from cuff to toe, from pin dots to fried eggs."""
    size = log_uniform(rng, least, 0.5)
    step = max(size * rng.uniform(1.3, 2.4), 0.21)
    numbers = [
        any_motif(rng) if rng.random() < 0.5 else int(rng.integers(PLAIN_SHAPES, 10**6)) for _ in range(2)
    ]
    figures = [(number, unlike(rng, pick(rng, (bright, yarn)), design.base)) for number in numbers]
    figures, tumble = figures[: pick(rng, (1, 1, 2))], pick(rng, (0, 0, 50))
    top, tip = design.cuff_depth - design.shape.leg, design.shape.foot - design.toe_depth
    marks = [
        Mark(number, float(u), float(v), size, colour, rng.normal(0, tumble))
        for row, u in enumerate(np.arange(top + size * 0.7, tip, step * 0.85))
        for v in np.arange(-0.5 + row % 2 * step / 2, 0.5, step)
        for number, colour in [pick(rng, figures)]
    ]
    return replace(design, marks=tuple(marks), stripes=(), panels=())


def _ringed(rng: Rng, design: Design) -> Design:
    """With many thin stripes."""
    top, tip = design.cuff_depth - design.shape.leg, design.shape.foot - design.toe_depth
    inks = tuple(unlike(rng, pick(rng, (bright, yarn)), design.base) for _ in range(pick(rng, (1, 1, 2, 3))))
    count = max(int((tip - top) * rng.uniform(3, 8)), 2)
    return replace(
        design, stripes=(Stripes(top, tip, count, "across", rng.uniform(0.2, 0.55), inks),), marks=()
    )


def _piece(rng: Rng, garment: Garment | Print) -> Cloth:
    turn = pick(rng, (0, 0, np.pi / 2, rng.uniform(0, np.pi)))
    order = tuple(rng.permutation(3).tolist()) if rng.random() < 0.4 else (0, 1, 2)
    return Cloth(garment, log_uniform(rng, 28, 85), turn, (rng.normal(), rng.normal()), order)


def _mean_colour(cloth: Cloth) -> Colour:
    red, green, blue = cloth.colours().mean((0, 1)).tolist()
    return red, green, blue


def with_grain(rng: Rng, design: Design, stock: Stock) -> Design:
    """With the yarn and wrinkles of a plain garment."""
    return replace(design, grain=_piece(rng, pick(rng, stock.plains)))


def drawer_design(rng: Rng, stock: Stock) -> Design:
    """Any sock of cloth."""
    shape, kind = any_cut(rng), rng.random()
    if kind < 0.42:
        cloth = _piece(rng, bold_print(rng) if kind < 0.17 else pick(rng, stock.cloths))
        design = fabric_design(rng, _mean_colour(cloth), pick(rng, (True, False)), shape)
        return replace(design, cloth=cloth, stripes=(), marks=(), panels=(), foot=None, marl=0.005)
    if kind < 0.79:
        design = fabric_design(
            rng, pick(rng, (_dark, _dark, bright, bright, pale, yarn))(rng), rng.random() < 0.3, shape
        )
        design = pick(rng, (all_over, all_over, all_over, _ringed))(
            rng, replace(design, marl=min(design.marl, 0.05))
        )
    else:
        design = fabric_design(rng, shape=shape)
    return with_grain(rng, design, stock) if rng.random() < 0.6 else design


def _other_shade(rng: Rng, colour: Colour) -> Colour:
    while True:
        red, green, blue = np.clip(np.array(colour) + rng.normal(0, 0.07) + rng.normal(0, 0.06, 3), 0.02, 1)
        if SHADE_GAPS[0] < colour_gap(colour, (red, green, blue)) < SHADE_GAPS[1]:
            return red, green, blue


def _tinted(cloth: Cloth, colour: Colour) -> Cloth:
    red, green, blue = np.array(cloth.tint) * colour / np.maximum(_mean_colour(cloth), 0.02)
    return replace(cloth, tint=(red, green, blue))


def altered(rng: Rng, design: Design, change: str, stock: Stock) -> Design:
    """As `changed`, for socks of the drawer, which can also differ in CLOTH_CHANGES."""
    printed = design.cloth
    if change in ("shade", "base"):
        base = _other_shade(rng, design.base) if change == "shade" else unlike(rng, yarn, design.base)
        return replace(design, base=base, cloth=_tinted(printed, base) if printed else None)
    if change == "motif-shade" and design.marks:
        old = design.marks[0].colour
        new = _other_shade(rng, old)
        marks = (replace(mark, colour=new) if mark.colour == old else mark for mark in design.marks)
        return replace(design, marks=tuple(marks))
    if change == "patch":
        u, size = rng.uniform(0.3 - design.shape.leg, design.shape.foot - 0.3), rng.uniform(0.3, 0.6)
        mark = Mark(any_motif(rng), u, rng.uniform(-0.25, 0.25), size, unlike(rng, bright, design.base))
        return replace(design, marks=(*design.marks, mark))
    if change == "print" and printed:
        pieces = [_piece(rng, pick(rng, stock.cloths)) for _ in range(4)]
        others = [piece for piece in pieces if piece.garment is not printed.garment]
        nearest = min(others, default=printed, key=lambda piece: colour_gap(_mean_colour(piece), design.base))
        alike = others and not (nearest.garment.plain and printed.garment.plain)
        return replace(design, cloth=_tinted(nearest, design.base)) if alike else design
    if change == "print-colour" and printed:
        colours = printed.colours().reshape(-1, 3)
        tries = colours[rng.integers(len(colours), size=6)]
        old = tuple(tries[np.abs(tries - design.base).sum(1).argmax()].tolist())
        return replace(design, cloth=replace(printed, dye=(old, unlike(rng, bright, old))))
    if change == "stranger":
        return drawer_design(rng, stock)
    return design if change in CLOTH_CHANGES else changed(rng, design, change)
