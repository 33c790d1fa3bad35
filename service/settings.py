"""How a service is started, and how starting can fail."""

from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000


class StartError(Exception):
    """The service cannot start. The message is one line that names the cause."""


@dataclass(frozen=True)
class Settings:
    """Port 0 is any free one. `network_address` is what phones connect to; None finds it.

    `allow_origins` are web apps that may call the service, and `allow_hosts` the names of reverse proxies.
    """

    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    data_dir: Path = field(default_factory=lambda: user_data_path("sockcheck", appauthor=False))
    camera: str | None = None
    network_address: str | None = None
    allow_origins: tuple[str, ...] = ()
    allow_hosts: tuple[str, ...] = ()
    known: Path | None = None
    """The file of known socks, if it is not the one in the data folder."""

    @property
    def known_file(self) -> Path:
        return self.known or self.data_dir / "known-socks.json"
