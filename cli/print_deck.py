"""`sockcheck print deck`: a deck of socks to print and cut out."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from sockcheck.cli.output import show
from sockcheck.cli.printouts import write_pdf
from sockcheck.deck.style import Cut, Ink, Language, Style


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
    cut: Annotated[Cut, typer.Option(help="Cut round each sock, or straight along cards.")] = "socks",
    ink: Annotated[Ink, typer.Option(help="Light leaves the socks' bodies pale.")] = "full",
    small: Annotated[bool, typer.Option("--small", help="12 pairs in place of 24.")] = False,
    language: Annotated[Language, typer.Option(help="Of the text on the sheets.")] = "en",
) -> None:
    """Write pairs of look-alike socks and a monster, to print and cut out."""
    from sockcheck.deck.pdf import deck_pdf

    write_pdf(out, deck_pdf(seed, level, paper, Style(cut, ink, small, backs, language)))
    sides = "on both sides (--no-backs for one), flipped on the long edge" if backs else "on one side"
    show(f"Wrote {out}. Print it at actual size {sides}, on the thickest matt paper that you have.")
