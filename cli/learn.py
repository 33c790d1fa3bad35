"""`sockcheck learn`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sockcheck.cli.inputs import expand
from sockcheck.cli.output import fail, say, show, show_styled
from sockcheck.cli.statuses import FAILED, UNDECIDED

if TYPE_CHECKING:
    from sockcheck.vision.known.socks import Known
    from sockcheck.vision.learn import Lesson, Question


def command(
    into: Annotated[Path, typer.Option(metavar="FILE", help="The file of known socks, to make or add to.")],
    photos: Annotated[
        list[str] | None, typer.Argument(metavar="PHOTO...", help="Socks in true pairs.")
    ] = None,
    forget: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="First forget this pair, or `all`. May be repeated."),
    ] = None,
) -> None:
    """Learn the pairs in these photos, to recognise them with --known. Exits with 3 if nothing is saved."""
    from sockcheck.cli.table import describe
    from sockcheck.storage.known import save_known
    from sockcheck.vision.intake import PhotoError, load
    from sockcheck.vision.known.file import KnownError, load_known
    from sockcheck.vision.learn import lesson_from
    from sockcheck.vision.models.folder import ModelError

    if not (photos or forget):
        fail("sockcheck learn: name a photo of socks that lie in true pairs.")
    if not into.parent.is_dir():
        fail(f"The known socks cannot be saved in {into}: there is no such folder.")
    try:
        before = load_known(into) if into.exists() else ()
        if strays := {*(forget or ())} - {"all", *(sock.pair for sock in before)}:
            fail(f"{into} has no pair {', '.join(sorted(strays))}.")
        known = kept = tuple(sock for sock in before if not {"all", sock.pair} & {*(forget or ())})
        status = UNDECIDED
        for source in expand(photos or []):
            try:
                lesson = lesson_from(load(source), known)
            except PhotoError as error:
                say(f"{source}: {error.text}")
                status = FAILED
                continue
            show_styled(describe(lesson.report))
            known += _agreed(lesson)
        if known == (kept if photos else before):
            show("Nothing new was learnt, so nothing was saved.")
            raise typer.Exit(status)
        save_known(into, known)
    except (KnownError, ModelError) as error:
        fail(str(error))
    show(f"Pairs now known in {into}: {len({sock.pair for sock in known})}.")


def _agreed(lesson: "Lesson") -> "Known":
    show(
        *(f"  Pair {at + 1} is learnt as {socks[0].pair}." for at, socks in lesson.sure.items()),
        *(f"  Pair {at + 1} is already known as {pair}." for at, pair in lesson.familiar.items()),
        *(f"  Pair {at + 1} cannot be used; see the warnings." for at in lesson.unusable),
    )
    return lesson.socks + tuple(sock for question in lesson.questions for sock in _asked(question))


def _asked(question: "Question") -> "Known":
    pairs = " and ".join(
        [
            *(f"pair {at + 1}" for at in question.numbers),
            *([f"the known {question.like}"] if question.like else []),
        ]
    )
    doubt = f"  {pairs.capitalize()} {'looks odd' if question.kind == 'odd' else 'look the same'}."
    if not (sys.stdin and sys.stdin.isatty()):
        show(f"{doubt} Left out, as there is nobody to ask.")
        return ()
    same = question.kind == "same"
    return question.answered(typer.confirm(f"{doubt} {'Are they?' if same else 'Is it a true pair?'}", same))
