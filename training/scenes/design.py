"""What is printed or knitted on a sock. Lengths are in widths of the leg, as in `shape`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from training.scenes.cloth import Cloth
from training.scenes.motifs import PLAIN_SHAPES
from training.scenes.noise import Colour, Rng, bright, colour_gap, grey, pale, pick, yarn
from training.scenes.shape import Shape, fabric_shape, tile_shape

Palette = Callable[[Rng], Colour]
STRIPE_STYLES = ("across", "along", "slant", "backslant", "chevron", "wave", "zigzag", "check", "argyle")
CLEAR_GAP = 28.0
"""CIE76 distance at which a child would call two colours different."""


@dataclass(frozen=True)
class Stripes:
    """`count` stripes between two values of u, taking the colours in turn."""

    start: float
    end: float
    count: int
    style: str
    duty: float
    colours: tuple[Colour, ...]


@dataclass(frozen=True)
class Mark:
    """A motif, or a made-up word if `word` is set. Knitted marks may have a twin on the far side."""

    number: int
    u: float
    v: float
    size: float
    colour: Colour
    turn: float = 0.0
    word: bool = False
    both_sides: bool = True


@dataclass(frozen=True)
class Panel:
    """A patch of other yarn, as on sports socks, plain or hatched every `hatch` widths."""

    u: float
    v: float
    length: float
    width: float
    slant: float
    hatch: float
    colour: Colour


@dataclass(frozen=True)
class Design:
    """One kind of sock. Two socks match exactly when their designs are equal."""

    shape: Shape
    fabric: bool
    base: Colour
    foot: Colour | None
    cuff: Colour | None
    heel: Colour | None
    toe: Colour | None
    cuff_depth: float
    heel_size: float
    toe_depth: float
    toe_curve: float
    ribs: float
    stripes: tuple[Stripes, ...] = ()
    marks: tuple[Mark, ...] = ()
    panels: tuple[Panel, ...] = ()
    line: Colour | None = None
    line_width: float = 0.0
    rim: Colour | None = None
    rim_width: float = 0.0
    marl: float = 0.0
    marl_grain: float = 0.02
    marl_stretch: float = 1.0
    marl_from: float = -9.0
    ribbed: tuple[float, float] = (0.0, 0.0)
    seam: Colour | None = None
    dip: Panel | None = None
    cloth: Cloth | None = None
    grain: Cloth | None = None


def unlike(rng: Rng, palette: Palette, *others: Colour | None) -> Colour:
    """A colour that is clearly none of the others."""
    for attempt in range(60):
        colour = palette(rng) if attempt < 12 else bright(rng)
        if all(other is None or colour_gap(colour, other) > CLEAR_GAP for other in others):
            break
    return colour


def any_motif(rng: Rng) -> int:
    """A motif number: usually an everyday shape, else a doodle."""
    return int(rng.integers(PLAIN_SHAPES) if rng.random() < 0.7 else rng.integers(PLAIN_SHAPES, 10**6))


def _stripes(rng: Rng, start: float, end: float, ink: Callable[[], Colour]) -> Stripes:
    style = "across" if rng.random() < 0.55 else pick(rng, (*STRIPE_STYLES, "along", "along", "along"))
    return Stripes(
        start,
        end,
        count=int(rng.integers(2, 7))
        if style == "along"
        else max(2, round((end - start) * rng.uniform(1.4, 5.5))),
        style=style,
        duty=pick(rng, (0.5, 0.5, rng.uniform(0.25, 0.8), 0.75)),
        colours=tuple(ink() for _ in range(pick(rng, (1, 1, 2, 3, 4)))),
    )


def _scatter(rng: Rng, start: float, end: float, ink: Callable[[], Colour]) -> list[Mark]:
    columns = pick(rng, (1, 1, 2, 2, 2, 3))
    size = {1: rng.uniform(0.3, 0.58), 2: rng.uniform(0.2, 0.38), 3: rng.uniform(0.13, 0.24)}[columns]
    number, colours = any_motif(rng), [ink() for _ in range(pick(rng, (1, 1, 2, 3)))]
    staggered, tumble = columns > 1 and rng.random() < 0.65, pick(rng, (0, 0, 40))
    step = size * rng.uniform(1.05, 1.7) * (0.7 if staggered else 1)
    lanes = np.linspace(-1, 1, columns) * (0, 0.2, 0.3)[columns - 1]
    return [
        Mark(number, float(u), float(v), size, pick(rng, colours), rng.normal(0, tumble))
        for row, u in enumerate(np.arange(start + size * 0.6, max(end - size * 0.4, start + size), step))
        for lane, v in enumerate(lanes)
        if not staggered or (row + lane) % 2 == 0
    ]


def _pattern(
    rng: Rng, top: float, tip: float, ink: Callable[[], Colour]
) -> tuple[tuple[Stripes, ...], tuple[Mark, ...]]:
    """Stripes and motifs between the cuff and the toe: one pattern, or one each for leg and foot."""
    stripes: list[Stripes] = []
    marks: list[Mark] = []
    split = top < -0.9 and rng.random() < 0.6
    for start, end in [(top, -0.3), (0.15, tip)] if split else [(top, tip)]:
        kind = rng.random()
        if kind < (0.5 if start < 0 else 0.2) or kind > 0.95:
            stripes.append(_stripes(rng, start, end, ink))
        elif kind < 0.62 and split:
            doodle = int(rng.integers(PLAIN_SHAPES, 10**6))
            marks.append(Mark(doodle, (start + end) / 2, 0, rng.uniform(0.55, 0.95), ink()))
        if kind > 0.62 or (kind > 0.5 and not split):
            marks += _scatter(rng, start, end, ink)
    return tuple(stripes), tuple(marks)


def tile_design(rng: Rng) -> Design:
    """A cardboard sock in flat inks, with or without drawn lines and a blank rim."""
    shape, base = tile_shape(rng), bright(rng)
    ink = partial(unlike, rng, bright, base)
    cuff_depth, toe_depth = rng.uniform(0.2, 0.5), rng.uniform(0.3, 0.62)
    stripes, marks = _pattern(rng, cuff_depth - shape.leg + pick(rng, (0, 0.08)), shape.foot - toe_depth, ink)
    foot, cuff, heel, toe = (ink() if rng.random() < chance else None for chance in (0.12, 0.88, 0.85, 0.85))
    rim = pick(rng, (None, None, None, pale(rng), pale(rng), pick(rng, (pale, bright))(rng)))
    return Design(
        *(shape, False, base, foot, cuff, heel, toe, cuff_depth, rng.uniform(0.32, 0.58), toe_depth),
        toe_curve=rng.uniform(-0.9, 0.6),
        ribs=pick(rng, (0.0, rng.uniform(0.08, 0.18))),
        stripes=stripes,
        marks=marks,
        line=grey(rng, 0.05, 0.3) if rng.random() < 0.5 else None,
        line_width=rng.uniform(0.015, 0.05),
        rim=rim,
        rim_width=rng.uniform(0.04, 0.13) if rim else 0.0,
    )


def finely_printed(rng: Rng, design: Design) -> Design:
    """The tile with a close pattern from cuff to toe, and often a badge. JPEG smears such inks together."""
    top, tip = -design.shape.leg, design.shape.foot
    ink, middle = unlike(rng, pick(rng, (bright, bright, pale)), design.base), top / 2 + 0.1
    count, style = int((tip - top) * rng.uniform(2.5, 6)), pick(rng, (*STRIPE_STYLES, "zigzag", "check"))
    badge = Mark(0, middle, 0, 0.85, pale(rng)), Mark(any_motif(rng), middle, 0, 0.6, bright(rng))
    return replace(
        design,
        stripes=(Stripes(top, tip, count, style, rng.uniform(0.3, 0.55), (ink,)),),
        marks=pick(rng, (badge, badge, design.marks)),
        line=pick(rng, (None, None, design.line)),
    )


def logo(rng: Rng, shape: Shape, base: Colour) -> Mark:
    """A maker's mark, in one of the places where makers put them."""
    word = rng.random() < 0.6
    u = pick(rng, (0.2 - shape.leg, -shape.leg * 0.55, shape.foot * rng.uniform(0.3, 0.6), shape.foot - 0.4))
    v = pick(rng, (0.0, -0.5, -0.5, 0.5, rng.uniform(-0.4, 0.4)))
    size = pick(rng, (rng.uniform(0.25, 0.6), rng.uniform(0.4, 1.1))) if word else rng.uniform(0.2, 0.45)
    number = int(rng.integers(10**5)) * 3 + 14
    turn = pick(rng, (0, 0, 180, 90 if size < 0.7 else 0))
    return Mark(number, u, v, size, unlike(rng, yarn, base), turn, word, abs(v) < 0.45 and rng.random() < 0.7)


