"""The deck as a PDF: each sheet's front with cut lines, then its mirror image for the back."""

from dataclasses import dataclass
from io import BytesIO
from typing import Literal

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from sockcheck.deck import token
from sockcheck.deck.captions import TOKEN_CAPTION, caption, title
from sockcheck.deck.designs import PAIRS, Level, designs
from sockcheck.deck.drawing import Colour, Points, Tile
from sockcheck.deck.palette import CREAM, INK
from sockcheck.deck.sock import sock_card, sock_tile
from sockcheck.deck.style import USUAL, Style

Paper = Literal["a4", "letter"]

PAPER_SIZES = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
"""Millimetres."""
COLUMNS, ROWS = 3, 3
CELL = (63.0, 85.0)
"""Millimetres for a sock and its bleed. The grid leaves at least 10 mm that a printer need not reach."""
CUT_LINE = 0.25
"""Millimetres: wide enough to follow, and too fine to set one sock apart from its mate."""


@dataclass(frozen=True)
class Placed:
    """A tile on a sheet's front. `at` is its origin, in millimetres from the top left of the paper."""

    tile: Tile
    at: tuple[float, float]


def sheets(seed: int, level: Level, paper: Paper, style: Style = USUAL) -> list[list[Placed]]:
    """Where every tile goes: mates one after the other, then the monster."""
    width, height = PAPER_SIZES[paper]
    left, top = (width - COLUMNS * CELL[0]) / 2, (height - ROWS * CELL[1]) / 2
    tiles = [
        sock_card(design, style.ink, CELL) if style.cut == "cards" else sock_tile(design, style.ink)
        for design in designs(seed, level)[: PAIRS // 2 if style.small else PAIRS]
    ]
    socks = [tile for tile in tiles for _ in range(2)]
    inset = (CELL - socks[0].outline.max(axis=0)) / 2
    cells = [
        (left + inset[0] + column * CELL[0], top + inset[1] + row * CELL[1])
        for row in range(ROWS)
        for column in range(COLUMNS)
    ]
    laid = [
        [Placed(tile, cell) for tile, cell in zip(socks[first:], cells, strict=False)]
        for first in range(0, len(socks), len(cells))
    ]
    laid[-1].append(
        Placed(token.token_tile(), ((width - token.SIZE[0]) / 2, top + ROWS * CELL[1] - token.SIZE[1]))
    )
    return laid


def deck_pdf(seed: int, level: Level, paper: Paper, style: Style = USUAL) -> bytes:
    """The whole document. The same arguments give the same bytes."""
    width, height = PAPER_SIZES[paper]
    document = BytesIO()
    canvas = Canvas(document, pagesize=(width * mm, height * mm), invariant=True)
    canvas.setTitle(title(seed, level, style))
    canvas.setAuthor("sockcheck")  # By this, `sockcheck print` knows a PDF that it may replace.
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.setViewerPreference("Duplex", "DuplexFlipLongEdge" if style.backs else "Simplex")
    laid = sheets(seed, level, paper, style)
    tiles = dict.fromkeys(placed.tile for sheet in laid for placed in sheet)
    forms = {tile: _art(canvas, tile, f"tile{number}") for number, tile in enumerate(tiles)}
    for number, sheet in enumerate(laid, 1):
        _caption(canvas, caption(seed, level, style, number, len(laid)), width, height)
        _side(canvas, sheet, forms, paper, back=False)
        if style.backs:
            _side(canvas, sheet, forms, paper, back=True)
    canvas.save()
    return document.getvalue()


def token_page(canvas: Canvas, paper: Paper) -> None:
    """Add a page with the monster token alone."""
    (width, height), tile = PAPER_SIZES[paper], token.token_tile()
    _caption(canvas, TOKEN_CAPTION, width, height)
    middle = Placed(tile, ((width - token.SIZE[0]) / 2, (height - token.SIZE[1]) / 2))
    _side(canvas, [middle], {tile: _art(canvas, tile, "token")}, paper, back=False)


def _caption(canvas: Canvas, text: str, width: float, height: float) -> None:
    canvas.setFont("Helvetica", 8)
    canvas.setFillColorRGB(*_shares(INK))
    canvas.drawCentredString(width / 2 * mm, ((height - ROWS * CELL[1]) / 2 - 3) * mm, text)


def _side(canvas: Canvas, sheet: list[Placed], forms: dict[Tile, str], paper: Paper, *, back: bool) -> None:
    width, height = PAPER_SIZES[paper]
    canvas.translate(width * mm if back else 0, height * mm)
    canvas.scale(-mm if back else mm, -mm)
    canvas.setLineJoin(1)
    for placed in sheet:
        canvas.saveState()
        canvas.translate(*placed.at)
        canvas.doForm(forms[placed.tile])
        # A cut line on the back would never quite meet the front's, and would stay on the sock.
        if not back:
            _cut_line(canvas, placed.tile.outline)
        canvas.restoreState()
    canvas.showPage()


def _art(canvas: Canvas, tile: Tile, name: str) -> str:
    """Stores the drawing once, under that name, for both socks of a pair and both sides of the sheet."""
    canvas.beginForm(name, *tile.bleed.min(axis=0), *tile.bleed.max(axis=0))
    canvas.setLineJoin(1)
    canvas.clipPath(_path(canvas, tile.bleed, closed=True), stroke=0)
    canvas.setLineCap(1)
    for shape in tile.shapes:
        if shape.fill:
            canvas.setFillColorRGB(*_shares(shape.fill))
        if shape.line:
            canvas.setStrokeColorRGB(*_shares(shape.line))
            canvas.setLineWidth(shape.width)
        filled = shape.fill is not None
        canvas.drawPath(_path(canvas, shape.points, closed=filled), stroke=bool(shape.line), fill=filled)
    canvas.endForm()
    return name


def _cut_line(canvas: Canvas, outline: Points) -> None:
    """Dark dashes on a pale line, which show on every colour."""
    line = _path(canvas, outline, closed=True)
    canvas.setLineWidth(CUT_LINE)
    canvas.setLineCap(0)
    for colour, dashes in ((CREAM, []), (INK, [1.5, 1.5])):
        canvas.setStrokeColorRGB(*_shares(colour))
        canvas.setDash(dashes)
        canvas.drawPath(line)


def _path(canvas: Canvas, points: Points, *, closed: bool) -> PDFPathObject:
    path = canvas.beginPath()
    first, *rest = points.round(2).tolist()
    path.moveTo(*first)
    for point in rest:
        path.lineTo(*point)
    if closed:
        path.close()
    return path


def _shares(colour: Colour) -> tuple[float, float, float]:
    return colour[0] / 255, colour[1] / 255, colour[2] / 255
