"""The PDF to print: the calibration board with its grey patches, then the monster token."""

from io import BytesIO

import numpy as np
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from sockcheck.calibration import board
from sockcheck.deck.pdf import PAPER_SIZES, Paper, token_page
from sockcheck.vision.intake import Pixels

# Millimetres from the board's top edge to the middle of the paper, which centres all that is printed.
MIDDLE_MM = 117.0


def sheet_pdf(paper: Paper = "a4") -> bytes:
    """Both pages."""
    width, height = (side * mm for side in PAPER_SIZES[paper])
    document = BytesIO()
    canvas = Canvas(document, pagesize=(width, height), invariant=True)
    canvas.setTitle("sockcheck calibration sheet and monster token")
    canvas.setAuthor("sockcheck")
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.setViewerPreference("Duplex", "Simplex")
    canvas.translate(width / 2 - board.WIDTH_MM / 2 * mm, height / 2 + MIDDLE_MM * mm)
    _board_page(canvas)
    canvas.showPage()
    token_page(canvas, paper)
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
