"""The table's plane as a profile stores it, in millimetres."""

import numpy as np

from sockcheck.calibration.profile import Profile
from sockcheck.vision.view.plane import Plane


def plane_of(profile: Profile) -> Plane | None:
    """None if the profile was made without the sheet."""
    if profile.table is None:
        return None
    image, lens = profile.size, profile.lens
    homography = np.array(profile.table.mm_to_pixels)
    if lens is None:
        return Plane(image, homography, (image.width / 2, image.height / 2))
    centre = (lens.centre[0] * image.width, lens.centre[1] * image.height)
    return Plane(image, homography, centre, lens.k1, lens.k2)
