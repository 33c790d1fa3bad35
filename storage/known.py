"""Changing the file of known socks, which `sockcheck learn` and the service may do at the same time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sockcheck.storage.files import locked, write_whole
from sockcheck.vision.known.file import KnownError, encode_known, load_known
from sockcheck.vision.known.socks import Known, KnownSock


@contextmanager
def changing_known(path: Path) -> Iterator[list[KnownSock]]:
    """The socks that the file holds now, in a list that is saved unless the block fails. Raises `KnownError`.

    Nobody else changes the file meanwhile, so the block is where to work out which socks are new.
    """
    try:
        with locked(path):
            before = load_known(path) if path.exists() else ()
            yield (socks := list(before))
            if tuple(socks) != before:
                save_known(path, tuple(socks))
    except OSError as error:
        raise KnownError(f"The known socks cannot be saved in {path}: {error.strerror}.") from None


def save_known(path: Path, known: Known) -> None:
    """Replace the file, whatever it holds."""
    write_whole(path, encode_known(known))
