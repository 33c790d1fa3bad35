"""Whose pairs are whose. Every pair gets an owner or a doubt here, and nowhere else.

A camera stays where it is, so `divide` gives each cluster to a seat. A photo may be taken from any side, so
`likely_owners` compares it with the last one, and only proposes, unless it comes with the order in which
the players sit, for `seated_owners`.
"""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, permutations
from statistics import fmean
from typing import Literal

from sockcheck.game.round.clusters import Things, cluster_at, clusters_in, clusters_near, middle_of
from sockcheck.game.round.geometry import Polygon, box_around, centre, corners, distance
from sockcheck.game.round.overview import Cluster, Overview
from sockcheck.game.round.picture import MOST_OWN_PAIRS, JudgedPicture
from sockcheck.game.round.spread import Laid, Spread
from sockcheck.game.rules.setup import Player

# What speaks against giving a cluster to a seat, as log-odds.
MISS_COSTS = {"drawn": 4.0, "seen": 1.0, "guessed": 1.0}
"""For each sock length by which its pairs lie outside the seat."""
SHARED_COST = 3.0
"""The seat has another cluster already."""
CLEAR = 3.0
"""By so much an owner must beat every other, or the cluster is disputed."""
FAR_SOCKS = 1.5
"""Sock lengths from its seat, beyond which a cluster could be anyone's or nobody's."""
FAR_TURN = math.radians(55)
"""The same for a seat that is only a guess, as an angle round the middle of the picture."""

# What speaks against a seating in a photo. For scale, two neighbours among six who change places cost 1.
TURN_COST, SLIGHT_TURN = 0.3, math.radians(30)
"""The photo was taken from another side than the last, and by more than a slight turn."""
SHORT_COST, MOST_SHORT_COST = 0.3, 0.6
"""For each pair that the grabber lacks. Children do grab one pair early, so that alone turns no seating."""
NEWCOMER_COST = 0.5
"""A cluster goes to a player whose place no photo has shown."""
CLEAR_SEATING = 0.1
"""By so much a seating must beat every other to be proposed."""

CLEAR_TURN = math.radians(25)
"""By so much one cluster must be nearer to the bottom of a photo than any other, to be the first seat's."""
LEAST_SPACING = 1 / 3
"""The least angle between two players' clusters, as a share of what even seats would leave."""

Owners = tuple[str | None, ...]
"""Whose something may be, the likeliest first. None is nobody, and more than one is a doubt."""
Bearings = Mapping[str, complex]
"""For each player, the step from the middle of the last photo to their pairs."""


@dataclass(frozen=True)
class Seat:
    """A polygon in fractions of the picture, which people have drawn, a round has shown, or is a guess."""

    polygon: tuple[tuple[float, float], ...]
    basis: Literal["drawn", "seen", "guessed"]

    def within(self, picture: JudgedPicture) -> Polygon:
        return [complex(x * picture.size[0], y * picture.size[1]) for x, y in self.polygon]


ANYWHERE = Seat(((0, 0), (1, 0), (1, 1), (0, 1)), "guessed")
"""The seat of a player who has been given none."""


@dataclass(frozen=True)
class Division:
    """A camera's picture, with the `owners` of all that is laid in it or may have been missed, by its id."""

    picture: JudgedPicture
    seats: Mapping[str, Seat]
    owners: Mapping[str, Owners]
    holder: str | None
    """The player who has the monster token."""

    def laid_by(self, name: str) -> list[Laid]:
        things = (*self.picture.pairs, *self.picture.singles)
        return [self._marked(laid) for laid in things if self.owners[laid.id][0] == name]

    def perhaps_by(self, name: str) -> list[Laid]:
        """What may be theirs, though it is not counted for them."""
        things = (*self.picture.pairs, *self.picture.singles)
        disputed = [self._marked(laid) for laid in things if name in self.owners[laid.id][1:]]
        return disputed + [laid for laid in self.picture.missed if name in self.owners[laid.id]]

    def spread_of(self, name: str, photo: str | None) -> Spread:
        spread = self.picture.spread("camera", photo, self.laid_by(name), self.perhaps_by(name))
        return replace(spread, mistrust="grouping") if self.picture.is_ungrouped else spread

    def seats_shown(self, photo: str, scored: Mapping[str, Spread]) -> dict[str, Seat]:
        """The seats that are no guess any longer, as a round was scored from this picture, uncorrected."""
        seats, (width, height) = {}, self.picture.size
        for name, spread in scored.items():
            laid, seat = self.laid_by(name), self.seats[name]
            counted = [each.id for each in spread.laid if each.verdict != "ignored"]
            held = spread.photo == photo and not spread.is_disputed and counted == [each.id for each in laid]
            if held and laid and seat.basis != "drawn":
                box = corners(box_around([*map(self.picture.box_of, laid)]))
                elsewhere = tuple((corner.real / width, corner.imag / height) for corner in box)
                seats[name] = Seat(elsewhere if any(each.disputed for each in laid) else seat.polygon, "seen")
        return seats

    def _marked(self, laid: Laid) -> Laid:
        return replace(laid, disputed=len(self.owners[laid.id]) > 1)


