"""What a camera on the network may need from a person: trust in its certificate, and its password."""

import os
from contextlib import suppress
from getpass import getpass
from pathlib import Path

import click

from sockcheck.camera.address import Address, CameraError, parse_address
from sockcheck.cli.inputs import someone_is_there
from sockcheck.cli.output import fail, say

PASSWORD_VARIABLE = "SOCKCHECK_CAMERA_PASSWORD"


def camera_named(text: str, data_dir: Path, trust: str | None = None) -> Address:
    """The address in `--camera`, ready to open. Raises `CameraError`."""
    address = parse_address(text).kept_in(data_dir)
    if address.kind == "stream":
        _settle_certificate(address, trust)
    if not address.lacks_password:
        return address
    password = os.environ.get(PASSWORD_VARIABLE)
    if password is None and someone_is_there():
        with suppress(EOFError):
            password = getpass(f"Password for {address.name}: ")
    return address if password is None else address.with_password(password)


def _settle_certificate(address: Address, trust: str | None) -> None:
    from sockcheck.camera.certificates import check_certificate

    try:
        check_certificate(address, trust)
    except CameraError as error:
        if error.fingerprint is None:
            raise
        if trust or not someone_is_there():
            how = "If it is the camera's, run `sockcheck cameras --camera URL --trust FINGERPRINT` once."
            fail(f"{error.text} {how}")
        say(error.text)
        if not click.confirm("Is that the camera's own, to be trusted from now on?", err=True):
            fail("The camera was not used, and got no password.")
        check_certificate(address, error.fingerprint)
