"""How well the table plane is recovered from the printed sheet: python -m benchmarks.camera_plane"""

import sys
from itertools import product

from sockcheck.calibration.calibrate import Calibration
from training.video.sheet_views import CORNERS, Pinhole

TILTS = (0, 15, 25, 35)
HEADINGS = (0, 70, 200)
LENSES = {"no distortion": (0.0, 0.0), "barrel lens": (-0.12, 0.03)}
LIMIT_MM = 2.0


def errors(camera: Pinhole, seed: int) -> tuple[float, float]:
    """The worst error over the table in millimetres, from one view of the sheet and from five."""
    calibration, found, pixels = Calibration(), [], camera.table_points()
    for index, place in enumerate(((0.5, 0.5), *CORNERS)):
        calibration.add(camera.see_sheet(place, turn=1.45 + 0.07 * index, seed=seed + index))
        if index in (0, len(CORNERS)):
            plane = calibration.finish(None, "")[0].plane
            assert plane is not None
            found.append(camera.worst_error_mm(plane.to_table(pixels), pixels))
    return found[0], found[1]


def main() -> bool:
    """One view cannot tell a lens from perspective, so with distortion only five are held to the limit."""
    met = True
    print(f"Worst error over a table of 900 x 550 mm at 1080p, of {len(HEADINGS)} directions of tilt")
    for (name, (k1, k2)), tilt in product(LENSES.items(), TILTS):
        runs = [errors(Pinhole(tilt, heading, k1=k1, k2=k2), heading) for heading in HEADINGS]
        one, five = (max(column) for column in zip(*runs, strict=True))
        print(f"{name:14} tilt {tilt:2}: one view {one:5.2f} mm, five views {five:5.2f} mm", flush=True)
        met &= max(five, 0 if k1 else one) <= LIMIT_MM
    return met


if __name__ == "__main__":
    sys.exit(not main())
