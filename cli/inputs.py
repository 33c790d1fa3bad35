"""The photos that the command line names: files, folders and standard input."""

import glob
import os
import sys
from collections.abc import Iterable
from pathlib import Path

STDIN = "-"
ANNOTATED_ENDING = ".checked.jpg"
"""How `--annotate FOLDER` names its pictures, which are not photos to judge the next time."""

_SUFFIXES = {".avif", ".bmp", ".gif", ".heic", ".heif", ".hif", ".jfif", ".jpe", ".jpeg", ".jpg", ".png"}
_SUFFIXES |= {".mpo", ".tif", ".tiff", ".webp"}


def expand(arguments: Iterable[str]) -> list[str]:
    """The arguments, with each folder replaced by the photos in it. One with none stays, to be reported."""
    return [photo for argument in arguments for photo in _photos_in(argument) or [argument]]


def is_folder_without_photos(argument: str) -> bool:
    try:
        return bool(argument) and not any(map(_is_photo, Path(argument).iterdir()))
    except OSError:
        return False


def someone_is_there() -> bool:
    """Whether standard input is a keyboard, at which a question can be answered."""
    return sys.stdin is not None and sys.stdin.isatty()


def read_stdin(limit: int) -> bytes:
    """Standard input, up to one byte past the limit; nothing if it is closed or a keyboard."""
    return b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read(limit + 1)


def _photos_in(argument: str) -> list[str]:
    try:
        if argument not in ("", STDIN) and Path(argument).is_dir():
            return sorted(str(path) for path in Path(argument).iterdir() if _is_photo(path))
        # Windows shells leave *.jpg to the program.
        if os.name == "nt" and not Path(argument).exists():
            return sorted(glob.glob(argument))  # noqa: PTH207 (Path.glob takes no absolute pattern)
    except OSError:
        pass  # Opening it as a photo meets the same error, and reports it.
    return []


def _is_photo(path: Path) -> bool:
    hidden_or_ours = path.name.startswith(".") or path.name.endswith(ANNOTATED_ENDING)
    return path.suffix.lower() in _SUFFIXES and not hidden_or_ours and not path.is_dir()
