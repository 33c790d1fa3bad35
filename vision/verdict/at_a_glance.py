"""What a parent would name first in two odd fabric socks: colour, length, stripes or a mark."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from skimage.color import deltaE_ciede2000

from sockcheck.vision.arrays import Array
from sockcheck.vision.describe.appearance import Appearance, appearance_of
from sockcheck.vision.describe.description import Description
from sockcheck.vision.describe.strip import ALONG
from sockcheck.vision.find.scene import PARTS
from sockcheck.vision.report import Difference, Kind, What
from sockcheck.vision.verdict.colours import colour_name
from sockcheck.vision.verdict.rings import ring_round, ways_to_parts, whole_rings
from sockcheck.words import english

MAIN_SHARE, STRAY_SHARE = 0.5, 0.25
"""A sock's main colour has at least the first share of it, and at most the second of the other sock."""
OTHER_COLOUR = 9.0
"""CIEDE2000. Nearer colours may get two names only because the line between those runs between them."""
DIMMEST_WHITE = 185
"""The level that white is taken to have at least, so that a grey sock on a dark table stays grey."""
LONGER = 1.2
"""The ratio of lengths that shows at a glance."""
MARK_REACH = ALONG // 6
"""Rows of the strip by which a mark may lie higher or lower on the other sock."""


def _name(rgb: Array, white: Array) -> str:
    """A wooden table can pass for warm light, so a colour that is neutral as it was seen stays neutral."""
    as_seen = colour_name(rgb)
    return as_seen if as_seen in ("black", "grey", "white") else colour_name(rgb * white)


def _main_colours(socks: tuple[Description, ...], looks: list[Appearance], white: Array) -> tuple[str, ...]:
    if deltaE_ciede2000(socks[0].palette.lab, socks[1].palette.lab) < OTHER_COLOUR:
        return ()
    brightest = np.percentile([sock.cutout.pixels[::3, ::3] * white for sock in socks], 99)
    gain = 245 / max(brightest, DIMMEST_WHITE)
    counts = [Counter(_name(rgb * gain, white) for rgb in look.colours) for look in looks]
    names = tuple(count.most_common(1)[0][0] for count in counts)
    plain = all(
        own[name] > own.total() * MAIN_SHARE and other[name] < other.total() * STRAY_SHARE
        for name, own, other in zip(names, counts, counts[::-1], strict=True)
    )
    return names if plain else ()


def _lone_mark(socks: tuple[Description, ...], looks: list[Appearance]) -> Iterator[Difference]:
    """A mark where the other sock has none, whichever way up that was taken to lie."""
    for own, other in ((0, 1), (1, 0)):
        busy = looks[other].standing_out.sum(1)
        for mark in looks[own].marks if looks[own].style in ("plain", None) else ():
            row = int(mark[:, 1].mean())
            if busy[max(row - MARK_REACH, 0) : row + MARK_REACH].sum() < len(mark) / 10:
                places = [sock.cloth.strip.source[mark[:, 1], mark[:, 0]] for sock in socks]
                rings = tuple(ring_round(sock.cutout, at) for sock, at in zip(socks, places, strict=True))
                where = PARTS[ways_to_parts(socks[own].cutout, places[own]).mean(0).argmin()]
                text = english("difference.mark", where=english(f"where.{where}"))
                yield Difference(where, "pattern", text, rings, kind="mark")
                return


def plain_differences(socks: tuple[Description, Description], white: Array) -> Iterator[Difference]:
    """The plainest first. `white` has the factors that take the light's own colour out."""
    looks = [appearance_of(sock.cloth.strip) for sock in socks]

    def all_over(what: What, kind: Kind, colours: tuple[str, ...] = ()) -> Difference:
        text = english(f"difference.{kind}", **dict(zip(("first", "second"), colours, strict=False)))
        return Difference("whole", what, text, whole_rings(socks), colours, kind)

    if colours := _main_colours(socks, looks, white):
        yield all_over("colour", "main_colours", colours)
    if any(sock.cutout.intact < 0.5 for sock in socks):
        return  # What one seems to lack may only be hidden.
    shorter, longer = sorted(sock.cloth.strip.length for sock in socks)
    if longer > shorter * LONGER:
        yield all_over("shape", "length")
    styles = {look.style for look in looks}
    if styles in ({"plain", "stripes"}, {"plain", "print"}):
        yield all_over("pattern", "stripes" if "stripes" in styles else "print")
    else:
        yield from _lone_mark(socks, looks)
