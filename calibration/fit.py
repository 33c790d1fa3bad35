"""The table plane and the lens that best explain some views of the sheet.

The first view lies on the table. The others may lie on it too, and then sharpen the plane, or be held
at an angle, and then only tell of the lens.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from sockcheck.calibration.board import Points, SheetView
from sockcheck.vision.report import ImageSize
from sockcheck.vision.view.plane import Plane, transform

# One or two views cannot tell a lens's distortion from perspective.
LENS_VIEWS = 3
# Millimetres by which a sheet's corners may miss a rigid copy of the board for it to lie on the table.
FLAT_MM = 1.0
# Pixels of misfit that a whole unit of k1, of k2 and of the lens's centre (in half diagonals) is worth.
# They keep what the views do not show near zero, instead of bending the picture's corners to fit noise.
PRIORS = np.array([0.3, 1.0, 3.0, 3.0])


@dataclass(frozen=True)
class Fit:
    """`error_mm` is the root mean square misfit of the corners of the first view."""

    plane: Plane
    has_lens: bool
    error_mm: float


def fit_plane(views: Sequence[SheetView], image: ImageSize) -> Fit:
    plane = _through(Plane(image, np.eye(3), (image.width / 2, image.height / 2)), views[0])
    has_lens = len(views) >= LENS_VIEWS
    if has_lens:
        plane = _refine(plane, [[view] for view in views], lens=True)
    flat = [views[0], *(view for view in views[1:] if _lies_on(plane, view))]
    if len(flat) > 1:
        held = [[view] for view in views if not any(view is other for other in flat)]
        plane = _refine(plane, [flat, *held], lens=has_lens)
    misses = plane.to_table(views[0].pixels) - views[0].mm
    return Fit(plane, has_lens, float(np.sqrt((misses**2).sum(axis=1).mean())))


def _through(plane: Plane, view: SheetView) -> Plane:
    """The plane of this view alone, through the same lens."""
    homography, _ = cv2.findHomography(view.mm, plane.undistort(view.pixels))
    return replace(plane, homography=np.asarray(homography, np.float64))


def _pose(plane: Plane, view: SheetView) -> Points:
    """The angle, x and y at which the sheet would lie on the plane."""
    on_sheet, on_table = view.mm @ (1, 1j), plane.to_table(view.pixels) @ (1, 1j)
    angle = np.angle(np.vdot(on_sheet - on_sheet.mean(), on_table - on_table.mean()))
    shift = on_table.mean() - on_sheet.mean() * np.exp(1j * angle)
    return np.array([angle, shift.real, shift.imag])


def _laid(mm: Points, pose: Points) -> Points:
    cos, sin = np.cos(pose[0]), np.sin(pose[0])
    return transform(np.array([[cos, -sin, pose[1]], [sin, cos, pose[2]], [0, 0, 1]]), mm)


def _lies_on(plane: Plane, view: SheetView) -> bool:
    misses = plane.to_table(view.pixels) - _laid(view.mm, _pose(plane, view))
    return bool(np.sqrt((misses**2).sum(axis=1).mean()) <= FLAT_MM)


def _refine(start: Plane, groups: Sequence[Sequence[SheetView]], *, lens: bool) -> Plane:
    """Least squares over the lens, a plane for each group, and each further sheet's pose on its plane."""
    from scipy.optimize import least_squares  # Slow to import, and needed for several views only.

    middle = np.array([start.image.width, start.image.height]) / 2
    guess = [np.array([start.k1, start.k2, *((start.centre - middle) / start.radius)])]
    for group in groups:
        plane = _through(start, group[0])
        guess += [(plane.homography / plane.homography[2, 2]).ravel()[:8]]
        guess += [_pose(plane, view) for view in group[1:]]
    cuts = np.cumsum([len(part) for part in guess])[:-1]

    def plane_of(optics: Points, homography: Points) -> Plane:
        k1, k2, x, y = optics if lens else np.zeros(4)
        centre = (middle[0] + x * start.radius, middle[1] + y * start.radius)
        return Plane(start.image, np.append(homography, 1).reshape(3, 3), centre, float(k1), float(k2))

    def misses(values: Points) -> Points:
        parts = iter(np.split(values, cuts))
        optics = next(parts)
        found = [optics * PRIORS]
        for group in groups:
            plane = plane_of(optics, next(parts))
            for index, view in enumerate(group):
                mm = _laid(view.mm, next(parts)) if index else view.mm
                found.append((plane.to_pixels(mm) - view.pixels).ravel())
        return np.concatenate(found)

    best = np.split(least_squares(misses, np.concatenate(guess), method="lm", x_scale="jac").x, cuts)
    return plane_of(best[0], best[1])
