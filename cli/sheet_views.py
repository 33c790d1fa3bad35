"""Gathers views of the printed sheet for `sockcheck calibrate`, from photos or from a camera."""

from contextlib import closing
from pathlib import Path

from sockcheck.calibration.calibrate import Calibration
from sockcheck.calibration.profile import ProfileError
from sockcheck.camera.address import Address
from sockcheck.camera.stills import stills
from sockcheck.cli.output import say
from sockcheck.vision.intake import PhotoError, Pixels, load


def from_photos(photos: tuple[Path, ...], calibration: Calibration, wanted: int, needed: bool) -> Pixels:
    """Adds the views, and returns the first photo."""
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


def from_camera(address: Address, calibration: Calibration, wanted: int, needed: bool) -> Pixels:
    """Adds a view each time the sheet lies still in a new place, and returns the first still picture."""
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
