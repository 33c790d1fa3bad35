"""Fits the judge of a folder of networks on the validation set: `python -m training.judge --help`.

Each of its questions is asked of what the answers before it found, so they are fitted in turn.
"""

import argparse
import json
import os
import shutil
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from sockcheck.vision.models.folder import MANIFEST, SHIPPED, models
from sockcheck.vision.models.regression import Question, Regression
from training import stock
from training.answers import Row, beliefs, comparisons, kinships, mates, recognitions
from training.drawers import drawers
from training.validation import scenes, washes

ODD_SHARE = 1 / 3
"""The share of laid pairs that the scores take to be odd. In the validation set it is a half."""
SPARSE = 8
"""One in so many other scenes joins the washes, as mates are also sought among tiles and clutter."""
RIDGE = 0.1
"""The price of a weight of one for a measure of unit spread."""


def regression(question: Question, rows: Sequence[Row]) -> Regression:
    """The logistic regression for these rows, whose quality is printed."""
    measures, answers = np.array([row[1] for row in rows]), np.array([row[2] for row in rows])
    mean, spread, signs = measures.mean(0), measures.std(0) + 1e-6, answers * 2 - 1
    scaled = (measures - mean) / spread

    def cost(weights: np.ndarray) -> float:
        return float(
            RIDGE / 2 * (weights[1:] ** 2).sum()
            - log_expit(signs * (scaled @ weights[1:] + weights[0])).sum()
        )

    bias, *rest = minimize(cost, np.zeros(len(mean) + 1)).x
    errors = expit(scaled @ rest + bias) - answers
    print(
        f"{question}: {len(rows)} rows, {answers.mean():.0%} yes, Brier {(errors**2).mean():.4f}", flush=True
    )
    if question.startswith("odd"):
        bias += np.log(ODD_SHARE / (1 - ODD_SHARE) * (1 - answers.mean()) / answers.mean())
    weights = rest / spread
    named = dict(zip(rows[0][1]._fields, weights.round(3).tolist(), strict=True))
    return Regression(round(float(bias - weights @ mean), 3), named)


def refit(rows: Sequence[Row], folder: Path) -> None:
    """Fit each question that the rows answer, for the models in use and into the folder's manifest."""
    by_question: dict[Question, list[Row]] = defaultdict(list)
    for row in rows:
        by_question[row[0]].append(row)
    models().judge.update({question: regression(question, own) for question, own in by_question.items()})
    manifest = json.loads((folder / MANIFEST).read_text())
    manifest["judge"] = {question: vars(fitted) for question, fitted in models().judge.items()}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")


def main() -> None:
    """Fit from the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the root of the folders that training/data.json names")
    parser.add_argument(
        "--models", type=Path, default=Path("runs/models"), help="gets the shipped files it lacks"
    )
    args = parser.parse_args()
    for file in (*SHIPPED.glob("*.onnx"), SHIPPED / MANIFEST):
        if not (args.models / file.name).exists():
            shutil.copy(file, args.models)
    os.environ["SOCKCHECK_MODELS"] = str(args.models)
    photos = stock.load_stock(args.data, "validation")
    truths = [truth for kind in stock.MANIFEST["scenes"] for truth in scenes(photos, "validation", kind)]
    washed = [*washes(photos, "validation")]
    tidy = [truth for truth in truths if truth.kind == "cloth"]
    for ask, own in (
        (kinships, truths),
        (beliefs, truths),
        (comparisons, truths),
        (partial(beliefs, wash=True), washed + truths[::SPARSE]),
        (mates, washed + tidy),
    ):
        refit([row for truth in own for row in ask(truth)], args.models)
    refit([row for drawer in drawers(photos, "validation") for row in recognitions(drawer)], args.models)


if __name__ == "__main__":
    main()
