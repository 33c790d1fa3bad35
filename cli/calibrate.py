"""`sockcheck calibrate`: measure a camera's view of the table, and save it as a profile."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sockcheck.cli.options import CAMERA, PATH, data_dir_option, data_folder
from sockcheck.cli.output import fail, say, show

if TYPE_CHECKING:
    from sockcheck.calibration.calibrate import Calibration
    from sockcheck.calibration.profile import Profile
    from sockcheck.calibration.seats import Corners
    from sockcheck.camera.address import Address
    from sockcheck.vision.intake import Pixels

_CORNERS = "'X,Y X,Y X,Y ...'"


@click.command(short_help="Measure a camera's view and save it as a profile.")
@click.argument("photos", nargs=-1, type=PATH, metavar="[PHOTO]...")
@click.option("--camera", metavar=CAMERA, help="The camera to look through, or that took the photos.")
@click.option(
    "--players", type=click.IntRange(2, 6), help="Seat this many players along the picture's edges."
)
@click.option(
    "--seat",
    multiple=True,
    metavar=_CORNERS,
    help="One seat's corners, as fractions of the picture. Repeat it.",
)
@click.option("--heap", metavar=_CORNERS, help="The heap area's corners.")
@click.option("--sheet/--no-sheet", default=None, help="Insist on the printed sheet, or do not look for it.")
@click.option(
    "--views",
    type=click.IntRange(1, 12),
    default=1,
    help="Views to take as you slide the sheet about; 5 measure the lens.",
)
@click.option(
    "--sock-mm",
    type=click.FloatRange(10, 1000),
    default=90,
    help="Your socks' length, for the advice, if it is not 90.",
)
@click.option(
    "--board-mm",
    type=click.FloatRange(50, 1000),
    default=180,
    help="The printed board's width, if it is not 180.",
)
@click.option(
    "--keep/--no-keep",
    default=True,
    help="Once the camera has moved, --no-keep drops the seats or calibration that this run does not set.",
)
@click.option("--out", type=PATH, metavar="FILE", help="Save the profile here, not in the data folder.")
@data_dir_option
def calibrate(
    photos: tuple[Path, ...],
    camera: str | None,
    players: int | None,
    seat: tuple[str, ...],
    heap: str | None,
    sheet: bool | None,
    views: int,
    sock_mm: float,
    board_mm: float,
    keep: bool,
    out: Path | None,
    data_dir: Path | None,
) -> int:
    """Save a profile: seats from --players or --seat; plane, scale and colour from the printed sheet.

    In the first PHOTO, or the camera's first view, the sheet lies flat on the table. Exits with 0 if the
    set-up is good enough, 3 if it should be changed, and 2 if nothing was saved.
    """
    from sockcheck.calibration import advice as advise
    from sockcheck.calibration.calibrate import Calibration, refuse_loss, with_seats
    from sockcheck.calibration.profile import ProfileError
    from sockcheck.calibration.storage import change_profile
    from sockcheck.camera.address import CameraError, parse_address
    from sockcheck.cli.camera_access import camera_named

    if photos and camera is None and out is None:
        raise click.UsageError("Say where the profile goes, with --out FILE or --camera.")
    seats, heap_area = _seats(players, seat, heap)
    drawn = bool(seats or heap_area)
    if sheet is False and not drawn:
        raise click.UsageError("Without the sheet there are only seats to save; give --players or --seat.")
    calibration, advice = Calibration(board_mm), list[advise.Advice]()

    def changed(before: "Profile | None") -> "Profile":
        nonlocal advice
        profile = before
        if drawn:
            profile = with_seats(before, pixels, seats or (before.seats if before else ()), heap_area, name)
        if calibration.views or profile is None:
            profile, advice = calibration.finish(profile, name, sock_mm)
        if keep:
            refuse_loss(before, profile, "seats")
            refuse_loss(before, profile, "calibration")
        return profile

    try:
        if photos:
            address = parse_address(camera) if camera else None
        else:
            address = camera_named(camera or "0", data_folder(data_dir))
        name = address.name if address else ""
        path = out or (address.profile_path(data_folder(data_dir)) if address else Path())
        _check_replaceable(path, ours=out is None)
        needed = bool(sheet) or not drawn
        wanted = 0 if sheet is False else len(photos) if photos else views
        if address and not photos:
            pixels = _from_camera(address, calibration, wanted, needed)
        else:
            pixels = _from_photos(photos, calibration, wanted, needed)
        advice = advise.on_picture(pixels)
        profile = change_profile(path, changed)
    except (CameraError, ProfileError) as error:
        way_out = " Nothing was saved. Set both the seats and the sheet, or add --no-keep."
        fail(error.text + (way_out if error.code == "would_forget" else ""))
    good = all(one.code in ("good", "no_white_balance") for one in advice)
    lines = [*_findings(profile), *(one.text for one in advice), f"Saved the profile as {path}."]
    if calibration.views or not good:
        lines.append("The set-up is good enough." if good else "Change that and calibrate again.")
    show(*lines)
    return 0 if good else 3


def _check_replaceable(path: Path, *, ours: bool) -> None:
    """A file that the user named is not replaced unless it is a profile."""
    from sockcheck.calibration.profile import ProfileError
    from sockcheck.calibration.storage import KEPT_SUFFIX, load_profile

    try:
        if path.is_file() and path.stat().st_size:
            load_profile(path)
    except ProfileError as error:
        if not ours:
            raise
        say(f"{error.text} It will be kept as {path.name}{KEPT_SUFFIX}.")


def _seats(
    players: int | None, seats: tuple[str, ...], heap: str | None
) -> "tuple[tuple[Corners, ...], Corners | None]":
    from sockcheck.calibration.seats import MAX_SEATS, preset

    if players and seats:
        raise click.UsageError("Give --players or --seat, not both.")
    if len(seats) > MAX_SEATS:
        raise click.UsageError(f"A table has at most {MAX_SEATS} seats.")
    found, middle = preset(players) if players else (tuple(_corners(text, "--seat") for text in seats), None)
    return found, middle if heap is None else _corners(heap, "--heap")


def _corners(text: str, flag: str) -> "Corners":
    from pydantic import TypeAdapter, ValidationError

    from sockcheck.calibration.profile import Polygon

    corners = [corner.split(",") for corner in text.replace(", ", ",").replace(";", " ").split()]
    try:
        return TypeAdapter[Polygon](Polygon).validate_python(corners)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault["msg"].removeprefix("Value error, ") if fault["type"] == "value_error" else None
        example = "give three or more corners, as in '0,0.7 1,0.7 1,1 0,1'"
        raise click.BadParameter(f"{cause or example}.", param_hint=flag) from None


def _from_photos(photos: tuple[Path, ...], calibration: "Calibration", wanted: int, needed: bool) -> "Pixels":
    """Adds the views, and returns the first photo."""
    from sockcheck.calibration.profile import ProfileError
    from sockcheck.vision.intake import PhotoError, load

    first = None
    for path in photos[: max(wanted, 1)]:
        try:
            photo = load(path)
            pixels = photo.pixels(max(photo.width, photo.height))
            first = pixels if first is None else first
            if wanted:
                calibration.add(pixels)
        except (PhotoError, ProfileError) as error:
            # The first view is the table plane; the others only add to it.
            if isinstance(error, PhotoError) or (not calibration.views and (needed or len(photos) > 1)):
                raise ProfileError(error.code, f"{path}: {error.text}") from None
            say(f"{path} is left out: {error.text}")
    assert first is not None
    return first


def _from_camera(address: "Address", calibration: "Calibration", wanted: int, needed: bool) -> "Pixels":
    """Adds a view each time the sheet lies still in a new place, and returns the first still picture."""
    from sockcheck.calibration.profile import ProfileError
    from sockcheck.camera.stills import stills

    first, failure = None, ProfileError("never_still", "The table never came to rest; hold the camera still.")
    if wanted and needed:
        say("Lay the sheet flat in the middle of the table, and take your hands away.")
    with closing(stills(address)) as pictures:
        for pixels in pictures:
            first = first if calibration.views else pixels
            try:
                if wanted:
                    calibration.add(pixels)
            except ProfileError as error:
                failure = error
                if needed or calibration.views:
                    say(error.text)
                    continue
            if len(calibration.views) in (0, wanted):
                break
            say(f"View {len(calibration.views)} of {wanted}. Slide the sheet to another corner.")
    if first is None or (needed and not calibration.views):
        raise ProfileError(failure.code, f"Nothing was saved. {failure.text}")
    return first


def _findings(profile: "Profile") -> list[str]:
    from sockcheck.calibration.plane import plane_of

    lines = [f"Seats: {len(profile.seats) or 'none, so players are found by their clusters of pairs'}."]
    if plane := plane_of(profile):
        scale = plane.scale_at(plane.centre)
        lines.append(
            f"Table: {scale:.2f} pixels a millimetre, seen at a tilt of {plane.tilt_degrees:.0f} degrees."
        )
        lines.append(
            f"Lens: {'measured' if profile.lens else 'not measured, which takes three views or more'}."
        )
    else:
        lines.append("Table: not measured, which takes the sheet from `sockcheck print sheet`.")
    if balance := profile.white_balance:
        lines.append(f"White balance: red times {balance.red:.2f}, blue times {balance.blue:.2f}.")
    return lines
