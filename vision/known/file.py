"""The file of known socks: JSON, with each cut-out as a PNG in Base64."""

import base64
import io
import json
import logging
import re
from collections.abc import Sequence
from dataclasses import asdict, astuple, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from PIL import Image

from sockcheck.vision.known.naming import checked_name
from sockcheck.vision.known.socks import Known, KnownSock, box_for
from sockcheck.vision.refusal import Refusal

KIND, FORMAT = "sockcheck known socks", 3
MOST_SOCKS, MOST_BYTES, MOST_SIDE = 500, 60_000_000, 512
"""Pictures in a file, what they can take up, and pixels along one."""

Entry = dict[str, Any]

_FAULTS = ValueError, KeyError, TypeError, OSError, SyntaxError, RecursionError, Image.DecompressionBombError
_IN_USE = WeakValueDictionary[tuple[object, ...], KnownSock]()
"""A sock that is read again is the same object, so that the networks need not describe it again."""
log = logging.getLogger(__name__)


class KnownError(Refusal, ValueError):
    """A file of known socks cannot be read or written."""


class Stored(NamedTuple):
    """A file's sound socks, and its entries that cannot be used."""

    socks: Known = ()
    damaged: tuple[Entry, ...] = ()


def load_known(path: Path) -> Known:
    """The file's sound socks."""
    return read_known(path).socks


def read_known(path: Path) -> Stored:
    """The file is read again only once it has changed, and its damaged socks are then named in the log."""
    try:
        status = path.stat()
        if status.st_size > MOST_BYTES:
            raise KnownError(f"{path} is too large for known socks: the limit is {MOST_BYTES // 10**6} MB.")
        return _read(path.absolute(), status.st_ino, status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise KnownError(f"The known socks in {path} cannot be read: {error.strerror}.") from None


@lru_cache(maxsize=2)
def _read(path: Path, *_version: int) -> Stored:
    with path.open("rb") as file:
        content = file.read(MOST_BYTES)
    try:
        # A stray byte within a picture must spoil only that sock.
        document = json.loads(content.decode(json.detect_encoding(content), "replace"), strict=False)
        if document["kind"] != KIND:
            raise ValueError
        later = document["format"] > FORMAT
        entries = [] if later else [{**entry} for entry in document["socks"]]
    except _FAULTS as error:
        where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise KnownError(f"{path} is damaged{where}, or is no file of known socks.") from None
    if later or len(entries) > MOST_SOCKS:
        fault = "was written by a later sockcheck" if later else f"holds more than {MOST_SOCKS} socks"
        raise KnownError(f"{path} {fault}.")
    socks, damaged = Known(), []
    for entry in _with_lessons(entries) if document["format"] == 1 else entries:
        try:
            socks += (_sock(entry),)
        except _FAULTS:
            damaged.append(entry)
            log.warning("The sock %s in %s is damaged. Learn its pair again.", label_of(entry), path)
    socks = _with_boxes(socks) if document["format"] < 3 else socks
    return Stored(tuple(_IN_USE.setdefault(astuple(sock), sock) for sock in socks), tuple(damaged))


def label_of(entry: Entry) -> str:
    """A damaged sock's id and its pair, as far as they can be read."""
    return f"{entry.get('id')!r} ({entry.get('name') or entry.get('pair')!r})"


def _sock(entry: Entry) -> KnownSock:
    png, box, name = base64.b64decode(entry["png"]), entry.get("box") or "", entry.get("name") or ""
    sock = KnownSock(entry["id"], entry["pair"], bool(entry["cloth"]), png, entry.get("lesson"))
    with Image.open(io.BytesIO(sock.png), formats=["PNG"]) as picture:
        named = all(re.fullmatch(r"[\w-]{1,40}", one) for one in (sock.id, sock.pair, sock.lesson or "-"))
        if not named or picture.mode != "RGBA" or max(picture.size) > MOST_SIDE:
            raise ValueError
        picture.verify()
    return replace(sock, box=checked_name(box) or None, name=checked_name(name))


def _with_lessons(entries: list[Entry]) -> list[Entry]:
    """Format 1 has no lessons. Its lesson, for each material, is two socks of each pair that has two."""
    pairs = [entry.get("pair") for entry in entries]
    taught = [at for at, pair in enumerate(pairs) if pairs[:at].count(pair) < 2 <= pairs.count(pair)]
    lessons = {at: "cloth" if entries[at].get("cloth") else "tiles" for at in taught}
    return [entry | {"lesson": lessons.get(at)} for at, entry in enumerate(entries)]


def _with_boxes(socks: Known) -> Known:
    """Format 2 has no boxes. Each lesson goes where it would if it were learnt now, the largest first."""
    lessons = {sock.lesson: tuple(one for one in socks if one.lesson == sock.lesson) for sock in socks}
    boxes, boxed = dict[str | None, str](), Known()
    for own in sorted((own for lesson, own in lessons.items() if lesson), key=len, reverse=True):
        boxes[own[0].lesson] = box = box_for(own, boxed)
        boxed += tuple(replace(sock, box=box) for sock in own)
    return tuple(replace(sock, box=boxes.get(sock.lesson)) for sock in socks)


def encode_known(known: Known, damaged: Sequence[Entry] = ()) -> bytes:
    """The content of a file of these socks."""
    socks = [*(asdict(sock) | {"png": base64.b64encode(sock.png).decode()} for sock in known), *damaged]
    content = json.dumps({"kind": KIND, "format": FORMAT, "socks": socks}, indent=1).encode()
    if len(socks) > MOST_SOCKS or len(content) > MOST_BYTES:
        limits = f"{MOST_SOCKS} pictures of socks, or {MOST_BYTES // 10**6} MB"
        raise KnownError(f"One file cannot hold more than {limits}. Forget some first.")
    return content
