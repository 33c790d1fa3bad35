"""One picture of learnt socks: each pair's cut-outs side by side, above its id."""

import io
import math

from PIL import Image, ImageDraw

from sockcheck.vision.annotate.marks import INK, font_of
from sockcheck.vision.known.socks import Known

COLUMNS = 6
SOCK = (120, 180)
CELL = (280, 240)
"""Pixels, for two socks and an id."""
BACKDROP = (215, 220, 226)
"""Grey, so that both white and black socks show."""


def contact_sheet(socks: Known) -> Image.Image:
    pairs = list(dict.fromkeys(sock.pair for sock in socks))
    columns, rows = min(len(pairs), COLUMNS) or 1, math.ceil(len(pairs) / COLUMNS) or 1
    sheet = Image.new("RGB", (columns * CELL[0], rows * CELL[1]), BACKDROP)
    for place, pair in enumerate(pairs):
        middle, top = place % COLUMNS * CELL[0] + CELL[0] // 2, place // COLUMNS * CELL[1] + 10
        shown = [sock for sock in socks if sock.pair == pair][:2]
        for number, sock in enumerate(shown):
            cut_out = Image.open(io.BytesIO(sock.png)).resize(SOCK)
            sheet.paste(cut_out, (middle + number * SOCK[0] - len(shown) * SOCK[0] // 2, top), cut_out)
        ImageDraw.Draw(sheet).text((middle, top + SOCK[1] + 18), pair, INK, font_of(22), "mm")
    return sheet
