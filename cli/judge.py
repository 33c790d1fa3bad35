"""`sockcheck PHOTO...`."""

import gc
import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sockcheck import samples
from sockcheck.cli.destinations import destinations
from sockcheck.cli.inputs import STDIN, expand
from sockcheck.cli.options import PATH, known_option
from sockcheck.cli.output import fail

if TYPE_CHECKING:
    from sockcheck.vision.report import Pairing


@click.command()
@click.argument("photos", nargs=-1, metavar="PHOTO...")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each photo.")
@click.option(
    "--pairing",
    type=click.Choice(["laid", "best"]),
    default="laid",
    help="Pair socks as they are laid (the default), or find the best mate for each.",
)
@click.option("--annotate", metavar="PATH", help="Draw the verdicts, into this picture or folder.")
@click.option("--profile", type=PATH, metavar="FILE", help="Use this profile from `sockcheck calibrate`.")
@known_option
@click.option("--sample", is_flag=True, help="Judge the samples that come with sockcheck.")
@click.option("--models", metavar="DIR", help="Load the models from this folder.")
@click.version_option(package_name="sockcheck", message="sockcheck %(version)s")
def judge(
    photos: tuple[str, ...],
    as_json: bool,
    pairing: "Pairing",
    annotate: str | None,
    profile: Path | None,
    known: Path | None,
    sample: bool,
    models: str | None,
) -> int:
    """Find the socks in each photo and say which pairs are odd.

    A PHOTO is a file, a folder of photos, or - for standard input. Exits with 0 if all match, 1 for an odd
    pair, 2 for bad usage or an unreadable photo, and 3 if unsure or there are no pairs.
    """
    sources = expand(photos) + [str(photo) for photo in samples.photos() if sample]
    if not sources:
        fail("sockcheck: name a photo, or try --sample. `sockcheck --help` lists the other commands.")
    if sources.count(STDIN) > 1:
        fail("sockcheck: standard input holds one photo, so give - once.")
    pictures = None if annotate is None else destinations(annotate, sources)
    if models is not None:
        os.environ["SOCKCHECK_MODELS"] = models

    # NumPy's threads would spin for a while as it loads, on the cores that the models need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # OpenCV and ONNX Runtime load here. Importing leaves no garbage, so looking for some is a waste of time.
    gc.disable()
    from sockcheck.cli.opening import queued
    from sockcheck.vision.models.folder import load_in_background

    load_in_background()
    waiting = queued(sources)
    from sockcheck.cli.batch import judge_all

    gc.freeze()
    gc.enable()
    return judge_all(waiting, pairing, profile, pictures, as_json=as_json, known=known)
