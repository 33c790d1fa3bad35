"""Making a profile: from views of the printed sheet, from seats, or from both."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from sockcheck.calibration import advice as advise
from sockcheck.calibration import board, grain
from sockcheck.calibration.advice import Advice
from sockcheck.calibration.colour import measure_white_balance
from sockcheck.calibration.fit import fit_plane
from sockcheck.calibration.judging import why_stale
from sockcheck.calibration.profile import Lens, Profile, ProfileError, Size, TablePlane
from sockcheck.calibration.seats import Corners, centre, crosses_itself
from sockcheck.vision.intake import Pixels
from sockcheck.vision.view.plane import Plane

# From cuff to toe, of the printed deck's socks.
SOCK_MM = 90.0
# Corners are found to about 0.1 mm. A sheet that misses a plane by this much is creased or curled.
NOT_FLAT_MM = 0.6
# More views than this add time and no accuracy.
MAX_VIEWS = 12
# A share of the picture's long side by which the sheet must have moved for a view to be a new one.
NEW_VIEW_SHARE = 0.03
# The keys of a profile that come from the sheet.
MEASURED = ("table", "lens", "white_balance")


def with_seats(
    profile: Profile | None, pixels: Pixels, seats: Sequence[Corners], heap: Corners | None, camera: str
) -> Profile:
    """A profile with these seats for the view in `pixels`. What was measured stays, if it still holds."""
    # Not a rule of the profile itself, as one that was saved with such a seat must still open.
    if any(map(crosses_itself, [*seats, *([heap] if heap else [])])):
        raise ProfileError("crossed_corners", "Two sides cross. Give the corners in order, all round.")
    changes = {"seats": seats, "heap": heap, "grain": grain.pack(pixels)}
    return Profile.model_validate(_fitting(profile, pixels, camera).model_dump() | changes)


class Calibration:
    """Views of the sheet, gathered one at a time. The first shows it lying flat on the table."""

    def __init__(self, board_mm: float = board.WIDTH_MM) -> None:
        """`board_mm` is the board's width as it came out of the printer."""
        self.views: list[board.SheetView] = []
        self._print_scale = board_mm / board.WIDTH_MM
        self._first: Pixels | None = None

    def add(self, pixels: Pixels) -> None:
        """Take an RGB picture as a view. Raises `ProfileError` if it is of no use."""
        if self._first is not None and pixels.shape != self._first.shape:
            raise ProfileError("other_size", "This picture is not the size of the first; use one camera.")
        if len(self.views) >= MAX_VIEWS:
            raise ProfileError("enough_views", f"{MAX_VIEWS} views of the sheet are enough.")
        view = board.find_board(pixels)
        if view is None:
            text = "The sheet was not found. Lay it face up, wholly in view and out of any glare."
            raise ProfileError("sheet_not_found", text)
        outline = view.project(board.CORNERS_MM)
        moves = [np.abs(outline - old.project(board.CORNERS_MM)).max() for old in self.views]
        if moves and min(moves) < NEW_VIEW_SHARE * max(pixels.shape):
            raise ProfileError(
                "same_view", "The sheet lay here before; slide it to another part of the table."
            )
        self.views.append(view)
        if self._first is None:
            self._first = pixels

    def finish(
        self, before: Profile | None, camera: str, sock_mm: float = SOCK_MM
    ) -> tuple[Profile, list[Advice]]:
        """The profile and what is to be said of the set-up. The seats of `before` stay if its view has."""
        pixels = self._first
        if pixels is None:
            raise ProfileError("no_views", "Show the sheet to the camera first.")
        before = _fitting(before, pixels, camera)
        scaled = [board.SheetView(view.mm * self._print_scale, view.pixels) for view in self.views]
        fit = fit_plane(scaled, before.size)
        plane = fit.plane
        if max(abs(plane.k1), abs(plane.k2)) > 1:
            raise ProfileError(
                "no_fit", "These views fit no lens. Take them again, with the sheet quite flat."
            )
        measured = {
            "table": TablePlane(mm_to_pixels=plane.homography.tolist()),
            "lens": _lens(plane) if fit.has_lens else None,
            "white_balance": measure_white_balance(pixels, self.views[0]),
            "grain": grain.pack(pixels),
        }
        profile = before.model_copy(update=measured)
        advice = [
            advise.on_sock_length(sock_mm * _least_scale(plane, profile)),
            *advise.on_tilt(plane.tilt_degrees),
            *advise.on_picture(pixels),
        ]
        if fit.error_mm > NOT_FLAT_MM:
            advice.append(advise.advised("not_flat"))
        if profile.white_balance is None:
            advice.append(advise.advised("no_white_balance"))
        return profile, advice


def refuse_loss(before: Profile | None, after: Profile, part: Literal["seats", "calibration"]) -> None:
    """Raises `ProfileError` if that part of a profile would be dropped, because the camera has moved."""
    keys = ("seats", "heap") if part == "seats" else MEASURED
    had, has = (any(getattr(profile, key, None) for key in keys) for profile in (before, after))
    if had and not has:
        raise ProfileError("would_forget", f"The camera has moved, so this drops its {part}.")


def _fitting(profile: Profile | None, pixels: Pixels, camera: str) -> Profile:
    """That profile if it describes the picture, and else a blank one."""
    if profile is not None and not why_stale(profile, pixels):
        return profile
    return Profile(camera=camera, image=Size(width=pixels.shape[1], height=pixels.shape[0]))


def _lens(plane: Plane) -> Lens:
    x, y = np.clip(np.divide(plane.centre, (plane.image.width, plane.image.height)), 0, 1).round(5).tolist()
    return Lens(centre=(x, y), k1=round(plane.k1, 6), k2=round(plane.k2, 6))


def _least_scale(plane: Plane, profile: Profile) -> float:
    """Pixels a millimetre in the farthest seat, or near the farthest edge if there are no seats."""
    image = profile.size
    places = [centre(seat) for seat in profile.seats] or [(0.5, 0.2), (0.5, 0.8), (0.2, 0.5), (0.8, 0.5)]
    return min(plane.scale_at((x * image.width, y * image.height)) for x, y in places)
