"""`sockcheck print deck`: a deck of socks to print and cut out."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from sockcheck.cli.output import show
from sockcheck.cli.printouts import write_pdf


def command(
    out: Annotated[Path, typer.Argument(metavar="OUT.pdf", help="The PDF to write.")],
    level: Annotated[
        Literal["easy", "hard"],
        typer.Option(help="Look-alikes differ in two details (easy) or in as little as one (hard)."),
    ] = "easy",
    seed: Annotated[
        int, typer.Option(min=0, help="Each number gives another deck, the same every time.")
    ] = 1,
    paper: Annotated[Literal["a4", "letter"], typer.Option(case_sensitive=False, help="Paper size.")] = "a4",
    backs: Annotated[bool, typer.Option(help="Follow each sheet with its mirrored back.")] = True,
) -> None:
    """Write 24 pairs of look-alike socks and a monster, to print and cut out."""
    from sockcheck.deck.pdf import deck_pdf

    write_pdf(out, deck_pdf(seed, level, paper, backs=backs))
    sides = "on both sides, flipped on the long edge" if backs else "on one side"
    show(f"Wrote {out}. Print it at actual size {sides}, on the thickest matt paper that you have.")
