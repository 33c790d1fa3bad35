"""Writes the PDFs of `sockcheck print`, without ever replacing a file of another kind."""

from pathlib import Path

import typer


def _holds_something_else(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(5) not in (b"", b"%PDF-")


def write_pdf(path: Path, pdf: bytes) -> None:
    """Write the file, or say why not and exit with status 2."""
    try:
        if not _holds_something_else(path):
            path.write_bytes(pdf)
            return
        cause = "it is not a PDF, and would be lost. Name a new file"
    except OSError as error:
        cause = str(error.strerror)
    typer.echo(f"Cannot write {path}: {cause}.", err=True)
    raise typer.Exit(2)
