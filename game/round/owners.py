"""Whose clusters are whose in a photo of the whole table, which may be taken from any side.

`likely_owners` compares it with the last one, and only proposes. `seated_owners` is for a photo that comes
with the order in which the players sit.
"""

import cmath
import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

from sockcheck.game.round.assignment import Costs, assign
from sockcheck.game.round.geometry import angle
from sockcheck.game.round.overview import Cluster, WholeTable
from sockcheck.game.round.picture import MOST_OWN_PAIRS, JudgedPicture
from sockcheck.game.rules.setup import Player

# What speaks against a seating in a photo. For scale, two neighbours among six who change places cost 1.
TURN_COST, SLIGHT_TURN = 0.3, math.radians(30)
"""The photo was taken from another side than the last, and by more than a slight turn."""
SHORT_COST, MOST_SHORT_COST = 0.3, 0.6
"""For each pair that the grabber lacks. Children do grab one pair early, so that alone turns no seating."""
NEWCOMER_COST = 0.5
"""A cluster goes to a player whose place no photo has shown."""
TAKEN_COST = 100.0
"""A cluster goes to a player who has one, which is never proposed."""
CLEAR_SEATING = 0.1
"""By so much a seating must beat every other to be proposed."""

FAR_TURN = math.radians(55)
"""The angle round the middle beyond which a cluster lies at another side of the table than its seat."""
CLEAR_TURN = math.radians(25)
"""By so much one cluster must be nearer to the bottom of a photo than any other, to be the first seat's."""
LEAST_SPACING = 1 / 3
"""The least angle between two players' clusters, as a share of what even seats would leave."""

Bearings = Mapping[str, complex]
"""For each player, the step from the middle of the last photo to their pairs."""


def likely_owners(
    overview: WholeTable, bearings: Bearings, players: tuple[Player, ...], grabber: Player | None
) -> dict[str, str]:
    """A proposal for a photo's undecided clusters, by id. One that is in doubt, or spare, gets none."""
    given = {cluster.player: cluster for cluster in overview.clusters if cluster.player is not None}
    open_ones = sorted(overview.undecided, key=lambda it: -it.pairs)[: len(players) - len(given)]
    if not bearings or not open_ones:
        return {}
    clusters = [*open_ones, *given.values()]
    # Lengths count too, as an oblong table shows by them from which side it is seen.
    now, before = _to_scale({it.id: overview.offset(it) for it in clusters}), _to_scale(bearings)

    def cost(cluster: Cluster, player: Player, turn: float) -> float:
        if cluster.player not in (None, player.name):
            return TAKEN_COST
        is_turned, place = abs(turn) > SLIGHT_TURN, before.get(player.name)
        misfit = (
            NEWCOMER_COST if place is None else abs(now[cluster.id] - place * cmath.rect(1, turn)) ** 2 / 2
        )
        # Any other player's cluster leaves the grabber as short as can be.
        lacking = max(player.target - cluster.pairs - (not is_turned), 0)
        relief = max(MOST_SHORT_COST - SHORT_COST * lacking, 0) if player == grabber else 0
        return misfit - relief + TURN_COST * is_turned / len(clusters)

    turns = map(math.radians, range(-180, 180, 10))
    cases: list[Costs] = [
        [[cost(it, player, turn) for player in players] for it in clusters] for turn in turns
    ]
    found = assign([player.name for player in players], *cases, shared=TAKEN_COST, clear=CLEAR_SEATING)
    return {it.id: names[0] for it, names in zip(open_ones, found, strict=False) if len(names) == 1}


def _to_scale(steps: Mapping[str, complex]) -> dict[str, complex]:
    usual = math.sqrt(sum(abs(step) ** 2 for step in steps.values()) / len(steps)) or 1
    return {key: step / usual for key, step in steps.items()}


