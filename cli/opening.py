"""Opens the photos that the command is given."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from sockcheck.cli.inputs import STDIN, is_folder_without_photos, read_stdin
from sockcheck.vision.intake import MAX_FILE_BYTES, Photo, PhotoError, load
from sockcheck.vision.pixels import DECODED_SIDE


class Waiting(NamedTuple):
    """A photo that is still to be judged."""

    source: str
    open: Callable[[], Photo]


def queued(sources: list[str]) -> list[Waiting]:
    """The first photo is decoded at once, while scikit-image is being imported."""
    waiting = [Waiting(source, partial(_open, source)) for source in sources]
    if sources[0] != STDIN:  # A thread that waits for input would outlast Ctrl-C.
        waiting[0] = Waiting(sources[0], ThreadPoolExecutor(1).submit(_open, sources[0]).result)
    return waiting


def _open(source: str) -> Photo:
    if is_folder_without_photos(source):
        raise PhotoError("empty", "There are no photos in this folder.")
    photo = load(read_stdin(MAX_FILE_BYTES), name=STDIN) if source == STDIN else load(source)
    photo.pixels(DECODED_SIDE)
    return photo
