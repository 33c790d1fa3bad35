"""The station as the routes show it."""

from sockcheck.game.round.geometry import distance
from sockcheck.game.state import Game
from sockcheck.game.table.division import outline_of
from sockcheck.game.table.referee import Referee, has_full_count
from sockcheck.game.table.waiting import stage_of, waiting_for
from sockcheck.service.live.feed import Feed
from sockcheck.service.live.link import Link
from sockcheck.service.live.schema import CalibrationState, CameraState, Check, RoundState, SeatState
from sockcheck.service.live.sights import sight_without_players
from sockcheck.service.live.station import Station
from sockcheck.vision.report import ImageSize


def render_camera(station: Station) -> CameraState:
    feed, now = station.feed, station.link.now()
    if feed is None:
        return CameraState(sitters=list(station.sitters), tables=station.tables)
    frame, profile, status, stale = feed.frame, feed.profile, feed.source.status, feed.stale is not None
    seated = profile is not None and bool(profile.seats) and not stale
    return CameraState(
        status=status,
        text=feed.text(status),
        source=feed.address.name,
        video=feed.address.is_video,
        image=ImageSize(frame.pixels.shape[1], frame.pixels.shape[0]) if frame else None,
        moving=feed.watcher.moving,
        settled=feed.watcher.latest is not None and not feed.watcher.moving,
        seats_from="profile" if seated else "clusters",
        seats=_seats(feed, station.link, now, seated),
        saved_seats=list(profile.seats) if profile else [],
        sitters=list(station.sitters),
        heap=profile.heap if profile and seated else None,
        advice=feed.advice(),
        tables=station.tables,
        round=render_round(*now, has_picture=status in ("live", "ended")) if now else None,
        calibration=CalibrationState(
            views=len(feed.calibration.views),
            measured=profile is not None and profile.table is not None,
            stale=stale,
            advice=[] if stale and not feed.calibration.views else feed.calibration_advice,
        ),
    )


def render_check(station: Station, *, counted: bool = False) -> Check:
    """A verdict before the grab would help the players, so there is none."""
    feed, refereed = station.feed, station.link.now()
    table = feed.watcher.told if feed else None
    secret = refereed is not None and stage_of(*refereed) == "searching"
    return Check(
        tables=station.tables, report=table.report if table and not secret else None, counted=counted
    )


def render_round(referee: Referee, game: Game, *, has_picture: bool = True) -> RoundState:
    searching = referee.state == "searching" and game.phase == "playing"
    full = has_full_count(game, referee.sight) if searching and referee.sight else []
    return RoundState(
        game=referee.turn[0],
        stage=stage_of(referee, game),
        state=referee.state,
        waiting=waiting_for(referee, game, has_picture=has_picture),
        proposed=full[0] if len(full) == 1 else None,
        grabber=game.open_round.grabber,
        tied=list(referee.tries.tied),
    )


def _seats(feed: Feed, link: Link, now: tuple[Referee, Game] | None, seated: bool) -> list[SeatState]:
    """A seat that nobody has drawn is shown where its pairs lie."""
    told, latest = feed.watcher.told, feed.watcher.latest
    polygons, names, sight = link.saved_seats if seated else (), {}, None
    if now:
        referee, game = now
        polygons, names, sight = link.polygons(game), {at: it for it, at in game.seats.items()}, referee.sight
    elif told:
        seats = (sight := sight_without_players(told)).division.seats
        polygons, names = [seat.polygon for seat in seats.values()], dict(enumerate(seats))
    states = []
    for at, polygon in enumerate(polygons):
        state = SeatState(
            polygon=polygon, player=names.get(at) if now else None, pairs=0, covered=False, monster=False
        )
        if sight and at in names:
            pairs = sight.division.pairs_of(names[at])
            state.pairs, state.monster = len(pairs), sight.division.holder == names[at]
            state.polygon = outline_of(sight.division.picture, pairs) if pairs and not seated else polygon
        states.append(state)
    # A table with a hand on it is held back, but the players need to know whose hand that is.
    for spot in latest.obstacles if latest and states else ():
        nearest = min(states, key=lambda it: distance(complex(*spot), [complex(*at) for at in it.polygon]))
        nearest.covered = True
    return states
