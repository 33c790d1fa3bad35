"""The PDF to print: the calibration board with its grey patches, then the monster token."""

from io import BytesIO
from typing import Literal

import numpy as np
from PIL import Image
from reportlab.lib import pagesizes
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from sockcheck.calibration import board, monster
from sockcheck.vision.intake import Pixels

Paper = Literal["a4", "letter"]

PAPERS = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}
# Millimetres from the board's top edge to the middle of the paper, which centres all that is printed.
MIDDLE_MM = 117.0
# The token's side, which leaves the marker a white margin of more than one cell.
TOKEN_MM = 68.0


def sheet_pdf(paper: Paper = "a4", monster_picture: Pixels | None = None) -> bytes:
    """Both pages. `monster_picture`, (H, W, 4) RGBA, is printed on the token beside its marker."""
    width, height = PAPERS[paper]
    document = BytesIO()
    canvas = Canvas(document, pagesize=(width, height), invariant=True)
    canvas.setTitle("sockcheck calibration sheet and monster token")
    canvas.setAuthor("sockcheck")
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.setViewerPreference("Duplex", "Simplex")
    origin = (width / 2 - board.WIDTH_MM / 2 * mm, height / 2 + MIDDLE_MM * mm)
    canvas.translate(*origin)
    _board_page(canvas)
    canvas.showPage()
    canvas.translate(*origin)
    _token_page(canvas, monster_picture)
    canvas.save()
    return document.getvalue()


def _board_page(canvas: Canvas) -> None:
    _text(canvas, -6, "sockcheck: lay this sheet flat in the middle of the table, then calibrate the camera.")
    _cells(canvas, np.indices((board.ROWS, board.COLUMNS)).sum(axis=0) % 2, 0, 0, board.HEIGHT_MM)
    charuco = board.charuco()
    dictionary = charuco.getDictionary()
    for marker, corners in zip(np.ravel(charuco.getIds()), charuco.getObjPoints(), strict=True):
        cells = np.asarray(dictionary.generateImageMarker(int(marker), 6), np.uint8)
        left, top, _ = np.reshape(corners, (4, 3))[0].tolist()
        _cells(canvas, cells, left, top, board.MARKER_MM)
    for level, box in board.PATCHES:
        _fill(canvas, level, box)
    _text(
        canvas,
        board.HEIGHT_MM + 31,
        f"Print at actual size, on matt paper. The board is then {board.WIDTH_MM:.0f} mm wide.",
    )


def _token_page(canvas: Canvas, picture: Pixels | None) -> None:
    _text(canvas, -6, "The monster token. Cut it out along the dashed line and glue it to card.")
    _text(
        canvas, 0, "It starts each round in the middle. Whoever grabs it lays it face up beside their pairs."
    )
    width = TOKEN_MM if picture is None else 2 * TOKEN_MM - 12
    left, top = (board.WIDTH_MM - width) / 2, 20.0
    margin = (TOKEN_MM - monster.MARKER_MM) / 2
    _cells(canvas, monster.marker_cells(), left + margin, top + margin, monster.MARKER_MM)
    if picture is not None:
        side = TOKEN_MM - 16
        place = ((left + TOKEN_MM - 2) * mm, -(top + 8 + side) * mm, side * mm, side * mm)
        canvas.drawImage(ImageReader(Image.fromarray(picture)), *place, mask="auto", preserveAspectRatio=True)
    canvas.setStrokeGray(0.6)
    canvas.setDash([4, 4])
    canvas.roundRect(left * mm, -(top + TOKEN_MM) * mm, width * mm, TOKEN_MM * mm, 6 * mm)


def _cells(canvas: Canvas, cells: Pixels, left: float, top: float, height: float) -> None:
    """The black cells as one path, as separate rectangles show hairlines between them."""
    step = height / len(cells)
    path = canvas.beginPath()
    for row, column in np.argwhere(cells == 0).tolist():
        path.rect((left + column * step) * mm, -(top + (row + 1) * step) * mm, step * mm, step * mm)
    canvas.setFillGray(0)
    canvas.drawPath(path, stroke=0, fill=1)


def _fill(canvas: Canvas, grey: float, box: tuple[float, float, float, float]) -> None:
    """In the grey colour space, which asks the printer for black ink alone, so that grey is neutral."""
    left, top, right, bottom = box
    canvas.setFillGray(grey)
    canvas.rect(left * mm, -bottom * mm, (right - left) * mm, (bottom - top) * mm, stroke=0, fill=1)


def _text(canvas: Canvas, baseline: float, text: str) -> None:
    canvas.setFillGray(0)
    canvas.setFont("Helvetica", 10)
    canvas.drawCentredString(board.WIDTH_MM / 2 * mm, -baseline * mm, text)
