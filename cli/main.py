"""The `sockcheck` command. Only the module of the command that was asked for is imported."""

import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import NamedTuple

from sockcheck.cli.output import leave, say
from sockcheck.cli.statuses import FAILED, INTERRUPTED


class Command(NamedTuple):
    """`module`, in this package, has a function `command` whose parameters Typer reads."""

    module: str
    summary: str


COMMANDS = {
    "play": Command("play", "Play a game: start the service and open its page."),
    "serve": Command("serve", "Start the HTTP service."),
    "watch": Command("watch", "Judge the table under a camera each time it settles."),
    "learn": Command("learn", "Learn your own socks, to recognise them with --known."),
    "cameras": Command("cameras", "List the cameras, with the size and rate of each."),
    "calibrate": Command("calibrate", "Measure a camera's view and save it as a profile."),
    "print deck": Command("print_deck", "Write a deck of socks to print and cut out."),
    "print sheet": Command("print_sheet", "Write the calibration sheet and the monster token."),
}


def main() -> None:
    """Run the command that the arguments name; with none named, they are photos to judge."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name that the terminal cannot show must not end the run.
            stream.reconfigure(errors="backslashreplace")
    # Pillow warns of faults in metadata that judging does not use.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    # Else Windows takes up to minutes to open some webcams. OpenCV reads it on import.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    try:
        _run(sys.argv[1:])
    except KeyboardInterrupt:
        leave(INTERRUPTED)
    except OSError as error:
        say(f"sockcheck: {error}")
        leave(FAILED)
    except Exception:
        # Python's own status for a crash is 1, which a script would read as an odd pair.
        sys.excepthook(*sys.exc_info())
        sys.exit(FAILED)


def _run(arguments: list[str]) -> None:
    for name, command in COMMANDS.items():
        if arguments[: len(name.split())] == name.split():
            return _invoke(command.module, f"sockcheck {name}", arguments[len(name.split()) :])
    if arguments and (family := _listing(f"{arguments[0]} ")):
        asked = arguments[1:] in (["--help"], ["-h"])
        print(f"Usage: sockcheck {arguments[0]} ...\n\n{family}", file=sys.stdout if asked else sys.stderr)
        sys.exit(0 if asked else FAILED)
    return _invoke(
        "judge", "sockcheck", arguments, f"\b\nOther commands, each with its own --help:\n{_listing()}"
    )


def _invoke(module: str, name: str, arguments: list[str], epilog: str | None = None) -> None:
    import typer

    command = import_module(f"sockcheck.cli.{module}").command
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.command(context_settings={"help_option_names": ["-h", "--help"]}, epilog=epilog)(
        _stoppable()(command)
    )
    app(arguments, prog_name=name)


def _listing(prefix: str = "") -> str:
    return "\n".join(
        f"  {name:13}{command.summary}" for name, command in COMMANDS.items() if name.startswith(prefix)
    )


@contextmanager
def _stoppable() -> Iterator[None]:
    """Typer would turn Ctrl-C into an ordinary exit, in which a second Ctrl-C prints tracebacks."""
    try:
        yield
    except KeyboardInterrupt:
        leave(INTERRUPTED)