def seated_owners(
    picture: JudgedPicture, overview: WholeTable, order: Sequence[str], bearings: Bearings, *, unmoved: bool
) -> tuple[dict[str, str], bool]:
    """An owner for each cluster, from the names clockwise from the bottom, and whether that is beyond doubt.

    With `unmoved`, the photo is said to be taken from the same place as the one that gave the `bearings`.
    """
    steps = {cluster.id: overview.offset(cluster) for cluster in overview.clusters}
    are_players = all(
        cluster.pairs <= MOST_OWN_PAIRS and not picture.is_in_middle(picture.middle + steps[cluster.id])
        for cluster in overview.clusters
    )
    seats, fits = _seats_from_the_bottom(steps, order)
    owners = _facing(steps, seats)
    # With the heap off to one side, people may take another seat for the one at the bottom.
    off_centre = picture.middle - complex(*picture.size) / 2
    from_centre = {cluster: step + off_centre for cluster, step in steps.items()}
    fits = fits and _facing(from_centre, _seats_from_the_bottom(from_centre, order)[0]) == owners
    if bearings:
        as_before = _facing(steps, bearings)
        is_same = len({*as_before.values()}) == len(steps) and _lie_towards(steps, as_before, bearings)
        if is_same and (unmoved or as_before == owners):
            owners, fits = as_before, True
        elif unmoved:
            fits = fits and _lie_towards(steps, owners, bearings)
    return owners, fits and are_players and not picture.is_ungrouped


def _seats_from_the_bottom(steps: Mapping[str, complex], order: Sequence[str]) -> tuple[Bearings, bool]:
    """Where the players sit if they have one of these clusters each, and whether that is plain."""
    spacing = math.tau / len(order)
    if len(steps) != len(order):
        # Nothing says whose seat is empty, or who has two clusters.
        return {name: cmath.rect(1, at * spacing) * 1j for at, name in enumerate(order)}, False
    turns = [cmath.phase(step / 1j) for step in steps.values()]
    # Of two seats at the bottom, the right one comes first, as it does under a camera.
    first = min(turns, key=lambda turn: abs(turn + CLEAR_TURN / 2))
    if abs(first) > FAR_TURN:
        first = min(turns, key=lambda turn: turn % math.tau)
    from_first = sorted((turn - first) % math.tau for turn in turns)
    gaps = [later - earlier for earlier, later in pairwise([*from_first, math.tau])]
    nearest, next_nearest, *_ = sorted(map(abs, turns))
    fits = nearest < min(FAR_TURN, next_nearest - CLEAR_TURN) and min(gaps) > LEAST_SPACING * spacing
    return {name: cmath.rect(1, first + it) * 1j for name, it in zip(order, from_first, strict=True)}, fits


def _facing(steps: Mapping[str, complex], bearings: Bearings) -> dict[str, str]:
    costs = [[angle(step, bearing) for bearing in bearings.values()] for step in steps.values()]
    return {
        it: names[0] for it, names in zip(steps, assign([*bearings], costs, shared=0, clear=0), strict=True)
    }


def _lie_towards(steps: Mapping[str, complex], owners: Mapping[str, str], bearings: Bearings) -> bool:
    """Whether each cluster lies where its owner's did, as far as that is known."""
    return all(angle(steps[it], bearings.get(name, 0)) < SLIGHT_TURN for it, name in owners.items())


def bearings_after(old: Bearings, overview: WholeTable) -> Bearings:
    """Players who have no pairs in this photo keep their place among the others."""
    owners = sorted({cluster.player for cluster in overview.clusters if cluster.player is not None})
    new = {name: overview.offset(*(it for it in overview.clusters if it.player == name)) for name in owners}
    # The turn and scale that bring the old steps nearest to the new ones, by least squares.
    both = [name for name in new if name in old]
    together = sum(new[name] * old[name].conjugate() for name in both)
    change = together / sum(abs(old[name]) ** 2 for name in both) if together else 1
    return {name: bearing * change for name, bearing in old.items()} | new