def panel(rng: Rng, shape: Shape, colour: Colour) -> Panel:
    """A patch somewhere along the sock."""
    return Panel(
        u=rng.uniform(-shape.leg * 0.8, shape.foot * 0.9),
        v=pick(rng, (-0.5, 0.5, 0.5, 0.0)),
        length=rng.uniform(0.1, 0.7),
        width=rng.uniform(0.2, 0.8),
        slant=rng.normal(0, 0.5),
        hatch=pick(rng, (0.0, 0.0, rng.uniform(0.05, 0.3))),
        colour=colour,
    )


def _in_blocks(rng: Rng, design: Design) -> Design:
    """A walking or football sock, whose sole or foot is of another knit than its leg."""
    shape, other = design.shape, pick(rng, (grey(rng, 0.02, 0.1), grey(rng, 0.25, 0.65), yarn(rng)))
    sole = Panel(
        shape.foot / 2, 0.5, shape.foot / 2 + rng.uniform(0, 0.4), rng.uniform(0.4, 0.8), 0, 0, other
    )
    bars = replace(sole, width=sole.width - 0.1, slant=rng.normal(0, 0.5), hatch=rng.uniform(0.15, 0.45))
    if rng.random() < 0.6:
        bars = replace(bars, colour=pick(rng, (design.base, design.base, yarn(rng))))
        return replace(design, panels=(*(sole, bars)[: pick(rng, (1, 2, 2))], *design.panels[:2]))
    band = Panel(shape.foot * rng.uniform(0.3, 0.55), 0, rng.uniform(0.15, 0.35), 1, 0, 0, design.base)
    return replace(
        design,
        foot=other,
        panels=(*design.panels, *[band] * pick(rng, (0, 1))),
        marl=rng.uniform(0.02, 0.25),
        marl_from=-0.2,
    )


