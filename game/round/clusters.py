"""What lies together in a picture of the whole table. Nothing here knows of players."""

import cmath
import math
from collections.abc import Sequence

from sockcheck.game.round.geometry import centre, corners, distance
from sockcheck.game.round.overview import Cluster, WholeTable
from sockcheck.game.round.picture import JudgedPicture
from sockcheck.game.round.spread import Laid, new_id

REACH_SOCKS = 2.0
"""Sock lengths from a cluster within which a single sock, the token or a missed pair belongs to it."""

Things = Sequence[Laid]


def clusters_in(picture: JudgedPicture) -> list[list[Laid]]:
    """The groups of pairs, clockwise from the bottom, each with the singles and stacks that lie near it."""
    clusters = [list(group) for group in picture.groups]
    cores: list[Things] = list(picture.groups)
    # Stacks come first: a child may stack every pair, so one far from all pairs begins a cluster.
    for single in sorted(picture.singles, key=lambda laid: laid.box is None):
        if (nearest := cluster_at(picture, cores, centre(picture.box_of(single)))) is not None:
            clusters[nearest].append(single)
        elif single.box is not None and picture.socks:
            clusters.append([single])
            cores.append([single])
    return sorted(clusters, key=lambda cluster: _clockwise(picture, middle_of(picture, cluster)))


def cluster_at(picture: JudgedPicture, clusters: Sequence[Things], point: complex) -> int | None:
    """The index of the cluster that something lying at this point belongs to."""
    gaps = [gap_to(picture, cluster, point) for cluster in clusters]
    # What lies nearer to the middle than to any pairs has strayed from the heap.
    reach = min(REACH_SOCKS, abs(point - complex(*picture.size) / 2) / picture.sock_length)
    return gaps.index(min(gaps)) if gaps and min(gaps) <= reach else None


def clusters_near(picture: JudgedPicture, clusters: Sequence[Things], missed: Laid) -> list[int]:
    """The clusters that a missed pair could be part of. With none in reach, it could be anyone's."""
    point = centre(picture.box_of(missed))
    near = [at for at, cluster in enumerate(clusters) if gap_to(picture, cluster, point) <= REACH_SOCKS]
    return near or list(range(len(clusters)))


def gap_to(picture: JudgedPicture, cluster: Things, point: complex) -> float:
    """In sock lengths."""
    return min(distance(point, corners(picture.box_of(laid))) for laid in cluster) / picture.sock_length


def middle_of(picture: JudgedPicture, cluster: Things) -> complex:
    return sum(centre(picture.box_of(laid)) for laid in cluster) / len(cluster)


def overview_of(picture: JudgedPicture, photo: str) -> WholeTable:
    """A photo of the whole table, for people to say whose each cluster is."""
    clusters = clusters_in(picture)
    near = [(missed, clusters_near(picture, clusters, missed)) for missed in picture.missed]
    spreads = [
        picture.spread("photo", photo, cluster, [missed for missed, among in near if at in among])
        for at, cluster in enumerate(clusters)
    ]
    return WholeTable(
        photo,
        picture.size,
        (round(picture.middle.real), round(picture.middle.imag)),
        {laid.id: picture.box_of(laid) for cluster in clusters for laid in cluster},
        tuple(Cluster(new_id(), spread) for spread in spreads),
        unseen=picture.spread("photo", photo, (), picture.missed),
    )


def _clockwise(picture: JudgedPicture, point: complex) -> float:
    """The angle round the middle from the bottom right corner, which is the order of the usual seats."""
    width, height = picture.size
    return (
        cmath.phase(complex(point.real / width - 0.5, point.imag / height - 0.5)) - math.pi / 4
    ) % math.tau
