"""What lies in front of one player: what the camera saw, and what people said about it."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from sockcheck.game.round.geometry import Box
from sockcheck.game.rules.scoring import Count

Verdict = Literal["match", "odd", "unsure", "single", "stacked", "ignored"]
"""`single` is one sock alone, `stacked` one with signs of a hidden second, and `ignored` does not count."""
Ruling = Literal["match", "odd", "single", "ignored"]
Mistrust = Literal["empty_photo", "poor_photo", "missed_pair", "whole_table", "grouping", "left_over"]
"""Why a picture may not show exactly this player's pairs."""
Source = Literal["photo", "camera", "typed"]


@dataclass(frozen=True)
class Flaw:
    """Where and how the two socks of an odd pair differ."""

    where: str
    what: str
    text: str
    colours: tuple[str, ...] = ()
    kind: str | None = None
    """Which sentence `text` is. Games from before version 0.3.0 lack it."""


@dataclass(frozen=True)
class Uncertainty:
    """Why the camera is unsure of a pair: a warning's code, or "look_alike" with the place to compare."""

    code: str
    text: str
    where: str


@dataclass(frozen=True)
class Laid:
    """A pair, or a single sock. A person's `ruling` beats what was `seen`, which is None if they added it.

    `socks` holds the ids that the socks have in the report on the spread's photo; a stack in which no sock
    could be made out has none. `box` says where it lies; version 0.1.0 saved that only for such a stack.
    """

    id: str
    seen: Verdict | None = None
    ruling: Ruling | None = None
    score: float | None = None
    flaws: tuple[Flaw, ...] = ()
    socks: tuple[int, ...] = ()
    box: Box | None = None
    disputed: bool = False
    """It may be another player's."""
    reason: Uncertainty | None = None

    @property
    def verdict(self) -> Verdict:
        """The verdict that counts."""
        return self.ruling or self.seen or "unsure"


@dataclass(frozen=True)
class Remark:
    """A warning that came with a photo."""

    code: str
    text: str


@dataclass(frozen=True)
class Spread:
    """One player's socks. `confirmed` means that a person has said that these are all their pairs."""

    source: Source
    laid: tuple[Laid, ...] = ()
    confirmed: bool = False
    photo: str | None = None
    remarks: tuple[Remark, ...] = ()
    mistrust: Mistrust | None = None
    perhaps: tuple[Laid, ...] = ()
    """What may be theirs too: others' disputed pairs, and places where a pair may have been missed."""

    @property
    def in_question(self) -> Mistrust | None:
        """Why the count as a whole needs a person's word, until they have given it."""
        return None if self.confirmed else self.mistrust

    @property
    def is_disputed(self) -> bool:
        """Whether it is still open which pairs are theirs and which another player's."""
        disputed = self.mistrust == "grouping" or any(it.disputed for it in (*self.laid, *self.perhaps))
        return disputed and not self.confirmed

    @property
    def untouched(self) -> bool:
        """Whether the camera over the table saw all of it, and nobody has had a say."""
        return self.source == "camera" and not self.confirmed and not any(it.ruling for it in self.laid)

    @property
    def pairs(self) -> tuple[Laid, ...]:
        """All but the single socks, and what was taken out of the count."""
        return tuple(laid for laid in self.laid if laid.verdict in ("match", "odd", "unsure"))

    @property
    def count(self) -> Count:
        """The pairs that are firmly correct and firmly odd."""
        verdicts = [laid.verdict for laid in self.laid]
        return Count(verdicts.count("match"), verdicts.count("odd"))

    @property
    def doubts(self) -> tuple[Laid, ...]:
        """The unsure pairs, and the singles that might be two socks."""
        return tuple(it for it in self.laid if it.ruling is None and it.verdict not in ("match", "odd"))

    def without(self, ids: Collection[str]) -> "Spread":
        return replace(self, laid=tuple(laid for laid in self.laid if laid.id not in ids))


NOTHING = Spread("typed")
"""The spread of a player whom nobody has counted."""


def typed_spread(count: Count) -> Spread:
    """Pairs that people counted, so there is nothing to ask about them."""
    verdicts = [True] * count.correct + [False] * count.odd
    return Spread("typed", tuple(map(typed_pair, verdicts)), confirmed=True)


def typed_pair(match: bool) -> Laid:
    """A pair that only a person has seen."""
    return Laid(new_id(), ruling="match" if match else "odd")


def stack_at(box: Box) -> Laid:
    """Socks that could not be made out, and may be a pair."""
    return Laid(new_id(), "stacked", box=box)


def new_id() -> str:
    # Random, so that a late tap on a pair from before a retake cannot land on another pair.
    return secrets.token_hex(4)
