"""What calibrating with the printed sheet gains in verdicts: python -m benchmarks.camera_sheet

The same frames of four players' tables are judged with and without a profile from five views of the sheet.
"""

import argparse
from collections import Counter
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from sockcheck import Report
from sockcheck.calibration.calibrate import Calibration
from sockcheck.calibration.judging import examine_with_profile
from sockcheck.calibration.profile import Profile
from sockcheck.vision.intake import load
from sockcheck.vision.verdict.conclusion import conclude
from training.scenes.noise import Array
from training.video.sheet_views import CORNERS, Pinhole, filmed
from training.video.tabletop import SLOTS, Tabletop

DISTANCES = {0: 1050, 30: 1200, 45: 1300}
"""For each tilt in degrees, the millimetres from which the camera just sees everyone's pairs."""
LENSES = {"no distortion": (0.0, 0.0), "barrel lens": (-0.12, 0.03)}
LIGHTS = {"white light": (1.0, 1.0, 1.0), "warm lamp": (1.0, 0.88, 0.68)}
PLAYERS, DRAWN_SIZE, FIRST_SEED, ODD_SHARE = 4, (2560, 1440), 400, 1 / 3
SOCK_MM = 81
NEAR_MM = 20
"""A reported pair is a laid one if their middles are this near. A pair of two neighbours' socks is not."""
FAR_SIDE_UP = 180
"""The heading at which the camera sees the far side of the table at the top."""
FLOOR = 70


@dataclass(frozen=True)
class Laid:
    """A table in RGB, with the middle of each pair in millimetres from its own, and whether that is odd."""

    picture: Array
    pixels_per_mm: float
    places: Array
    odd: list[bool]


def laid_table(seed: int) -> Laid:
    table, slots = Tabletop(seed, PLAYERS, DRAWN_SIZE), list(product(range(PLAYERS), range(SLOTS)))
    odd = (np.random.default_rng(seed).random(len(slots)) < ODD_SHARE).tolist()
    for slot, differs in zip(slots, odd, strict=True):
        table.lay_pair(*slot, odd=differs)
    pixels_per_mm = table.sock / SOCK_MM
    places = (np.array([table.slot(*slot) for slot in slots]) - table.size / 2) / pixels_per_mm
    return Laid(cv2.cvtColor(table.picture, cv2.COLOR_BGR2RGB), pixels_per_mm, places, odd)


def profile_for(camera: Pinhole, light: tuple[float, float, float]) -> Profile:
    """The sheet lies on another table than the socks, so the check for a moved camera is switched off."""
    calibration = Calibration()
    for index, place in enumerate(((0.5, 0.5), *CORNERS)):
        calibration.add(camera.see_sheet(place, turn=1.45 + 0.07 * index, light=light, seed=index))
    return calibration.finish(None, "")[0].model_copy(update={"grain": None})


def outcomes(report: Report, table: Laid, camera: Pinhole) -> Counter[str]:
    """A firm verdict on a pair that nobody laid is wrong too."""
    counts = Counter(pairs=len(table.odd))
    for pair in (one for one in report.pairs if one.verdict != "unsure"):
        outline = camera.to_mm(np.concatenate([report.socks[sock].outline for sock in pair.socks]))
        away = np.linalg.norm(table.places - (outline.min(0) + outline.max(0)) / 2, axis=1)
        right = away.min() < NEAR_MM and table.odd[away.argmin()] == (pair.verdict == "odd")
        counts["right" if right else "wrong"] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=4)
    tables = [laid_table(FIRST_SEED + number) for number in range(parser.parse_args().tables)]
    print("tilt, lens and light                    pairs  without: right wrong  with the sheet: right wrong")
    for tilt, lens, light in product(DISTANCES, LENSES, LIGHTS):
        camera = Pinhole(tilt, FAR_SIDE_UP, DISTANCES[tilt], *LENSES[lens])
        profiles = None, profile_for(camera, LIGHTS[light])
        without, with_sheet = totals = Counter[str](), Counter[str]()
        for seed, table in enumerate(tables):
            floor = np.full((*camera.size[::-1], 3), FLOOR, np.uint8)
            seen = camera.see(table.picture, table.pixels_per_mm, np.zeros(2), 0, floor)
            photo = load(filmed(seen, LIGHTS[light], seed))
            for total, profile in zip(totals, profiles, strict=True):
                report = conclude(examine_with_profile(photo, profile, whole_table=True))
                total.update(outcomes(report, table, camera))
        print(
            f"{tilt:2} degrees, {lens:14} {light:12} {without['pairs']:5} {without['right']:15}"
            f" {without['wrong']:5} {with_sheet['right']:22} {with_sheet['wrong']:5}",
            flush=True,
        )


if __name__ == "__main__":
    main()
