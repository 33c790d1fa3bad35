"""Fits the judge of cloth on real socks, and chooses its bars for a stated risk. Then fits that of mates.

python -m training.cloth_judge DATA [--models FOLDER] [--without SOURCE]
"""

import argparse
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np
from scipy.special import expit

from sockcheck.vision.compare.cloth import AsCloth
from sockcheck.vision.models.folder import Bars, models
from sockcheck.vision.models.regression import Regression
from training.cloth_photos import COMPOSED, DRAWN, PHOTOGRAPHED
from training.cloth_rows import Row, all_rows, mate_rows
from training.logistic import fitted, with_usual_odd_share
from training.manifest import save_judge, use_folder
from training.scenes.noise import Array

RISK = 1 / 110
"""The share of firm verdicts on real socks that may be wrong, with each source left out in turn."""
COUNTS = {
    **dict.fromkeys(PHOTOGRAPHED, 2.0),
    **dict.fromkeys(COMPOSED, 1.0),
    "homes, not flat": 0.6,
    "passed on": 0.15,
    "shop, variants": 0.15,
}
OTHER_COUNT = 0.07
"""How often a pair of each kind counts. Generated ones count little, as they would blunt the judge."""
RIDGE = 0.3
RISING = AsCloth._fields[: AsCloth._fields.index("unlike_light")]
"""More of a difference never speaks for a match."""
BARS = [Bars(odd / 100, match / 100) for odd, match in product(range(2, 21, 2), range(70, 100))]
"""Few true pairs of the composed sets show different sides, so they would allow too high an odd bar."""


def fit(rows: Sequence[Row]) -> Regression:
    """Laid and learnt socks get the same share of odd pairs, so that the score means the same for both."""
    odd = np.array([row.odd for row in rows])
    counts = np.array([COUNTS.get(row.kind, OTHER_COUNT) for row in rows])
    ways = np.array([row.measures.two_photos for row in rows])
    for way in np.unique(ways):
        counts[ways == way] = with_usual_odd_share(odd[ways == way], counts[ways == way])
    return fitted([row.measures for row in rows], odd, counts, RIDGE, RISING)


def left_out_in_turn(rows: Sequence[Row]) -> Array:
    """Each pair's chance of a match, by a judge that was fitted without any source of its socks."""
    judges = {
        sources: fit([row for row in rows if not (row.sources & sources) - {DRAWN}])
        for sources in {row.sources for row in rows}
    }
    return np.asarray(expit([-judges[row.sources].log_odds(row.measures) for row in rows]))


def outcomes(rows: Sequence[Row], chances: Array, bars: Bars) -> tuple[Array, Array]:
    """Which pairs are right, and which wrong."""
    odd, clear, excused = np.array([(row.odd, row.clear, row.excused) for row in rows]).T
    called_match, called_odd = clear & (chances > bars.match), clear & ~excused & (chances < bars.odd)
    return np.where(odd, called_odd, called_match), np.where(odd, called_match, called_odd)


def bars_for(rows: Sequence[Row], chances: Array) -> Bars:
    """Those that are right most often, within the risk."""
    real = np.array([row.kind in (*PHOTOGRAPHED, *COMPOSED) for row in rows])

    def merit(bars: Bars) -> tuple[float, int]:
        right, wrong = (int(one[real].sum()) for one in outcomes(rows, chances, bars))
        return -max(wrong / (right + wrong), RISK), right

    return max(BARS, key=merit)


def show(rows: Sequence[Row], chances: Array, bars: Bars) -> None:
    """Print what those bars give on each kind of laid pair."""
    right, wrong = outcomes(rows, chances, bars)
    kinds, odd = np.array([row.kind for row in rows]), np.array([row.odd for row in rows])
    print("| each source left out | pairs found | right | false matches | false odds |")
    for kind in dict.fromkeys(row.kind for row in rows if row.clear):
        own = kinds == kind
        errors = (f"{wrong[own & side].sum()} of {(own & side).sum()}" for side in (odd, ~odd))
        print(f"| {kind} | {own.sum()} | {right[own].sum()} | {' | '.join(errors)} |")


def main() -> None:
    """Fit from the command line."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the root of the folders that training/data.json names")
    parser.add_argument(
        "--models", type=Path, default=Path("runs/models"), help="gets the shipped files it lacks"
    )
    parser.add_argument("--without", help="a source to leave out, such as laundromat or drawer")
    args = parser.parse_args()
    use_folder(args.models)
    rows = [row for row in all_rows(args.data) if args.without not in row.sources]
    chances = left_out_in_turn(rows)
    models().bars["cloth"], models().judge["odd cloth"] = bars_for(rows, chances), fit(rows)
    show(rows, chances, models().bars["cloth"])
    measures, mates = zip(*mate_rows(args.data), strict=True)
    models().judge["mates"] = fitted(measures, np.array(mates), np.ones(len(mates)), RIDGE)
    save_judge(args.models)


if __name__ == "__main__":
    main()
