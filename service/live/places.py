"""The parts of a judged table, to show: its seats or, with none, its clusters of pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

from sockcheck.calibration.seats import Corners
from sockcheck.camera.table import Table
from sockcheck.game.round.clusters import cluster_at, clusters_in
from sockcheck.game.round.geometry import outline_round
from sockcheck.game.round.owners import Division, Seat, divide
from sockcheck.game.round.picture import JudgedPicture
from sockcheck.game.round.spread import Laid
from sockcheck.service.games.pictures import picture_of


@dataclass(frozen=True)
class Place:
    """The polygon is in fractions of the picture."""

    polygon: Corners
    laid: Sequence[Laid] = ()
    monster: bool = False

    @property
    def pairs(self) -> list[Laid]:
        return [laid for laid in self.laid if len(laid.socks) == 2]


def places_of(table: Table) -> list[Place]:
    """Outside a game, where every drawn seat counts as taken."""
    picture = picture_of(table.report, table.monster)
    if table.seats:
        seats = {str(number): Seat(polygon, "drawn") for number, polygon in enumerate(table.seats)}
        division = divide(picture, seats)
        return [place_of(division, name) for name in seats]
    clusters, token = clusters_in(picture), picture.token
    beside = None if token is None or picture.is_in_middle(token) else cluster_at(picture, clusters, token)
    return [Place(_round(picture, cluster), cluster, at == beside) for at, cluster in enumerate(clusters)]


def place_of(division: Division, name: str) -> Place:
    """A seat that nobody has drawn is shown where its pairs lie."""
    seat, laid = division.seats[name], division.laid_by(name)
    polygon = _round(division.picture, laid) if laid and seat.basis != "drawn" else seat.polygon
    return Place(polygon, laid, division.holder == name)


def _round(picture: JudgedPicture, things: Sequence[Laid]) -> Corners:
    width, height = picture.size
    outline = outline_round(
        [picture.socks[sock] for it in things for sock in it.socks] + [it.box for it in things if it.box]
    )
    return tuple(
        (round(min(max(x / width, 0), 1), 4), round(min(max(y / height, 0), 1), 4)) for x, y in outline
    )
