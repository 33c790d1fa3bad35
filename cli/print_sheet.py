"""`sockcheck print sheet`: the calibration sheet and the monster token."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from sockcheck.cli.output import show
from sockcheck.cli.printouts import write_pdf


def command(
    out: Annotated[Path, typer.Argument(metavar="OUT.pdf", help="The PDF to write.")],
    paper: Annotated[Literal["a4", "letter"], typer.Option(case_sensitive=False, help="Paper size.")] = "a4",
) -> None:
    """Write the sheet for `sockcheck calibrate`, and the monster token that names the grabber."""
    from sockcheck.calibration.sheet import sheet_pdf
    from sockcheck.deck.pictures import monster_picture

    write_pdf(out, sheet_pdf(paper, monster_picture(600)))
    show(f"Wrote {out}. Print its two pages at actual size, one-sided, on matt paper.")
