"""Writes the files that users ask for."""

import secrets
import shutil
from pathlib import Path


def write_whole(path: Path, data: bytes) -> None:
    """Write all of `data`, or raise `OSError` and leave what was there."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # A pipe or a device, such as /dev/stdout, must not be replaced.
        return
    path = path.resolve()
    draft = path.with_name(f".sockcheck-{secrets.token_hex(8)}")
    try:
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
