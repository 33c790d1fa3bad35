"""Draws on a game's photo what a question is about."""

import io
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from sockcheck.game.round.spread import Spread
from sockcheck.service.games.album import Snapshot
from sockcheck.service.http.problems import Problem
from sockcheck.service.photos.exports import PREVIEW_QUALITY, as_jpeg
from sockcheck.vision.annotate.marks import COLOURS, INK, MATES, Colour
from sockcheck.vision.arrays import Array

FONT = Path(str(files("font_fredoka_one") / "files" / "FredokaOne-Regular.ttf"))
CLOSE_UP_PX = 900
"""A close-up's long side."""
CLOSE_UP_MARGIN = 0.3
"""Round a pair, as a share of its size: enough of its neighbours to find it on the table."""
LINES_ACROSS = 300
"""So many widths of a frame's line make the picture's long side."""
LETTER_LINES = 8
"""The height of the lettering, in widths of a line."""

_OUTWARDS = np.array([[-1], [1]])


def marked_jpeg(snapshot: Snapshot, spreads: Mapping[str, Spread], pair: str | None) -> bytes:
    """These players' pairs in their photo, or with `pair` a close-up of that one."""
    image = Image.open(io.BytesIO(snapshot.jpeg))
    scale = image.width / snapshot.report.image.width
    if pair is None:
        _mark_spreads(image, scale, spreads)
        return as_jpeg(image, PREVIEW_QUALITY)
    box = next((laid.box for spread in spreads.values() for laid in spread.laid if laid.id == pair), None)
    if box is None:
        raise Problem(404, "photo_gone", "That pair is not among those counted from this photo.")
    corners = np.reshape(box, (2, 2)) * scale
    part = (corners + CLOSE_UP_MARGIN * np.ptp(corners, axis=0).max() * _OUTWARDS).clip(0, image.size)
    close_up = ImageOps.contain(image.crop(tuple(part.flat)), (CLOSE_UP_PX, CLOSE_UP_PX))
    _frame(close_up, (corners - part[0]) * CLOSE_UP_PX / np.ptp(part, axis=0).max(), COLOURS["unsure"])
    return as_jpeg(close_up, PREVIEW_QUALITY)


def _mark_spreads(image: Image.Image, scale: float, spreads: Mapping[str, Spread]) -> None:
    doubtful = {laid.box for spread in spreads.values() for laid in spread.perhaps if laid.box}
    for (name, spread), colour in zip(spreads.items(), MATES, strict=False):
        label = f"{' '.join(name.split())}: {len(spread.pairs)}"
        # The name goes above the topmost pair that has no question mark there.
        boxes = sorted((it.box for it in spread.laid if it.box), key=lambda it: (it not in doubtful, -it[1]))
        for box in boxes:
            _frame(image, np.reshape(box, (2, 2)) * scale, colour, label if box is boxes[-1] else "")
    for box in doubtful:
        _frame(image, np.reshape(box, (2, 2)) * scale, COLOURS["unsure"], "?")


def _frame(image: Image.Image, corners: Array, colour: Colour, label: str = "") -> None:
    """Dark and light together show on any table. The label stands above it, as far as the edges allow."""
    draw, line = ImageDraw.Draw(image), max(max(image.size) // LINES_ACROSS, 2)
    for ink, room in ((INK, 2 * line), (colour, line)):
        draw.rounded_rectangle(tuple((corners + room * _OUTWARDS).flat), 2 * room, outline=ink, width=line)
    font = ImageFont.truetype(FONT, LETTER_LINES * line)
    width = font.getlength(label)
    left = max(min(corners[:, 0].mean() - width / 2, image.width - width - line), line)
    baseline = max(corners[0, 1] - 4 * line, font.size)
    draw.text((left, baseline), label, colour, font, "ls", stroke_width=line, stroke_fill=INK)