def divide(picture: JudgedPicture, seats: Mapping[str, Seat]) -> Division:
    """Children cannot see the lines, so a cluster goes to the nearest seat whether it lies in it or not."""
    table = _Table(picture, seats)
    clusters = [part for cluster in clusters_in(picture) for part in table.parted(cluster)]
    of_clusters = table.owners_of(clusters)
    owners: dict[str, Owners] = {}
    for cluster, names in zip(clusters, of_clusters, strict=True):
        for laid in cluster:
            # Two children's pairs can lie so close that they pass for one cluster.
            owners[laid.id] = _once((*names, table.nearest(centre(picture.box_of(laid)), names[0])))
    for single in picture.singles:
        owners.setdefault(single.id, (table.drawn_round(centre(picture.box_of(single))),))
    for missed in picture.missed:
        near = [name for at in clusters_near(picture, clusters, missed) for name in of_clusters[at]]
        # It may also be all that another player has laid.
        without = [name for name in seats if all(names[0] != name for names in of_clusters)]
        owners[missed.id] = _once((*near, table.nearest(centre(picture.box_of(missed))), *without))
    holder = None
    if picture.token is not None and not picture.is_in_middle(picture.token):
        beside = cluster_at(picture, clusters, picture.token)
        holder = table.drawn_round(picture.token) or (None if beside is None else of_clusters[beside][0])
    return Division(picture, seats, owners, holder)


class _Table:
    """The seats, in one picture's pixels."""

    def __init__(self, picture: JudgedPicture, seats: Mapping[str, Seat]) -> None:
        self._picture, self._seats = picture, seats
        self._polygons = {name: seat.within(picture) for name, seat in seats.items()}

    def nearest(self, point: complex, preferred: str | None = None) -> str:
        return min(self._seats, key=lambda name: (self._outside(point, name), name != preferred))

    def drawn_round(self, point: complex) -> str | None:
        """The player whose drawn seat holds a point."""
        name = self.nearest(point)
        return name if self._seats[name].basis == "drawn" and not self._outside(point, name) else None

    def parted(self, cluster: Things) -> list[Things]:
        """More pairs than one child lays are parted along the seats' lines."""
        if _pairs_in(cluster) <= MOST_OWN_PAIRS:
            return [cluster]
        parts: dict[str, list[Laid]] = {}
        for laid in cluster:
            parts.setdefault(self.nearest(centre(self._picture.box_of(laid))), []).append(laid)
        return list(parts.values())

    def owners_of(self, clusters: Sequence[Things]) -> list[Owners]:
        """The cheapest way to seat all clusters at once, and for each the seats that cost little more."""
        aside = [self._is_by_heap(middle_of(self._picture, cluster)) for cluster in clusters]
        seated = [cluster for cluster, is_aside in zip(clusters, aside, strict=True) if not is_aside]
        costs = [{name: self._cost(cluster, name) for name in self._seats} for cluster in seated]
        least, likeliest = _cheapest(costs)
        found = []
        for at, name in enumerate(likeliest):
            rivals = [
                rival
                for rival, cost in costs[at].items()
                if cost < costs[at][name] + CLEAR + 2 * SHARED_COST
                and _cheapest([*costs[:at], {rival: cost}, *costs[at + 1 :]])[0] < least + CLEAR
            ]
            own = [cluster for cluster, owner in zip(seated, likeliest, strict=True) if owner == name]
            found.append(_once(self._doubted(seated[at], name, own) or (name, *rivals)))
        return [(None, *self._seats) if is_aside else found.pop(0) for is_aside in aside]

    def _is_by_heap(self, point: complex) -> bool:
        return self._picture.is_in_middle(point) and self.drawn_round(point) is None

    def _doubted(self, cluster: Things, name: str, own: Sequence[Things]) -> Owners:
        """Everyone, if the seats do not explain this cluster, which is one of that player's `own`."""
        if self._gap(cluster, name) > FAR_SOCKS:
            is_spare = any(self._gap(other, name) <= FAR_SOCKS for other in own)
            return (None if is_spare else name, *self._seats)
        # A guess does not hold if two clusters share the seat, or the child sits at another side.
        is_wrong = self._seats[name].basis == "guessed" and (
            len(own) > 1 or self._turn(cluster, name) > FAR_TURN
        )
        return (name, *self._seats) if is_wrong or sum(map(_pairs_in, own)) > MOST_OWN_PAIRS else ()

    def _turn(self, cluster: Things, name: str) -> float:
        middle, polygon = complex(*self._picture.size) / 2, self._polygons[name]
        seat = sum(polygon) / len(polygon) - middle
        return _angle(middle_of(self._picture, cluster) - middle, seat)

    def _cost(self, cluster: Things, name: str) -> float:
        return MISS_COSTS[self._seats[name].basis] * fmean(self._misses(cluster, name))

    def _gap(self, cluster: Things, name: str) -> float:
        return min(self._misses(cluster, name))

    def _misses(self, cluster: Things, name: str) -> list[float]:
        return [self._outside(centre(self._picture.box_of(laid)), name) for laid in cluster]

    def _outside(self, point: complex, name: str) -> float:
        return distance(point, self._polygons[name]) / self._picture.sock_length


