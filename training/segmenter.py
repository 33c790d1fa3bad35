"""Trains and exports the network that finds socks, hands and heaps."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sockcheck.vision.find.dino import CHANNELS, DIGEST_CHANNELS, dino_features
from training import weights
from training.dino_network import Digest
from training.fit import Pool, Run, fit
from training.handfuls import Scenes
from training.scenes.noise import Array, Rng, grid, log_uniform, pick
from training.scenes.stage import HAND, HEAP, Stage
from training.segmenter_network import Segmenter

PATCHES, CLOSE_UPS, WASHES = (256, 1, 2), (160, 2, 2), (224, 1, 1)
"""The side of each kind of scene, and how many new and old ones a batch holds."""
CELL = 16
"""Pixels of a scene to a cell of the segmenter's third stage."""
DINO_DETAIL = 0.5, 1.1
"""Patches of DINOv2 to a cell. They come from the first look, whose size does not depend on the socks'."""
POOL, NEEDS = 900, (0.002, 0.04)
"""Scenes that are kept, and the least and the most of their pixels that count as blunders."""
COSTS = torch.tensor([1.0, 3.0, 2.0, 1.0])
"""Of overlooking table, sock, hand and heap. The judge can drop a doubtful sock, but cannot add one."""
CORE_DEPTH = 0.3
"""A sock's core is what lies deeper than this share of its greatest depth."""
VOTE_UNIT = 32.0
"""Pixels for each unit of the network's raw vote for a sock's centre."""
HIDDEN = 0.05, 0.15
"""A sock goes from whole to partly hidden over these shares, so that even odds mean a tenth."""
CALIBRATION_SCENES = 64
TIDY_WASHES = 0.12
"""The share of washes that are scenes of a game, since mates are also sought among tiles and laid socks."""
MODES = (1, 0), (1, 0), (1, 1), (1, 1), (1, 1), (1, 1), (0, 1)
"""Whether a scene gets the network's own third stage, and DINOv2's. With both always, it would go by the
first, which is enough for drawn socks."""


def targets(owners: Array, parts: Array, beneath: Array, hidden: Array) -> tuple[Array, Array]:
    """Half-size class, core, beneath, hidden and pixel weight; eighth-size vote, its weight and part."""
    owners, parts, beneath = (labels[::2, ::2] for labels in (owners, parts, beneath))
    classes = np.select([owners > 0, owners == HAND, owners == HEAP], [1, 2, 3]).astype(np.float32)
    core, crowd, weight, under = np.zeros((4, *owners.shape), np.float32)
    votes, (x, y) = np.zeros((2, *owners.shape), np.float32), grid(owners.shape)
    for owner in np.unique(owners[owners > 0]):
        mask = owners == owner
        depth = cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 3)
        core[depth > max(depth.max() * CORE_DEPTH, 1.5)] = 1
        crowd += cv2.dilate(mask.astype(np.uint8), np.ones((7, 7), np.uint8))
        votes[:, mask] = np.stack([x[mask].mean() - x[mask], y[mask].mean() - y[mask]]) * 2 / VOTE_UNIT
        weight[mask] = 22 / max(np.sqrt(mask.sum()), 12)
        under[mask] = np.interp(hidden[owner - 1], HIDDEN, (0, 1))
    coarse = np.stack([*votes, weight, parts.astype(np.float32)])[:, 2::4, 2::4]
    return np.stack([classes, core, beneath, under, 1 + 2.5 * (crowd > 1)], dtype=np.float32), coarse


@dataclass(frozen=True, eq=False)
class Seen:
    """A scene, and DINOv2's features of it, channels last. They are turned with it."""

    stage: Stage
    features: Array


def _seen(rng: Rng, stage: Stage) -> Seen:
    patches = max(round(len(stage.picture) / CELL * log_uniform(rng, *DINO_DETAIL)), 9)
    (features,) = dino_features([stage.picture], patches, patches)
    return Seen(stage, features.transpose(1, 2, 0).astype(np.float16))


def _digested(digest: nn.Module, features: Array, side: int) -> Tensor:
    planes = torch.from_numpy(features.astype(np.float32))[None].permute(0, 3, 1, 2)
    return F.interpolate(digest(planes), side // CELL, mode="bilinear")


def _example(rng: Rng, seen: Seen) -> tuple[Array, ...]:
    stage, turns, flip = seen.stage, int(rng.integers(4)), rng.choice([1, -1])
    features, mode = np.rot90(seen.features, turns)[:, ::flip], np.array(pick(rng, MODES), np.float32)
    picture, *labels = (
        np.rot90(a, turns)[:, ::flip] for a in (stage.picture, stage.owners, stage.parts, stage.beneath)
    )
    tone = np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.15)) * 255 * min(rng.uniform(0.6, 1.35), 1)
    tone *= rng.uniform(0.3, 0.7) if rng.random() < 0.05 else 1
    picture = tone.astype(np.float32)[picture]
    colourful = 0 if rng.random() < 0.02 else rng.uniform(0.7, 1.15)
    picture = cv2.transform(picture, np.eye(3) * colourful + (1 - colourful) / 3)
    return features, picture, mode, *targets(*labels, stage.hidden()), np.array(stage.fabric, np.float32)


def _patch(rng: Rng, scenes: Scenes) -> Stage:
    length = log_uniform(rng, 60, 140) if rng.random() < 0.88 else log_uniform(rng, 35, 220)
    return scenes.patch(PATCHES[0], length)


