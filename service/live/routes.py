"""The camera's routes. They block, so FastAPI runs them in threads, off the event loop."""

from dataclasses import replace
from typing import Annotated, Literal

import cv2
from fastapi import APIRouter, Depends, Query, Request, Response

from sockcheck.calibration.seats import MAX_SEATS, MIN_SEATS, preset
from sockcheck.camera.address import SAMPLE, Address, parse_address
from sockcheck.camera.certificates import check_certificate
from sockcheck.camera.devices import list_devices
from sockcheck.game.table import referee
from sockcheck.service.http.problems import Problem, problems
from sockcheck.service.http.responses import JpegResponse, PdfResponse
from sockcheck.service.http.uploads import PHOTO, with_upload
from sockcheck.service.live.browser import BROWSER, BrowserCamera, browser_address
from sockcheck.service.live.schema import (
    AFRESH,
    SENDER,
    CameraChoice,
    CameraState,
    Check,
    ChooseCamera,
    DrawnSeats,
    GameToReferee,
    Grab,
    Pace,
    SeatPlan,
    SeatPreset,
    Sitters,
)
from sockcheck.service.live.station import Station
from sockcheck.service.live.status import render_camera, render_check
from sockcheck.service.photos.exports import full_jpeg
from sockcheck.vision.intake import load

# Good enough to frame a table by, and small enough to poll from a phone.
PREVIEW_QUALITY = 75
_UNCACHED = {"Cache-Control": "no-store"}
# Generators of clients know the second type alone, and leave out a route that lacks it.
_FRAME = {kind: {"schema": PHOTO} for kind in ("image/jpeg", "application/octet-stream")}
_FRAME_BODY = {"requestBody": {"required": True, "content": _FRAME}}


async def _station(request: Request) -> Station:
    station: Station = request.app.state.station
    return station


TheStation = Annotated[Station, Depends(_station)]
Keep = Annotated[bool, Query(description="Refuse with 409 `would_forget` rather than drop saved work.")]
router = APIRouter(tags=["camera"], responses=problems(409))


@router.get("/cameras")
def list_cameras(station: TheStation) -> list[CameraChoice]:
    """The cameras to choose from. Each free device is opened and measured, which takes some seconds."""
    feed = station.feed
    choices = {}
    for address in (*station.addresses.values(), parse_address(SAMPLE)):
        image = render_camera(station).image if feed and feed.address == address else None
        choices[address.name] = CameraChoice(
            source=address.name, kind=address.kind, name=address.name, image=image, frames_per_second=None
        )
    with station.devices:
        for one in list_devices(skip=[feed.address.name] if feed else []):
            named = replace(one, name=one.name or one.source)
            choices[one.source] = CameraChoice(**vars(named), kind="device")
    return sorted(choices.values(), key=lambda choice: choice.kind == "sample")


@router.get("/camera")
def get_camera(station: TheStation) -> CameraState:
    """The camera, its seats and the round. It is cheap enough to poll."""
    return render_camera(station)


@router.put("/camera")
def choose_camera(station: TheStation, choice: ChooseCamera) -> CameraState:
    """Watches another camera. If it gives no picture, the one in use stays."""
    address = _address(station, choice)
    check_certificate(address.kept_in(station.service.settings.data_dir), choice.trust)
    station.choose(address)
    return render_camera(station)


@router.delete("/camera")
def release_camera(station: TheStation) -> CameraState:
    """Switches the camera off. Its game goes on with photos or typed counts."""
    station.use(None)
    return render_camera(station)


@router.post("/camera/frames", responses=problems(415), openapi_extra=_FRAME_BODY)
async def send_frame(
    request: Request,
    station: TheStation,
    sender: Annotated[str, Query(max_length=100, description=SENDER)] = "",
) -> Pace:
    """One frame from the browser that is the camera. Send the next only after this reply."""
    camera = station.the_feed().source
    if not isinstance(camera, BrowserCamera):
        raise Problem(409, "other_camera", "Choose the source `browser` first.")
    sender = sender or (request.client.host if request.client else "")
    return Pace(
        interval=await with_upload(request, station.service.queue, lambda it: camera.offer(it, sender))
    )


@router.get("/camera/picture.jpg", response_class=JpegResponse)
def get_camera_picture(station: TheStation, width: Annotated[int, Query(ge=16, le=4096)] = 960) -> Response:
    """The newest frame, no wider than `width`."""
    pixels: cv2.typing.MatLike = station.the_feed().current_frame().pixels
    if (scale := width / pixels.shape[1]) < 1:
        size = (width, max(1, round(pixels.shape[0] * scale)))
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR if scale > 0.4 else cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, PREVIEW_QUALITY])[1]
    return JpegResponse(jpeg.tobytes(), headers=_UNCACHED)


