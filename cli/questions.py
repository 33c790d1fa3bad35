"""Questions about socks: answered by a flag, asked at the keyboard, or left open. Each has a picture."""

import os
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from tempfile import mkstemp
from typing import TypeVar

import click

from sockcheck.cli.contact_sheet import contact_sheet
from sockcheck.cli.destinations import save_picture
from sockcheck.cli.inputs import someone_is_there
from sockcheck.cli.output import show
from sockcheck.vision.box import BoxCheck
from sockcheck.vision.known.question import SockQuestion
from sockcheck.vision.known.socks import KnownSock
from sockcheck.vision.learn import Lesson

Asker = TypeVar("Asker", Lesson, BoxCheck)
Changing = Callable[[], AbstractContextManager[list[KnownSock]]]


def settle(asker: Asker, changing: Changing, answers: Mapping[str, bool], *, quiet: bool = False) -> Asker:
    """What is left once the answers are saved. The file is not locked while a person thinks."""
    put = list[SockQuestion]()
    while question := next((one for one in asker.questions if one not in put), None):
        put.append(question)
        yes = answers.get(question.id, answers.get("all"))
        if (yes := _ask(question) if yes is None and not quiet else yes) is not None:
            with changing() as known:
                known += question.taught(yes, known)
            asker = asker.answered(question, yes)
    return asker


def _ask(question: SockQuestion) -> bool | None:
    handle, picture = mkstemp(".png", "sockcheck-question-")
    os.close(handle)
    save_picture(contact_sheet(question.like + question.socks), Path(picture))
    if question.like:
        like = question.like[0].name or question.like[0].pair
        show(f"  Are the socks in {picture} all the same? The learnt pair {like} is on the left.")
    else:
        show(f"  The pair in {picture} looks odd. Is it a true pair?")
    reply = (
        click.prompt("  Yes, no, or Enter to leave it", "", show_default=False) if someone_is_there() else ""
    )
    if (yes := {"y": True, "n": False}.get(reply[:1].lower())) is None:
        show(f"    Left open. To answer, run this again with --yes {question.id} or --no {question.id}.")
    return yes
