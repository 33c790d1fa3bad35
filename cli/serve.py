"""`sockcheck serve`, whose options `sockcheck play` shares."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from sockcheck.cli.options import KnownFile
from sockcheck.cli.output import fail, leave, show
from sockcheck.service.settings import DEFAULT_HOST, DEFAULT_PORT, Settings, StartError


def serving(summary: str, on_ready: Callable[[str], object]) -> Callable[..., None]:
    """A command that serves until Ctrl-C. `on_ready` gets the page's address and must not block."""

    def command(
        host: Annotated[
            str, typer.Option(help="The address to listen on. 0.0.0.0 lets in phones that have the token.")
        ] = DEFAULT_HOST,
        port: Annotated[
            int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes any free one.")
        ] = DEFAULT_PORT,
        data_dir: Annotated[
            Path | None, typer.Option(help="Where games are saved. [default: your data folder]")
        ] = None,
        camera: Annotated[
            str | None, typer.Option(metavar="INDEX|FILE|URL", help="A camera over the table.")
        ] = None,
        network_address: Annotated[
            str | None,
            typer.Option(help="This computer's address for phones, if the one that is found is wrong."),
        ] = None,
        allow_origin: Annotated[
            list[str] | None,
            typer.Option(metavar="ORIGIN", help="Let this web app call the service. May be repeated."),
        ] = None,
        allow_host: Annotated[
            list[str] | None,
            typer.Option(metavar="NAME", help="Answer a reverse proxy under this name. May be repeated."),
        ] = None,
        known: KnownFile = None,
    ) -> None:
        folder = Settings().data_dir if data_dir is None else data_dir.expanduser()
        guests = tuple(allow_origin or ()), tuple(allow_host or ())
        _run(Settings(host, port, folder, camera, network_address, *guests, known), on_ready)

    command.__doc__ = summary
    return command


def _run(settings: Settings, on_ready: Callable[[str], object]) -> None:
    from sockcheck.service.lan.addresses import EVERYWHERE
    from sockcheck.service.server import serve

    def ready(url: str, phone_link: str | None) -> None:
        show(f"sockcheck is at {url} (API: {url}/docs). Ctrl-C stops it.")
        if phone_link is not None:
            _show_link(phone_link)
        # Bound to one outward address, even this computer's own browser needs the token.
        on_ready(url if phone_link is None or settings.host in EVERYWHERE else phone_link)

    try:
        with suppress(KeyboardInterrupt):
            serve(settings, ready)
    except StartError as error:
        fail(str(error))
    leave(0)


def _show_link(link: str) -> None:
    import segno

    show(f"Phones on the home network: {link}")
    if sys.stdout.isatty():
        segno.make_qr(link).terminal(compact=sys.stdout.encoding.lower() == "utf-8")


command = serving(
    "Start the HTTP service: it judges photos, scores games and serves the page.", lambda _: None
)
