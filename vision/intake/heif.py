"""HEIC, as phones write it. libheif turns the image upright by itself."""

import numpy as np
import pillow_heif

from sockcheck.vision.intake.bitmaps import rgb_pixels
from sockcheck.vision.intake.colour import code_points_to_srgb, icc_to_srgb
from sockcheck.vision.intake.errors import damaged
from sockcheck.vision.intake.headers import meta_box
from sockcheck.vision.intake.picture import Picture, Pixels, shrunk


def read_heif(data: bytes) -> Picture:
    # libheif would leave the missing tiles of a file that is cut short blank, or call it damaged.
    meta_box(data)
    header = pillow_heif.open_heif(data)

    def decode(long_side: int) -> Pixels:
        heif = pillow_heif.open_heif(data)
        image = heif[heif.primary_index]
        pixels = np.asarray(image) if image.mode == "RGB" else rgb_pixels(image.to_pillow(), long_side)
        if image.size != header.size:
            raise damaged("HEIC")
        # Older releases of pillow-heif free these pixels together with `image`.
        return shrunk(pixels, long_side).copy()

    if nclx := header.info.get("nclx_profile"):
        to_srgb = code_points_to_srgb(nclx["color_primaries"], nclx["transfer_characteristics"])
    else:
        to_srgb = icc_to_srgb(header.info.get("icc_profile"))
    width, height = header.size
    return Picture(width, height, decode, to_srgb=to_srgb)
