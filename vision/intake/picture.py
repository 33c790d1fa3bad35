"""What every format's reader gives: a size from the header now, and pixels when they are wanted."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""Height x width x 3, in the order red, green, blue."""


@dataclass(frozen=True)
class Picture:
    """An image as its file stores it, before it is turned upright or brought into sRGB."""

    width: int
    height: int
    decode: Callable[[int], Pixels]
    """Decodes the image, with at least the given long side where it has that many pixels."""
    orientation: int = 1
    """As in EXIF, 1 to 8."""
    to_srgb: Callable[[Pixels], Pixels] | None = None
    """None when the decoded pixels are sRGB already."""
    scales: bool = False
    """Whether a small decode is cheaper than a large one."""


def shrunk(pixels: Pixels, long_side: int) -> Pixels:
    """`pixels` averaged down until their long side is from `long_side` to twice that."""
    return halved(pixels, (max(pixels.shape[:2]) // long_side // 2).bit_length())


def halved(pixels: Pixels, times: int) -> Pixels:
    for _ in range(times):
        # An exact halving is by far OpenCV's fastest reduction, and worth an odd last row or column.
        height, width = (max(1, side // 2) for side in pixels.shape[:2])
        even = pixels[: 2 * height, : 2 * width]
        pixels = np.asarray(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
    return pixels


def upright(pixels: Pixels, orientation: int) -> Pixels:
    """`pixels` as they are meant to be seen, given their EXIF orientation."""
    if orientation >= 5:
        pixels = np.asarray(cv2.transpose(pixels))
    flip = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}.get(orientation)
    return pixels if flip is None else np.asarray(cv2.flip(pixels, flip))
