"""What only a person can say about some socks, and what each answer teaches."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from sockcheck.vision.known.matcher import Matcher
from sockcheck.vision.known.socks import Known, KnownSock


@dataclass(frozen=True, eq=False)
class SockQuestion:
    """Whether `socks` that look `odd` are a true pair, or whether they are the `same` as those in `like`.

    `weighed` is all that was known when it was asked.
    """

    kind: Literal["odd", "same"]
    socks: Known
    like: Known
    if_yes: Known
    if_no: Known
    weighed: Known

    @cached_property
    def id(self) -> str:
        """The same each time that the same pictures are asked about, so that a flag can answer."""
        return hashlib.sha256(b"".join(sock.png for sock in (*self.like, *self.socks))).hexdigest()[:8]

    def taught(self, yes: bool, known: Sequence[KnownSock]) -> Known:
        """The socks to add, which are none if somebody has learnt them while the question was open."""
        socks, saved = self.if_yes if yes else self.if_no, {sock.id for sock in known}
        lessons = {sock.lesson for sock in (*self.weighed, *socks)}
        meanwhile = tuple(sock for sock in known if sock.box and sock.lesson not in lessons)
        matcher = Matcher([sock.description for sock in socks], meanwhile)
        if all(matcher.assign([sock.pair for sock in meanwhile])):
            return ()
        return tuple(sock for sock in socks if sock.id not in saved)
