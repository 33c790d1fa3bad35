"""Who starts. Where the rules cannot tell, all the candidates are named and the table chooses."""

from collections.abc import Callable, Sequence

from sockcheck.game.scoring import Outcome
from sockcheck.game.setup import Player, Setup

Elders = frozenset[tuple[str, str]]
"""Couples of names, the older player first."""


def first_starters(setup: Setup) -> tuple[str, ...]:
    """Whoever wears matching socks today; of several, or if nobody does, the one with the biggest feet."""
    if setup.starter is not None:
        return (setup.starter,)
    wearers = [player for player in setup.players if player.matching_socks]
    return _foremost(wearers or setup.players, lambda player: player.foot_size)


def next_starters(setup: Setup, outcome: Outcome, last: tuple[str, ...], elders: Elders) -> tuple[str, ...]:
    """Whoever took a peg; of several, the oldest; if nobody did, the same starter again."""
    takers = [player for player in setup.players if outcome.pegs[player.name]]
    if not takers:
        return last
    names = _foremost(takers, lambda player: None if player.age_rank is None else -player.age_rank)
    return tuple(name for name in names if not any((other, name) in elders for other in names))


def with_all_that_follows(elders: Elders) -> Elders:
    """Whoever is older than someone is also older than all who are younger still."""
    more = elders | {(old, young) for old, one in elders for other, young in elders if one == other}
    return elders if more == elders else with_all_that_follows(more)


def _foremost(players: Sequence[Player], measure: Callable[[Player], float | None]) -> tuple[str, ...]:
    # Someone who was not measured might be the foremost, so they stay a candidate.
    best = max((value for value in map(measure, players) if value is not None), default=None)
    return tuple(player.name for player in players if measure(player) in (None, best))