def _cheapest(costs: Sequence[Mapping[str, float]]) -> tuple[float, tuple[str, ...]]:
    """A player for each cluster. Only the cheapest way to have served each set of players is carried on."""
    best: dict[frozenset[str], tuple[float, tuple[str, ...]]] = {frozenset(): (0.0, ())}
    for choices in costs:
        ways, best = best, {}
        for served, (so_far, names) in ways.items():
            for name, cost in choices.items():
                way = so_far + cost + SHARED_COST * (name in served), (*names, name)
                best[served | {name}] = min(way, best.get(served | {name}, way))
    return min(best.values())


def _once(names: Sequence[str | None]) -> Owners:
    return tuple(dict.fromkeys(names))


def _pairs_in(cluster: Things) -> int:
    return sum(len(laid.socks) == 2 for laid in cluster)


def likely_owners(
    overview: Overview, bearings: Bearings, players: tuple[Player, ...], grabber: Player | None
) -> dict[str, str]:
    """A proposal for a photo's undecided clusters, by id. One that is in doubt, or spare, gets none."""
    if not bearings:
        return {}
    given = [(cluster, cluster.player) for cluster in overview.clusters if cluster.player is not None]
    free = [player.name for player in players if player.name not in {name for _, name in given}]
    clusters = sorted(overview.undecided, key=lambda cluster: -cluster.pairs)[: len(free)]
    seen = {cluster.id: overview.offset(cluster) for cluster in overview.clusters}

    def cost(names: tuple[str, ...]) -> float:
        seating: list[tuple[Cluster, str]] = [*given, *zip(clusters, names, strict=True)]
        known = [(seen[cluster.id], bearings[name]) for cluster, name in seating if name in bearings]
        change, misfit = _fit(known)
        is_turned = abs(cmath.phase(change)) > SLIGHT_TURN
        lacking = (
            grabber.target - sum(it.pairs for it, name in seating if name == grabber.name) if grabber else 0
        )
        short = min(SHORT_COST * max(lacking - (not is_turned), 0), MOST_SHORT_COST)
        return misfit + TURN_COST * is_turned + short + NEWCOMER_COST * (len(seating) - len(known))

    costs = {names: cost(names) for names in permutations(free, len(clusters))}
    least = min(costs.values())
    best, *rivals = (names for names in costs if costs[names] < least + CLEAR_SEATING)
    sure = [at for at, name in enumerate(best) if all(rival[at] == name for rival in rivals)]
    return {clusters[at].id: best[at] for at in sure}


