"""Who takes a peg: the grabber's check, then the count."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from sockcheck.game.rules.setup import Setup

Grab = Literal["good", "odd", "short", "nobody"]
CountResult = Literal["won", "tied", "zero", "skipped"]
Reason = Literal["grab", "count"]


@dataclass(frozen=True)
class Count:
    """The pairs in front of one player."""

    correct: int = 0
    odd: int = 0


@dataclass(frozen=True)
class Award:
    """One peg, and the number of correct pairs that earned it."""

    player: str
    reason: Reason
    pairs: int


@dataclass(frozen=True)
class Outcome:
    """How a round ended."""

    grab: Grab
    count: CountResult
    awards: tuple[Award, ...]

    @property
    def pegs(self) -> Counter[str]:
        """The pegs that each player took."""
        return Counter(award.player for award in self.awards)


def check_grab(count: Count, target: int) -> Grab:
    """Judges the grabber's pairs. More than the target is allowed, but all must match."""
    if count.odd:
        return "odd"
    return "good" if count.correct >= target else "short"


def score_round(setup: Setup, grabber: str | None, counts: Mapping[str, Count]) -> Outcome:
    """Hands out a round's pegs. A player missing from `counts` has no pairs."""
    correct = {name: counts.get(name, Count()).correct for name in setup.names}
    grab: Grab = "nobody"
    awards: list[Award] = []
    if grabber is not None:
        grab = check_grab(counts.get(grabber, Count()), setup.player(grabber).target)
        if grab == "good":
            awards.append(Award(grabber, "grab", correct[grabber]))
        if grab != "good" or setup.scoring != "open-count":
            del correct[grabber]
    if grab == "good" and setup.scoring == "consolation":
        return Outcome(grab, "skipped", tuple(awards))
    best = max(correct.values())
    if best == 0:
        return Outcome(grab, "zero", tuple(awards))
    leaders = [Award(name, "count", best) for name, pairs in correct.items() if pairs == best]
    return Outcome(grab, "won" if len(leaders) == 1 else "tied", (*awards, *leaders))
