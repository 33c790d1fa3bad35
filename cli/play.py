"""`sockcheck play`: the service, with its page opened in the browser."""

import threading
import webbrowser

from sockcheck.cli.output import show
from sockcheck.cli.serve import serving


def _open_page(url: str) -> None:
    def open_browser() -> None:
        if not webbrowser.open(url):
            show(f"No browser could be started. Open {url} in one.")

    # Some browsers return only when they are closed.
    threading.Thread(target=open_browser, daemon=True).start()


command = serving("Play a game: start the service and open its page in the browser.", _open_page)
