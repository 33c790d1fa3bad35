"""The formats that Pillow decodes whole, and any of Pillow's modes as 8-bit RGB."""

from importlib import import_module

import numpy as np
from PIL import Image

from sockcheck.vision.intake.colour import code_points_to_srgb, icc_to_srgb, inks_to_srgb
from sockcheck.vision.intake.errors import unsupported
from sockcheck.vision.intake.headers import (
    WholeStream,
    check_riff_is_whole,
    code_points_in,
    orientation_in,
    tags_in,
)
from sockcheck.vision.intake.picture import Picture, Pixels, halved

BACKDROP = (255, 255, 255)
"""What shows through a transparent image, as in most viewers."""
STRIP_ROWS = 256
"""A huge image is converted and shrunk in strips, as each whole copy of 200 megapixels takes 800 MB."""

# Opened by class, since Image.open imports every plugin and has a pixel limit below a phone's.
_PLUGINS = {"AVIF": "Avif", "BMP": "Bmp", "GIF": "Gif", "PNG": "Png", "TIFF": "Tiff", "WebP": "WebP"}
_SUBFILE_TYPE, _PREVIEW, _DNG_VERSION = 254, 1, 50706
_LAYOUT = {256, 257, 262}
"""The tags for a TIFF's width, height and kind of colour."""


def read_bitmap(kind: str, data: bytes) -> Picture:
    if kind == "WebP":
        check_riff_is_whole(data)
    # DNG and most other raw files are TIFFs, whose first image is a small preview or the sensor's own.
    if kind == "TIFF" and (_DNG_VERSION in (tags := tags_in(data)) or tags.get(_SUBFILE_TYPE) == _PREVIEW):
        raise unsupported("A raw file")
    code_points = code_points_in(kind, data)
    plugin = _PLUGINS[kind]
    image_file = getattr(import_module(f"PIL.{plugin}ImagePlugin"), f"{plugin}ImageFile")
    try:
        header: Image.Image = image_file(WholeStream(data))
    except SyntaxError as error:
        # Pillow reads only some of the layouts that a sound TIFF may have.
        if kind == "TIFF" and tags.keys() >= _LAYOUT:
            raise unsupported("This kind of TIFF") from error
        raise

    def decode(long_side: int) -> Pixels:
        return rgb_pixels(image_file(WholeStream(data)), long_side)

    exif = header.info.get("exif")
    if kind == "PNG" and exif is None and (late := data.rfind(b"eXIf")) > 0:
        # Some editors write it after the pixels, where Pillow does not look until it has decoded them.
        exif = data[late + 4 :]
    to_srgb = code_points_to_srgb(*code_points) or icc_to_srgb(header.info.get("icc_profile"))
    # A TIFF has no separate EXIF block, and Pillow turns it upright by itself.
    return Picture(header.width, header.height, decode, orientation_in(tags_in(exif)), to_srgb)


def read_image(image: Image.Image) -> Picture:
    """A caller's Pillow image, which is left as it is."""
    # Loading turns a TIFF upright, and takes the orientation out of its EXIF.
    image.load()
    orientation, to_srgb = orientation_in(image.getexif()), icc_to_srgb(image.info.get("icc_profile"))
    return Picture(*image.size, lambda long_side: rgb_pixels(image, long_side), orientation, to_srgb)


def rgb_pixels(image: Image.Image, long_side: int) -> Pixels:
    """Decode `image`, shrunk towards `long_side`. RGB stays in its own colour space; inks become sRGB."""
    image.load()
    width, height = image.size
    halvings = (min(max(width, height) // long_side, width, height, STRIP_ROWS) // 2).bit_length()
    if not halvings:
        return _as_rgb(image)
    height -= height % 2**halvings
    boxes = ((0, top, width, min(top + STRIP_ROWS, height)) for top in range(0, height, STRIP_ROWS))
    return np.concatenate([halved(_as_rgb(image.crop(box)), halvings) for box in boxes])


def _as_rgb(image: Image.Image) -> Pixels:
    if image.mode == "CMYK":
        image = inks_to_srgb(image)
    elif image.mode.startswith("I"):
        # Pillow's own conversion clips 16-bit grey instead of scaling it.
        image = Image.fromarray((np.asarray(image).clip(0, 0xFFFF) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        layer = image.convert("RGBA")
        image = Image.new("RGB", image.size, BACKDROP)
        image.paste(layer, mask=layer)
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
