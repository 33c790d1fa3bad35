"""`sockcheck serve`."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from sockcheck.service.settings import DEFAULT_HOST, DEFAULT_PORT, Settings, StartError

Host = Annotated[
    str, typer.Option(help="The address to listen on. 0.0.0.0 lets in phones that have the token.")
]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes any free one.")]
DataDir = Annotated[Path | None, typer.Option(help="Where games are saved. [default: your data folder]")]
Camera = Annotated[str | None, typer.Option(metavar="INDEX|FILE|URL", help="A camera over the table.")]
NetworkAddress = Annotated[
    str | None, typer.Option(help="This computer's address for phones, if the one that is found is wrong.")
]


def command(
    host: Host = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    data_dir: DataDir = None,
    camera: Camera = None,
    network_address: NetworkAddress = None,
) -> None:
    """Start the HTTP service: it judges photos, scores games and serves the table page."""
    run(host, port, data_dir, camera, network_address)


def run(
    host: str,
    port: int,
    data_dir: Path | None,
    camera: str | None,
    network_address: str | None,
    on_ready: Callable[[str], object] | None = None,
) -> None:
    """Serves until Ctrl-C, and says where. `on_ready` gets the page's address and must not block."""
    from sockcheck.service.lan.addresses import EVERYWHERE
    from sockcheck.service.server import serve

    def ready(url: str, phone_link: str | None) -> None:
        print(f"sockcheck is at {url} (API: {url}/docs). Ctrl-C stops it.", flush=True)
        if phone_link is not None:
            _show_link(phone_link)
        if on_ready is not None:
            # Bound to one outward address, even this computer's own browser needs the token.
            on_ready(url if phone_link is None or host in EVERYWHERE else phone_link)

    settings = Settings(host, port, camera=camera, network_address=network_address)
    if data_dir is not None:
        settings = replace(settings, data_dir=data_dir.expanduser())
    try:
        with suppress(KeyboardInterrupt):
            serve(settings, ready)
    except StartError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(2) from error


def _show_link(link: str) -> None:
    import segno

    print(f"Phones on the home network: {link}", flush=True)
    if sys.stdout.isatty():
        segno.make_qr(link).terminal(compact=sys.stdout.encoding.lower() == "utf-8")
