"""All that the commands print, and how they stop when there is nobody left to print for."""

import errno
import os
import sys
from contextlib import suppress
from typing import NoReturn

from sockcheck.cli.statuses import FAILED, PIPE_CLOSED

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)
"""The second is what Windows says."""


def printable(text: str) -> str:
    """Users' text on one line, with nothing in it that a terminal would obey."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def show(*lines: str) -> None:
    """Print plain lines on standard output."""
    show_styled("\n".join(map(printable, lines)))


def show_styled(text: str) -> None:
    """Print on standard output what has been through `printable` already, and may have colours."""
    try:
        print(text, flush=True)
    except OSError as error:
        if error.errno in _CLOSED_PIPE:
            leave(PIPE_CLOSED)
        raise


def say(line: str) -> None:
    """Print a line on standard error."""
    print(printable(line), file=sys.stderr, flush=True)


def fail(line: str) -> NoReturn:
    """Say why, and exit with the status for a failure."""
    say(line)
    sys.exit(FAILED)


def leave(status: int) -> NoReturn:
    """Exit at once. Python's own way out is slow, waits for a silent camera, and retries failed output."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    os._exit(status)
