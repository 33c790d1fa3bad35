"""Bring a photo's colours into sRGB, from an ICC profile or from the code points of HEIC, AVIF and PNG."""

import io
from collections.abc import Callable
from functools import cache, lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sockcheck.vision.intake.picture import Pixels

Conversion = Callable[[Pixels], Pixels]
Floats = NDArray[np.float64]

LINEAR_WHITE = 2**14 - 1
"""White in linear light. 14 bits keep the darkest sRGB levels apart."""

_LEVELS = np.arange(256) / 255
_SRGB_CURVE = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)

# Code points of ITU-T H.273, and the x and y of their red, green and blue.
_SRGB_PRIMARIES = ((0.640, 0.330), (0.300, 0.600), (0.150, 0.060))
_WIDE_PRIMARIES = {
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),  # BT.2020
    12: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),  # Display P3
}
_D65 = (0.3127, 0.3290)
_PQ_TRANSFER = 16
_PQ_WHITE_NITS = 203


def icc_to_srgb(profile: object) -> Conversion | None:
    """The conversion for RGB pixels with this ICC profile; None if it is absent or broken."""
    transform = _transform(profile, "RGB") if isinstance(profile, bytes) else None
    return (lambda pixels: np.asarray(transform(Image.fromarray(pixels)))) if transform else None


def inks_to_srgb(image: Image.Image) -> Image.Image:
    """A CMYK image in sRGB, by its profile if it has one that works."""
    profile = image.info.get("icc_profile")
    transform = _transform(profile, "CMYK") if isinstance(profile, bytes) else None
    return transform(image) if transform else image.convert("RGB")


@lru_cache(maxsize=8)
def _transform(profile: bytes, mode: str) -> Callable[[Image.Image], Image.Image] | None:
    from PIL import ImageCms  # Many photos have no profile.

    try:
        # Without its one-pixel cache, a transform can be shared between threads.
        return ImageCms.buildTransform(
            io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB", flags=ImageCms.Flags.NOCACHE
        ).apply
    except ImageCms.PyCMSError:
        return None


def code_points_to_srgb(primaries: int, transfer: int) -> Conversion | None:
    """The conversion for pixels described by H.273 code points; None if they are as good as sRGB.

    Ours, as Pillow's LittleCMS cannot make a profile from primaries.
    """
    if primaries not in _WIDE_PRIMARIES and transfer != _PQ_TRANSFER:
        return None
    matrix = np.linalg.solve(
        _to_xyz(_SRGB_PRIMARIES), _to_xyz(_WIDE_PRIMARIES.get(primaries, _SRGB_PRIMARIES))
    )
    # Every other curve, HLG included, is made to look right on an ordinary screen as it is.
    curve = _pq_curve() if transfer == _PQ_TRANSFER else _SRGB_CURVE
    to_linear = np.round(curve * LINEAR_WHITE).astype(np.uint16)
    return lambda pixels: np.asarray(
        cv2.LUT(cv2.transform(cv2.LUT(pixels, to_linear), matrix), _linear_to_srgb())
    )


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> Floats:
    *columns, white = ((x / y, 1, (1 - x - y) / y) for x, y in (*primaries, _D65))
    unscaled = np.array(columns).T
    return np.asarray(unscaled * np.linalg.solve(unscaled, white))


def _pq_curve() -> Floats:
    """SMPTE ST 2084, with paper white as 1 and anything brighter clipped."""
    power = _LEVELS ** (1 / 78.84375)
    nits = 10_000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (
        1 / 0.1593017578125
    )
    return np.asarray(np.minimum(nits / _PQ_WHITE_NITS, 1))


@cache
def _linear_to_srgb() -> NDArray[np.uint8]:
    halfway = (_SRGB_CURVE[:-1] + _SRGB_CURVE[1:]) / 2 * LINEAR_WHITE
    return np.searchsorted(halfway, np.arange(2**16)).astype(np.uint8)
