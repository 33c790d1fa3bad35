"""One photo of the whole table: its clusters of pairs, and whose people said that each is."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from sockcheck.game.round.geometry import Box, centre
from sockcheck.game.round.spread import Laid, Spread

Spreads = Mapping[str, Spread]


@dataclass(frozen=True)
class Cluster:
    """Pairs that lie together. Once it is `decided`, a `player` of None means that it is left out."""

    id: str
    spread: Spread
    player: str | None = None
    decided: bool = False

    @property
    def pairs(self) -> int:
        return len(self.spread.pairs)


@dataclass(frozen=True)
class WholeTable:
    """Places are in pixels of the photo, whose id is `photo`."""

    photo: str
    size: tuple[int, int]
    middle: tuple[int, int]
    """The heap or, without one, the middle of the photo."""
    boxes: Mapping[str, Box]
    """Where each pair or single lies, by its id."""
    clusters: tuple[Cluster, ...]
    unseen: Spread | None = None
    """The spread of a player who is given no cluster: all that may have been missed."""

    @property
    def undecided(self) -> tuple[Cluster, ...]:
        return tuple(cluster for cluster in self.clusters if not cluster.decided)

    def cluster(self, cluster_id: str) -> Cluster | None:
        return next((cluster for cluster in self.clusters if cluster.id == cluster_id), None)

    def offset(self, *clusters: Cluster) -> complex:
        """From the middle to the centre of these clusters, as x + iy."""
        centres = [centre(self.boxes[laid.id]) for cluster in clusters for laid in cluster.spread.laid]
        return sum(centres) / len(centres) - complex(*self.middle)


def with_owner(
    overview: WholeTable, spreads: Spreads, cluster_id: str, player: str | None
) -> tuple[WholeTable, Spreads]:
    """A cluster joins its owner's other clusters, and replaces any count that came from elsewhere."""
    overview, cluster, rest = _lifted(overview, spreads, cluster_id)
    clusters = tuple(
        replace(each, player=player, decided=True) if each is cluster else each for each in overview.clusters
    )
    if player is not None:
        parts = [each.spread for each in clusters if each.player == player]
        if player in rest and rest[player].photo == overview.photo:
            parts = [rest[player], cluster.spread]
        laid = tuple(each for part in parts for each in part.laid)
        remarks = tuple(dict.fromkeys(each for part in parts for each in part.remarks))
        perhaps = tuple(dict.fromkeys(each for part in parts for each in part.perhaps))
        rest[player] = replace(cluster.spread, laid=laid, remarks=remarks, perhaps=perhaps)
    return replace(overview, clusters=clusters), rest


def with_split(
    overview: WholeTable, spreads: Spreads, cluster_id: str, new_id: str, parting: Collection[str]
) -> tuple[WholeTable, Spreads]:
    """The `parting` pairs become a cluster that is nobody's yet."""
    clusters: list[Cluster] = []
    for cluster in overview.clusters:
        clusters.append(replace(cluster, spread=cluster.spread.without(parting)))
        if cluster.id == cluster_id:
            laid = tuple(each for each in cluster.spread.laid if each.id in parting)
            clusters.append(Cluster(new_id, replace(cluster.spread, laid=laid)))
    overview, _, rest = _lifted(replace(overview, clusters=tuple(clusters)), spreads, new_id)
    return overview, rest


def _lifted(
    overview: WholeTable, spreads: Spreads, cluster_id: str
) -> tuple[WholeTable, Cluster, dict[str, Spread]]:
    """Takes a cluster's pairs out of their spread. What people ruled on them goes with them."""
    cluster = overview.cluster(cluster_id)
    assert cluster is not None, "the move has checked it"
    ruled: dict[str, Laid] = {laid.id: laid for spread in spreads.values() for laid in spread.laid}
    laid = tuple(ruled.get(each.id, each) for each in cluster.spread.laid)
    lifted = replace(cluster, spread=replace(cluster.spread, laid=laid))
    rest = {name: spread.without({each.id for each in laid}) for name, spread in spreads.items()}
    clusters = tuple(lifted if each is cluster else each for each in overview.clusters)
    # Whoever has lost all their pairs is uncounted again.
    counted = {name: spread for name, spread in rest.items() if spread.laid or spread.photo != overview.photo}
    return replace(overview, clusters=clusters), lifted, counted
