"""Tell a file's format by its first bytes, never by its name, and hand it to that format's reader."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PIL import Image

from sockcheck.vision.intake.bitmaps import read_bitmap, read_image
from sockcheck.vision.intake.errors import (
    MAX_FILE_BYTES,
    PhotoError,
    check_size,
    damaged,
    file_too_large,
    too_many_pixels,
    truncated,
    unsupported,
)
from sockcheck.vision.intake.jpeg import read_jpeg
from sockcheck.vision.intake.picture import Picture, Pixels

SUPPORTED = "JPEG, PNG, WebP, HEIC, AVIF, TIFF, BMP or GIF"
DECODER_BYTES, BYTES_PER_PIXEL = 64_000_000, 10
"""More than a decoder needs for its threads, and for each pixel. A HEIC of 12 megapixels takes 100 MB."""

_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "GIF": rb"GIF8[79]a",
    "TIFF": rb"II[*+]\0|MM\0\*",
    "WebP": rb"RIFF....WEBP",
    "BMP": rb"BM.{13}\0\0\0",
    "AVIF": rb"....ftyp(....)*avi[fs]",
    "HEIC": rb"....ftyp(....)*(hei[cxms]|hev[cx]|m[is]f1)",
}
_UNSUPPORTED = {
    "A raw file": rb"IIR[OS]|MMOR|IIU\0|FUJIFILMCCD-RAW|....ftyp(....)*crx ",
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "A big-endian BigTIFF": rb"MM\0\+",
}


def open_picture(data: bytes) -> Picture:
    """Read the header of the image in `data`. Whatever goes wrong, now or in decoding, is a `PhotoError`."""
    if not data:
        raise PhotoError("empty", "The file is empty.")
    if len(data) > MAX_FILE_BYTES:
        raise file_too_large()
    kind = _kind(data)
    return _guarded(kind, lambda: _read(kind, data))


def open_image(image: Image.Image) -> Picture:
    """As `open_picture`, for what a caller has opened with Pillow."""
    check_size(*image.size)
    return _guarded("image", lambda: read_image(image))


def _guarded(kind: str, read: Callable[[], Picture]) -> Picture:
    with _explained(kind):
        picture = read()
    check_size(picture.width, picture.height, kind)

    def decode(long_side: int) -> Pixels:
        with _explained(kind, picture.width * picture.height):
            return picture.decode(long_side)

    return replace(picture, decode=decode)


def _kind(data: bytes) -> str:
    # HEIC, AVIF and videos all begin with a box that lists their brands, after its own length.
    has_brands = data[4:8] == b"ftyp"
    start = data[: min(int.from_bytes(data[:4]), 256) if has_brands else 32]
    for kind, signature in (_SIGNATURES | _UNSUPPORTED).items():
        if re.match(signature, start, re.DOTALL):
            if kind in _UNSUPPORTED:
                raise unsupported(kind)
            return kind
    if has_brands:
        raise PhotoError("not_an_image", "This is a video, not a photo.")
    raise PhotoError("not_an_image", f"This is not an image ({SUPPORTED}).")


def _read(kind: str, data: bytes) -> Picture:
    if kind == "HEIC":
        from sockcheck.vision.intake.heif import read_heif  # No other format should wait for its library.

        return read_heif(data)
    return read_jpeg(data) if kind == "JPEG" else read_bitmap(kind, data)


@contextmanager
def _explained(kind: str, pixels: int = 0) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            # Of faults in tags that do not matter here, and of sizes that `check_size` allows.
            warnings.filterwarnings("ignore", module=r"PIL\.")
            yield
    except PhotoError:
        raise
    except Image.DecompressionBombError:
        raise too_many_pixels(kind) from None
    except Exception as error:
        # Decoders raise nearly every built-in type on bad bytes, and the same ones when memory is short.
        if isinstance(error, EOFError) or "truncated" in str(error).lower():
            raise truncated() from error
        if isinstance(error, MemoryError) or not _has_memory_for(pixels):
            raise PhotoError("too_large", "There is not enough memory to decode this photo.") from None
        raise damaged(kind) from error


def _has_memory_for(pixels: int) -> bool:
    try:
        np.empty(DECODER_BYTES + BYTES_PER_PIXEL * pixels, np.uint8)
    except MemoryError:
        return False
    return True
