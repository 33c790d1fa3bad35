"""Trains and exports the networks that compare fabric socks."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from sockcheck.vision.describe.strip import ACROSS, ALONG, straightened, strip_of
from training import weights
from training.cloth_networks import Describer, Matcher
from training.families import COUPLES, Family, family
from training.fit import Pool, Run, fit
from training.scenes.lookalike import COLOUR_CHANGES, STRANGERS
from training.scenes.noise import Array, Rng, lit, pick, smooth
from training.stock import load_stock

NEW, OLD = 2, 4
"""Families in a batch. Each gives two matching pairs and two odd ones."""
POOL, NEEDS = 4000, (0.08, 0.4)
LEAST_SPOT = 0.15
"""Cells. A difference that shows less on both socks is out of sight, and teaches nothing."""


@dataclass(frozen=True, eq=False)
class Strips:
    """A family's four socks, straightened."""

    layers: list[Array]
    slenderness: Array
    spots: list[Array]
    change: str


def _strips(one: Family) -> Strips:
    strips = [strip_of(cutout) for cutout in one.cutouts]
    spots = [straightened(spot, strip.source) for spot, strip in zip(one.spots, strips, strict=True)]
    return Strips(
        [strip.layers for strip in strips],
        np.array([strip.slenderness for strip in strips]),
        [cv2.resize(spot, None, None, 0.25, 0.25, cv2.INTER_AREA) for spot in spots],
        one.change,
    )


def _relaid(rng: Rng, layers: Array, spot: Array, mix: Array, uneven: float) -> tuple[Array, Array]:
    """One sock in other colours and another light, shifted, and now and then mirrored or upside down."""
    flips = np.where(rng.random(2) < (0.25, 0.08), -1, 1)
    linear = (np.eye(2) + rng.normal(0, [[0.05, 0.012], [0.06, 0.02]])) * flips
    shift = rng.normal(0, (1.5, 2.0))

    def moved(layer: Array, scale: float) -> Array:
        middle = (np.array(layer.shape[1::-1]) - 1) / 2
        move = np.column_stack([linear, middle - linear @ middle + shift * scale])
        return cv2.warpAffine(layer, move, layer.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)

    pixels, mask, unseen = (moved(layers[..., part].copy(), 1) for part in (np.s_[:3], 3, 4))
    if rng.random() < 0.03:
        mask[:: pick(rng, (1, -1))][: rng.integers(12, 28)] = 0
    field = smooth(rng, mask.shape, rng.uniform(25, 120)) * rng.uniform(0, 0.07)
    tint = rng.normal(1, 0.004 * uneven**1.5, (3, 1))
    colours = lit(
        cv2.transform(np.float32(pixels), mix * tint), np.exp(field + rng.normal(0, 0.035 * uneven))
    )
    return np.dstack([np.clip(colours, 0, 255), mask, unseen]), moved(spot, 0.25)


def _varied(rng: Rng, one: Strips) -> list[tuple[Array, Array]]:
    """A family's four socks in new colours. Now and then they lie in quite unlike light, as near a window."""
    mix = np.eye(3)[rng.permutation(3)] * rng.uniform(0.75, 1.05) + rng.normal(0, 0.05, (3, 3))
    mix = (mix + (1 - mix.sum(1, keepdims=True)) / 3) * rng.uniform(0.7, 1.1) * rng.normal(1, 0.02, (3, 1))
    uneven = pick(rng, (1, 1, 1, 2.5))
    return [_relaid(rng, *sock, mix, uneven) for sock in zip(one.layers, one.spots, strict=True)]


def train(run: Run) -> None:
    """Train, or go on training."""
    rng, stock = run.rng(), load_stock(run.data, "training")
    model = run.model(cloth_describer=Describer(pretrained=not run.start), cloth_matcher=Matcher())
    describer, matcher = model
    pool = Pool(rng, lambda: _strips(family(rng, True, stock)), POOL, NEEDS)
    odd = (torch.arange((NEW + OLD) * 4) % 4 >= 2).float()

    def losses() -> dict[str, Tensor]:
        chosen = pool.draw(NEW, OLD)
        members = [
            4 * index + np.array([*rng.permutation(2), 2, 3])[np.ravel(COUPLES)]
            for index in range(len(chosen))
        ]
        couples = torch.from_numpy(np.concatenate(members))
        socks = [sock for one in chosen for sock in _varied(rng, one)]
        strips, marks = (torch.from_numpy(np.stack(column)).float() for column in zip(*socks, strict=True))
        slender = np.concatenate([one.slenderness for one in chosen]) + rng.normal(0, 0.03, len(socks))
        verdict, heat = matcher(describer(strips, torch.from_numpy(slender).float())[couples])
        marks = F.avg_pool2d(marks[couples] / 255, 2) * odd.repeat_interleave(2)[:, None, None]
        kinds = np.repeat([one.change for one in chosen], 4)
        everywhere = torch.from_numpy(np.isin(kinds, (*STRANGERS, "shade")))
        shown = (odd == 0) | (marks.view(len(odd), -1).sum(1) > LEAST_SPOT) | everywhere
        colour = torch.tensor([float(kind in COLOUR_CHANGES) for kind in kinds])
        errors = F.binary_cross_entropy_with_logits(verdict[:, 0], odd, shown.float(), reduction="none")
        pool.mark(errors.view(-1, 4).mean(1).tolist())
        return {
            "odd": errors.mean(),
            "heat": 4 * F.binary_cross_entropy_with_logits(heat, (marks * 5).clamp(max=1)),
            "what": 0.3 * F.binary_cross_entropy_with_logits(verdict[:, 1], colour, odd * shown),
        }

    fit(model, losses, run)


def export(run: Run, models: Path) -> None:
    """The describer of fabric socks, and its matcher."""
    model = run.model(cloth_describer=Describer(), cloth_matcher=Matcher())
    run.restore(model)
    describer, matcher = model
    inputs = {"layers": torch.zeros(2, ALONG, ACROSS, 5), "slenderness": torch.zeros(2)}
    weights.export(describer, inputs, ["cells"], (0,), models / "cloth-describer.onnx")
    cells = describer(**inputs).detach()
    weights.export(matcher, {"cells": cells}, ["verdict", "heat"], (), models / "cloth-matcher.onnx")
