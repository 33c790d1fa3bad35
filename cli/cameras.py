"""`sockcheck cameras`: the cameras, and what they really deliver."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from sockcheck.cli.output import fail, say, show


def command(
    camera: Annotated[
        str | None, typer.Option(metavar="INDEX|FILE|URL", help="Measure this one instead of every device.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each camera.")] = False,
) -> None:
    """List this computer's cameras, with the size and rate that each delivers now."""
    from sockcheck.camera.address import CameraError, parse_address
    from sockcheck.camera.devices import list_devices, measure

    try:
        cameras = list_devices() if camera is None else [measure(parse_address(camera))]
    except CameraError as error:
        fail(error.text)
    found = False
    for one in cameras:
        found = True
        delivers = f"{one.image.width} x {one.image.height}, {one.frames_per_second:g} frames a second"
        line = f"--camera {one.source}  {delivers}  {one.name}".rstrip()
        show(json.dumps(asdict(one)) if as_json else line)
    if not found:
        say(
            "No camera gives a picture. Plug one in, and allow this terminal to use it; or see it work "
            "without one: sockcheck watch --camera sample"
        )
