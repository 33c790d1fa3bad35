"""A learnt sock is its cut-out. All else is derived from that, so it outlasts any change of the networks."""

import secrets
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.describe.cutout import CORNERS, DETAIL, HEIGHT, WIDTH, Cutout
from sockcheck.vision.describe.description import Description
from sockcheck.vision.find.scene import PARTS, FoundSock

RIM = 5
"""Pixels across the brush that widens a sock's mask, so that its blurred edge keeps its true colours."""
BACKDROP = 128
LEAST_BOX = 12
"""Socks. Fewer than this make no box of their own, unless a person says so."""


def new_id() -> str:
    """For a sock, a pair or a lesson."""
    return secrets.token_hex(4)


@dataclass(frozen=True)
class KnownSock:
    """One picture of a sock of the learnt pair `pair`. `png` shows it cuff up, and is transparent elsewhere.

    Pictures from one photo share a `lesson`, and those from an overrule have none. One that is in no `box`
    is only a further picture of a sock, and is not counted when a box is checked. `name` is the pair's.
    """

    id: str
    pair: str
    cloth: bool
    png: bytes
    lesson: str | None = None
    box: str | None = None
    name: str = ""

    def joining(self, other: "KnownSock") -> "KnownSock":
        """This picture, as one of the other's pair."""
        return replace(self, pair=other.pair, name=other.name)

    @cached_property
    def description(self) -> Description:
        """As the networks compare it."""
        picture = np.asarray(cv2.imdecode(np.frombuffer(self.png, np.uint8), cv2.IMREAD_UNCHANGED))
        picture = cv2.resize(picture, (int(WIDTH * DETAIL), int(HEIGHT * DETAIL)))
        small = cv2.resize(picture, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        pixels, detail = (cv2.cvtColor(one, cv2.COLOR_BGRA2RGB) for one in (small, picture))
        mask: Array = small[..., 3].astype(np.float32) / 255
        sock = FoundSock(CORNERS, np.zeros((len(PARTS), 2)), float(self.cloth))
        return Description(Cutout(sock, pixels, detail, mask, mask, np.zeros_like(mask), np.eye(3)[:2]))


Known = tuple[KnownSock, ...]


def learnt(cutout: Cutout, pair: str, lesson: str | None = None) -> KnownSock:
    """The sock alone, with nothing of the room."""
    alpha = np.round(cv2.resize(cutout.mask, cutout.detail.shape[1::-1]) * 255).astype(np.uint8)
    own = cv2.dilate(alpha, np.ones((RIM, RIM), np.uint8))[..., None] > 127
    picture = np.dstack([np.where(own, cutout.detail[..., ::-1], BACKDROP), alpha]).astype(np.uint8)
    png = cv2.imencode(".png", picture)[1].tobytes()
    return KnownSock(new_id(), pair, cutout.sock.cloth > 0.5, png, lesson)


def by_pair(socks: Iterable[KnownSock]) -> dict[str, Known]:
    """The pictures of each pair, by its id."""
    pairs = dict[str, Known]()
    for sock in socks:
        pairs[sock.pair] = (*pairs.get(sock.pair, ()), sock)
    return pairs


def boxes_in(socks: Iterable[KnownSock]) -> Counter[str]:
    """The number of socks in each box, by its name."""
    return Counter(sock.box for sock in socks if sock.box)


def renamed(known: Iterable[KnownSock], pair: str, name: str) -> Known:
    """The socks, with that name for the pair with that id."""
    return tuple(replace(sock, name=name) if sock.pair == pair else sock for sock in known)


def box_for(socks: Known, known: Known) -> str:
    """Where new socks go if nobody says: a few join the last box of their material, and more begin one."""
    alike = boxes_in(sock for sock in known if any(sock.cloth == new.cloth for new in socks))
    if alike and len(socks) < LEAST_BOX:
        return [*alike][-1]
    return next(str(number) for number in count(1) if str(number) not in boxes_in(known))
