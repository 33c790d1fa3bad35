"""Writes files so that a crash or a full disk leaves the old one, and so that two writers take turns."""

import errno
import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

LOCK_SECONDS = 60
"""The longest wait for another writer. Learning a photo holds the lock longest, for a few seconds."""


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    """Write all of `data`, or raise `OSError` and leave what was there. A `private` file is its owner's."""
    if _is_device(path):
        path.write_bytes(data)
        return
    path, mode = path.resolve(), 0o600 if private else 0o666
    draft = _beside(path, "draft")
    draft.unlink(missing_ok=True)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists() and not private:
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other threads and programs from changing the file. Read it within, and write it within.

    The folder is made if need be, and a draft that a killed writer left is deleted. Raises `OSError`.
    """
    from filelock import FileLock, Timeout  # Slow to import, and drawing a picture needs no lock.

    if _is_device(path):
        yield
        return
    path = path.resolve()
    try:
        # Open to all, so that one run as root does not shut the folder's owner out.
        with FileLock(_beside(path, "lock"), LOCK_SECONDS, mode=0o666):
            _beside(path, "draft").unlink(missing_ok=True)
            yield
    except Timeout:
        raise OSError(errno.EBUSY, "Another sockcheck is changing it") from None


def _is_device(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, is written to and never replaced."""
    return path.exists() and not path.is_file()


def _beside(path: Path, ending: str) -> Path:
    """A hidden name that is the same each time, and short however long the file's own is."""
    digest = hashlib.sha256(os.fsencode(path.name.casefold())).hexdigest()
    return path.with_name(f".sockcheck-{digest[:8]}.{ending}")
