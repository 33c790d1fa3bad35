"""The file that keeps the home network's token, and whether phones were let in, across restarts."""

import secrets
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from sockcheck.service.games.store import StorageError
from sockcheck.storage.files import write_whole

FILE_NAME = "network.json"
TOKEN_BYTES = 16
"""128 bits cannot be guessed, and still make a small QR code."""


class Access(BaseModel):
    """`opened_on` is the address of an opening still in force; `opened_at` is in seconds since 1970."""

    format: Literal[1] = 1
    token: str = Field(default_factory=lambda: secrets.token_urlsafe(TOKEN_BYTES), pattern=r"^[\w-]{16,}$")
    opened_on: str | None = None
    opened_at: float = 0
    secure: bool = False
    """Whether the opening serves HTTPS as well."""


def read_access(folder: Path) -> Access:
    """What was saved. A missing or damaged file gives a new token, so phones only have to scan again."""
    try:
        return Access.model_validate_json((folder / FILE_NAME).read_bytes())
    except (OSError, ValidationError):
        return Access()


def write_access(folder: Path, access: Access) -> None:
    write_private(folder / FILE_NAME, access.model_dump_json().encode())


def write_private(path: Path, content: bytes) -> None:
    """Replaces the file in one step, readable by this user alone."""
    try:
        write_whole(path, content, private=True)
    except OSError as error:
        raise StorageError(f"{path.name} cannot be saved in {path.parent}: {error.strerror}.") from error
