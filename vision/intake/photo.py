"""A photo from any source. Only this knows at what scale its pixels were decoded."""

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image

from sockcheck.vision.intake.errors import MAX_FILE_BYTES, PhotoError, check_size, file_too_large
from sockcheck.vision.intake.formats import open_image, open_picture
from sockcheck.vision.intake.picture import Picture, Pixels, shrunk, upright

__all__ = ["Photo", "Pixels", "Source", "load"]

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | Image.Image | Pixels

MASTER_LONG_SIDE = 4000
"""Pixels. A format with no cheap small decode is decoded once and kept at least this large, which is
the most that judging asks for."""


class Photo:
    """One photo. `width` and `height` are its full size, upright; pixels are decoded on demand."""

    def __init__(self, name: str, picture: Picture) -> None:
        self.name = name
        on_its_side = picture.orientation >= 5
        self.width = picture.height if on_its_side else picture.width
        self.height = picture.width if on_its_side else picture.height
        self._picture = picture
        self._master: Pixels | None = None
        self._views: list[Pixels] = []
        self._lock = threading.Lock()

    def pixels(self, long_side: int) -> Pixels:
        """Upright sRGB pixels, whose long side is from `long_side` to twice that, or the full size.

        The array is shared between callers, so it is read-only. Raises `PhotoError` if the file
        turns out to be damaged.
        """
        wanted = max(1, min(long_side, max(self.width, self.height)))
        with self._lock:
            for view in self._views:
                if wanted <= max(view.shape[:2]) < 2 * wanted:
                    return view
            view = self._new_view(wanted).view()
            view.flags.writeable = False
            self._views.append(view)
            return view

    def _new_view(self, long_side: int) -> Pixels:
        if larger := [view for view in self._views if max(view.shape[:2]) >= long_side]:
            return shrunk(min(larger, key=len), long_side)
        pixels = shrunk(self._stored(long_side), long_side)
        if self._picture.to_srgb is not None:
            pixels = self._picture.to_srgb(pixels)
        return np.ascontiguousarray(upright(pixels, self._picture.orientation))

    def _stored(self, long_side: int) -> Pixels:
        if self._picture.scales:
            return self._picture.decode(long_side)
        if self._master is None or max(self._master.shape[:2]) < long_side:
            keep = max(long_side, MASTER_LONG_SIDE)
            self._master = shrunk(self._picture.decode(keep), keep)
        return self._master


def load(source: Source, *, name: str | None = None) -> Photo:
    """Open a photo, decoding nothing yet. Raises `PhotoError` if that fails.

    An array is height x width x 3, uint8, upright and in sRGB. It is not copied. An open file is
    read from its start, as Pillow does, and stays open.
    """
    if isinstance(source, np.ndarray):
        return Photo("<array>" if name is None else name, _from_array(source))
    if isinstance(source, bytes | bytearray | memoryview):
        return Photo("<bytes>" if name is None else name, open_picture(bytes(source)))
    if isinstance(source, str | os.PathLike):
        return Photo(os.fspath(source) if name is None else name, open_picture(_read(os.fspath(source))))
    if isinstance(source, Image.Image):
        return Photo(_name_of(source, "filename", "<image>") if name is None else name, open_image(source))
    if hasattr(source, "read") and isinstance(source.read(0), bytes):
        with suppress(AttributeError, OSError):
            source.seek(0)
        data = source.read(MAX_FILE_BYTES + 1)
        return Photo(_name_of(source, "name", "<file>") if name is None else name, open_picture(data))
    kinds = "a path, bytes, a file opened as binary, a Pillow image or an RGB array"
    raise TypeError(f"A photo is {kinds}, not {type(source).__name__}.")


def _name_of(source: object, attribute: str, nameless: str) -> str:
    name = getattr(source, attribute, None)
    return name if name and isinstance(name, str) else nameless


def _from_array(array: Pixels) -> Picture:
    if array.dtype != np.uint8 or array.ndim != 3 or array.shape[2] != 3:
        raise PhotoError(
            "unsupported",
            f"An array must be height x width x 3 (RGB) of uint8, not {array.shape} of {array.dtype}.",
        )
    check_size(array.shape[1], array.shape[0])
    return Picture(array.shape[1], array.shape[0], lambda _: np.ascontiguousarray(array), scales=True)


def _read(name: str) -> bytes:
    path = Path(name)
    try:
        if not name:
            raise FileNotFoundError
        if path.is_dir():
            raise PhotoError("unreadable", "This is a folder, not a photo.")
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > MAX_FILE_BYTES:
                raise file_too_large()
            # A pipe has no size, and may have no end.
            return file.read(size or MAX_FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise PhotoError("missing", "There is no such file.") from None
    except OSError as error:
        raise PhotoError("unreadable", f"The file cannot be read: {error.strerror}.") from None