def dipped(rng: Rng, design: Design) -> Design:
    """With a block of strong colour over one end, whose edge may slant."""
    shape, colour = design.shape, unlike(rng, bright, design.base)
    end = pick(rng, (-shape.leg - 0.5, shape.foot + 0.5))
    return replace(design, dip=Panel(end, 0, 0.5 + rng.uniform(0.2, 0.8), 2, rng.normal(0, 0.4), 0, colour))


def _stitched(rng: Rng, design: Design) -> Design:
    """With zones and seams in another stitch, which are all that tells plain socks of two makes apart."""
    zones = []
    for _ in range(pick(rng, (0, 1, 2, 3))):
        red, green, blue = np.array(design.base) * rng.uniform(0.8, 0.96) + rng.uniform(0, 0.02)
        zone = panel(rng, design.shape, (red, green, blue))
        seam = replace(zone, length=rng.uniform(0.01, 0.03), hatch=0.0)
        zones.append(pick(rng, (zone, seam, replace(zone, hatch=rng.uniform(0.05, 0.12)))))
    return replace(design, panels=(*zones, *design.panels))


def plain_design(rng: Rng, base: Colour, like: Shape | None = None) -> Design:
    """A sock from a multipack, with little but its cut, stitches and small logos to know it by.

    Given a shape `like`, it is about as long as that.
    """
    design = fabric_design(rng, base, sporty=True)
    shape = design.shape
    while like and abs(shape.leg - like.leg) > 0.2 + like.leg * 0.25:
        shape = fabric_shape(rng)
    shade, ends = rng.uniform(0.55, 0.95) if base[1] > 0.4 else rng.uniform(1.2, 2), rng.random() < 0.4
    red, green, blue = np.array(base) * shade
    marks = [logo(rng, shape, base) for _ in range(pick(rng, (0, 1, 1, 2, 2, 3)))]
    ink = pick(rng, (grey(rng, 0.05, 0.2), grey(rng, 0.3, 0.55))) if base[1] > 0.4 else grey(rng, 0.5, 0.95)
    design = replace(
        design,
        shape=shape,
        foot=None,
        cuff=None,
        cuff_depth=min(design.cuff_depth, shape.leg * 0.45),
        heel=(red, green, blue) if ends and rng.random() < 0.7 else None,
        toe=(red, green, blue) if ends and rng.random() < 0.7 else None,
        seam=(red, green, blue) if rng.random() < 0.3 else None,
        stripes=(),
        panels=(),
        marks=tuple(replace(mark, size=mark.size * rng.uniform(0.5, 1), colour=ink) for mark in marks),
        marl=rng.uniform(0.003, 0.02),
    )
    return _stitched(rng, design)


