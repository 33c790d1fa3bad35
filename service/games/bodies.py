"""What the routes accept. Types are strict and unknown fields are refused, so a typo cannot cost a peg."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from sockcheck.game.round.spread import Ruling
from sockcheck.game.rules.scoring import Count
from sockcheck.game.rules.setup import FEWEST_PLAYERS, MOST_PLAYERS, PAIRS_TO_GRAB, Player, Scoring, Setup

LONGEST_NAME = 100
"""Characters: room for any name, however it is written, but not for a story."""
MOST_PAIRS = 99
"""Four times the boxed game's pairs; more is a slip of the finger."""

Name = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME)]
Pairs = Annotated[int, Field(ge=0, le=MOST_PAIRS)]
SeenRound = Annotated[
    int | None, Field(description="The game's `round` as last seen; 409 if it has moved on.")
]
SeenVersion = Annotated[
    int | None, Field(description="The game's `version` as last seen; 409 if it has changed.")
]
Grabber = Annotated[Name | None, Field(description="Null when nobody grabbed.", examples=["Fox"])]


class _Body(BaseModel, extra="forbid", strict=True):
    pass


def _example(**example: Any) -> ConfigDict:
    """For a body of which `/docs` could not make a good example from its fields."""
    return ConfigDict(json_schema_extra={"examples": [example]})


class NewPlayer(_Body):
    """A player. Only the name is needed."""

    model_config = _example(name="Fox", picture="fox")

    name: Name
    picture: Name | None = Field(None, description="Any short text; the page keeps its picture's id here.")
    target: int = Field(PAIRS_TO_GRAB, ge=1, le=PAIRS_TO_GRAB, description="Lower for a young child.")
    age_rank: int | None = Field(None, ge=1, le=MOST_PLAYERS, description="1 is the oldest.")
    matching_socks: bool = Field(False, description="Whether they wear matching socks today.")
    foot_size: float | None = Field(None, gt=0, le=1000, description="In any unit that all players share.")


class NewGame(_Body):
    """The players and options."""

    model_config = _example(players=[{"name": "Fox"}, {"name": "Owl"}], scoring="standard")

    players: list[NewPlayer] = Field(min_length=FEWEST_PLAYERS, max_length=MOST_PLAYERS)
    scoring: Scoring = "standard"
    one_sock_less: bool = Field(False, description="After each round one sock goes back in the box.")
    starter: Name | None = Field(None, description="Who starts, if the table has already settled it.")
    follows: Name | None = Field(None, description="A game whose devices should move on to this one.")

    def setup(self) -> Setup:
        """The same, as the rules take it."""
        players = tuple(Player(**player.model_dump()) for player in self.players)
        return Setup(players, self.scoring, self.one_sock_less, self.starter)


class TypedCount(_Body):
    """The pairs in front of one player."""

    model_config = _example(correct=3, odd=1)

    correct: Pairs = 0
    odd: Pairs = 0

    def count(self) -> Count:
        """The same, as the rules take it."""
        return Count(self.correct, self.odd)


class CountChange(_Body):
    """New numbers for one player's pairs. One that is left out stays as it is."""

    model_config = _example(correct=4)

    correct: Pairs | None = None
    odd: Pairs | None = None


class TypedRound(_Body):
    """A whole round, counted by people."""

    model_config = _example(grabber="Fox", pairs={"Fox": {"correct": 5}, "Owl": {"correct": 3, "odd": 1}})

    grabber: Grabber = None
    pairs: dict[Name, TypedCount] = Field(description="By name. A player who is left out has none.")
    round: SeenRound = None


class GrabberChoice(_Body):
    """Who grabbed the monster."""

    grabber: Grabber


class LateGrabber(_Body):
    """Who grabbed the monster, unless that has been said."""

    grabber: Grabber = None


class StarterChoice(_Body):
    """One of the game's `starter_candidates`."""

    player: Name = Field(examples=["Owl"])


class SeatChoice(_Body):
    """Each player's seat under the camera, by name. A player who is left out has none."""

    model_config = _example(seats={"Fox": 0, "Owl": 1})

    seats: dict[Name, Annotated[int, Field(ge=0, lt=MOST_PLAYERS)]]


class PairRuling(_Body):
    """A person's verdict on a pair or single."""

    ruling: Ruling | None = Field(
        description="`single` if it is one sock; `ignored` not to count it; null to follow the camera again."
    )


class ClusterOwner(_Body):
    """Whose a cluster is."""

    player: Name | None = Field(description="Null leaves it out.", examples=["Fox"])


class ClusterOwners(_Body):
    """Whose some clusters are, by their ids."""

    model_config = _example(players={"41d79f2c": "Fox", "c07a93d4": None})

    players: dict[Name, Name | None] = Field(max_length=MOST_PAIRS)


class ClusterPart(_Body):
    """Some of a cluster's pairs or singles, by their ids."""

    model_config = _example(pairs=["9f2c41d7"])

    pairs: list[Name] = Field(max_length=MOST_PAIRS)


class NewPair(_Body):
    """A pair that the camera missed."""

    match: bool


class DeciderVerdict(_Body):
    """A person's verdict on the pair that a player laid in the decider."""

    model_config = _example(player="Fox", match=True)

    player: Name
    match: bool
    version: SeenVersion = None


class Undo(_Body):
    """Guards against undoing twice what two people both saw."""

    model_config = _example(round=2)

    round: SeenRound = None
    version: SeenVersion = None
