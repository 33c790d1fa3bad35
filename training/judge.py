"""Fits the finder's regressions and the judge of tiles, on generated scenes.

Each question is asked of what the answers before it found, so they are fitted in turn.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sockcheck.vision.find.overview import overview_of
from sockcheck.vision.find.segmentation import Segmentation
from sockcheck.vision.intake import load
from sockcheck.vision.models.folder import models
from sockcheck.vision.view.view import View
from training import stock
from training.answers import Row, beliefs, comparisons, kinships
from training.living_room import Mishap, Socks, rooms
from training.logistic import fitted, with_usual_odd_share
from training.manifest import save_judge, use_folder
from training.scenes.noise import Array
from training.validation import from_the_shop, scenes, washes

RIDGE, FIRM_RIDGE = 0.1, 1.0
"""The second is for the traits of a sock, which are many and say much the same."""
ROOMS: tuple[tuple[Mishap, Socks], ...] = (
    ("from a chair", "cloth"),
    ("from a chair", "all sizes"),
    ("none", "all sizes"),
    ("face down", "tiles"),
)
"""Without them the judge would take any small or blank sock for a scrap."""
WRONG_JOIN = 3
"""How much worse it is in a wash to join two socks than to split one. A piece can still show its mate."""
TIDY_WASHES = 5
"""One scene in so many is also looked at as a wash, since mates are sought among tiles and laid socks too."""


def refit(rows: Sequence[Row]) -> None:
    """Fit each question that the rows answer, for the models in use."""
    for question in dict.fromkeys(row[0] for row in rows):
        measures = [row[1] for row in rows if row[0] == question]
        answers, counts = np.array([row[2] for row in rows if row[0] == question]), np.ones(len(measures))
        counts = with_usual_odd_share(answers, counts) if question == "odd tiles" else counts
        counts = np.where(answers, 1, WRONG_JOIN) if question == "one washed sock" else counts
        ridge = FIRM_RIDGE if question in ("sock", "washed sock", "intact") else RIDGE
        models().judge[question] = fitted(measures, answers, counts, ridge)
        errors = np.array([models().chance(question, own) for own in measures]) - answers
        print(f"{question}: {len(measures)} rows, {answers.mean():.0%} yes, Brier {(errors**2).mean():.4f}")


def segmented(picture: Array, wash: bool = False) -> Segmentation:
    """Both looks at a picture."""
    photo = load(picture)
    return Segmentation(View(photo), overview_of(photo), wash=wash)


def main() -> None:
    """Fit from the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the root of the folders that training/data.json names")
    parser.add_argument(
        "--models", type=Path, default=Path("runs/models"), help="gets the shipped files it lacks"
    )
    args = parser.parse_args()
    use_folder(args.models)
    photos = stock.load_stock(args.data, "validation")
    truths = [truth for kind in stock.MANIFEST["scenes"] for truth in scenes(photos, "validation", kind)]
    truths += from_the_shop(args.data, photos)
    truths += [
        truth
        for mishap, socks in ROOMS
        for truth in rooms(photos, "validation", mishap, socks, stock.MANIFEST["rooms"])
    ]
    looked_at = [(truth, segmented(truth.picture)) for truth in truths]
    washed = *washes(photos, "validation"), *truths[::TIDY_WASHES]
    looked_at += [(truth, segmented(truth.picture, wash=True)) for truth in washed]
    for ask in (kinships, beliefs, comparisons):
        refit([row for truth, seen in looked_at for row in ask(truth, seen)])
        save_judge(args.models)


if __name__ == "__main__":
    main()
