"""Who starts. Where the rules cannot tell, all the candidates are named and the table chooses."""

from itertools import count, permutations

from sockcheck.game.rules.scoring import Outcome
from sockcheck.game.rules.setup import Setup

Elders = frozenset[tuple[str, str]]
"""Couples of names, the older player first."""


def first_starters(setup: Setup) -> tuple[str, ...]:
    """Whoever wears matching socks today; of several, or if nobody does, the one with the biggest feet."""
    if setup.starter is not None:
        return (setup.starter,)
    wearers = [player for player in setup.players if player.matching_socks] or setup.players
    biggest = max((player.foot_size for player in wearers if player.foot_size is not None), default=None)
    # Someone who was not measured might have the biggest, so they stay a candidate.
    return tuple(player.name for player in wearers if player.foot_size in (None, biggest))


def next_starters(setup: Setup, outcome: Outcome, last: tuple[str, ...], elders: Elders) -> tuple[str, ...]:
    """Whoever took a peg; of several, the oldest; if nobody did, the same starter again."""
    takers = [name for name in setup.names if outcome.pegs[name]]
    # In a game saved by 0.1.0 the table may have said the opposite of what the ranks imply.
    certain = {(older, younger) for older, younger in elders if (younger, older) not in elders}
    return tuple(name for name in takers if not any((other, name) in certain for other in takers)) or last


def elders_by_rank(setup: Setup) -> Elders:
    """A player without a rank has one that is free, and so is younger than all who come before those."""
    taken = {player.age_rank for player in setup.players}
    first_free = next(rank for rank in count(1) if rank not in taken)
    return frozenset(
        (older.name, younger.name)
        for older, younger in permutations(setup.players, 2)
        if older.age_rank is not None and older.age_rank < (younger.age_rank or first_free)
    )


def with_all_that_follows(elders: Elders) -> Elders:
    """Whoever is older than someone is also older than all who are younger still."""
    more = elders | {(old, young) for old, one in elders for other, young in elders if one == other}
    return elders if more == elders else with_all_that_follows(more)
