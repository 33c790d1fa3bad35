"""Paints a design, flat and unlit, on any canvas whose pixels have sock coordinates."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from training.scenes.design import Design, Mark, Panel, Stripes
from training.scenes.motifs import lettering, stamp, stamp_motif
from training.scenes.noise import Array, Colour, flat, over


@dataclass
class Canvas:
    """Pixels with their (u, v), `unit` of them to a width. `places` gives the pixels where a mark goes."""

    u: Array
    v: Array
    unit: float
    places: Callable[[Mark], list[tuple[float, float]]]


def _triangle(t: Array) -> Array:
    return np.abs(t % 1 - 0.5) * 2


def _stripe_field(stripes: Stripes, u: Array, v: Array) -> tuple[Array, Array]:
    """How far inside a stripe each pixel is, in widths, and that stripe's number."""
    period = (stripes.end - stripes.start) / stripes.count
    u = u - stripes.start
    if stripes.style == "along":
        period = 1 / min(stripes.count, 6)
    if stripes.style in ("check", "argyle"):
        a, b = (u, v) if stripes.style == "check" else (u * 0.6 + v, u * 0.6 - v)
        wave = np.sin(np.pi * a / period) * np.sin(np.pi * b / period)
        return wave * period / 2, np.floor(a / period)
    sway = {
        "across": lambda: u,
        "along": lambda: v + 0.5,
        "slant": lambda: u + 0.7 * v,
        "backslant": lambda: u - 0.7 * v,
        "chevron": lambda: u + 0.9 * np.abs(v),
        "wave": lambda: u + 0.06 * np.sin(v * 15),
        "zigzag": lambda: u + 0.15 * _triangle(v * 3),
    }
    phase = sway[stripes.style]() / period
    return (stripes.duty - _triangle(phase)) * period / 2, np.floor(phase)


def _panel_field(panel: Panel, u: Array, v: Array) -> Array:
    """How far inside the panel each pixel is, in widths."""
    along = u - panel.u + panel.slant * v
    inside = np.minimum(panel.length - np.abs(along), panel.width - np.abs(v - panel.v))
    if panel.hatch:
        inside = np.minimum(inside, (_triangle(along / panel.hatch) - 0.4) * panel.hatch / 2)
    return np.asarray(inside)


def paint(design: Design, canvas: Canvas) -> Array:
    """The design's colours at every pixel of the canvas, inside the outline or not."""
    u, v, unit, shape = canvas.u, canvas.v, canvas.unit, design.shape
    picture = design.cloth.at(u, v, unit) if design.cloth else flat(u.shape, design.base)

    def fill(inside: Array, colour: Colour | Array) -> None:
        nonlocal picture
        picture = over(picture, colour, np.clip(inside * unit + 0.5, 0, 1))
        if design.line:
            on_line = (design.line_width * 0.35 - np.abs(inside)) * unit + 0.4
            picture = over(picture, design.line, np.clip(on_line, 0, 1))

    if design.foot:
        fill(u + 0.2, design.foot)
    for stripes in design.stripes:
        inside, number = _stripe_field(stripes, u, v)
        inks = np.array(stripes.colours, np.float32).take(number.astype(int) % len(stripes.colours), 0)
        fill(np.minimum(inside, np.minimum(u - stripes.start, stripes.end - u)), inks)
    for panel in design.panels:
        fill(_panel_field(panel, u, v), panel.colour)
    for mark in design.marks:
        for at in canvas.places(mark):
            if mark.word:
                stamp(picture, lettering(mark.number), mark.colour, at, mark.size * unit, mark.turn)
            else:
                stamp_motif(picture, mark.number, mark.colour, at, mark.size * unit, mark.turn, design.line)
    in_cuff = design.cuff_depth - shape.leg - u
    in_toe = u - shape.foot + design.toe_depth + design.toe_curve * v * v
    in_heel = design.heel_size - np.hypot(u * (1 if design.fabric else 1.3), v - 0.55)
    for inside, colour in ((in_heel, design.heel), (in_toe, design.toe), (in_cuff, design.cuff)):
        if colour:
            fill(inside, colour)
    if design.dip:
        fill(_panel_field(design.dip, u, v), design.dip.colour)
    if design.seam:
        fill(0.012 - np.abs(in_toe), design.seam)
    if design.ribs and not design.fabric:
        picture = over(picture, (0.1, 0.1, 0.1), (in_cuff > 0) * (_triangle(v / design.ribs) < 0.25) * 0.25)
    return picture
