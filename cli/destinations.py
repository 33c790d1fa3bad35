"""Where pictures and PDFs go. Only a file that sockcheck made itself is ever replaced."""

import io
import os
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from sockcheck.cli.inputs import ANNOTATED_ENDING, STDIN
from sockcheck.vision.refusal import Refusal

if TYPE_CHECKING:
    from PIL import Image

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")
SIGNATURE = "Verdicts drawn by sockcheck"
"""In the EXIF block of every picture, so that a later run can tell it from a photo and replace it."""
LARGEST_OWN_BYTES = 100_000_000


class DestinationError(Refusal):
    """An option names a place that cannot or must not be written."""


def destinations(target: str, photos: list[str]) -> list[Path]:
    """One path for each photo. `target` is a folder, or a picture's name, which several photos share."""
    path = Path(target)
    inputs = {_identity(Path(photo)) for photo in photos if photo != STDIN}
    if path.is_dir() or target.endswith(("/", os.sep)) or not path.suffix:
        folder, prefix, ending = path, "", ANNOTATED_ENDING
    elif path.suffix.lower() not in PICTURE_SUFFIXES:
        raise DestinationError(
            f"For a picture, name a folder, or a file that ends in {', '.join(PICTURE_SUFFIXES)}."
        )
    elif not _may_write(path, inputs):
        # `sockcheck --annotate *.jpg` ends here, as it makes the first photo the target.
        raise DestinationError(f"{target} would be overwritten. Name a new file.")
    elif len(photos) == 1:
        return [path]
    else:
        folder, prefix, ending = path.parent, f"{path.stem}-", path.suffix

    paths: dict[str, Path] = {}
    for photo in photos:
        stem = "stdin" if photo == STDIN else Path(photo).stem
        for number in count(1):
            path = folder / f"{prefix}{stem}{f'-{number}' if number > 1 else ''}{ending}"
            # Some file systems ignore case.
            if path.name.casefold() not in paths and _may_write(path, inputs):
                paths[path.name.casefold()] = path
                break
    return list(paths.values())


def _identity(path: Path) -> object:
    """Equal for two names of one file, whether by a link or by spelling."""
    try:
        status = path.stat()
    except OSError:
        return path.absolute()
    return status.st_dev, status.st_ino


def _may_write(path: Path, inputs: set[object]) -> bool:
    return _identity(path) not in inputs and may_replace(path, SIGNATURE.encode())


def may_replace(path: Path, signature: bytes) -> bool:
    """Whether the place is free, or holds an empty file or one of ours, which has this signature."""
    # Unlike Path's, this check survives a name that is too long, which then fails when it is written.
    if not os.path.isfile(path) or not (size := path.stat().st_size):  # noqa: PTH113
        return True
    return size <= LARGEST_OWN_BYTES and signature in path.read_bytes()


def save_picture(picture: "Image.Image", path: Path) -> None:
    """With the signature, in the format that the name says. Raises `OSError`."""
    from PIL import ExifTags, Image

    from sockcheck.storage.files import write_whole

    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Software] = SIGNATURE
    picture.save(file, Image.registered_extensions()[path.suffix.lower()], quality=90, exif=exif)
    if not path.parent.exists():
        path.parent.mkdir(parents=True)
    write_whole(path, file.getvalue())
