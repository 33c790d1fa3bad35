"""Trains and exports the network that says where socks lie in a whole photo, and how large they are."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from sockcheck.vision.find.dino import CHANNELS, PATCH, dino_features
from training import weights
from training.dino_network import Locator
from training.fit import Pool, Run, fit
from training.handfuls import Scenes
from training.scenes.noise import Array, Rng, log_uniform
from training.scenes.patches import garment
from training.scenes.stage import HEAP, Stage

PATCHES = 18
"""Along a scene, which then has about as many as a first look."""
SIDE = PATCHES * PATCH
NEW, OLD = 2, 12
POOL, NEEDS = 3000, (0.05, 0.3)
LENGTHS = 0.045, 0.6
"""Of a sock on a table, as a share of the scene's side: from a far table of tiles to two pairs."""


@dataclass(frozen=True, eq=False)
class Example:
    """DINOv2's features of a scene, and the `truth` about each patch.

    That is the share of it that is sock, the share whose length is known, the logarithm of that length in
    patches, and whether the scene's socks are cloth.
    """

    features: Array
    truth: Array


def _scene(rng: Rng, scenes: Scenes) -> Stage:
    kind = rng.random()
    if kind < 0.14:
        return garment(rng, scenes.stock, SIDE)
    if kind < 0.44:
        return scenes.close_up(SIDE)
    if kind < 0.5:
        return scenes.wash(int(SIDE * rng.uniform(1, 1.9)))
    return scenes.patch(SIDE, SIDE * log_uniform(rng, *LENGTHS))


def _example(stage: Stage) -> Example:
    lengths = [2 * cv2.minEnclosingCircle(outline.astype(np.float32))[1] for outline in stage.outlines]
    logs = np.log(np.array([1, *lengths]) * PATCHES / len(stage.owners))[stage.owners.clip(0)]
    laid = stage.owners > 0
    sock, known, length = (
        cv2.resize(plane.astype(np.float32), (PATCHES, PATCHES), interpolation=cv2.INTER_AREA)
        for plane in (laid | (stage.owners == HEAP), laid, logs * laid)
    )
    truth = np.stack([sock, known, length / (known + 1e-6), np.full_like(sock, stage.fabric)])
    return Example(dino_features([stage.picture], PATCHES, PATCHES)[0].astype(np.float16), truth)


def train(run: Run) -> None:
    """Train, or go on training."""
    rng, model = run.rng(), run.model(locator=Locator())
    scenes = Scenes(rng, run.data)
    pool = Pool(rng, lambda: _example(_scene(rng, scenes)), POOL, NEEDS)

    def losses() -> dict[str, Tensor]:
        batch = pool.draw(NEW, OLD)
        features = torch.from_numpy(np.stack([one.features for one in batch])).float()
        sock, known, length, cloth = torch.from_numpy(np.stack([one.truth for one in batch])).unbind(1)
        answers = model[0](features).float().unbind(1)

        def over_socks(loss: Tensor, weight: Tensor) -> Tensor:
            """A scene of small socks counts as much as one of large socks."""
            return (loss * weight).sum((1, 2)) / (weight.sum((1, 2)) + 2)

        # A far tile fills only a part of its patch.
        marked = (sock * 2.5).clamp(max=1)
        parts = {
            "sock": 3 * F.binary_cross_entropy_with_logits(answers[0], marked, reduction="none").mean((1, 2)),
            "length": over_socks(F.smooth_l1_loss(answers[1], length, beta=0.1, reduction="none"), known),
            "cloth": 0.2
            * over_socks(F.binary_cross_entropy_with_logits(answers[2], cloth, reduction="none"), sock),
        }
        pool.mark(((answers[0].sigmoid() - marked).abs().mean((1, 2)) + parts["length"]).tolist())
        return {name: loss.mean() for name, loss in parts.items()}

    fit(model, losses, run)


def export(run: Run, models: Path) -> None:
    """For photos of any shape."""
    model = run.model(locator=Locator())
    run.restore(model)
    weights.export(
        model[0], {"features": torch.zeros(1, CHANNELS, 3, 5)}, ["maps"], (2, 3), models / "locator.onnx"
    )
