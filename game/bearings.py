"""Who sits where round the table, as photos of it have shown, and so whose each cluster probably is.

A photo may be taken from any side. That turns all bearings alike, and keeps their order round the table.
"""

from collections.abc import Mapping
from itertools import permutations

from sockcheck.game.overview import Cluster, Overview
from sockcheck.game.setup import Player

Bearings = Mapping[str, complex]
"""For each player, the direction from the middle of the last photo to their pairs, as x + iy of length 1."""

# What speaks against a seating. For scale, two neighbours among six who change places cost 1.
SHORT_GRAB_COST = 1.5
"""The grabber has too few pairs. It is the one thing that tells the sides of an evenly seated table apart."""
NEWCOMER_COST = 0.5
"""A cluster goes to a player whose place no photo has shown."""
HALF_TURN_COST = 0.2
"""The photo was taken from the opposite side."""


def bearings_after(old: Bearings, overview: Overview) -> Bearings:
    """Players who have no pairs in this photo keep their place among the others."""
    owners = {cluster.player for cluster in overview.clusters if cluster.player is not None}
    new = {
        name: _unit(overview.offset(*(each for each in overview.clusters if each.player == name)))
        for name in sorted(owners)
    }
    turn = _unit(sum(new[name] / old[name] for name in new if name in old))
    return {name: bearing * turn for name, bearing in old.items()} | new


def likely_owners(
    overview: Overview, bearings: Bearings, players: tuple[Player, ...], grabber: Player | None
) -> dict[str, str]:
    """A guess for undecided clusters, by id. With too many clusters, the smallest get none."""
    if not bearings:
        return {}
    given = [(cluster, cluster.player) for cluster in overview.clusters if cluster.player is not None]
    free = [player.name for player in players if player.name not in {name for _, name in given}]
    clusters = sorted(overview.undecided, key=lambda cluster: -cluster.pairs)[: len(free)]
    seen = {cluster.id: _unit(overview.offset(cluster)) for cluster in overview.clusters}

    def cost(names: tuple[str, ...]) -> float:
        seating: list[tuple[Cluster, str]] = [*given, *zip(clusters, names, strict=True)]
        turns = [seen[cluster.id] / bearings[name] for cluster, name in seating if name in bearings]
        grabbed = sum(cluster.pairs for cluster, name in seating if grabber and name == grabber.name)
        return (
            (len(turns) - abs(sum(turns)))
            + HALF_TURN_COST * (1 - _unit(sum(turns)).real) / 2
            + NEWCOMER_COST * (len(seating) - len(turns))
            + SHORT_GRAB_COST * (grabber is not None and grabbed < grabber.target)
        )

    best = min(permutations(free, len(clusters)), key=cost)
    return {cluster.id: name for cluster, name in zip(clusters, best, strict=True)}


def _unit(direction: complex) -> complex:
    return direction / abs(direction) if direction else 1
