"""Faults of the picture as a whole: too dark, blurred, or without colour."""

from collections.abc import Sequence

import cv2
import numpy as np
from skimage.filters import gaussian

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.cutout import Look, sample_round
from sockcheck.vision.find.sight import DECODED_SIDE, resized
from sockcheck.vision.intake import Photo
from sockcheck.vision.intake.exposure import highlights, sample_of
from sockcheck.vision.report import Code

LEAST_LIGHT = 45
"""The sRGB level, of 255, that the photo's highlights must reach."""
MOST_BLUR = 2.6
"""The spread of the sharpest edges, in pixels of a cut-out."""
WHOLE_SIDE = 600
LEAST_SLOPE = 1.5
"""With no sock found, blur is measured at this size, if there are edges of so many levels a pixel."""
LEAST_CHROMA = 1.7
"""sRGB levels. A picture of one hue has less, and even white socks on a white sheet have more."""


def _steepest(pixels: Array) -> tuple[float, float]:
    """The slope of the sharpest edges, in levels a pixel, after a blur of 1 and of 3 pixels."""
    grey, slopes = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32), []
    for sigma in (1.0, 3.0):
        soft = gaussian(grey, sigma, mode="mirror")
        slope = cv2.magnitude(cv2.Sobel(soft, -1, 1, 0), cv2.Sobel(soft, -1, 0, 1))
        slopes.append(float(np.percentile(slope[::2, ::2], 99)) / 8 + 1e-4)
    return slopes[0], slopes[1]


def _edge_spread(sharp: float, soft: float) -> float:
    """The blur of the sharpest edges, as a Gaussian's sigma, from how little more blur softens them."""
    ratio = max((sharp / soft) ** 2, 1.01)
    return float(np.sqrt(max((9 - ratio) / (ratio - 1), 0)))


def _blurred(photo: Photo, looks: Sequence[Look]) -> bool:
    if looks:
        spreads = [_edge_spread(*_steepest(look.pixels)) for look in looks[:: len(looks) // 6 + 1]]
        return bool(np.median(spreads) > MOST_BLUR)
    pixels = photo.pixels(DECODED_SIDE)
    zoom = min(WHOLE_SIDE / max(pixels.shape), 1)
    pixels = resized(pixels, (max(round(pixels.shape[1] * zoom), 1), max(round(pixels.shape[0] * zoom), 1)))
    sharp, soft = _steepest(pixels)
    return soft > LEAST_SLOPE and _edge_spread(sharp, soft) > MOST_BLUR


def chroma(looks: Sequence[Look]) -> float:
    """How far the most colourful pixels lie from what their brightness alone would give, in sRGB levels.

    That is next to nothing in a grey picture, and in a sepia one too.
    """
    # Averaging takes out the false colours that JPEG leaves along edges.
    thumbnails = [cv2.resize(look.pixels, (8, 12), interpolation=cv2.INTER_AREA) for look in looks]
    colours = np.reshape(thumbnails, (-1, 3)).astype(np.float64)
    powers = np.vander(colours.mean(1) / 255, 4)
    rest = colours - powers @ np.linalg.lstsq(powers, colours, rcond=None)[0]
    return float(np.percentile(np.abs(rest).max(1), 99.5))


def faults_of(photo: Photo, looks: Sequence[Look]) -> list[Code]:
    """Light and colour are measured where the socks are."""
    socks = [look.sock for look in looks]
    sample = sample_round(photo, socks) if socks else sample_of(photo.pixels(DECODED_SIDE))
    dark = highlights(sample) < LEAST_LIGHT
    faults: dict[Code, bool] = {
        "dark": dark,
        "greyscale": bool(looks) and not dark and chroma(looks) < LEAST_CHROMA,
        "blurred": _blurred(photo, looks),
    }
    return [code for code, found in faults.items() if found]
