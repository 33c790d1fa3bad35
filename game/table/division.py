"""Whose pairs are whose under a camera. Every pair gets an owner or a doubt here, and nowhere else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Literal

from sockcheck.game.round.assignment import assign
from sockcheck.game.round.clusters import Things, cluster_at, clusters_in, clusters_near, middle_of
from sockcheck.game.round.geometry import Polygon, angle, centre, distance, outline_round
from sockcheck.game.round.owners import FAR_TURN
from sockcheck.game.round.picture import MOST_OWN_PAIRS, JudgedPicture
from sockcheck.game.round.spread import Laid, Spread

# What speaks against giving a cluster to a seat, as log-odds.
MISS_COSTS = {"drawn": 4.0, "seen": 1.0, "guessed": 1.0}
"""For each sock length by which its pairs lie outside the seat."""
SHARED_COST = 3.0
"""The seat has another cluster already."""
CLEAR = 3.0
"""By so much an owner must beat every other, or the cluster is disputed."""
FAR_SOCKS = 1.5
"""Sock lengths from its seat, beyond which a cluster could be anyone's or nobody's."""

Owners = tuple[str | None, ...]
"""Whose something may be, the likeliest first. None is nobody, and more than one is a doubt."""
Outline = tuple[tuple[float, float], ...]
"""A polygon in fractions of the picture."""


@dataclass(frozen=True)
class Seat:
    """A place that people have drawn, that a round has shown, or that is a guess."""

    polygon: Outline
    basis: Literal["drawn", "seen", "guessed"]


ANYWHERE = Seat(((0, 0), (1, 0), (1, 1), (0, 1)), "guessed")
"""The seat of a player who has been given none."""


@dataclass(frozen=True)
class Division:
    """Children cannot see the lines, so a cluster goes to the nearest seat whether it lies in it or not."""

    picture: JudgedPicture
    seats: Mapping[str, Seat]

    @cached_property
    def owners(self) -> Mapping[str, Owners]:
        """Of all that is laid in the picture or may have been missed, by its id."""
        owners: dict[str, Owners] = {}
        for cluster, names in zip(self._clusters, self._cluster_owners, strict=True):
            # Two children's pairs can lie so close that they pass for one cluster.
            owners |= {laid.id: (*names, self._nearest(self._centre(laid), names[0])) for laid in cluster}
        for single in self.picture.singles:
            owners.setdefault(single.id, (self._drawn_round(self._centre(single)),))
        # A missed pair may also be all that another player has laid.
        without = [name for name in self.seats if all(names[0] != name for names in self._cluster_owners)]
        for missed in self.picture.missed:
            near = clusters_near(self.picture, self._clusters, missed)
            neighbours = [name for at in near for name in self._cluster_owners[at]]
            owners[missed.id] = *neighbours, self._nearest(self._centre(missed)), *without
        return {thing: tuple(dict.fromkeys(names)) for thing, names in owners.items()}

    @cached_property
    def holder(self) -> str | None:
        """The player who has the monster token."""
        token = self.picture.token
        if token is None or self.picture.is_in_middle(token):
            return None
        beside = cluster_at(self.picture, self._clusters, token)
        return self._drawn_round(token) or (None if beside is None else self._cluster_owners[beside][0])

    def pairs_of(self, name: str) -> list[Laid]:
        return [pair for pair in self.picture.pairs if self.owners[pair.id][0] == name]

    def spread_of(self, name: str, photo: str | None = None) -> Spread:
        things = (*self.picture.pairs, *self.picture.singles)
        marked = [replace(laid, disputed=len(self.owners[laid.id]) > 1) for laid in things]
        own = [laid for laid in marked if self.owners[laid.id][0] == name]
        perhaps = [laid for laid in marked if name in self.owners[laid.id][1:]]
        perhaps += [laid for laid in self.picture.missed if name in self.owners[laid.id]]
        spread = self.picture.spread("camera", photo, own, perhaps)
        return replace(spread, mistrust="grouping") if self.picture.is_ungrouped else spread

    def seat_shown(self, name: str, scored: Spread) -> Seat:
        """The seat is no guess any longer if a round was scored from these very pairs."""
        seat, pairs = self.seats[name], self.pairs_of(name)
        if not pairs or scored.is_disputed or [it.id for it in scored.pairs] != [it.id for it in pairs]:
            return seat
        was_doubted = any(pair.disputed for pair in scored.pairs)
        return Seat(outline_of(self.picture, pairs) if was_doubted else seat.polygon, "seen")

    @cached_property
    def _clusters(self) -> list[Things]:
        """More pairs than one child lays are parted along the seats' lines."""
        parts: dict[tuple[int, str | None], list[Laid]] = {}
        for at, cluster in enumerate(clusters_in(self.picture)):
            for laid in cluster:
                side = self._nearest(self._centre(laid)) if _pairs_in(cluster) > MOST_OWN_PAIRS else None
                parts.setdefault((at, side), []).append(laid)
        return list(parts.values())

    @cached_property
    def _cluster_owners(self) -> list[Owners]:
        seated = [cluster for cluster in self._clusters if not self._is_by_heap(cluster)]
        costs = [
            [MISS_COSTS[seat.basis] * fmean(self._misses(cluster, name)) for name, seat in self.seats.items()]
            for cluster in seated
        ]
        found = assign([*self.seats], costs, shared=SHARED_COST, clear=CLEAR)
        owners: list[Owners] = [(None, *self.seats)] * len(self._clusters)
        for cluster, names in zip(seated, found, strict=True):
            own = [other for other, others in zip(seated, found, strict=True) if others[0] == names[0]]
            owners[self._clusters.index(cluster)] = self._doubted(cluster, names[0], own) or names
        return owners

    def _is_by_heap(self, cluster: Things) -> bool:
        point = middle_of(self.picture, cluster)
        return self.picture.is_in_middle(point) and self._drawn_round(point) is None

    def _doubted(self, cluster: Things, name: str, own: Sequence[Things]) -> Owners:
        """Everyone, if the seats do not explain this cluster, which is one of that player's `own`."""
        if min(self._misses(cluster, name)) > FAR_SOCKS:
            is_spare = any(min(self._misses(other, name)) <= FAR_SOCKS for other in own)
            return (None if is_spare else name, *self.seats)
        # A guess does not hold if two clusters share the seat, or the child sits at another side.
        middle, polygon = complex(*self.picture.size) / 2, self._polygon(name)
        turn = angle(middle_of(self.picture, cluster) - middle, sum(polygon) / len(polygon) - middle)
        is_wrong = self.seats[name].basis == "guessed" and (len(own) > 1 or turn > FAR_TURN)
        return (name, *self.seats) if is_wrong or sum(map(_pairs_in, own)) > MOST_OWN_PAIRS else ()

    def _nearest(self, point: complex, preferred: str | None = None) -> str | None:
        return min(
            self.seats, key=lambda it: (distance(point, self._polygon(it)), it != preferred), default=None
        )

    def _drawn_round(self, point: complex) -> str | None:
        """The player whose drawn seat holds a point."""
        name = self._nearest(point)
        return (
            name
            if name and self.seats[name].basis == "drawn" and not distance(point, self._polygon(name))
            else None
        )

    def _misses(self, cluster: Things, name: str) -> list[float]:
        """In sock lengths."""
        return [distance(self._centre(it), self._polygon(name)) / self.picture.sock_length for it in cluster]

    def _polygon(self, name: str) -> Polygon:
        return [
            complex(x * self.picture.size[0], y * self.picture.size[1]) for x, y in self.seats[name].polygon
        ]

    def _centre(self, laid: Laid) -> complex:
        return centre(self.picture.box_of(laid))


def outline_of(picture: JudgedPicture, things: Things) -> Outline:
    (width, height), hull = picture.size, outline_round([picture.box_of(laid) for laid in things])
    return tuple((round(min(max(x / width, 0), 1), 4), round(min(max(y / height, 0), 1), 4)) for x, y in hull)


def _pairs_in(cluster: Things) -> int:
    return sum(len(laid.socks) == 2 for laid in cluster)
