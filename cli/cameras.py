"""`sockcheck cameras`: the cameras, and what they really deliver."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from sockcheck.cli.options import CAMERA, data_dir_option, data_folder
from sockcheck.cli.output import say, show


@click.command(short_help="List the cameras, with the size and rate of each.")
@click.option("--camera", metavar=CAMERA, help="Measure this one instead of every device.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each camera.")
@click.option(
    "--trust", metavar="FINGERPRINT", help="Trust the camera's own certificate, if it has this one."
)
@data_dir_option
def cameras(camera: str | None, as_json: bool, trust: str | None, data_dir: Path | None) -> None:
    """List this computer's cameras, with the size and rate that each delivers now."""
    from sockcheck.camera.devices import list_devices, measure
    from sockcheck.cli.camera_access import camera_named

    address = None if camera is None else camera_named(camera, data_folder(data_dir), trust)
    deliveries = list_devices() if address is None else [measure(address)]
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
