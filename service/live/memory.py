"""What a restarted service needs to take up its camera, the seating and the game again."""

import logging
import re
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from sockcheck.camera.address import Address, parse_address, without_secrets
from sockcheck.service.live.browser import BROWSER, browser_address
from sockcheck.storage.files import write_whole

FILE = "camera.json"
# Cameras take credentials under any key, so only values under these keys are known to be harmless.
_SETTING = re.compile(
    r"(?<=[?&])(?:action|camera|channel|codec|compression|format|fps|framerate|height|mode|profile|quality"
    r"|res|resolution|rotation|size|stream|subtype|transportmode|type|videocodec|width)=[\w.-]*(?=&|$)",
    re.IGNORECASE,
)

log = logging.getLogger(__name__)


class Memory(BaseModel, frozen=True):
    """`source` is null for a stream that may have a password, which is never written down."""

    version: Literal[1, 2] = 2
    source: str | None = None
    sitters: tuple[str | None, ...] = ()
    game: str | None = None


def source_to_keep(address: Address) -> str | None:
    """What names this camera at the next start. A video is not kept, as it would play its socks again."""
    target = address.name if address.kind == "browser" else str(address.target)
    rest = _SETTING.sub("", target)
    return None if address.is_video or without_secrets(rest) != rest else target


def kept_address(memory: Memory) -> Address | None:
    """Raises `CameraError` if the source no longer names a camera."""
    if memory.source is None:
        return None
    address = browser_address() if memory.source == BROWSER else parse_address(memory.source)
    return address if source_to_keep(address) else None


def recall(data_dir: Path) -> Memory:
    """Nothing is lost without the file but a few taps."""
    try:
        return Memory.model_validate_json((data_dir / FILE).read_bytes())
    except (OSError, ValidationError):
        return Memory()


def remember(data_dir: Path, memory: Memory) -> None:
    try:
        write_whole(data_dir / FILE, memory.model_dump_json().encode() + b"\n", private=True)
    except OSError as error:
        log.warning("The camera and its game will not outlast a restart: %s.", error.strerror)
