"""The file of known socks: JSON, with each cut-out as a PNG in Base64."""

import base64
import io
import json
import re
from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from PIL import Image

from sockcheck.vision.known.socks import Known, KnownSock
from sockcheck.vision.refusal import Refusal

KIND, FORMAT = "sockcheck known socks", 2
MOST_SOCKS, MOST_BYTES, MOST_SIDE = 500, 60_000_000, 512
"""Ten boxes of socks, what their pictures can take up, and pixels along one."""

_IN_USE = WeakValueDictionary[tuple[str, str, bool, bytes, str | None], KnownSock]()
"""A sock that is read again is the same object, so that the networks need not describe it again."""


class KnownError(Refusal, ValueError):
    """A file of known socks cannot be read or written."""


def load_known(path: Path) -> Known:
    """The file's socks. It is read again only once it has changed."""
    try:
        status = path.stat()
        if status.st_size > MOST_BYTES:
            raise KnownError(f"{path} is too large for known socks: the limit is {MOST_BYTES // 10**6} MB.")
        return _read(path.absolute(), status.st_ino, status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise KnownError(f"The known socks in {path} cannot be read: {error.strerror}.") from None


@lru_cache(maxsize=2)
def _read(path: Path, *_version: int) -> Known:
    with path.open("rb") as file:
        content = file.read(MOST_BYTES)
    try:
        document = json.loads(content)
        if document["kind"] != KIND:
            raise ValueError
        later, crowded = document["format"] > FORMAT, len(document.get("socks", ())) > MOST_SOCKS
        if not (later or crowded):
            return tuple(
                map(_sock, _with_lessons(document["socks"]) if document["format"] == 1 else document["socks"])
            )
    except (
        ValueError,
        KeyError,
        TypeError,
        OSError,
        SyntaxError,
        RecursionError,
        Image.DecompressionBombError,
    ):
        raise KnownError(
            f"{path} is damaged, or is no file of known socks. Move it away to start afresh."
        ) from None
    fault = "was written by a later sockcheck" if later else f"holds more than {MOST_SOCKS} socks"
    raise KnownError(f"{path} {fault}.")


def _with_lessons(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Format 1 has no lessons. Its box, for each material, is two socks of each pair that has two."""
    sizes, counted, migrated = Counter(entry["pair"] for entry in entries), Counter[str](), []
    for entry in entries:
        counted[entry["pair"]] += 1
        in_the_box = counted[entry["pair"]] <= 2 <= sizes[entry["pair"]]
        migrated.append(entry | {"lesson": ("cloth" if entry["cloth"] else "tiles") if in_the_box else None})
    return migrated


def _sock(entry: dict[str, Any]) -> KnownSock:
    sock = KnownSock(
        entry["id"], entry["pair"], bool(entry["cloth"]), base64.b64decode(entry["png"]), entry["lesson"]
    )
    with Image.open(io.BytesIO(sock.png), formats=["PNG"]) as picture:
        named = all(
            re.fullmatch(r"[\w-]{1,40}", name)
            for name in (sock.id, sock.pair, "-" if sock.lesson is None else sock.lesson)
        )
        if not named or picture.mode != "RGBA" or max(picture.size) > MOST_SIDE:
            raise ValueError
        picture.verify()
    return _IN_USE.setdefault((sock.id, sock.pair, sock.cloth, sock.png, sock.lesson), sock)


def encode_known(known: Known) -> bytes:
    """The content of a file of these socks."""
    if len(known) > MOST_SOCKS:
        raise KnownError(f"One file cannot hold more than {MOST_SOCKS} socks. Forget some first.")
    socks = [
        {
            "id": sock.id,
            "pair": sock.pair,
            "cloth": sock.cloth,
            "lesson": sock.lesson,
            "png": base64.b64encode(sock.png).decode(),
        }
        for sock in known
    ]
    content = json.dumps({"kind": KIND, "format": FORMAT, "socks": socks}, indent=1).encode()
    if len(content) > MOST_BYTES:
        raise KnownError(
            f"One file cannot hold more than {MOST_BYTES // 10**6} MB of socks. Forget some first."
        )
    return content
