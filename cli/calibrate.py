"""`sockcheck calibrate`: measure a camera's view of the table, and save it as a profile."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from sockcheck.cli.options import CAMERA, PATH, data_dir_option, data_folder
from sockcheck.cli.output import fail, say, show
from sockcheck.game.rules.setup import FEWEST_PLAYERS, MOST_PLAYERS

if TYPE_CHECKING:
    from sockcheck.calibration.profile import Profile
    from sockcheck.calibration.seats import Corners

_CORNERS = "'X,Y X,Y X,Y ...'"


@click.command(short_help="Measure a camera's view and save it as a profile.")
@click.argument("photos", nargs=-1, type=PATH, metavar="[PHOTO]...")
@click.option("--camera", metavar=CAMERA, help="The camera to look through, or that took the photos.")
@click.option(
    "--players",
    type=click.IntRange(FEWEST_PLAYERS, MOST_PLAYERS),
    help="Seat this many players along the picture's edges.",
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
    from sockcheck.camera.address import parse_address
    from sockcheck.cli import sheet_views
    from sockcheck.cli.camera_access import camera_named

    if photos and camera is None and out is None:
        raise click.UsageError("Say where the profile goes, with --out FILE or --camera.")
    seats, heap_area = _seats(players, seat, heap)
    drawn = bool(seats or heap_area)
    if sheet is False and not drawn:
        raise click.UsageError("Without the sheet there are only seats to save; give --players or --seat.")
    if photos:
        address = parse_address(camera) if camera else None
    else:
        address = camera_named(camera or "0", data_folder(data_dir))
    name = address.name if address else ""
    path = out or (address.profile_path(data_folder(data_dir)) if address else Path())
    _check_replaceable(path, ours=out is None)

    calibration, needed = Calibration(board_mm), bool(sheet) or not drawn
    wanted = 0 if sheet is False else len(photos) if photos else views
    if address and not photos:
        pixels = sheet_views.from_camera(address, calibration, wanted, needed)
    else:
        pixels = sheet_views.from_photos(photos, calibration, wanted, needed)
    advice = advise.on_picture(pixels)

    def changed(before: "Profile | None") -> "Profile":
        nonlocal advice
        profile = before
        if drawn:
            profile = with_seats(before, pixels, seats or (before.seats if before else ()), heap_area, name)
        if calibration.views or profile is None:
            profile, advice = calibration.finish(profile, name, sock_mm)
        try:
            if keep:
                refuse_loss(before, profile, "seats")
                refuse_loss(before, profile, "calibration")
        except ProfileError as error:
            fail(f"{error.text} Nothing was saved. Set both the seats and the sheet, or add --no-keep.")
        return profile

    profile = change_profile(path, changed)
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


def _findings(profile: "Profile") -> list[str]:

    lines = [f"Seats: {len(profile.seats) or 'none, so players are found by their clusters of pairs'}."]
    if plane := profile.plane:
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
