"""Designs that differ from a given one in a single detail."""

from dataclasses import replace

import numpy as np

from training.scenes.design import (
    STRIPE_STYLES,
    Design,
    Mark,
    any_motif,
    dipped,
    fabric_design,
    logo,
    panel,
    plain_design,
    tile_design,
    unlike,
)
from training.scenes.noise import Rng, bright, colour_gap, pick, yarn

CHANGES = (
    *("cuff", "heel", "toe", "base", "swapped", "other"),
    *("stripe-count", "stripe-order", "stripe-direction", "stripe-colour"),
    *("motif-shape", "motif-missing", "motif-colour", "motif-order", "motif-moved"),
)
KNITTED_CHANGES = tuple(change for change in CHANGES if change not in ("motif-order", "motif-moved"))
STRANGERS = "other", "make", "stranger"
COLOUR_CHANGES = {"cuff", "heel", "toe", "base", "swapped", "stripe-order", "stripe-colour"}
COLOUR_CHANGES |= {
    "motif-colour",
    "motif-order",
    "dipped",
    "neighbour",
    "shade",
    "motif-shade",
    "print-colour",
}


def _change_stripes(rng: Rng, design: Design, change: str) -> Design:
    if not design.stripes:
        return design
    stripes = list(design.stripes)
    index = int(rng.integers(len(stripes)))
    old, colours = stripes[index], list(stripes[index].colours)
    if change == "stripe-count":
        step = pick(rng, (-2, -1, 1, 2)) * (1 + old.count // (4 if design.fabric else 8))
        stripes[index] = replace(old, count=max(1, old.count + step))
    elif change == "stripe-direction":
        stripes[index] = replace(old, style=pick(rng, STRIPE_STYLES))
    elif change == "stripe-order":
        stripes[index] = replace(old, colours=tuple(colours[i] for i in rng.permutation(len(colours))))
    else:
        if rng.random() < 0.4:
            colours = (colours * old.count)[: old.count]
        one = int(rng.integers(len(colours)))
        colours[one] = unlike(rng, bright, colours[one], design.base)
        stripes[index] = replace(old, colours=tuple(colours))
    return replace(design, stripes=tuple(stripes))


def _change_marks(rng: Rng, design: Design, change: str) -> Design:
    if not design.marks:
        return design
    marks = list(design.marks)
    index, other = (int(i) for i in rng.integers(len(marks), size=2))
    one = marks[index]
    # One motif among many cannot be seen on cloth, which never lies the same way twice.
    everywhere = design.fabric or rng.random() < 0.55

    def chosen(mark: Mark) -> bool:
        return mark is one or (everywhere and mark.number == one.number)

    if change == "motif-shape":
        number = any_motif(rng)
        marks = [replace(mark, number=number) if chosen(mark) else mark for mark in marks]
    elif change == "motif-colour":
        colour = unlike(rng, bright, one.colour, design.base)
        marks = [replace(mark, colour=colour) if chosen(mark) else mark for mark in marks]
    elif design.fabric:
        marks = [mark for mark in marks if not chosen(mark)]
    elif change == "motif-missing":
        del marks[index]
    elif change == "motif-order":
        marks[index] = replace(one, colour=marks[other].colour)
        marks[other] = replace(marks[other], colour=one.colour)
    else:
        marks[index] = pick(rng, (replace(one, turn=one.turn + 180), replace(one, v=-one.v)))
    return replace(design, marks=tuple(marks))


def _change_to_neighbour(rng: Rng, design: Design) -> Design:
    """With one part in the nearest colour that has another name, as orange is to yellow."""
    part = pick(rng, ("cuff", "heel", "toe", "base"))
    old = getattr(design, part) or design.base
    colour = min((unlike(rng, bright, old) for _ in range(12)), key=lambda new: colour_gap(new, old))
    return replace(design, **{part: colour})  # type: ignore[arg-type]


def _stranger(rng: Rng, design: Design) -> Design:
    """Another tile of the same cut, or another sock from the drawer, often of the same colour."""
    if not design.fabric:
        other = tile_design(rng)
        keep = {name: getattr(design, name) for name in ("shape", "rim", "rim_width", "line", "line_width")}
        return replace(other, **keep)
    kind = rng.random()
    if kind < 0.2:
        return fabric_design(rng)
    if kind < 0.35:
        patch = panel(rng, design.shape, unlike(rng, yarn, design.base))
        return replace(design, panels=(patch,), marks=(logo(rng, design.shape, design.base),))
    # No two makers have quite the same white.
    red, green, blue = np.clip(np.array(design.base) * rng.normal(rng.normal(1, 0.04), 0.015, 3), 0, 1)
    return fabric_design(rng, (red, green, blue), sporty=len(design.marks) < 4 and len(design.stripes) < 2)


def changed(rng: Rng, design: Design, change: str) -> Design:
    """The design with one kind of change, or the design itself if it has nothing of that kind."""
    palette = pick(rng, (yarn, bright)) if design.fabric else bright
    if change in ("cuff", "heel", "toe", "base"):
        colour = unlike(rng, palette, getattr(design, change) or design.base)
        return replace(design, **{change: colour})  # type: ignore[arg-type]
    if change == "swapped":
        one, other = rng.choice(["cuff", "heel", "toe"], 2, replace=False)
        return replace(design, **{one: getattr(design, other), other: getattr(design, one)})
    if change == "dipped":
        return dipped(rng, design)
    if change == "neighbour":
        return _change_to_neighbour(rng, design)
    if change == "make":
        return plain_design(rng, design.base, design.shape)
    if change.startswith("stripe"):
        return _change_stripes(rng, design, change)
    if change.startswith("motif"):
        return _change_marks(rng, design, change)
    return _stranger(rng, design)
