"""Changing the file of known socks, which `sockcheck learn` and the service may do at the same time."""

from collections.abc import Callable
from pathlib import Path

from sockcheck.storage.files import locked, write_whole
from sockcheck.vision.known.file import KnownError, encode_known, load_known
from sockcheck.vision.known.socks import Known


def change_known(path: Path, change: Callable[[Known], Known]) -> Known:
    """Save and return what `change` makes of the socks that the file holds now. Raises `KnownError`.

    Nobody else changes the file meanwhile, so this is where to work out which socks are new.
    """
    try:
        with locked(path):
            before = load_known(path) if path.exists() else ()
            if (after := change(before)) != before:
                save_known(path, after)
    except OSError as error:
        raise KnownError(f"The known socks cannot be saved in {path}: {error.strerror}.") from None
    return after


def save_known(path: Path, known: Known) -> None:
    """Replace the file, whatever it holds."""
    write_whole(path, encode_known(known))
