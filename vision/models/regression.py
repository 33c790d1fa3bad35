"""The judge's only kind of model: a logistic regression over named measures."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

Question = Literal[
    "one sock", "sock", "one washed sock", "washed sock", "intact", "cloth", "odd tiles", "odd cloth", "mates"
]
"""Whether two pieces are one sock and a thing is a sock, both also in a wash. Then whether nine tenths of a
sock show, it is cloth, two tiles or two fabric socks differ, and two fabric socks of a wash are mates."""

MOST_ODDS = 30.0
"""Log odds beyond which a chance would round to 0 or 1."""


@dataclass(frozen=True)
class Regression:
    """A weight for each measure, by its name, and the `bias`."""

    bias: float
    weights: Mapping[str, float]

    def log_odds(self, measures: NamedTuple) -> float:
        """Of a yes."""
        odds = self.bias + sum(weight * getattr(measures, name) for name, weight in self.weights.items())
        return float(min(max(odds, -MOST_ODDS), MOST_ODDS))

    def chance(self, measures: NamedTuple) -> float:
        """Of a yes."""
        return 1 / (1 + math.exp(-self.log_odds(measures)))


def log_odds(chance: float, most: float) -> float:
    """The log odds of a chance, within plus and minus `most`."""
    least = 1 / (1 + math.exp(most))
    chance = min(max(chance, least), 1 - least)
    return math.log(chance / (1 - chance))
