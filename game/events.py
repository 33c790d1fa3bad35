"""Everything that can happen in a game.

Saved games are lists of these, field for field. Add events and optional fields; rename and remove nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from sockcheck.game.round.overview import Overview
from sockcheck.game.round.spread import Laid, Ruling, Spread
from sockcheck.game.rules.scoring import Count
from sockcheck.game.rules.setup import Setup

TryVerdict = Literal["match", "odd", "unsure"]


@dataclass(frozen=True)
class GameStarted:
    """Always the first event."""

    setup: Setup
    kind: Literal["game_started"] = "game_started"


@dataclass(frozen=True)
class SeatsTaken:
    """Who sits where under the camera, by the seat's number."""

    seats: Mapping[str, int]
    kind: Literal["seats_taken"] = "seats_taken"


@dataclass(frozen=True)
class StarterChosen:
    """The table chose among the candidates."""

    player: str
    kind: Literal["starter_chosen"] = "starter_chosen"


@dataclass(frozen=True)
class AgesTold:
    """In each couple of names, the first player is older than the second."""

    elders: tuple[tuple[str, str], ...]
    kind: Literal["ages_told"] = "ages_told"


@dataclass(frozen=True)
class Grabbed:
    """Searching has stopped. `grabber` is None when nobody could grab."""

    grabber: str | None
    kind: Literal["grabbed"] = "grabbed"


@dataclass(frozen=True)
class PairsLaid:
    """A player's socks were counted, replacing any earlier count in this round."""

    player: str
    spread: Spread
    kind: Literal["pairs_laid"] = "pairs_laid"


@dataclass(frozen=True)
class TablePhotographed:
    """One photo shows everyone's pairs. It replaces an earlier one, with all that was taken from that."""

    overview: Overview
    kind: Literal["table_photographed"] = "table_photographed"


@dataclass(frozen=True)
class ClusterGiven:
    """A person said whose a cluster is; None leaves it out."""

    cluster: str
    player: str | None
    kind: Literal["cluster_given"] = "cluster_given"


@dataclass(frozen=True)
class ClusterSplit:
    """A person made these pairs or singles of a cluster into a `new` one."""

    cluster: str
    new: str
    pairs: tuple[str, ...]
    kind: Literal["cluster_split"] = "cluster_split"


@dataclass(frozen=True)
class PairAdded:
    """A person added a pair that was missed."""

    player: str
    pair: Laid
    kind: Literal["pair_added"] = "pair_added"


@dataclass(frozen=True)
class PairRuled:
    """A person decided on a pair or single; None hands it back to the camera."""

    player: str
    pair: str
    ruling: Ruling | None
    kind: Literal["pair_ruled"] = "pair_ruled"


@dataclass(frozen=True)
class PairRemoved:
    """A person took a pair or single out of the count."""

    player: str
    pair: str
    kind: Literal["pair_removed"] = "pair_removed"


@dataclass(frozen=True)
class CountConfirmed:
    """A person said that these are all this player's pairs, and theirs alone."""

    player: str
    kind: Literal["count_confirmed"] = "count_confirmed"


@dataclass(frozen=True)
class RoundHeld:
    """The round is to be scored as soon as its questions are answered."""

    kind: Literal["round_held"] = "round_held"


@dataclass(frozen=True)
class RoundCleared:
    """The open round starts afresh."""

    kind: Literal["round_cleared"] = "round_cleared"


@dataclass(frozen=True)
class RoundScored:
    """The final counts. `typed` means that they were given outright, not taken from the open round."""

    grabber: str | None
    counts: Mapping[str, Count]
    typed: bool
    kind: Literal["round_scored"] = "round_scored"


@dataclass(frozen=True)
class DeciderTried:
    """A player laid a pair in the decider. `spread` is None when a person gave the verdict."""

    player: str
    verdict: TryVerdict
    spread: Spread | None = None
    kind: Literal["decider_tried"] = "decider_tried"


@dataclass(frozen=True)
class Undone:
    """The last scored round, or the last try in the decider, was taken back."""

    kind: Literal["undone"] = "undone"


@dataclass(frozen=True)
class RematchStarted:
    """The table went on to the game with this id."""

    game: str
    kind: Literal["rematch_started"] = "rematch_started"


@dataclass(frozen=True)
class GameResumed:
    """The table came back to this game from another."""

    kind: Literal["game_resumed"] = "game_resumed"


Event = (
    GameStarted
    | SeatsTaken
    | StarterChosen
    | AgesTold
    | Grabbed
    | PairsLaid
    | TablePhotographed
    | ClusterGiven
    | ClusterSplit
    | PairAdded
    | PairRuled
    | PairRemoved
    | CountConfirmed
    | RoundHeld
    | RoundCleared
    | RoundScored
    | DeciderTried
    | Undone
    | RematchStarted
    | GameResumed
)