def _wash(rng: Rng, scenes: Scenes) -> Stage:
    tidy = rng.random() < TIDY_WASHES
    return scenes.patch(WASHES[0], log_uniform(rng, 60, 140)) if tidy else scenes.wash(WASHES[0])


def _losses(
    model: nn.ModuleList, rng: Rng, pool: Pool[Seen], new: int, old: int, wash: float = 0
) -> dict[str, Tensor]:
    features, *columns = zip(*(_example(rng, seen) for seen in pool.draw(new, old)), strict=True)
    pictures, modes, fine_truth, coarse_truth, fabric = (
        torch.from_numpy(np.stack(column)) for column in columns
    )
    (segmenter, digest), (own, given) = model, modes.T[..., None, None, None]
    digested = torch.cat([_digested(digest, one, pictures.shape[1]) for one in features]) * given
    answer = segmenter(pictures.permute(0, 3, 1, 2), digested, torch.full_like(own, wash), own)
    fine, coarse = (maps.float().contiguous() for maps in answer)
    classes, core, beneath, hidden, weight = fine_truth.unbind(1)
    right = ((fine[:, 0] >= fine[:, :4].amax(1)) == (classes == 0)) & ((fine[:, 4] > 0) == (core > 0))
    pool.mark((1 - F.max_pool2d(right.float(), 3, 2).mean((1, 2))).tolist())
    on_sock, parts = coarse_truth[:, 2], coarse_truth[:, 3].long()

    def over_socks(loss: Tensor) -> Tensor:
        return (loss * on_sock).mean() * 5

    material = fabric[:, None, None].expand_as(on_sock)
    votes = F.smooth_l1_loss(coarse[:, :2], coarse_truth[:, :2], beta=0.1, reduction="none").sum(1)
    return {
        "class": 2 * (F.cross_entropy(fine[:, :4], classes.long(), COSTS, reduction="none") * weight).mean(),
        "core": 3 * F.binary_cross_entropy_with_logits(fine[:, 4], core, weight),
        "beneath": 4 * F.binary_cross_entropy_with_logits(fine[:, 5], beneath, (classes == 1).float()),
        "hidden": 2 * F.binary_cross_entropy_with_logits(fine[:, 6], hidden, (classes == 1).float()),
        "vote": over_socks(votes),
        "part": 0.7
        * over_socks(F.cross_entropy(coarse[:, 2:7], parts - 1, ignore_index=-1, reduction="none")),
        "fabric": 0.25
        * over_socks(F.binary_cross_entropy_with_logits(coarse[:, 7], material, reduction="none")),
    }


def _model(run: Run) -> nn.ModuleList:
    return run.model(segmenter=Segmenter(pretrained=not run.start), digest=Digest())


def train(run: Run) -> None:
    """Train, or go on training."""
    rng, model = run.rng(), _model(run)
    scenes = Scenes(rng, run.data)
    wide = Pool(rng, lambda: _seen(rng, _patch(rng, scenes)), POOL, NEEDS)
    close = Pool(rng, lambda: _seen(rng, scenes.close_up(CLOSE_UPS[0])), POOL * 2, NEEDS)
    washes = Pool(rng, lambda: _seen(rng, _wash(rng, scenes)), POOL, NEEDS)

    def losses() -> dict[str, Tensor]:
        first, second = _losses(model, rng, wide, *PATCHES[1:]), _losses(model, rng, close, *CLOSE_UPS[1:])
        third = _losses(model, rng, washes, *WASHES[1:], wash=1)
        # A wash's losses are several times larger.
        return {name: first[name] * 0.5 + second[name] * 0.35 + third[name] * 0.15 for name in first}

    fit(model, losses, run)


def _calibration(run: Run, digest: nn.Module) -> Iterator[dict[str, Array]]:
    """The scenes from which the quantiser learns the range of each layer."""
    rng = np.random.default_rng([2, run.seed])
    scenes = Scenes(rng, run.data)
    for number in range(CALIBRATION_SCENES):
        wash = number % 4 == 3
        seen = _seen(rng, (_wash if wash else _patch)(rng, scenes))
        yield {
            "photo": seen.stage.picture.transpose(2, 0, 1)[None].astype(np.float32),
            "dino": _digested(digest, seen.features, len(seen.stage.picture)).detach().numpy(),
            "wash": np.full((1, 1, 1, 1), wash, np.float32),
        }


def export(run: Run, models: Path) -> None:
    """For photos of any size, in int8 but for its last steps. The run's folder keeps it in float."""
    network, digest = model = _model(run)
    run.restore(model)
    features = {"features": torch.zeros(1, CHANNELS, 3, 5)}
    weights.export(digest, features, ["digest"], (2, 3), models / "digest.onnx")
    in_float = run.folder / "segmenter.onnx"
    inputs = {
        "photo": torch.zeros(1, 3, 64, 96),
        "dino": torch.zeros(1, DIGEST_CHANNELS, 4, 6),
        "wash": torch.zeros(1, 1, 1, 1),
    }
    weights.export(network, inputs, ["fine", "coarse"], (2, 3), in_float)
    last = "/fine/Conv", "/coarse/Conv", "/layers4/Conv", "/layers8/layers8.1/Conv", "/Add_6"
    weights.quantise_convolutions(in_float, models / "segmenter.onnx", _calibration(run, digest), last)
