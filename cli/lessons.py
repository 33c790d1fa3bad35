"""Learn photos one after another, and ask about the pairs that are in doubt."""

from pathlib import Path

import click

from sockcheck.cli.inputs import someone_is_there
from sockcheck.cli.output import fail, say, show, show_styled
from sockcheck.cli.statuses import FAILED, UNDECIDED
from sockcheck.cli.table import place_of, sketch
from sockcheck.storage.known import changing_known, still_new, weighed_by
from sockcheck.vision.intake import Photo, PhotoError, load
from sockcheck.vision.known.file import load_known
from sockcheck.vision.known.socks import Known, KnownSock
from sockcheck.vision.learn import Lesson, Question, lesson_from
from sockcheck.vision.report import Report


def learn_all(sources: list[str], into: Path, forget: set[str]) -> int:
    """Returns the exit status. With photos, the pairs in `forget` go only in exchange for new ones."""
    before = load_known(into) if into.exists() else ()
    if strays := forget - {"all", *(sock.pair for sock in before)}:
        fail(f"{into} has no pair {', '.join(sorted(strays))}.")
    # By id, so that what somebody else learns meanwhile stays.
    forgotten = {sock.id for sock in before if {"all", sock.pair} & forget}
    if forget:
        _expect_readable(sources)
    saved, status = False, UNDECIDED
    for source in sources:
        try:
            saved |= _learn(load(source), into, forgotten)
        except PhotoError as error:
            say(f"{source}: {error.text}")
            status = FAILED
    if not sources:
        with changing_known(into) as known:
            known[:], saved = _without(forgotten, known), bool(forgotten)
    if not saved:
        show("Nothing new was learnt, so nothing was saved.")
        return status
    pairs = {sock.pair for sock in load_known(into)}
    show(f"Pairs now known: {len(pairs)}. `sockcheck known {into}` lists them.")
    return 0


def _expect_readable(sources: list[str]) -> None:
    for source in sources:
        try:
            load(source).pixels(1)
        except PhotoError as error:
            fail(f"{source}: {error.text} Nothing was forgotten, and nothing was learnt.")


def _without(forgotten: set[str], known: list[KnownSock]) -> Known:
    return tuple(sock for sock in known if sock.id not in forgotten)


def _learn(photo: Photo, into: Path, forgotten: set[str]) -> bool:
    """Whether anything was saved. The file is not locked while a person thinks."""
    with changing_known(into) as known:
        lesson = lesson_from(photo, _without(forgotten, known))
        weighed = weighed_by(lesson, known)
        if lesson.socks:
            known[:] = _without(forgotten, known) + lesson.socks
    _sum_up(lesson)
    agreed = tuple(sock for question in lesson.questions for sock in _asked(question, lesson.report))
    if agreed:
        with changing_known(into) as known:
            known[:] = _without(forgotten, known) + still_new(agreed, known, weighed)
    return bool(lesson.socks or agreed)


def _sum_up(lesson: Lesson) -> None:
    report = lesson.report
    doubted = [at for question in lesson.questions for at in question.numbers]
    counts = {
        "learnt": len(lesson.sure),
        "known already": len(lesson.familiar),
        "in doubt": len(doubted),
        "unusable": len(lesson.unusable),
    }
    tally = " ".join(f"Pairs {what}: {count}." for what, count in counts.items() if count)
    show(f"{report.source}: {tally or report.summary}")
    if doubted or lesson.unusable:
        show_styled(sketch(report))
    for at in lesson.unusable:
        show(f"  {_named(at, report).capitalize()} cannot be used.")
    for warning in report.warnings:
        if warning.code != "grouping":
            show(f"  ! {warning.text}")


def _named(at: int, report: Report) -> str:
    return f"pair {at + 1} ({place_of(report.pairs[at], report)})"


def _asked(question: Question, report: Report) -> Known:
    names = [_named(at, report) for at in question.numbers]
    if question.like:
        names.append(f"the known {question.like}")
    same = question.kind == "same"
    doubt = f"  {' and '.join(names).capitalize()} {'look the same' if same else 'looks odd'}."
    if not someone_is_there():
        show(f"{doubt} Left out, as there is nobody to ask.")
        return ()
    return question.answered(click.confirm(f"{doubt} {'Are they?' if same else 'Is it a true pair?'}", same))
