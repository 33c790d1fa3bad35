"""Turns a design into a sock that can be laid: a flat tile, or cloth that never lies the same way twice."""

from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from training.scenes.design import Design, Mark
from training.scenes.noise import Array, Rng, blur, grid, lit, over, pick, smooth, streaks
from training.scenes.paint import Canvas, paint
from training.scenes.sprite import Sprite

VISIBLE_STEP = 0.15
"""The least step in any sRGB channel that counts as a difference between two designs."""


def _spot(one: Array, other: Array) -> Array:
    steps = cv2.split(cv2.absdiff(one, other))
    return (cv2.max(cv2.max(steps[0], steps[1]), steps[2]) > VISIBLE_STEP).astype(np.float32)


def _plain_spot(one: Array, other: Array) -> Array:
    """The spot, less the slivers that a shift by a pixel leaves, as when a round motif is turned."""
    near = np.ones((3, 3), np.uint8)
    beyond = [
        _spot(a, a.clip(cv2.erode(b, near), cv2.dilate(b, near))) for a, b in ((one, other), (other, one))
    ]
    return np.asarray(_spot(one, other) * cv2.dilate(np.maximum(*beyond), near, iterations=2))


def tile(design: Design, unit: float, against: Design | None = None) -> Sprite:
    """A cardboard sock, `unit` pixels across the leg."""
    shape = design.shape
    x, y = shape.plane(unit, 0.22)
    u, v = shape.coordinates(x, y)
    inside, across = shape.cut(u, v)

    def places(mark: Mark) -> list[tuple[float, float]]:
        at = shape.locate(mark.u, mark.v)
        return [((at[0] - x[0, 0]) * unit, (at[1] - y[0, 0]) * unit)]

    canvas = Canvas(u, v, unit, places)
    colours = paint(design, canvas)
    inside = blur(inside, unit * 0.02) * unit
    spot = _plain_spot(colours, paint(against, canvas)) * (inside > 1) if against else None
    if design.rim:
        colours = over(colours, design.rim, np.clip(0.5 - inside, 0, 1))
    if design.line:
        half = design.line_width * unit / 2
        colours = over(colours, design.line, np.clip(half - np.abs(inside - half) + 0.5, 0, 1))
    alpha = np.clip(inside + design.rim_width * unit + 0.5, 0, 1)
    return Sprite(colours, alpha, "sock", unit * 0.03, shape.parts(u, across), spot)


@lru_cache(maxsize=2)
def _unrolled(design: Design, unit: float) -> Array:
    """The knitted tube cut open along the sole: u runs down the rows, and the instep is the middle column."""
    shape, around = design.shape, 2 * round(unit)
    x, y = grid((int((shape.leg + shape.foot) * unit) + 1, around))

    def places(mark: Mark) -> list[tuple[float, float]]:
        sides = (1, -1) if mark.both_sides else (1,)
        columns = [around / 2 * (1 + side * (mark.v + 0.5)) for side in sides]
        wrapped = [column + lap for column in columns for lap in (-around, 0, around)]
        return [(column, (mark.u + shape.leg) * unit) for column in wrapped]

    return paint(design, Canvas(y / unit - shape.leg, np.abs(x / around * 2 - 1) - 0.5, unit, places))


def _relief(rng: Rng, design: Design, u: Array, across: Array, inside: Array, unit: float) -> Array:
    """The gain that puffed edges, wrinkles and ribs give to cloth under a slanting light."""
    crumple = rng.uniform(0.3, 1.7)
    height = np.sqrt(np.clip(inside / rng.uniform(0.08, 0.3), 0.02, 1)) * rng.uniform(0.03, 0.1)
    height += smooth(rng, u.shape, unit * 0.45) * 0.02 * crumple
    fold = np.abs(streaks(rng, u.shape, unit * rng.uniform(0.18, 0.4), 3.5))
    where = np.clip(smooth(rng, u.shape, unit * 0.9) - 0.2, 0, 1)
    where += np.exp(-((u / 0.45) ** 2)) * rng.uniform(0, 1)
    crease = np.exp(-fold * 3.5) * where * crumple
    height = blur(height - crease * 0.035, unit * 0.012) * unit
    light = rng.uniform(0, 2 * np.pi)
    dy, dx = np.gradient(height)
    slope = dx * float(np.cos(light)) + dy * float(np.sin(light))
    gain = 1 + np.tanh(slope * 1.5) * rng.uniform(0.12, 0.4) - crease * 0.1
    # The heel is a pouch, which lies in shade as often as not.
    pouch = ((u - rng.normal(0, 0.1)) / 0.28) ** 2 + ((across - rng.uniform(0.1, 0.5)) / 0.25) ** 2
    gain += rng.normal(0, 0.04) - np.exp(-pouch) * rng.uniform(-0.05, 0.25)
    cuff_end = design.cuff_depth - design.shape.leg
    ribbed = (u < cuff_end) | ((u > design.ribbed[0]) & (u < design.ribbed[1]))
    # Ribs finer than the pixels would alias, where a camera would blur them away.
    depth = rng.uniform(0.03, 0.09) * min(1.0, max(0.0, design.ribs * unit - 1.8))
    gain += np.sin(across * (2 * np.pi / design.ribs)) * ribbed * depth
    for seam in (cuff_end, design.shape.foot - design.toe_depth):
        gain -= np.exp(-(((u - seam) / 0.025) ** 2)) * rng.uniform(0, 0.12)
    return np.asarray(gain - np.exp(-np.maximum(inside, 0) * 25) * max(rng.uniform(-0.08, 0.25), 0))


