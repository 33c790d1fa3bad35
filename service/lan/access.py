"""The file that keeps the home network's token, and whether phones were let in, across restarts."""

import secrets
import time
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from sockcheck.game.rules.errors import StorageError
from sockcheck.service.settings import EVENING_S
from sockcheck.storage.files import write_whole

FILE_NAME = "network.json"
TOKEN_BYTES = 16
"""128 bits cannot be guessed, and still make a small QR code."""


class Access(BaseModel):
    """One opening, with a token of its own. `opened_on` is its address, or None if `--host` opened it."""

    format: Literal[1] = 1
    token: str = Field(default_factory=lambda: secrets.token_urlsafe(TOKEN_BYTES), pattern=r"^[\w-]{16,}$")
    opened_on: str | None = None
    opened_at: float = 0
    """Seconds since 1970."""
    secure: bool = False
    """Whether the opening serves HTTPS as well."""


def read_access(folder: Path) -> Access:
    """The opening in force. If it has lapsed, or the file is missing or damaged, phones must scan again."""
    try:
        access = Access.model_validate_json((folder / FILE_NAME).read_bytes())
    except (OSError, ValidationError):
        return Access()
    return Access() if access.opened_on and time.time() - access.opened_at >= EVENING_S else access


def erase_access(folder: Path) -> None:
    """Unlike writing, this works on a full disk."""
    try:
        (folder / FILE_NAME).unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"{FILE_NAME} cannot be deleted from {folder}: {error.strerror}.") from error


def write_access(folder: Path, access: Access) -> None:
    write_private(folder / FILE_NAME, access.model_dump_json().encode())


def write_private(path: Path, content: bytes) -> None:
    """Replaces the file in one step, readable by this user alone."""
    try:
        write_whole(path, content, private=True)
    except OSError as error:
        raise StorageError(f"{path.name} cannot be saved in {path.parent}: {error.strerror}.") from error
