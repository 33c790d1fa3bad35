"""The station as the routes show it."""

import math

from sockcheck.calibration.seats import centre
from sockcheck.camera.sources import status_text
from sockcheck.camera.table import Place
from sockcheck.game.state import Game
from sockcheck.service.live.feed import Feed
from sockcheck.service.live.referee import Referee
from sockcheck.service.live.schema import CalibrationState, CameraState, Check, SeatState
from sockcheck.service.live.station import Station
from sockcheck.vision.report import ImageSize


def render_camera(station: Station) -> CameraState:
    feed, (referee, game) = station.feed, station.refereed()
    if feed is None:
        return CameraState(
            status="off",
            text="No camera is chosen.",
            source=None,
            image=None,
            moving=False,
            seats_from="clusters",
            seats=[],
            heap=None,
            advice=[],
            tables=station.tables,
            round=None,
            calibration=CalibrationState(views=0, measured=False, stale=False, advice=[]),
        )
    frame, profile, status = feed.frame, feed.profile, feed.source.status
    seated = profile is not None and bool(profile.seats) and feed.stale is None
    return CameraState(
        status=status,
        text=status_text(feed.address, status),
        source=feed.address.name,
        image=ImageSize(frame.pixels.shape[1], frame.pixels.shape[0]) if frame else None,
        moving=feed.watcher.moving,
        seats_from="profile" if seated else "clusters",
        seats=_seats(feed, referee, game, seated),
        heap=profile.heap if profile and seated else None,
        advice=feed.advice(),
        tables=station.tables,
        round=referee.state(game) if referee and game else None,
        calibration=CalibrationState(
            views=len(feed.calibration.views),
            measured=profile is not None and profile.table is not None,
            stale=feed.stale is not None,
            advice=feed.calibration_advice,
        ),
    )


def render_check(station: Station) -> Check:
    """A verdict before the grab would help the players, so there is none."""
    feed, (referee, game) = station.feed, station.refereed()
    table = feed.table if feed else None
    secret = referee is not None and game is not None and referee.stage(game) == "searching"
    return Check(tables=station.tables, report=table.report if table and not secret else None)


def _seats(feed: Feed, referee: Referee | None, game: Game | None, seated: bool) -> list[SeatState]:
    table, latest = feed.table, feed.watcher.latest
    polygons = [place.polygon for place in table.places] if table else []
    places: dict[int, list[Place]] = {i: [place] for i, place in enumerate(table.places)} if table else {}
    if referee is not None:
        polygons, places = referee.seats.polygons, referee.places
    if seated and feed.profile:
        polygons = list(feed.profile.seats)
    # A table with a hand on it is held back, but the players need to know whose hand that is.
    covered = [centre(place.polygon) for place in latest.places if place.covered] if latest else []
    blamed = {
        min(range(len(polygons)), key=lambda i: math.dist(centre(polygons[i]), spot))
        for spot in covered
        if polygons
    }
    players = {seat: name for name, seat in game.seats.items()} if game else {}
    return [
        SeatState(
            polygon=polygon,
            player=players.get(seat),
            pairs=sum(len(place.pairs) for place in places.get(seat, ())),
            covered=seat in blamed,
            monster=any(place.monster for place in places.get(seat, ())),
        )
        for seat, polygon in enumerate(polygons)
    ]
