"""Judging a picture with what its camera's profile knows."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from sockcheck.calibration.advice import Advice
from sockcheck.calibration.colour import balanced
from sockcheck.calibration.doubt import doubted
from sockcheck.calibration.grain import has_moved
from sockcheck.calibration.profile import Profile
from sockcheck.calibration.seats import in_pixels
from sockcheck.calibration.top_view import top_view
from sockcheck.vision.intake import Photo, Pixels, load
from sockcheck.vision.report import Code, ImageSize, Notice, Pairing, Report

if TYPE_CHECKING:
    from sockcheck.vision.known.socks import Known

STALE: Code = "stale_profile"
# Pixels from the picture's edge within which a sock may go on beyond it.
EDGE_PIXELS = 2


def why_stale(profile: Profile, pixels: Pixels) -> Advice | None:
    """Why the profile does not describe this RGB picture, or None if it does."""
    image = ImageSize(pixels.shape[1], pixels.shape[0])
    stale = image != profile.size or (profile.grain and has_moved(profile.grain, pixels))
    return stale_advice(profile, image) if stale else None


def stale_advice(profile: Profile, image: ImageSize) -> Advice:
    """What to say of a profile that does not describe a picture of this size."""
    remedy, made = "Calibrate again; until then the profile is not used.", profile.size
    if image == made:
        return Advice("moved", f"The camera has moved. {remedy}")
    sizes = f"{image.width} x {image.height}, but the profile was made at {made.width} x {made.height}"
    return Advice("resized", f"The picture is {sizes}. {remedy}")


def is_stale(report: Report) -> bool:
    """Whether the report was made without the profile that was given for it."""
    return any(warning.code == STALE for warning in report.warnings)


def judge_with_profile(
    photo: Photo,
    profile: Profile,
    pairing: Pairing = "laid",
    *,
    whole_table: bool = False,
    players: int | None = None,
    known: "Known" = (),
) -> Report:
    """Judge only the seats, in true colours and from straight above. Coordinates are the photo's own.

    A profile that no longer fits is left aside, and the report has the warning `stale_profile`.
    """
    from sockcheck.vision.pipeline import judge_photo  # Making and reading profiles needs no models.

    judge = partial(judge_photo, pairing=pairing, whole_table=whole_table, players=players, known=known)
    pixels = photo.pixels(max(photo.width, photo.height))
    if stale := why_stale(profile, pixels):
        report = judge(photo)
        return replace(report, warnings=(*report.warnings, Notice(STALE, stale.text)))
    seats = [in_pixels(seat, profile.size) for seat in profile.seats]
    heap = [in_pixels(profile.heap, profile.size)] if profile.heap else []
    if profile.white_balance:
        pixels = balanced(pixels, profile.white_balance)
    view = top_view(profile)
    if view is None:
        return judge(load(pixels, name=photo.name), regions=seats, ignore=heap)
    regions, ignore = ([view.polygon(p.astype(np.float64)) for p in polygons] for polygons in (seats, heap))
    above = load(view.of(pixels), name=photo.name)
    return _with_cut_off(view.back(judge(above, regions=regions, ignore=ignore)))


def _with_cut_off(report: Report) -> Report:
    """The picture's edges run through the top view, where the pipeline cannot know them."""
    right, bottom = report.image.width - EDGE_PIXELS, report.image.height - EDGE_PIXELS
    known = {sock for warning in report.warnings if warning.code == "cut_off" for sock in warning.socks}
    cut = {
        sock.id
        for sock in report.socks
        if min(sock.box[:2]) <= EDGE_PIXELS or sock.box[2] >= right or sock.box[3] >= bottom
    }
    return doubted(report, cut - known, "cut_off", "A sock is cut off by the edge of the picture.")
