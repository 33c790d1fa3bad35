"""Why a photo is refused, and the limits past which it is."""

from typing import Literal

ErrorCode = Literal[
    "missing", "unreadable", "empty", "not_an_image", "unsupported", "truncated", "damaged", "too_large"
]

MAX_PIXELS = 250_000_000
"""The largest phone cameras give 200 million pixels; a header that claims far more is no photo."""
MAX_PIXELS_OF = {"TIFF": 178_000_000, "WebP": 52_000_000, "AVIF": 52_000_000}
"""Pillow refuses a larger TIFF, and holds several copies of the other two: 3 GB for a WebP of 38 bytes."""
MAX_FILE_BYTES = 500_000_000
"""A file is read into memory whole, and no photo is this large."""


class PhotoError(Exception):
    """A photo that cannot be read. `code` is for programs; `text` is one line for people."""

    def __init__(self, code: ErrorCode, text: str) -> None:
        super().__init__(code, text)
        self.code = code
        self.text = text

    def __str__(self) -> str:
        return self.text


def truncated() -> PhotoError:
    return PhotoError("truncated", "The file is cut short, so part of the photo is missing. Copy it again.")


def damaged(kind: str) -> PhotoError:
    return PhotoError("damaged", f"The {kind} file is damaged and cannot be decoded.")


def unsupported(what: str) -> PhotoError:
    return PhotoError("unsupported", f"{what} cannot be read. Save the photo as a JPEG.")


def file_too_large() -> PhotoError:
    return PhotoError("too_large", f"The file is larger than {MAX_FILE_BYTES // 1_000_000} MB.")


def too_many_pixels(kind: str) -> PhotoError:
    limit = MAX_PIXELS_OF.get(kind, MAX_PIXELS)
    text = f"The photo is too large: the limit is {limit // 1_000_000} megapixels"
    return PhotoError(
        "too_large", f"{text} for {kind}. Save it as a JPEG." if limit < MAX_PIXELS else f"{text}."
    )


def check_size(width: int, height: int, kind: str = "") -> None:
    """Refuse, before anything is decoded, a size that is nothing or past the limit."""
    if width < 1 or height < 1:
        raise PhotoError("empty", "The image has no pixels.")
    if width * height > MAX_PIXELS_OF.get(kind, MAX_PIXELS):
        raise too_many_pixels(kind)
