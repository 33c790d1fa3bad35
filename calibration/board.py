"""The printed sheet's layout, in millimetres from the board's top left corner, and finding it in a picture.

Sheets that are already printed must keep working, so none of these numbers may change.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from sockcheck.vision.intake import Pixels
from sockcheck.vision.view.plane import transform

COLUMNS, ROWS = 6, 7
SQUARE_MM = 30.0
MARKER_MM = 22.0
WIDTH_MM, HEIGHT_MM = COLUMNS * SQUARE_MM, ROWS * SQUARE_MM
CORNERS_MM = np.array([(0, 0), (WIDTH_MM, 0), (WIDTH_MM, HEIGHT_MM), (0, HEIGHT_MM)])
DICTIONARY = cv2.aruco.DICT_4X4_50

# Grey levels as printed, 0 to 1, and each patch's left, top, right and bottom.
PATCHES = tuple(
    (level, (i * 45.0, HEIGHT_MM + 6, i * 45.0 + 45, HEIGHT_MM + 24))
    for i, level in enumerate((0.3, 0.5, 0.7, 0.88))
)
# Of the board's 30 inner corners. Fewer may lie in two rows, which say little about a plane.
MIN_CORNERS = 16
# Pixels, the long side. Larger photos add only time, and the grain of the print.
SEARCH_SIDE = 4000

Points = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class SheetView:
    """The board's corners as (N, 2) millimetres on the sheet, and where they lie in the picture."""

    mm: Points
    pixels: Points

    def project(self, mm: Points) -> Points:
        """Where points on the sheet lie in the picture, leaving the lens aside."""
        homography, _ = cv2.findHomography(self.mm, self.pixels)
        return transform(np.asarray(homography, np.float64), mm)


@cache
def charuco() -> cv2.aruco.CharucoBoard:
    dictionary = cv2.aruco.getPredefinedDictionary(DICTIONARY)
    return cv2.aruco.CharucoBoard((COLUMNS, ROWS), SQUARE_MM, MARKER_MM, dictionary)


def find_board(pixels: Pixels) -> SheetView | None:
    """The board in an RGB picture, if enough of it shows."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    shrink = -(-max(grey.shape) // SEARCH_SIDE)
    if shrink > 1:
        grey = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    markers = cv2.aruco.DetectorParameters()
    # The default threshold windows are too narrow for the markers of a sheet that fills a photo.
    markers.adaptiveThreshWinSizeMax, markers.adaptiveThreshWinSizeStep = 63, 20
    markers.adaptiveThreshWinSizeMin, markers.minMarkerPerimeterRate = 7, 0.01
    corners, ids, _, _ = cv2.aruco.CharucoDetector(charuco(), detectorParams=markers).detectBoard(grey)
    if ids is None or len(ids) < MIN_CORNERS:
        return None
    mm = np.array(charuco().getChessboardCorners(), np.float64).reshape(-1, 3)[
        np.asarray(ids, np.intp).ravel(), :2
    ]
    return SheetView(mm, (np.asarray(corners, np.float64).reshape(-1, 2) + 0.5) * shrink - 0.5)
