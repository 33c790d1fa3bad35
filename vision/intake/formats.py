"""Tell a file's format by its first bytes, never by its name, and hand it to that format's reader."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PIL import Image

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
from sockcheck.vision.intake.picture import Picture, Pixels

SUPPORTED = "JPEG, PNG, WebP, HEIC, AVIF, TIFF, BMP or GIF"
DECODER_BYTES, BYTES_PER_PIXEL = 64_000_000, 10
"""More than a decoder needs for its threads, and for each pixel. A HEIC of 12 megapixels takes 100 MB."""

_SIGNATURES = {
    b"\xff\xd8\xff": "JPEG",
    b"\x89PNG\r\n\x1a\n": "PNG",
    b"GIF87a": "GIF",
    b"GIF89a": "GIF",
    b"II*\0": "TIFF",
    b"MM\0*": "TIFF",
    b"II+\0": "TIFF",
}
_UNSUPPORTED = {
    "A raw file": (b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"FUJIFILMCCD-RAW"),
    "JPEG XL": (b"\xff\x0a", b"\0\0\0\x0cJXL "),
    "A big-endian BigTIFF": (b"MM\0+",),
}
_AVIF_BRANDS = {b"avif", b"avis"}
_HEIF_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"}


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
    from sockcheck.vision.intake.bitmaps import read_image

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
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            return kind
    if data[:4] == b"RIFF" and data[8:12] == b"WEBP":
        return "WebP"
    if data[:2] == b"BM" and data[15:18] == b"\0\0\0":
        return "BMP"
    if data[4:8] == b"ftyp":
        box = data[8 : min(int.from_bytes(data[:4]), 256)]
        brands = {box[start : start + 4] for start in range(0, len(box), 4)}
        if brands & _AVIF_BRANDS:
            return "AVIF"
        if brands & _HEIF_BRANDS:
            return "HEIC"
        if b"crx " in brands:
            raise unsupported("A raw file")
        raise PhotoError("not_an_image", "This is a video, not a photo.")
    for kind, signatures in _UNSUPPORTED.items():
        if data.startswith(signatures):
            raise unsupported(kind)
    raise PhotoError("not_an_image", f"This is not an image ({SUPPORTED}).")


def _read(kind: str, data: bytes) -> Picture:
    # Each reader is imported when it is needed, as a JPEG should not wait for the others' libraries.
    if kind == "JPEG":
        from sockcheck.vision.intake.jpeg import read_jpeg

        return read_jpeg(data)
    if kind == "HEIC":
        from sockcheck.vision.intake.heif import read_heif

        return read_heif(data)
    from sockcheck.vision.intake.bitmaps import read_bitmap

    return read_bitmap(kind, data)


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
