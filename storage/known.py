"""Changing the file of known socks, which `sockcheck learn` and the service may do at the same time."""

import os
import stat
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sockcheck.storage.files import locked, write_whole
from sockcheck.vision.known.file import Entry, KnownError, Stored, encode_known, read_known
from sockcheck.vision.known.socks import Known, KnownSock


@contextmanager
def changing_known(path: Path) -> Iterator[list[KnownSock]]:
    """The socks that the file holds now, in a list that is saved unless the block fails. Raises `KnownError`.

    Nobody else changes the file meanwhile, so the block is where to work out which socks are new.
    """
    try:
        with locked(path):
            before, damaged = read_known(path) if path.exists() else Stored()
            yield (socks := list(before))
            # A damaged sock stays in the file, for a person to repair, until its pair is learnt or forgotten.
            sizes = [Counter(sock.pair for sock in own) for own in (before, socks)]
            changed = [pair for pair, _ in sizes[0].items() ^ sizes[1].items()]
            kept = tuple(entry for entry in damaged if socks and entry.get("pair") not in changed)
            if (tuple(socks), kept) != (before, damaged):
                save_known(path, tuple(socks), kept)
    except OSError as error:
        raise KnownError(f"The known socks cannot be saved in {path}: {error.strerror}.") from None


def save_known(path: Path, known: Known, damaged: Sequence[Entry] = ()) -> None:
    """Replace the file, whatever it holds, unless it is write-protected."""
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise KnownError(f"{path} is write-protected, so nothing was changed.")
    write_whole(path, encode_known(known, damaged))
