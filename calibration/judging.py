"""Judging a picture with what its camera's profile knows."""

from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from sockcheck.calibration.advice import Advice
from sockcheck.calibration.colour import factors_of
from sockcheck.calibration.grain import has_moved
from sockcheck.calibration.profile import Profile
from sockcheck.calibration.seats import in_pixels
from sockcheck.vision.doubt import Code, Doubt
from sockcheck.vision.intake import Photo, Pixels
from sockcheck.vision.report import ImageSize, Pairing, Report
from sockcheck.vision.view.view import View

if TYPE_CHECKING:
    from sockcheck.vision.findings import Findings
    from sockcheck.vision.pipeline import Options

STALE: Code = "stale_profile"
# Below this tilt and distortion, neighbouring socks differ by too little to be worth a resampling's blur.
MIN_TILT_DEGREES = 15
MIN_DISTORTION = 0.08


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
    return any(doubt.code == STALE for doubt in report.doubts)


def view_with(photo: Photo, profile: Profile) -> View:
    """The view that a profile gives of a photo that it describes."""
    plane = profile.plane
    if plane and plane.tilt_degrees < MIN_TILT_DEGREES and abs(plane.k1 + plane.k2) < MIN_DISTORTION:
        plane = None
    return View(photo, plane, factors_of(profile.white_balance) if profile.white_balance else None)


def examine_with_profile(
    photo: Photo, profile: Profile | None, pairing: Pairing = "laid", **options: Unpack["Options"]
) -> "Findings":
    """Looks at a photo in true colours and from straight above. Coordinates are the photo's own.

    A profile that no longer fits is left aside, and the findings have the doubt `stale_profile`.
    """
    from sockcheck.vision.pipeline import examine  # Making and reading profiles needs no models.

    if profile is None:
        return examine(View(photo), pairing, **options)
    if stale := why_stale(profile, photo.pixels(max(photo.width, photo.height))):
        findings = examine(View(photo), pairing, **options)
        return replace(findings, doubts=(*findings.doubts, Doubt(STALE)), wording={STALE: stale.text})
    heap_area = in_pixels(profile.heap, profile.size) if profile.heap else None
    return examine(view_with(photo, profile), pairing, heap_area=heap_area, **options)
