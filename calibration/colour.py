"""White balance: measured on the sheet's grey patches, applied in linear light."""

import numpy as np
from numpy.typing import NDArray

from sockcheck.calibration.board import PATCHES, SheetView
from sockcheck.calibration.profile import WhiteBalance
from sockcheck.vision.intake import Pixels

# Close enough to the sRGB curve for a ratio of channels, and to whatever curve a webcam really has.
GAMMA = 2.2
# Levels of 255 between which a patch is neither mostly noise nor clipped in any channel.
USABLE = (25, 245)
# A cast stronger than this factor is a thing lying on the patches, not the colour of a lamp.
MAX_GAIN = 3.0


def measure_white_balance(pixels: Pixels, view: SheetView) -> WhiteBalance | None:
    """The gains that make the patches in an RGB picture grey, or None if no two patches are usable."""
    height, width = pixels.shape[:2]
    gains = []
    for _, (left, top, right, bottom) in PATCHES:
        grid = np.meshgrid(np.linspace(left + 8, right - 8, 24), np.linspace(top + 5, bottom - 5, 8))
        x, y = view.project(np.dstack(grid).reshape(-1, 2)).round().astype(int).T
        if x.min() < 0 or y.min() < 0 or x.max() >= width or y.max() >= height:
            continue
        colour = np.median(pixels[y, x], axis=0)
        if USABLE[0] <= colour.min() and colour.max() <= USABLE[1]:
            gains.append((colour[1] / colour) ** GAMMA)
    if len(gains) < 2:
        return None
    red, green, blue = np.median(gains, axis=0).round(3).tolist()
    if max(red, blue, 1 / red, 1 / blue) > MAX_GAIN:
        return None
    return WhiteBalance(red=red, green=green, blue=blue)


def factors_of(balance: WhiteBalance) -> NDArray[np.float64]:
    """What the red, green and blue of sRGB are multiplied by, to look as they would under white light."""
    return np.asarray(np.array([balance.red, balance.green, balance.blue]) ** (1 / GAMMA))
