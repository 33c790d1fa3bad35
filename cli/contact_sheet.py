"""One picture of learnt socks: each pair's cut-outs side by side, above its name and its id."""

import io
import math
import textwrap
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from sockcheck.vision.annotate.marks import INK
from sockcheck.vision.known.socks import Known, by_pair

FONT = str(files("font_fredoka_one") / "files" / "FredokaOne-Regular.ttf")
"""Pillow's own has no accents."""
COLUMNS = 6
SOCK = (144, 216)
CELL = (320, 320)
"""Pixels, for two socks and three lines of text."""
BACKDROP = (215, 220, 226)
"""Grey, so that both white and black socks show."""


def contact_sheet(socks: Known) -> Image.Image:
    pairs, font = by_pair(socks), ImageFont.truetype(FONT, 20)
    columns, rows = min(len(pairs), COLUMNS) or 1, math.ceil(len(pairs) / COLUMNS) or 1
    sheet = Image.new("RGB", (columns * CELL[0], rows * CELL[1]), BACKDROP)
    for place, (pair, own) in enumerate(pairs.items()):
        middle, top = place % COLUMNS * CELL[0] + CELL[0] // 2, place // COLUMNS * CELL[1] + 10
        for number, sock in enumerate(own[:2]):
            cut_out = Image.open(io.BytesIO(sock.png)).resize(SOCK)
            sheet.paste(cut_out, (middle + number * SOCK[0] - len(own[:2]) * SOCK[0] // 2, top), cut_out)
        text = "\n".join([*textwrap.wrap(own[0].name, 24, max_lines=2, placeholder="…"), pair])
        ImageDraw.Draw(sheet).text((middle, top + SOCK[1] + 4), text, INK, font, "ma", align="center")
    return sheet
