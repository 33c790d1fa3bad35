"""Draws on a game's photo what a question is about."""

import io
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from sockcheck.game.round.geometry import Box, box_around, centre
from sockcheck.game.round.spread import Spread
from sockcheck.service.games.album import Snapshot
from sockcheck.service.http.problems import Problem
from sockcheck.service.photos.exports import PREVIEW_QUALITY, as_jpeg
from sockcheck.vision.annotate.marks import COLOURS, INK, MATES, Colour

FONT = Path(str(files("font_fredoka_one") / "files" / "FredokaOne-Regular.ttf"))
CLOSE_UP_PX = 900
"""A close-up's long side."""
CLOSE_UP_MARGIN = 0.3
"""Round a pair, as a share of its size: enough of its neighbours to find it on the table."""
LINES_ACROSS = 300
"""So many widths of a frame's line make the picture's long side."""
LETTER_LINES = 8
"""The height of the lettering, in widths of a line."""


def marked_jpeg(snapshot: Snapshot, spreads: Mapping[str, Spread], pair: str | None) -> bytes:
    """These players' pairs in their photo, or with `pair` a close-up of that one."""
    image, size = Image.open(io.BytesIO(snapshot.jpeg)), snapshot.report.image
    if pair is None:
        canvas = _Canvas(image, image.width / size.width, (0, 0, size.width, size.height), max(image.size))
        _mark_spreads(canvas, spreads)
        return as_jpeg(canvas.image, PREVIEW_QUALITY)
    box = next((laid.box for spread in spreads.values() for laid in spread.laid if laid.id == pair), None)
    if box is None:
        raise Problem(404, "photo_gone", "That pair is not among those counted from this photo.")
    left, top, right, bottom = box
    room = round(CLOSE_UP_MARGIN * max(right - left, bottom - top))
    part = (
        max(left - room, 0),
        max(top - room, 0),
        min(right + room, size.width),
        min(bottom + room, size.height),
    )
    canvas = _Canvas(image, image.width / size.width, part, CLOSE_UP_PX)
    canvas.frame(box, COLOURS["unsure"])
    return as_jpeg(canvas.image, PREVIEW_QUALITY)


def _mark_spreads(canvas: "_Canvas", spreads: Mapping[str, Spread]) -> None:
    colours = dict(zip(spreads, MATES, strict=False))
    boxes = {name: [laid.box for laid in spread.laid if laid.box] for name, spread in spreads.items()}
    for name, own in boxes.items():
        for box in own:
            canvas.frame(box, colours[name])
    for box in {laid.box for spread in spreads.values() for laid in spread.perhaps if laid.box}:
        canvas.frame(box, COLOURS["unsure"])
        canvas.label(box, "?", COLOURS["unsure"])
    for name, own in boxes.items():
        if own:
            one_line = " ".join(name.split())
            canvas.label(box_around(own), f"{one_line}: {len(spreads[name].pairs)}", colours[name])


class _Canvas:
    """A part of a photo. Boxes are in the report's pixels, of which one is `scale` of the photo's."""

    def __init__(self, photo: Image.Image, scale: float, part: Box, long_side: int) -> None:
        left, top, right, bottom = part
        self._zoom = long_side / max(right - left, bottom - top)
        self._corner = complex(left, top)
        size = max(round((right - left) * self._zoom), 1), max(round((bottom - top) * self._zoom), 1)
        self.image = photo.crop((left * scale, top * scale, right * scale, bottom * scale)).resize(size)
        self._draw, self._line = ImageDraw.Draw(self.image), max(long_side // LINES_ACROSS, 2)

    def frame(self, box: Box, colour: Colour) -> None:
        """Dark and light together show on any table."""
        start, end = self._at(complex(*box[:2])), self._at(complex(*box[2:]))
        for ink, room in ((INK, 2 * self._line), (colour, self._line)):
            corners = start.real - room, start.imag - room, end.real + room, end.imag + room
            self._draw.rounded_rectangle(corners, 2 * room, outline=ink, width=self._line)

    def label(self, box: Box, text: str, colour: Colour) -> None:
        """Just above the box, or as near to that as the picture's edges allow."""
        font = ImageFont.truetype(FONT, LETTER_LINES * self._line)
        above, width = self._at(complex(centre(box).real, box[1])), font.getlength(text)
        left = max(min(above.real - width / 2, self.image.width - width - self._line), self._line)
        baseline = max(above.imag - 4 * self._line, font.size)
        self._draw.text((left, baseline), text, colour, font, "ls", stroke_width=self._line, stroke_fill=INK)

    def _at(self, point: complex) -> complex:
        return (point - self._corner) * self._zoom
