"""The game as the routes send it. Fields may be added; none is ever renamed or removed."""

from datetime import datetime

from pydantic import BaseModel, Field

from sockcheck.game.events import TryVerdict
from sockcheck.game.round.geometry import Box
from sockcheck.game.round.questions import QuestionKind
from sockcheck.game.round.spread import Flaw, Remark, Ruling, Source, Uncertainty, Verdict
from sockcheck.game.rules.scoring import Award, CountResult, Grab
from sockcheck.game.rules.setup import Scoring
from sockcheck.game.state import Phase, Stage


class PlayerScore(BaseModel):
    """A player and their pegs."""

    name: str = Field(examples=["Fox"])
    pegs: int = Field(examples=[2])
    picture: str | None = Field(examples=["fox"])


class PlayerDocument(PlayerScore):
    """A player, with their place in the routes and at the table."""

    index: int = Field(description="Stands for the player in paths, as a name may hold any character.")
    target: int = Field(description="The pairs that they need to grab.", examples=[5])
    age_rank: int | None
    matching_socks: bool
    foot_size: float | None
    seat: int | None = Field(description="Their seat under the camera.")


class LaidDocument(BaseModel):
    """A pair, or a single sock."""

    id: str = Field(examples=["9f2c41d7"])
    verdict: Verdict = Field(description="The one that counts: `ruling` if there is one, else `seen`.")
    seen: Verdict | None = Field(description="The camera's verdict; null if a person added the pair.")
    ruling: Ruling | None = Field(description="A person's verdict.")
    score: float | None = Field(description="The camera's chance, 0 to 1, that it matches.", examples=[0.98])
    differences: list[Flaw]
    reason: Uncertainty | None = Field(description="Why the camera was unsure, if it was.")
    socks: list[int] = Field(description="The ids of its socks in the photo's report.", examples=[[0, 1]])
    box: Box | None = Field(description="Where a stack lies that has no `socks`.")


class PhotoLinks(BaseModel):
    """Where to fetch a photo while it is in memory."""

    id: str
    image: str = Field(description="An upright JPEG, often smaller than the report's `image`.")
    report: str
    bug_report: str = Field(description="A ZIP of the full-size photo and its report.")


class SpreadDocument(BaseModel):
    """What lies in front of one player."""

    player: str = Field(examples=["Fox"])
    source: Source | None = Field(description="Null while nobody has counted this player's pairs.")
    correct: int = Field(examples=[5])
    odd: int
    pairs: list[LaidDocument]
    singles: list[LaidDocument]
    ignored: list[LaidDocument] = Field(description="What a person took out of the count by a ruling.")
    confirmed: bool = Field(description="A person has said that these are all the player's pairs.")
    photo: PhotoLinks | None = Field(description="Null if there was none, or it has left memory.")
    warnings: list[Remark]


class QuestionDocument(BaseModel):
    """Something that a person must decide, because it could change a peg."""

    kind: QuestionKind
    player: str = Field(examples=["Owl"])
    pair: str | None = Field(description="The id of the pair or single; null if the whole count is in doubt.")
    text: str = Field(examples=["Look at Owl's 2nd pair from the left. Do these match?"])
    picture: str | None = Field(description="The path of a JPEG that shows it; null if there is no photo.")


class ClusterDocument(BaseModel):
    """Pairs that lie together in the photo of the whole table. Places are its full-size, upright pixels."""

    id: str = Field(examples=["41d79f2c"])
    pairs: int = Field(examples=[5])
    box: Box
    outline: list[tuple[int, int]]
    player: str | None = Field(description="Whose a person said that it is.")
    decided: bool = Field(description="A person has given it to a player, or left it out.")
    proposed: str | None = Field(description="Until then, whose it seems to be from earlier rounds.")
    laid: list[LaidDocument] = Field(description="Its pairs and singles.")


class TableDocument(BaseModel):
    """The photo of the whole table."""

    width: int
    height: int
    photo: PhotoLinks | None = Field(description="Null once it has left memory.")
    warnings: list[Remark]


class OpenRoundDocument(BaseModel):
    """The round being played."""

    stage: Stage = Field(description="`searching` until the grab; `held` while questions delay the score.")
    grabber: str | None
    spreads: list[SpreadDocument] = Field(description="One for each player, in the order of `players`.")
    questions: list[QuestionDocument] = Field(description="Ask the first: its answer may settle the rest.")
    count_needed: bool = Field(description="False once a good grab has made the others' pairs needless.")
    table: TableDocument | None
    clusters: list[ClusterDocument]


class ScoredRoundDocument(BaseModel):
    """A finished round. `grab`, `count` and `awards` hold all that `sentence` says."""

    round: int = Field(examples=[1])
    grabber: str | None = Field(examples=["Fox"])
    grab: Grab
    count: CountResult
    awards: list[Award] = Field(description="One for each peg.")
    sentence: str = Field(examples=["Fox grabbed the monster with 5 correct pairs and takes a peg."])
    spreads: list[SpreadDocument]


class TryDocument(BaseModel):
    """A pair laid in the decider."""

    player: str
    verdict: TryVerdict
    spread: SpreadDocument | None = Field(description="What the camera saw, if it looked.")


class DeciderDocument(BaseModel):
    """The play-off between those who reached three pegs together."""

    players: list[str]
    tries: list[TryDocument]
    waiting_for: str | None = Field(description="Whose pair, the last of `tries`, needs a person's verdict.")


class _Heading(BaseModel):
    id: str = Field(examples=["5be1c07a93d4"])
    phase: Phase
    round: int = Field(description="The one being played; after the last round, that one.", examples=[2])
    winner: str | None = Field(examples=[None])
    version: int = Field(description="Rises by one with every change, an undo included.", examples=[7])
    scoring: Scoring
    created: datetime
    changed: datetime


class GameSummary(_Heading):
    """A game in the listing."""

    players: list[PlayerScore]


class GameList(BaseModel):
    """One page of games, the last played first."""

    games: list[GameSummary]
    total: int


class GameDocument(_Heading):
    """All that there is to show of a game."""

    players: list[PlayerDocument]
    one_sock_less: bool
    socks_out: int = Field(description="How many socks the variation has put back in the box.")
    starter: str | None = Field(description="Who starts this round; null while the table has to choose.")
    starter_candidates: list[str]
    open_round: OpenRoundDocument | None = Field(description="Null once the rounds are over.")
    rounds: list[ScoredRoundDocument]
    decider: DeciderDocument | None
    can_undo: bool
    rematch: str | None = Field(description="The id of the game that these players went on to.")
    events: list[str] = Field(description="What this version added.", examples=[["round_scored"]])
