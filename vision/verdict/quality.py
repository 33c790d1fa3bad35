"""Faults of the picture as a whole: too dark, blurred, without colour, or in light of one colour."""

from collections.abc import Sequence

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.describe.cutout import Cutout, sample_round
from sockcheck.vision.doubt import Code
from sockcheck.vision.intake import Photo
from sockcheck.vision.intake.exposure import highlights, sample_of
from sockcheck.vision.pixels import DECODED_SIDE, resized
from sockcheck.vision.view.view import View

LEAST_LIGHT = 45
"""The sRGB level, of 255, that the photo's highlights must reach."""
MOST_BLUR = 2.6
"""The spread of the sharpest edges, in pixels of a cut-out."""
WHOLE_SIDE = 600
LEAST_SLOPE = 1.5
"""With no sock found, blur is measured at this size, if there are edges of so many levels a pixel."""
LEAST_CHROMA = 1.7
"""sRGB levels. A picture of one hue has less, and even white socks on a white sheet have more."""
LEAST_BALANCE = 0.4
"""The weakest channel's share of the strongest. A warm lamp leaves more, even on a wooden table."""


def _steepest(pixels: Array) -> tuple[float, float]:
    """The slope of the sharpest edges, in levels a pixel, after a blur of 1 and of 3 pixels."""
    grey, slopes = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32), []
    for sigma in (1.0, 3.0):
        soft = cv2.GaussianBlur(grey, (0, 0), sigma)
        slope = cv2.magnitude(cv2.Sobel(soft, -1, 1, 0), cv2.Sobel(soft, -1, 0, 1))
        slopes.append(float(np.percentile(slope[::2, ::2], 99)) / 8 + 1e-4)
    return slopes[0], slopes[1]


def _edge_spread(sharp: float, soft: float) -> float:
    """The blur of the sharpest edges, as a Gaussian's sigma, from how little more blur softens them."""
    ratio = max((sharp / soft) ** 2, 1.01)
    return float(np.sqrt(max((9 - ratio) / (ratio - 1), 0)))


def _blurred(photo: Photo, cutouts: Sequence[Cutout]) -> bool:
    if cutouts:
        spreads = [_edge_spread(*_steepest(cutout.pixels)) for cutout in cutouts[:: len(cutouts) // 6 + 1]]
        return bool(np.median(spreads) > MOST_BLUR)
    pixels = photo.pixels(DECODED_SIDE)
    zoom = min(WHOLE_SIDE / max(pixels.shape), 1)
    pixels = resized(pixels, (max(round(pixels.shape[1] * zoom), 1), max(round(pixels.shape[0] * zoom), 1)))
    sharp, soft = _steepest(pixels)
    return soft > LEAST_SLOPE and _edge_spread(sharp, soft) > MOST_BLUR


def chroma(cutouts: Sequence[Cutout]) -> float:
    """How far the most colourful pixels lie from what their brightness alone would give, in sRGB levels.

    That is next to nothing in a grey picture, and in a sepia one too.
    """
    # Averaging takes out the false colours that JPEG leaves along edges.
    thumbnails = [cv2.resize(cutout.pixels, (8, 12), interpolation=cv2.INTER_AREA) for cutout in cutouts]
    colours = np.reshape(thumbnails, (-1, 3)).astype(np.float64)
    powers = np.vander(colours.mean(1) / 255, 4)
    rest = colours - powers @ np.linalg.lstsq(powers, colours, rcond=None)[0]
    return float(np.percentile(np.abs(rest).max(1), 99.5))


def _balance(sample: Array) -> float:
    """The highlights of the weakest channel, as a share of the strongest's."""
    levels = np.percentile(sample.reshape(-1, 3), 99, 0)
    return float(levels.min() / max(levels.max(), 1))


def faults_of(view: View, cutouts: Sequence[Cutout]) -> list[Code]:
    """Light and colour are measured where the socks are."""
    socks, everything = [cutout.sock for cutout in cutouts], sample_of(view.pixels(DECODED_SIDE))
    sample = sample_round(view, socks) if socks else everything
    dark = highlights(sample) < LEAST_LIGHT
    faults: dict[Code, bool] = {
        "dark": dark,
        "greyscale": bool(cutouts) and not dark and chroma(cutouts) < LEAST_CHROMA,
        "blurred": _blurred(view.photo, cutouts),
        "coloured_light": bool(cutouts)
        and not dark
        and max(map(_balance, (sample, everything))) < LEAST_BALANCE,
    }
    return [code for code, found in faults.items() if found]
