"""`sockcheck serve`, and `sockcheck play`, which also opens the page."""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from sockcheck.cli.options import CAMERA, data_dir_option, data_folder, known_option
from sockcheck.cli.output import show

_EXITS = "Ctrl-C ends it with 0. It exits with 2 if the port is taken or the data folder cannot be used."


def _serving(name: str, summary: str, on_ready: Callable[[str], object]) -> click.Command:
    """A command that serves until Ctrl-C. `on_ready` gets the page's address and must not block."""

    @click.command(name, help=summary, epilog=_EXITS, context_settings={"show_default": True})
    @click.option(
        "--host",
        default="127.0.0.1",
        help="The address to listen on. Any other, such as 0.0.0.0, lets in phones that have the token.",
    )
    @click.option(
        "--port", type=click.IntRange(0, 65535), default=8000, help="The port to listen on; 0 takes any."
    )
    @data_dir_option
    @click.option("--camera", metavar=CAMERA, help="A camera over the table.")
    @click.option("--network-address", help="This computer's address for phones, if the one found is wrong.")
    @click.option(
        "--allow-origin",
        multiple=True,
        metavar="ORIGIN",
        help="Let this web app, such as https://app.example, call the service. May be repeated.",
    )
    @click.option(
        "--allow-host",
        multiple=True,
        metavar="NAME",
        help="Answer a reverse proxy under this name. May be repeated. A proxy on this computer needs no "
        "token, so it must check who is calling.",
    )
    @known_option
    def command(
        host: str,
        port: int,
        data_dir: Path | None,
        camera: str | None,
        network_address: str | None,
        allow_origin: tuple[str, ...],
        allow_host: tuple[str, ...],
        known: Path | None,
    ) -> None:
        from sockcheck.cli.camera_access import camera_named
        from sockcheck.service.http.addresses import EVERYWHERE
        from sockcheck.service.http.guests import host_named, origin_named
        from sockcheck.service.server import serve
        from sockcheck.service.settings import Settings

        def ready(url: str, phone_link: str | None) -> None:
            show(f"sockcheck is at {url} (API: {url}/docs). Ctrl-C stops it.")
            if phone_link is not None:
                _show_link(phone_link)
            # Bound to one outward address, even this computer's own browser needs the token.
            on_ready(url if phone_link is None or host in EVERYWHERE else phone_link)

        folder = data_folder(data_dir)
        guests = tuple(map(origin_named, allow_origin)), tuple(map(host_named, allow_host))
        address = None if camera is None else camera_named(camera, folder)
        with suppress(KeyboardInterrupt):
            serve(Settings(host, port, folder, address, network_address, *guests, known), ready)

    return command


def _show_link(link: str) -> None:
    import segno

    show(f"Phones on the home network: {link}")
    if sys.stdout.isatty():
        segno.make_qr(link).terminal(compact=sys.stdout.encoding.lower() == "utf-8")


def _open_page(url: str) -> None:
    import webbrowser

    def open_browser() -> None:
        if not webbrowser.open(url):
            show(f"No browser could be started. Open {url} in one.")

    # Some browsers return only when they are closed.
    threading.Thread(target=open_browser, daemon=True).start()


play = _serving("play", "Play a game: start the service and open its page.", _open_page)
serve = _serving("serve", "Start the HTTP service, which judges photos and scores games.", lambda _: None)
