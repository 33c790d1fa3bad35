"""Which of a table's places is which seat: plain with a profile, and a matter of direction without one."""

import math
from collections.abc import Collection, Sequence
from itertools import combinations, permutations

from sockcheck.calibration.seats import Corners, centre
from sockcheck.camera.table import Place, Table, in_middle
from sockcheck.service.games.spreads import is_ungrouped

# Clusters are different players' when they lie at least this share of an even spacing apart, as seen
# from the middle of the picture.
SPACING_SHARE = 0.6


class Seats:
    """Seats by number. Where they are only a guess, each follows the cluster that turns out to be its own."""

    def __init__(self, polygons: Sequence[Corners]) -> None:
        self.polygons = list(polygons)

    def places(self, table: Table, taken: Collection[int]) -> dict[int, list[Place]]:
        """What lies in each seat. Clusters go only to the seats that are `taken`."""
        if table.seated:
            return {seat: [place] for seat, place in enumerate(table.places)}
        seats = [seat for seat in range(len(self.polygons)) if seat in taken]
        clusters = [place for place in table.places if not in_middle(centre(place.polygon), table.report)]
        if not seats:
            return {}
        if len(clusters) == len(seats) and _all_around(clusters):
            order = min(permutations(clusters), key=lambda order: sum(map(self._miss, seats, order)))
            for seat, cluster in zip(seats, order, strict=True):
                self.polygons[seat] = cluster.polygon
        found: dict[int, list[Place]] = {seat: [] for seat in seats}
        for cluster in clusters:
            found[min(seats, key=lambda seat: self._miss(seat, cluster))].append(cluster)
        return found

    def _miss(self, seat: int, cluster: Place) -> float:
        # Squared, so that turning everyone a little beats moving one player across the table.
        return _turn(self.polygons[seat], cluster.polygon) ** 2


def is_in_doubt(table: Table, places: Collection[Sequence[Place]]) -> bool:
    """Whether the players' places are in doubt: some pairs are nobody's, or one has two clusters."""
    clusters = [sum(bool(place.pairs) for place in own) for own in places]
    dropped = sum(clusters) < sum(bool(place.pairs) for place in table.places)
    return dropped or max(clusters) > 1 or is_ungrouped(table.report)


def _turn(one: Corners, other: Corners) -> float:
    """The angle between two polygons in radians, as seen from the middle of the picture."""
    first, second = (math.atan2(y - 0.5, x - 0.5) for x, y in (centre(one), centre(other)))
    return abs(math.remainder(first - second, math.tau))


def _all_around(clusters: Sequence[Place]) -> bool:
    least = SPACING_SHARE * math.tau / len(clusters)
    return all(_turn(one.polygon, other.polygon) >= least for one, other in combinations(clusters, 2))
