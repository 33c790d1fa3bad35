"""Fits one of the judge's logistic regressions."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from sockcheck.vision.models.regression import Regression
from training.scenes.noise import Array

ODD_SHARE = 1 / 3
"""The share of laid pairs that the scores take to be odd."""


def fitted(
    rows: Sequence[NamedTuple], answers: Array, counts: Array, ridge: float, rising: Collection[str] = ()
) -> Regression:
    """Each row counts as often as `counts` says. The weight of a `rising` measure cannot be negative.

    `ridge` is the price of a weight of one for a measure of unit spread.
    """
    measures, signs = np.array(rows, float), answers * 2.0 - 1
    mean, spread = measures.mean(0), measures.std(0) + 1e-6
    scaled = np.column_stack([np.ones(len(rows)), (measures - mean) / spread])

    def cost_and_slope(weights: Array) -> tuple[float, Array]:
        margins, priced = signs * (scaled @ weights), np.append(0, weights[1:])
        cost = ridge / 2 * priced @ priced - counts @ log_expit(margins)
        return float(cost), ridge * priced - (counts * signs * expit(-margins)) @ scaled

    bounds = [(0 if name in rising else None, None) for name in ("bias", *rows[0]._fields)]
    bias, *rest = minimize(cost_and_slope, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    weights = rest / spread
    named = dict(zip(rows[0]._fields, weights.round(3).tolist(), strict=True))
    return Regression(round(float(bias - weights @ mean), 3), named)


def with_usual_odd_share(odd: Array, counts: Array) -> Array:
    """The counts, changed so that ODD_SHARE of their sum is on the odd rows."""
    share = counts @ odd / counts.sum()
    return np.asarray(counts * np.where(odd, ODD_SHARE / share, (1 - ODD_SHARE) / (1 - share)))
