"""A learnt sock is its cut-out. All else is derived from that, so it outlasts any change of the networks."""

import secrets
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.describe.cutout import CORNERS, DETAIL, HEIGHT, WIDTH, Cutout
from sockcheck.vision.describe.description import Description
from sockcheck.vision.find.scene import PARTS, FoundSock

RIM = 5
"""Pixels across the brush that widens a sock's mask, so that its blurred edge keeps its true colours."""
BACKDROP = 128


def new_id() -> str:
    """For a sock, a pair or a lesson."""
    return secrets.token_hex(4)


@dataclass(frozen=True)
class KnownSock:
    """One picture of a sock of the learnt pair `pair`. `png` shows it cuff up, and is transparent elsewhere.

    Socks that were learnt from one photo share a `lesson`. One that has none is only a further picture of a
    sock, as from an overrule, and is not counted when the box is checked.
    """

    id: str
    pair: str
    cloth: bool
    png: bytes
    lesson: str | None = None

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
    return KnownSock(
        new_id(), pair, cutout.sock.cloth > 0.5, cv2.imencode(".png", picture)[1].tobytes(), lesson
    )