@router.get("/camera/seats/preset")
def get_seat_preset(players: Annotated[int, Query(ge=MIN_SEATS, le=MAX_SEATS)]) -> SeatPlan:
    """The usual seats for so many players. Nothing is saved."""
    seats, heap = preset(players)
    return SeatPlan(seats=list(seats), heap=heap)


@router.put("/camera/sitters")
def set_sitters(station: TheStation, body: Sitters) -> CameraState:
    """Notes who sits where before there is a game, for every device to see."""
    with station.changing():
        station.sitters = tuple(body.sitters)
    return render_camera(station)


@router.put("/camera/seats")
def set_seats(station: TheStation, seats: SeatPreset | DrawnSeats, keep: Keep = True) -> CameraState:
    """Saves seats in the camera's profile, for the view that it has now."""
    plan = preset(seats.players) if isinstance(seats, SeatPreset) else (tuple(seats.seats), seats.heap)
    with station.changing():
        station.the_feed().set_seats(*plan, keep=keep)
    return render_camera(station)


@router.delete("/camera/seats")
def forget_seats(station: TheStation, keep: Keep = True) -> CameraState:
    """Goes back to finding players by their clusters of pairs."""
    with station.changing():
        station.the_feed().set_seats((), None, keep=keep)
    return render_camera(station)


@router.put("/camera/game", responses=problems(404))
def link_game(station: TheStation, seating: GameToReferee) -> CameraState:
    """Lets the camera referee a game, or changes who sits where. For a new game, a video starts again."""
    station.referee(seating.game, seating.players)
    return render_camera(station)


@router.delete("/camera/game")
def unlink_game(station: TheStation) -> CameraState:
    """Stops refereeing. The camera stays on."""
    with station.changing():
        station.link.game_id = None
    return render_camera(station)


@router.post("/camera/grab", responses=problems(404))
def name_camera_grabber(station: TheStation, grab: Grab) -> CameraState:
    """Names the grabber. Once no hand covers any socks, everyone's pairs fill in and the round is scored."""
    station.link.tell(referee.GrabberNamed(grab.player, grab.afresh), grab.round)
    return render_camera(station)


@router.delete("/camera/grab", responses=problems(404))
def count_by_hand(station: TheStation) -> CameraState:
    """Leaves the count of this grab to people."""
    station.link.tell(referee.ByHand())
    return render_camera(station)


@router.post("/camera/check", responses=problems(404))
def check_now(station: TheStation, afresh: Annotated[bool, Query(description=AFRESH)] = False) -> Check:
    """Judges the table at once, whatever moves. After the grab it counts the pairs, if nothing is lost."""
    station.service.queue.check_ready()
    return render_check(station, counted=station.check_now(afresh=afresh))


@router.get("/camera/table")
def get_table(station: TheStation) -> Check:
    """The report on the table as it last settled."""
    return render_check(station)


@router.get("/camera/table.jpg", response_class=JpegResponse)
def get_table_picture(station: TheStation) -> Response:
    """The picture that the table was last judged from, at full size."""
    if (table := station.the_feed().watcher.told) is None:
        raise Problem(409, "no_picture", "The table has not been judged yet.")
    return JpegResponse(full_jpeg(load(table.pixels)), headers=_UNCACHED)


@router.post("/camera/calibration/views")
def add_calibration_view(station: TheStation) -> CameraState:
    """Takes the newest frame as a view of the printed sheet. In the first, it must lie flat on the table."""
    with station.changing():
        station.the_feed().add_view()
    return render_camera(station)


@router.post("/camera/calibration")
def finish_calibration(station: TheStation, keep: Keep = True) -> CameraState:
    """Measures the table from the views taken, and saves the camera's profile."""
    with station.changing():
        station.the_feed().finish_calibration(keep=keep)
    return render_camera(station)


@router.delete("/camera/calibration")
def forget_calibration(station: TheStation, keep: Keep = False) -> CameraState:
    """Drops the views taken so far or, if there are none, the saved measurements. Seats stay."""
    with station.changing():
        station.the_feed().forget_calibration(keep=keep)
    return render_camera(station)


@router.get("/camera/sheet.pdf", response_class=PdfResponse)
def get_sheet(paper: Literal["a4", "letter"] = "a4") -> Response:
    """The calibration sheet and the monster token."""
    from sockcheck.calibration.sheet import sheet_pdf  # Most services never print.

    return PdfResponse(sheet_pdf(paper))


def _address(station: Station, choice: ChooseCamera) -> Address:
    """Files on this computer are named on its command line only, and never even looked for on request."""
    if choice.source == BROWSER:
        return browser_address(choice.sender)
    return station.addresses.get(choice.source) or parse_address(choice.source, files=False)
