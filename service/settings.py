"""How a service is started, and how starting can fail."""

from dataclasses import dataclass
from pathlib import Path

from sockcheck.camera.address import Address
from sockcheck.vision.refusal import Refusal

KNOWN_FILE = "known-socks.json"
"""In the data folder."""
EVENING_S = 12 * 3600
"""So long does a restart let phones back in, and so long does a phone keep its cookie."""


class StartError(Refusal):
    """The service cannot start."""


@dataclass(frozen=True)
class Settings:
    """Port 0 is any free one. `network_address` is what phones connect to; None finds it.

    `allow_origins` are web apps that may call the service, and `allow_hosts` the names of reverse proxies.
    """

    host: str
    port: int
    data_dir: Path
    camera: Address | None = None
    network_address: str | None = None
    allow_origins: tuple[str, ...] = ()
    allow_hosts: tuple[str, ...] = ()
    known: Path | None = None
    """The file of known socks, if it is not the one in the data folder."""