def fabric_design(
    rng: Rng, base: Colour | None = None, sporty: bool | None = None, shape: Shape | None = None
) -> Design:
    """A knitted sock: patterned, or nearly plain with a logo and a patch or two if `sporty`."""
    sporty = rng.random() < 0.5 if sporty is None else sporty
    # Children's socks are as bright and as smooth as printed cardboard.
    palette = yarn if sporty else pick(rng, (yarn, bright))
    shape, base = shape or fabric_shape(rng), base or palette(rng)
    ink = partial(unlike, rng, palette, base)
    accent = unlike(rng, pick(rng, (palette, partial(grey, low=0.3, high=0.65) if sporty else palette)), base)
    cuff_depth, toe_depth = min(rng.uniform(0.15, 0.55), shape.leg * 0.45), rng.uniform(0.25, 0.6)
    top = cuff_depth - shape.leg
    stripes, marks = ((), ()) if sporty else _pattern(rng, top, shape.foot - toe_depth, ink)
    if sporty:
        marks = tuple(logo(rng, shape, base) for _ in range(pick(rng, (0, 1, 1, 1, 2, 2, 3))))
        if rng.random() < 0.25:
            start = rng.uniform(0.05, 0.3) - shape.leg
            band = start, start + min(rng.uniform(0.1, 0.6), shape.leg * 0.5), int(rng.integers(1, 4))
            stripes = (Stripes(*band, "across", rng.uniform(0.2, 0.6), (accent,)),)
    ends, cuffed = rng.random() < (0.4 if sporty else 0.75), rng.random() < (0.12 if sporty else 0.55)
    cuff, heel, toe = (
        (accent if rng.random() < 0.8 else ink()) if wanted and rng.random() < 0.9 else None
        for wanted in (cuffed, ends, ends)
    )
    arch = shape.foot * rng.uniform(0.2, 0.4)
    design = Design(
        *(
            shape,
            True,
            base,
            pick(rng, (ink(), grey(rng, 0.04, 0.3))) if rng.random() < 0.12 else None,
            cuff,
            heel,
            toe,
        ),
        *(cuff_depth, rng.uniform(0.25, 0.55), toe_depth),
        toe_curve=rng.uniform(-0.5, 0.4),
        ribs=rng.uniform(0.035, 0.1),
        stripes=stripes,
        marks=marks,
        panels=tuple(
            panel(rng, shape, pick(rng, (accent, accent, ink())))
            for _ in range(pick(rng, (0, 0, 0, 1, 2, 3, 6)) * sporty)
        ),
        marl=rng.uniform(0.07, 0.3) if rng.random() < 0.24 else rng.uniform(0.003, 0.02),
        marl_grain=rng.uniform(0.012, 0.035),
        marl_stretch=pick(rng, (1.0, rng.uniform(3, 12))),
        ribbed=pick(
            rng, ((0.0, 0.0), (-shape.leg, -0.3), (arch, arch + 0.55), (-shape.leg, shape.foot - 0.6))
        ),
        seam=accent if rng.random() < 0.15 else None,
    )
    if sporty:
        design = _stitched(rng, _in_blocks(rng, design) if shape.leg > 0.9 and rng.random() < 0.4 else design)
    return design
