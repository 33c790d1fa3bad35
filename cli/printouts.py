"""Writes the PDFs of `sockcheck print`, without ever replacing a file of another kind."""

from pathlib import Path

from sockcheck.cli.output import fail
from sockcheck.storage.files import write_whole


def _holds_something_else(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(5) not in (b"", b"%PDF-")


def write_pdf(path: Path, pdf: bytes) -> None:
    """Write the file, or say why not and exit with status 2."""
    try:
        if _holds_something_else(path):
            fail(f"Cannot write {path}: it is not a PDF, and would be lost. Name a new file.")
        write_whole(path, pdf)
    except OSError as error:
        fail(f"Cannot write {path}: {error.strerror}.")