def fabric(rng: Rng, design: Design, unit: float, against: Design | None = None) -> Sprite:
    """A knitted sock, `unit` pixels across the leg, bent, wrinkled and showing a side of its own."""
    untidy = pick(rng, (0.4, 0.7, 1.0, 1.6))
    roll = rng.normal(0, 0.11 * untidy) if rng.random() < 0.85 else rng.uniform(-0.55, 0.55)
    side_on = float(np.cos(roll * np.pi)) ** 2
    shape = replace(
        design.shape,
        bend=abs(design.shape.bend * side_on + rng.normal(0, 0.17 * untidy)) + 0.02,
        heel_bulge=design.shape.heel_bulge * rng.uniform(0.4, 1.4) * side_on,
        foot_width=design.shape.foot_width * rng.uniform(0.92, 1.08),
        cuff_width=design.shape.cuff_width * rng.uniform(0.88, 1.12),
        cuff_tilt=rng.normal(0, 0.15 * untidy),
        cuff_curve=rng.normal(0, 0.25),
        tab=design.shape.tab * rng.uniform(0.5, 1.3),
    )
    x, y = shape.plane(unit, 0.4)
    x, y = (plane + (plane - plane.mean()) * rng.uniform(-0.06, 0.16) for plane in (x, y))
    for plane in (x, y):
        plane += (
            smooth(rng, x.shape, unit * 1.2) * 0.06 + smooth(rng, x.shape, unit * 0.35) * 0.021
        ) * untidy
    u, v = shape.coordinates(x, y)
    inside, across = shape.cut(u, v)

    around = (across + 0.5 + roll + u * rng.normal(0, 0.04 * untidy)) * pick(rng, (1, -1))
    columns = ((around + 1) % 2 * round(unit)).astype(np.float32)

    def worn(tube: Array, leg: float = shape.leg, foot: float = shape.foot) -> Array:
        rows = (np.where(u < 0, u * leg / shape.leg, u * foot / shape.foot) + leg) * unit
        return cv2.remap(tube, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    tube = _unrolled(design, unit)
    alpha = np.clip(inside * unit + 0.5, 0, 1)
    spot = None
    if against:
        other = worn(_unrolled(against, unit), against.shape.leg, against.shape.foot)
        spot = _spot(worn(tube), other) * (alpha > 0.5)
    if design.grain:
        tube = lit(tube, design.grain.shading(rng, tube.shape, unit))
    flecks = smooth(rng, tube.shape, design.marl_grain * unit, design.marl_stretch) * design.marl
    flecks[: max(int((design.marl_from + shape.leg) * unit), 0)] *= 0.1
    colours = worn(tube + cv2.cvtColor(flecks, cv2.COLOR_GRAY2RGB) * (0.4 + 0.6 * tube))
    wear = np.clip(smooth(rng, x.shape, unit * 0.6) * 0.4 + across + 0.3, 0, 1) * pick(rng, (0, 0.05, 0.16))
    colours = over(colours, (0.5, 0.45, 0.38), wear)
    colours = np.clip(lit(colours + 0.015, _relief(rng, design, u, across, inside, unit)), 0, 1)
    return Sprite(colours, alpha, "sock", unit * rng.uniform(0.03, 0.09), shape.parts(u, across), spot)


def sock(rng: Rng, design: Design, length: float, against: Design | None = None) -> Sprite:
    """A sock of either material, about `length` pixels from cuff to toe."""
    shape = design.shape
    unit = max(float(length) / ((shape.leg + shape.foot) * float(np.cos(shape.bend / 2.6))), 8.0)
    return fabric(rng, design, unit, against) if design.fabric else tile(design, unit, against)
