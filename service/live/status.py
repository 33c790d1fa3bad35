"""The station as the routes show it."""

from sockcheck.game.round.geometry import distance
from sockcheck.game.state import Game
from sockcheck.game.table.referee import Referee, has_full_count, stage_of
from sockcheck.service.live.feed import Feed
from sockcheck.service.live.link import Link
from sockcheck.service.live.places import Place, place_of, places_of
from sockcheck.service.live.schema import CalibrationState, CameraState, Check, RoundState, SeatState
from sockcheck.service.live.station import Station
from sockcheck.vision.report import ImageSize


def render_camera(station: Station) -> CameraState:
    feed, (link, referee, game) = station.feed, station.refereed() or (None, None, None)
    if feed is None:
        return CameraState(
            status="off",
            text="No camera is chosen.",
            source=None,
            video=False,
            image=None,
            moving=False,
            settled=False,
            seats_from="clusters",
            seats=[],
            saved_seats=[],
            sitters=list(station.sitters),
            heap=None,
            advice=[],
            tables=station.tables,
            round=None,
            calibration=CalibrationState(views=0, measured=False, stale=False, advice=[]),
        )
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
        seats=_seats(feed, link, game, seated),
        saved_seats=list(profile.seats) if profile else [],
        sitters=list(station.sitters),
        heap=profile.heap if profile and seated else None,
        advice=feed.advice(),
        tables=station.tables,
        round=render_round(link.game_id, referee, game) if link and referee and game else None,
        calibration=CalibrationState(
            views=len(feed.calibration.views),
            measured=profile is not None and profile.table is not None,
            stale=stale,
            advice=[] if stale and not feed.calibration.views else feed.calibration_advice,
        ),
    )


def render_check(station: Station, *, counted: bool = False) -> Check:
    """A verdict before the grab would help the players, so there is none."""
    feed, refereed = station.feed, station.refereed()
    table = feed.table if feed else None
    secret = refereed is not None and stage_of(*refereed[1:]) == "searching"
    return Check(
        tables=station.tables, report=table.report if table and not secret else None, counted=counted
    )


def render_round(game_id: str, referee: Referee, game: Game) -> RoundState:
    searching = referee.state == "searching" and game.phase == "playing"
    full = has_full_count(game, referee.sight) if searching and referee.sight else []
    return RoundState(
        game=game_id,
        stage=stage_of(referee, game),
        state=referee.state,
        proposed=full[0] if len(full) == 1 else None,
        grabber=game.open_round.grabber,
        tied=list(referee.tries.tied),
    )


def _seats(feed: Feed, link: Link | None, game: Game | None, seated: bool) -> list[SeatState]:
    table, latest = feed.table, feed.watcher.latest
    players = {seat: name for name, seat in game.seats.items()} if game else {}
    if seated and feed.profile:
        places = [Place(polygon) for polygon in feed.profile.seats]
    else:
        places = [Place(seat.polygon) for seat in link.seats.values()] if link else []
    if table and link is None:
        places = places_of(table)
    elif table and link and (division := link.division):
        places = [place_of(division, players[at]) if at in players else it for at, it in enumerate(places)]
    # A table with a hand on it is held back, but the players need to know whose hand that is.
    polygons = [[complex(*corner) for corner in place.polygon] for place in places]
    blamed = {
        min(range(len(places)), key=lambda at: distance(complex(*spot), polygons[at]))
        for spot in (latest.obstacles if latest and places else ())
    }
    return [
        SeatState(
            polygon=place.polygon,
            player=players.get(at),
            pairs=len(place.pairs),
            covered=at in blamed,
            monster=place.monster,
        )
        for at, place in enumerate(places)
    ]
