"""`sockcheck PHOTO...`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from sockcheck import samples
from sockcheck.cli.destinations import DestinationError, destinations
from sockcheck.cli.inputs import STDIN, expand
from sockcheck.cli.options import KnownFile
from sockcheck.cli.output import fail, show
from sockcheck.vision.report import Pairing


def command(
    photos: Annotated[
        list[str] | None,
        typer.Argument(metavar="PHOTO...", help="A photo, a folder of photos, or - for standard input."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each photo.")] = False,
    pairing: Annotated[
        Pairing, typer.Option(help="Pair socks as they are laid, or find the best mate for each.")
    ] = "laid",
    annotate: Annotated[
        str | None, typer.Option(metavar="PATH", help="Draw the verdicts, into this picture or folder.")
    ] = None,
    profile: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use this profile from `sockcheck calibrate`.")
    ] = None,
    known: KnownFile = None,
    sample: Annotated[
        bool, typer.Option("--sample", help="Judge the samples that come with sockcheck.")
    ] = False,
    models: Annotated[
        str | None, typer.Option(metavar="DIR", help="Load the models from this folder.")
    ] = None,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Find the socks in each photo and say which pairs are odd.

    Exits with 0 if all match, 1 for an odd pair, 2 for bad usage or an unreadable photo, and 3 if unsure
    or there are no pairs.
    """
    if version:
        from importlib import metadata

        return show(f"sockcheck {metadata.version('sockcheck')}")
    sources = expand(photos or []) + [str(photo) for photo in samples.photos() if sample]
    if not sources:
        fail("sockcheck: name a photo, or try --sample. `sockcheck --help` lists the other commands.")
    if sources.count(STDIN) > 1:
        fail("sockcheck: standard input holds one photo, so give - once.")
    try:
        pictures = None if annotate is None else destinations(annotate, sources)
    except (DestinationError, OSError) as error:
        fail(f"sockcheck: --annotate: {error}")
    if models is not None:
        os.environ["SOCKCHECK_MODELS"] = models

    # OpenCV and ONNX Runtime load here, after --help and bad usage have had their answer.
    from sockcheck.cli.batch import judge_all

    raise typer.Exit(judge_all(sources, pairing, profile, pictures, as_json=as_json, known=known))
