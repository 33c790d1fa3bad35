"""A game at one moment. It never changes; `fold` makes the next one."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from sockcheck.game.events import DeciderTried, TryVerdict
from sockcheck.game.round.overview import WholeTable
from sockcheck.game.round.owners import Bearings, likely_owners
from sockcheck.game.round.questions import Question, open_questions
from sockcheck.game.round.spread import NOTHING, Spread
from sockcheck.game.rules.scoring import Count, Outcome, score_round
from sockcheck.game.rules.setup import PEGS_TO_WIN, Setup

Phase = Literal["playing", "decider", "finished"]
Stage = Literal["searching", "checking", "held"]


@dataclass(frozen=True)
class OpenRound:
    """The round being played: `searching` until the grab, then `checking`, or `held` for an answer."""

    stage: Stage = "searching"
    grabber: str | None = None
    spreads: Mapping[str, Spread] = field(default_factory=dict)
    overview: WholeTable | None = None
    newly_counted: bool = field(default=False, compare=False)
    """It holds counts or rulings besides those that an undo brought back."""

    @property
    def is_begun(self) -> bool:
        """Whether anything has been counted, or photographed to be."""
        return bool(self.spreads) or self.overview is not None


@dataclass(frozen=True)
class ScoredRound:
    """A finished round. `spreads` is empty when the counts were given outright."""

    grabber: str | None
    counts: Mapping[str, Count]
    spreads: Mapping[str, Spread]
    outcome: Outcome


@dataclass(frozen=True)
class Game:
    """`starters` are the candidates to start the open round. `before` is where undo leads."""

    setup: Setup
    starters: tuple[str, ...]
    open_round: OpenRound = field(default_factory=OpenRound)
    rounds: tuple[ScoredRound, ...] = ()
    tries: tuple[DeciderTried, ...] = ()
    seats: Mapping[str, int] = field(default_factory=dict)
    bearings: Bearings = field(default_factory=dict)
    elders: frozenset[tuple[str, str]] = frozenset()
    """Who is older than whom, as far as their ranks and the table have said."""
    rematch: str | None = None
    calls: tuple[TryVerdict, ...] = field(default=(), compare=False)
    """Every verdict in the decider on a pair that the camera did not bring up, even those taken back."""
    before: "Game | None" = field(default=None, compare=False, repr=False)

    @cached_property
    def pegs(self) -> Counter[str]:
        """Each player's pegs. The box has 13, but the count goes on past that."""
        return Counter(award.player for scored in self.rounds for award in scored.outcome.awards)

    @property
    def finalists(self) -> tuple[str, ...]:
        """Who has reached three pegs. Four are no better than three."""
        return tuple(name for name in self.setup.names if self.pegs[name] >= PEGS_TO_WIN)

    @property
    def winner(self) -> str | None:
        """The only finalist, or the one who laid a matching pair in the decider."""
        if len(self.finalists) == 1:
            return self.finalists[0]
        return next((each.player for each in self.tries if each.verdict == "match"), None)

    @property
    def phase(self) -> Phase:
        """How far the game has come."""
        if self.winner is not None:
            return "finished"
        return "decider" if self.finalists else "playing"

    @property
    def round(self) -> int:
        """The round being played; in the decider and afterwards, the last one."""
        return len(self.rounds) + (self.phase == "playing")

    @property
    def socks_out(self) -> int:
        """How many socks the variation has put back in the box. All come back for the decider."""
        return len(self.rounds) if self.setup.one_sock_less and self.phase == "playing" else 0

    @property
    def unsure_try(self) -> DeciderTried | None:
        """The pair in the decider that waits for a person's verdict."""
        return self.tries[-1] if self.tries and self.tries[-1].verdict == "unsure" else None

    @property
    def count_needed(self) -> bool:
        """Whether the others' pairs can still matter. With `consolation` they cannot after a good grab."""
        grabber = self.open_round.grabber
        if grabber is None:
            return True
        spread = self.open_round.spreads.get(grabber, NOTHING)
        is_asked = any(question.player == grabber for question in self.questions)
        return is_asked or score_round(self.setup, grabber, {grabber: spread.count}).count != "skipped"

    @cached_property
    def proposed_owners(self) -> Mapping[str, str]:
        """Whose the undecided clusters seem to be. Nobody's own count is offered up for a guess."""
        playing = self.open_round
        if playing.overview is None:
            return {}
        grabber = None if playing.grabber is None else self.setup.player(playing.grabber)
        owners = likely_owners(playing.overview, self.bearings, self.setup.players, grabber)
        return {cluster: name for cluster, name in owners.items() if name not in playing.spreads}

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        """What stands between the open round and its pegs. Nothing is asked before the grab."""
        if self.open_round.stage == "searching":
            return ()
        return open_questions(self.setup, self.open_round.grabber, self.open_round.spreads)