def seated_owners(
    picture: JudgedPicture, overview: Overview, order: Sequence[str], bearings: Bearings, *, unmoved: bool
) -> tuple[dict[str, str], bool]:
    """An owner for each cluster, from the names clockwise from the bottom, and whether that is beyond doubt.

    With `unmoved`, the photo is said to be taken from the same place as the one that gave the `bearings`.
    """
    steps = {cluster.id: overview.offset(cluster) for cluster in overview.clusters}
    are_players = all(
        cluster.pairs <= MOST_OWN_PAIRS and not picture.is_in_middle(picture.middle + steps[cluster.id])
        for cluster in overview.clusters
    )
    owners, fits = _clockwise_from_the_bottom(steps, order)
    # With the heap off to one side, people may take another seat for the one at the bottom.
    off_centre = picture.middle - complex(*picture.size) / 2
    from_centre = {cluster: step + off_centre for cluster, step in steps.items()}
    fits = fits and _clockwise_from_the_bottom(from_centre, order)[0] == owners
    if bearings:
        as_before = _facing(steps, bearings)
        is_same = len({*as_before.values()}) == len(steps) and _lie_towards(steps, as_before, bearings)
        if is_same and (unmoved or as_before == owners):
            owners, fits = as_before, True
        elif unmoved:
            fits = fits and _lie_towards(steps, owners, bearings)
    return owners, fits and are_players and not picture.is_ungrouped


def _clockwise_from_the_bottom(
    steps: Mapping[str, complex], order: Sequence[str]
) -> tuple[dict[str, str], bool]:
    spacing = math.tau / len(order)
    if len(steps) != len(order):
        # Nothing says whose seat is empty, or who has two clusters.
        return _facing(
            steps, {name: cmath.rect(1, at * spacing) * 1j for at, name in enumerate(order)}
        ), False
    turns = {cluster: cmath.phase(step / 1j) for cluster, step in steps.items()}
    # Of two seats at the bottom, the right one comes first, as it does under a camera.
    first = min(turns.values(), key=lambda turn: abs(turn + CLEAR_TURN / 2))
    if abs(first) > FAR_TURN:
        first = min(turns.values(), key=lambda turn: turn % math.tau)
    from_first = {cluster: (turn - first) % math.tau for cluster, turn in turns.items()}
    gaps = [later - earlier for earlier, later in pairwise([*sorted(from_first.values()), math.tau])]
    nearest, next_nearest, *_ = sorted(map(abs, turns.values()))
    fits = nearest < min(FAR_TURN, next_nearest - CLEAR_TURN) and min(gaps) > LEAST_SPACING * spacing
    return dict(zip(sorted(steps, key=from_first.__getitem__), order, strict=True)), fits


def _facing(steps: Mapping[str, complex], bearings: Bearings) -> dict[str, str]:
    return {it: min(bearings, key=lambda name: _angle(step, bearings[name])) for it, step in steps.items()}


def _lie_towards(steps: Mapping[str, complex], owners: Mapping[str, str], bearings: Bearings) -> bool:
    """Whether each cluster lies where its owner's did, as far as that is known."""
    return all(_angle(steps[it], bearings.get(name, 0)) < SLIGHT_TURN for it, name in owners.items())


def _angle(one: complex, other: complex) -> float:
    return abs(cmath.phase(one * other.conjugate())) if one and other else 0


def bearings_after(old: Bearings, overview: Overview) -> Bearings:
    """Players who have no pairs in this photo keep their place among the others."""
    owners = sorted({cluster.player for cluster in overview.clusters if cluster.player is not None})
    new = {name: overview.offset(*(it for it in overview.clusters if it.player == name)) for name in owners}
    change, _ = _fit([(new[name], old[name]) for name in new if name in old])
    return {name: bearing * change for name, bearing in old.items()} | new


def _fit(steps: Sequence[tuple[complex, complex]]) -> tuple[complex, float]:
    """The turn and scale, as a factor, that brings old steps nearest to new ones, and the misfit left.

    Lengths count too, as an oblong table shows by them from which side it is seen.
    """
    together = sum(new * old.conjugate() for new, old in steps)
    new_size, old_size = (sum(abs(step[side]) ** 2 for step in steps) for side in (0, 1))
    if not together:
        return 1, len(steps)
    return together / old_size, len(steps) * (1 - abs(together) / math.sqrt(new_size * old_size))
