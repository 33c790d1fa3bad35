"""Lets looks choose between pairings that position cannot tell apart."""

from collections.abc import Callable, Sequence
from itertools import chain

from sockcheck.vision.layout.pairing import Choice, Couple

BETTER_BY = 0.5
"""Matches that a rival pairing must be expected to gain."""


def likeliest(choices: Sequence[Choice], chance: Callable[[Couple], float]) -> list[Couple]:
    """The couples, once each rival that looks better has replaced the part of the best that it differs in."""
    couples: list[Couple] = []
    for choice in choices:
        chosen = choice.best
        for rival in choice.rivals:
            dropped, added = choice.best - rival, rival - choice.best
            free = set(chain(*added)).isdisjoint(chain(*chosen - dropped))
            if dropped <= chosen and free and sum(map(chance, added)) > sum(map(chance, dropped)) + BETTER_BY:
                chosen = chosen - dropped | added
        couples += chosen
    return sorted(couples)
