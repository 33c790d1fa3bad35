"""The `sockcheck` command. Its modules import OpenCV and the models only once a command runs."""

import io
import os
import sys
import warnings

import click

from sockcheck.cli import calibrate, cameras, judge, known, learn, printouts, serve, watch
from sockcheck.cli.output import leave, say
from sockcheck.cli.statuses import FAILED, INTERRUPTED
from sockcheck.runtime import MissingRuntimeError, naming_the_runtime
from sockcheck.vision.refusal import Refusal

COMMANDS = click.Group(
    commands=[
        serve.play,
        serve.serve,
        watch.watch,
        learn.learn,
        known.known,
        cameras.cameras,
        calibrate.calibrate,
        printouts.printouts,
    ]
)
_DETAILS = """The score is the chance that a pair matches, and "where" names the ninth of the photo that it
lies in. `python -m sockcheck` works in the same way as `sockcheck`.

A folder stands for the images in it, by name, except hidden files and *.checked.jpg.
Write a file that has the name of a command as ./play.

--annotate takes a .jpg, .png or .webp file, or a folder for NAME.checked.jpg. With several photos, out.jpg
becomes out-NAME.jpg, and a name that is taken gets a number. The variable SOCKCHECK_MODELS does what --models
does, for every command.

With several photos, the status is the first of 2, 1, 3 and 0 that any gives, and one that fails does not stop
the others. Any other failure is 2 as well, Ctrl-C is 130, and a closed pipe is 141."""
judge.judge.epilog = f"{_DETAILS}\n\n\b\nOther commands, each with its own --help:\n" + "\n".join(
    f"  {name:11}{command.get_short_help_str(80)}" for name, command in COMMANDS.commands.items()
)


def main() -> None:
    """Run the command that the arguments name; with none named, they are photos to judge."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name that the terminal cannot show must not end the run.
            stream.reconfigure(errors="backslashreplace")
    # Pillow warns of faults in metadata that judging does not use, and ONNX Runtime of what we say ourselves.
    warnings.filterwarnings("ignore", module=r"PIL\.|onnxruntime\.")
    # Else Windows takes up to minutes to open some webcams. OpenCV reads it on import.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    try:
        with naming_the_runtime():
            leave(_run(sys.argv[1:]))
    except (KeyboardInterrupt, click.Abort):
        leave(INTERRUPTED)
    except Refusal as refusal:
        say(str(refusal))
        leave(FAILED)
    except (OSError, MissingRuntimeError) as error:
        say(f"sockcheck: {error}")
        leave(FAILED)
    except Exception:
        sys.excepthook(*sys.exc_info())
        sys.exit(FAILED)


def _run(arguments: list[str]) -> int:
    """The exit status. Click's own `main` gives 1 for Ctrl-C, as Python does for a crash: an odd pair."""
    command = COMMANDS if arguments and arguments[0] in COMMANDS.commands else judge.judge
    try:
        with command.make_context("sockcheck", arguments, help_option_names=["-h", "--help"]) as context:
            return command.invoke(context) or 0
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.UsageError as error:
        error.show()
        return FAILED
