"""Learn photos one after another, and ask about the pairs that are in doubt."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from sockcheck.cli.output import fail, say, show, show_styled
from sockcheck.cli.questions import settle
from sockcheck.cli.statuses import FAILED, UNDECIDED
from sockcheck.cli.table import place_of, sketch
from sockcheck.storage.known import changing_known
from sockcheck.vision.intake import PhotoError, load
from sockcheck.vision.known.file import load_known
from sockcheck.vision.known.socks import KnownSock, boxes_in, by_pair
from sockcheck.vision.learn import Lesson, lesson_from
from sockcheck.words import english


def learn_all(sources: list[str], into: Path, forget: set[str], box: str, answers: Mapping[str, bool]) -> int:
    """Returns the exit status. With photos, the pairs in `forget` go only in exchange for new ones."""
    before = load_known(into) if into.exists() else ()
    if strays := forget - {"all", *by_pair(before)}:
        fail(f"{into} has no pair {', '.join(sorted(strays))}.")
    # By id, so that what somebody else learns meanwhile stays.
    forgotten = {sock.id for sock in before if {"all", sock.pair} & forget}
    saved, status = False, UNDECIDED

    @contextmanager
    def exchanging() -> Iterator[list[KnownSock]]:
        nonlocal saved
        with changing_known(into) as known:
            kept = [sock for sock in known if sock.id not in forgotten]
            yield (socks := kept.copy())
            if socks != kept or (forgotten and not sources):
                known[:], saved = socks, True

    for source in sources if forget else ():
        try:
            load(source).pixels(1)
        except PhotoError as error:
            fail(f"{source}: {error.text} Nothing was forgotten, and nothing was learnt.")
    for source in sources:
        try:
            with exchanging() as known:
                lesson = lesson_from(load(source), tuple(known), box)
                known += lesson.socks
        except PhotoError as error:
            say(f"{source}: {error.text}")
            status = FAILED
        else:
            _sum_up(lesson)
            settle(lesson, exchanging, answers)
    with exchanging() as known:
        sizes = [english("box.size", name=name, count=count) for name, count in boxes_in(known).items()]
    if not saved:
        show("Nothing new was learnt, so nothing was saved.")
        return status
    show(*sizes, f"Pairs now known: {len(by_pair(known))}. `sockcheck known {into}` lists them.")
    return 0


def _sum_up(lesson: Lesson) -> None:
    report = lesson.report
    counts = {
        "learnt": len(report.pairs) - lesson.familiar - len(lesson.questions) - len(lesson.unusable),
        "known already": lesson.familiar,
        "in doubt": len(lesson.questions),
        "unusable": len(lesson.unusable),
    }
    tally = " ".join(f"Pairs {what}: {count}." for what, count in counts.items() if count)
    show(f"{report.source}: {tally or report.summary}")
    if lesson.unusable:
        show_styled(sketch(report))
    for at in lesson.unusable:
        show(f"  Pair {at + 1} ({place_of(report.pairs[at], report)}) cannot be used.")
    for warning in report.warnings:
        if warning.code != "grouping":
            show(f"  ! {warning.text}")
