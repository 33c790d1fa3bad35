"""The monster token: an ArUco marker that the grabber puts down in their seat."""

import cv2
import numpy as np

from sockcheck.vision.intake import Pixels

# Another dictionary than the board's, so that no part of the sheet reads as the monster.
DICTIONARY = cv2.aruco.DICT_5X5_50
MARKER_ID = 7
# Pixels, the long side, at which the marker's cells are still some 5 pixels wide on a large table.
SEARCH_SIDE = 1280


def marker_cells() -> Pixels:
    """The marker with its black border, (7, 7), 0 or 255."""
    return np.asarray(
        cv2.aruco.getPredefinedDictionary(DICTIONARY).generateImageMarker(MARKER_ID, 7), np.uint8
    )


def _either_way_round() -> cv2.aruco.Dictionary:
    """The marker and its mirror image, as many cameras mirror their picture."""
    bits = marker_cells()[1:-1, 1:-1] // 255
    codes = [cv2.aruco.Dictionary.getByteListFromBits(each) for each in (bits, bits[:, ::-1].copy())]
    usual = cv2.aruco.getPredefinedDictionary(DICTIONARY)
    return cv2.aruco.Dictionary(np.concatenate(codes), usual.markerSize, usual.maxCorrectionBits)


def find_monster(pixels: Pixels) -> tuple[float, float] | None:
    """Where the token lies in an RGB picture, in fractions of its size. Two tokens name nobody."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    if (shrink := max(grey.shape) // SEARCH_SIDE) > 1:
        grey = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    settings = cv2.aruco.DetectorParameters()
    # One threshold pass instead of three, as this is part of the wait for a verdict.
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = 23
    found, _, _ = cv2.aruco.ArucoDetector(_either_way_round(), settings).detectMarkers(grey)
    if len(found) != 1:
        return None
    x, y = found[0].reshape(4, 2).mean(axis=0) / grey.shape[::-1]
    return float(x), float(y)
