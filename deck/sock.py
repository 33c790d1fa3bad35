"""Draws a design as a sock: cuff up, toe to the right.

Parts are laid out in knitting coordinates, `along` the sock from the cuff and `across` it from the
middle towards the heel, and then bent round the ankle.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from sockcheck.deck.designs import Design
from sockcheck.deck.drawing import Colour, Points, Shape, Tile, box, oval
from sockcheck.deck.motifs import MOTIFS
from sockcheck.deck.palette import CREAM, INK, shaded, tinted
from sockcheck.deck.style import Ink

# All in millimetres. Nine socks fit on a sheet of A4 or Letter, and one fits a small hand.
HALF_WIDTH = 14.5
LEG = 38.0
ANKLE_RADIUS = 22.0
"""Of the middle line. It leaves the one inward curve a radius of 7.5 mm, which scissors can follow."""
ANKLE_TURN = np.radians(62)
ANKLE = ANKLE_RADIUS * ANKLE_TURN
FOOT = 19.0
"""From the ankle to the centre of the round toe."""
HEEL_BULGE = 2.6
CUFF = 10.0
BLEED = 1.5
"""Colour beyond the cut line, for a wobbly cut and for a printer whose two sides do not quite meet."""

_HEEL_AT = LEG + ANKLE / 2
_TOE_AT = LEG + ANKLE + FOOT
_PAST_EDGE = HALF_WIDTH + HEEL_BULGE + 2 * BLEED
_SEAM = 0.6
_RIM = 1.6
_LIGHT_WEIGHT = 0.5
"""The width of a stripe or check in light ink, as a share of the full one."""
_ROW = 8.6
"""From one stripe to the next: about ten pixels on a sock 120 pixels long."""


def sock_tile(design: Design, ink: Ink = "full") -> Tile:
    """The sock of one design. With light ink it has a pale body, less trim and a rim."""
    light = ink == "light"
    # Cream would vanish on a pale body. The body's own colour is as far from every other accent.
    accent = design.body if light and design.accent == CREAM else design.accent
    shapes = [
        Shape(_band(-2 * BLEED, _TOE_AT + _PAST_EDGE), tinted(design.body) if light else design.body),
        *(Shape(points, accent) for points in _pattern(design.pattern, _LIGHT_WEIGHT if light else 1)),
        Shape(_disc(_HEEL_AT, HALF_WIDTH + 5, 14.5 if light else 17.5), design.heel, INK, _SEAM),
        Shape(_disc(_TOE_AT + 23, 0, 19.5 if light else 24), design.toe, INK, _SEAM),
        *_cuff(design),
        *_badge(design),
        *[_rim(design.body)] * light,
    ]
    return Tile(_edge(0), _edge(BLEED), tuple(shapes))


def sock_card(design: Design, ink: Ink, size: tuple[float, float]) -> Tile:
    """The same sock in the middle of a white card."""
    sock = sock_tile(design, ink)
    at = (size - sock.outline.max(axis=0)) / 2
    return Tile(box(0, 0, *size), sock.outline + at, tuple(shape.placed(at) for shape in sock.shapes))


def _rim(colour: Colour) -> Shape:
    edge = _edge(0)
    return Shape(np.vstack([edge, edge[:2]]), line=shaded(colour), width=_RIM)


def _bend(along: ArrayLike, across: ArrayLike) -> Points:
    along, across = np.broadcast_arrays(np.atleast_1d(along), np.atleast_1d(across))
    turn = np.clip((along - LEG) / ANKLE_RADIUS, 0, ANKLE_TURN)
    straight = along - LEG - turn * ANKLE_RADIUS
    reach = ANKLE_RADIUS + across
    x = HALF_WIDTH + ANKLE_RADIUS - reach * np.cos(turn) + straight * np.sin(turn)
    return np.column_stack([x, LEG + reach * np.sin(turn) + straight * np.cos(turn)])


def _disc(along: float, across: float, radius: float) -> Points:
    x, y = _bend(along, across)[0]
    return oval(x, y, radius)


def _edge(margin: float) -> Points:
    half = HALF_WIDTH + margin
    along = np.linspace(-margin, _TOE_AT, 90)
    bulge = HEEL_BULGE * np.exp(-(((along - _HEEL_AT) / 6.5) ** 2))
    tip = np.linspace(0, np.pi, 40)[1:-1]
    toe = _bend(_TOE_AT + half * np.sin(tip), half * np.cos(tip))
    return np.vstack([_bend(along, half + bulge), toe, _bend(along, -half)[::-1]])


def _band(start: float, stop: float, left: float = -_PAST_EDGE, right: float = _PAST_EDGE) -> Points:
    along = np.linspace(start, stop, 2 + int(stop - start))
    return np.vstack([_bend(along, left), _bend(along, right)[::-1]])


def _pattern(name: str, weight: float) -> Iterator[Points]:
    for row, along in enumerate(np.arange(CUFF + _ROW / 2, _TOE_AT + _ROW, _ROW).tolist()):
        if name == "stripes":
            yield _band(along - _ROW / 4 * weight, along + _ROW / 4 * weight)
        elif name == "zigzags":
            across = np.linspace(-20, 20, 9)
            teeth = along + 2.0 * (-1) ** np.arange(9)
            yield np.vstack([_bend(teeth - 1.9 * weight, across), _bend(teeth + 1.9 * weight, across)[::-1]])
        elif name == "dots":
            for centre in _bend(along, np.arange(-16.5 + 5.5 * (row % 2), 18, 11)):
                yield oval(0, 0, 2.8 * weight**0.5) + centre
        else:
            half = _ROW / 2 * weight
            for across in np.arange(-2 + row % 2, 3, 2) * _ROW:
                yield _band(along - half, along + half, across - half, across + half)


def _cuff(design: Design) -> Iterator[Shape]:
    yield Shape(_band(-2 * BLEED, CUFF), design.cuff, INK, _SEAM)
    for across in np.linspace(-12, 12, 7):
        yield Shape(_bend([1.8, CUFF - 2], across), line=shaded(design.cuff), width=0.9)


def _badge(design: Design) -> Iterator[Shape]:
    centre = _bend(CUFF + 14.5, 0)[0]
    yield Shape(oval(0, 0, 11.6) + centre, CREAM, INK, _SEAM)
    for shape in MOTIFS[design.motif][1]:
        yield shape.placed(centre, 1.1)
