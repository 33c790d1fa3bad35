"""The one way in which clusters are given to players: all at once, at the least cost."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

Costs = Sequence[Sequence[float]]
"""What speaks against giving each cluster, a row, to each player, a column."""


def assign(names: Sequence[str], *cases: Costs, shared: float, clear: float) -> list[tuple[str, ...]]:
    """For each cluster its likeliest owner in any of the cases, then those who are not `clear` behind.

    A player's every further cluster costs `shared`.
    """
    if not cases[0]:
        return []
    tables = [np.array(costs, float) for costs in cases]
    least, likeliest = min(_cheapest(costs, shared) for costs in tables)

    def is_close(cluster: int, rival: int) -> bool:
        forced = np.zeros_like(tables[0])
        forced[cluster, np.arange(len(names)) != rival] = np.inf
        return any(_cheapest(costs + forced, shared)[0] < least + clear for costs in tables)

    return [
        (names[owner], *(name for rival, name in enumerate(names) if rival != owner and is_close(at, rival)))
        for at, owner in enumerate(likeliest)
    ]


def _cheapest(costs: NDArray[np.float64], shared: float) -> tuple[float, list[int]]:
    places = np.hstack([costs, *[costs + shared] * len(costs)])
    rows, columns = linear_sum_assignment(places)
    return places[rows, columns].sum(), (columns % costs.shape[1]).tolist()
