"""Fits the finder's regressions and the judge of tiles, on generated scenes.

Each question is asked of what the answers before it found, so they are fitted in turn.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sockcheck.vision.models.folder import models
from training import stock
from training.answers import Row, beliefs, comparisons, kinships
from training.logistic import fitted, with_usual_odd_share
from training.manifest import save_judge, use_folder
from training.validation import scenes

RIDGE = 0.1


def refit(rows: Sequence[Row]) -> None:
    """Fit each question that the rows answer, for the models in use."""
    for question in dict.fromkeys(row[0] for row in rows):
        measures = [row[1] for row in rows if row[0] == question]
        answers, counts = np.array([row[2] for row in rows if row[0] == question]), np.ones(len(measures))
        counts = with_usual_odd_share(answers, counts) if question == "odd tiles" else counts
        models().judge[question] = fitted(measures, answers, counts, RIDGE)
        errors = np.array([models().chance(question, own) for own in measures]) - answers
        print(f"{question}: {len(measures)} rows, {answers.mean():.0%} yes, Brier {(errors**2).mean():.4f}")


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
    for ask in (kinships, beliefs, comparisons):
        refit([row for truth in truths for row in ask(truth)])
        save_judge(args.models)


if __name__ == "__main__":
    main()
