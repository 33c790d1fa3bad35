"""Writes files so that a crash or a full disk leaves the old one."""

import os
import secrets
import shutil
from pathlib import Path


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    """Write all of `data`, or raise `OSError` and leave what was there. A `private` file is its owner's."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # A pipe or a device, such as /dev/stdout, must not be replaced.
        return
    path, mode = path.resolve(), 0o600 if private else 0o666
    draft = path.with_name(f".sockcheck-{secrets.token_hex(8)}")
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
