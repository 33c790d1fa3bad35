"""`sockcheck print`: the deck and the calibration sheet, as PDFs."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sockcheck.cli.destinations import may_replace
from sockcheck.cli.options import PATH
from sockcheck.cli.output import fail, show

if TYPE_CHECKING:
    from sockcheck.deck.designs import Level
    from sockcheck.deck.pdf import Paper
    from sockcheck.deck.style import Cut, Ink, Language

SIGNATURE = b"/Author (sockcheck)"
"""Every PDF of ours has it."""

_out_argument = click.argument("out", type=PATH, metavar="OUT.pdf")
_paper_option = click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", help="Paper size."
)


@click.group("print", context_settings={"show_default": True})
def printouts() -> None:
    """Write a PDF: `print deck` has socks, and `print sheet` is to calibrate."""


@printouts.command()
@_out_argument
@click.option(
    "--level",
    type=click.Choice(["easy", "hard"]),
    default="easy",
    help="In 6 families look-alikes differ in two details (easy), or in 3 in as little as one (hard).",
)
@click.option(
    "--seed", type=click.IntRange(0), default=1, help="Each number gives another deck, the same every time."
)
@_paper_option
@click.option("--backs/--no-backs", default=True, help="Print both sides, so socks may lie either way up.")
@click.option(
    "--cut",
    type=click.Choice(["socks", "cards"]),
    default="socks",
    help="Cut round each sock, or straight along cards.",
)
@click.option(
    "--ink", type=click.Choice(["full", "light"]), default="full", help="Light is paler, and saves a third."
)
@click.option("--small", is_flag=True, help="12 pairs in place of 24, which is enough for two players.")
@click.option("--language", type=click.Choice(["en", "de"]), default="en", help="Of the text on the sheets.")
def deck(
    out: Path,
    level: "Level",
    seed: int,
    paper: "Paper",
    backs: bool,
    cut: "Cut",
    ink: "Ink",
    small: bool,
    language: "Language",
) -> None:
    """Write look-alike socks and a monster, to print and cut out."""
    from sockcheck.deck.pdf import deck_pdf
    from sockcheck.deck.style import Style

    _write(out, lambda: deck_pdf(seed, level, paper, Style(cut, ink, small, backs, language)))
    sides = "on both sides (--no-backs for one), flipped on the long edge" if backs else "on one side"
    show(f"Wrote {out}. Print it at actual size {sides}, on the thickest matt paper that you have.")


@printouts.command()
@_out_argument
@_paper_option
def sheet(out: Path, paper: "Paper") -> None:
    """Write the calibration sheet and the monster token."""
    from sockcheck.calibration.sheet import sheet_pdf

    _write(out, lambda: sheet_pdf(paper))
    show(f"Wrote {out}. Print its two pages at actual size, one-sided, on matt paper.")


def _write(path: Path, draw: Callable[[], bytes]) -> None:
    """Drawing takes seconds, so a refusal comes first."""
    from sockcheck.storage.files import write_whole

    try:
        if not may_replace(path, SIGNATURE):
            fail(f"Cannot write {path}: it is not a PDF from sockcheck, and would be lost. Name a new file.")
        write_whole(path, draw())
    except OSError as error:
        fail(f"Cannot write {path}: {error.strerror}.")
