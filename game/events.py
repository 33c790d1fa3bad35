"""Everything that can happen in a game.

Saved games are lists of these, field for field. Add events and optional fields; rename and remove nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal, dataclass_transform

from pydantic.alias_generators import to_snake

from sockcheck.game.round.overview import WholeTable
from sockcheck.game.round.spread import Laid, Ruling, Spread
from sockcheck.game.rules.scoring import Count
from sockcheck.game.rules.setup import Setup

TryVerdict = Literal["match", "odd", "unsure"]


@dataclass_transform(frozen_default=True)
class Event:
    """Each kind is a frozen dataclass. It is saved under its class's name, as in `game_started`."""

    kind: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls.kind = to_snake(cls.__name__)
        dataclass(frozen=True)(cls)


class GameStarted(Event):
    """Always the first event."""

    setup: Setup


class SeatsTaken(Event):
    """Who sits where under the camera, by the seat's number."""

    seats: Mapping[str, int]


class StarterChosen(Event):
    """The table chose among the candidates."""

    player: str


class AgesTold(Event):
    """In each couple of names, the first player is older than the second."""

    elders: tuple[tuple[str, str], ...]


class Grabbed(Event):
    """Searching has stopped. `grabber` is None when nobody could grab."""

    grabber: str | None


class PairsLaid(Event):
    """A player's socks were counted, replacing any earlier count in this round."""

    player: str
    spread: Spread


class TablePhotographed(Event):
    """One photo shows everyone's pairs. It replaces an earlier one, with all that was taken from that."""

    overview: WholeTable


class ClusterGiven(Event):
    """A person said whose a cluster is; None leaves it out."""

    cluster: str
    player: str | None


class ClusterSplit(Event):
    """A person made these pairs or singles of a cluster into a `new` one."""

    cluster: str
    new: str
    pairs: tuple[str, ...]


class PairAdded(Event):
    """A person added a pair that was missed."""

    player: str
    pair: Laid


class PairRuled(Event):
    """A person decided on a pair or single; None hands it back to the camera."""

    player: str
    pair: str
    ruling: Ruling | None


class PairRemoved(Event):
    """A person took a pair or single out of the count."""

    player: str
    pair: str


class CountConfirmed(Event):
    """A person said that these are all this player's pairs, and theirs alone."""

    player: str


class RoundHeld(Event):
    """The round is to be scored as soon as its questions are answered."""


class RoundCleared(Event):
    """The open round starts afresh."""


class RoundScored(Event):
    """The final counts. `typed` means that they were given outright, not taken from the open round."""

    grabber: str | None
    counts: Mapping[str, Count]
    typed: bool


class DeciderTried(Event):
    """A player laid a pair in the decider. `spread` is None when a person gave the verdict."""

    player: str
    verdict: TryVerdict
    spread: Spread | None = None


class Undone(Event):
    """The last scored round, or the last try in the decider, was taken back."""


class RematchStarted(Event):
    """The table went on to the game with this id."""

    game: str


class GameResumed(Event):
    """The table came back to this game from another."""
