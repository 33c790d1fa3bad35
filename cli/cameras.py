"""`sockcheck cameras`: the cameras, and what they really deliver."""

import json
from dataclasses import asdict

import click

from sockcheck.cli.options import CAMERA
from sockcheck.cli.output import fail, say, show


@click.command(short_help="List the cameras, with the size and rate of each.")
@click.option("--camera", metavar=CAMERA, help="Measure this one instead of every device.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each camera.")
def cameras(camera: str | None, as_json: bool) -> None:
    """List this computer's cameras, with the size and rate that each delivers now."""
    from sockcheck.camera.address import CameraError, parse_address
    from sockcheck.camera.devices import list_devices, measure

    try:
        deliveries = list_devices() if camera is None else [measure(parse_address(camera))]
    except CameraError as error:
        fail(error.text)
    found = False
    for one in deliveries:
        found = True
        delivers = f"{one.image.width} x {one.image.height}, {one.frames_per_second:g} frames a second"
        line = f"--camera {one.source}  {delivers}  {one.name}".rstrip()
        show(json.dumps(asdict(one)) if as_json else line)
    if not found:
        say(
            "No camera gives a picture. Plug one in, and allow this terminal to use it; or see it work "
            "without one: sockcheck watch --camera sample"
        )
