"""Trains and exports the network that compares two overlaid tiles."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sockcheck.vision.compare.align import overlay
from sockcheck.vision.compare.tiles import layers as stacked
from sockcheck.vision.describe.cutout import HEIGHT, WIDTH
from training import weights
from training.families import COUPLES, Family, family
from training.fit import Pool, Run, fit
from training.layers import conv
from training.scenes.lookalike import COLOUR_CHANGES
from training.scenes.noise import Array, Rng
from training.stock import load_stock

NEW, OLD = 1, 5
"""Families in a batch. Each gives two matching pairs and two odd ones."""
POOL, NEEDS = 3000, (0.04, 0.25)
LEAST_SPOT = 25
"""Pixels. A difference that shows less is out of sight, and teaches nothing."""
CELL = 8
"""Pixels of a cut-out to a cell of the heat map."""


class Comparer(nn.Module):
    """A small network that sees the difference between two tiles beside what they have in common."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv(12, 24, stride=2), conv(24, 24, 1), conv(24, 48, stride=2))
        self.middle = conv(48, 48)
        self.down = conv(48, 64, stride=2)
        self.blocks = nn.ModuleList([conv(64, 64), conv(64, 64, dilation=2), conv(64, 64)])
        self.overall = nn.Linear(128, 64)
        self.heat = nn.Conv2d(64, 1, 1)
        self.verdict = nn.Sequential(nn.Linear(129, 64), nn.ReLU(), nn.Linear(64, 2))

    def forward(self, layers: Tensor) -> tuple[Tensor, Tensor]:
        """From (N, H, W, 10), 0 to 255, to logits: (odd, a colour's fault), and where they differ."""

        def pooled(maps: Tensor) -> Tensor:
            return torch.cat([maps.amax((2, 3)), maps.mean((2, 3))], 1)

        planes = layers.permute(0, 3, 1, 2) / 255
        masks, unseen = planes[:, 3::5], planes[:, 4::5]
        both = masks[:, :1] * masks[:, 1:]
        # In logarithms a shadow shifts all three channels alike, which a change of ink does not.
        # The floor rises with the light, or the noise in a vivid ink's empty channel would look like one.
        first, second = (
            torch.log(rgb * 0.85 + rgb.mean(1, keepdim=True) * 0.15 + 0.09)
            for rgb in (planes[:, :3], planes[:, 5:8])
        )
        step, common = (first - second) * both, (first + second) / 2 + 0.6
        shade = step.mean(1, keepdim=True)
        step = (step - shade) * 7 + shade * 3
        # Fine detail of the difference, beside that of the pattern, tells a change from a slight shift.
        details = [
            (plane - F.interpolate(F.avg_pool2d(plane, 8), scale_factor=8, mode="bilinear"))
            .abs()
            .mean(1, keepdim=True)
            for plane in (step * 2, common * both * 4)
        ]
        inputs = torch.cat([step, common * both * 1.5, masks, unseen, torch.cat(details, 1) * both], 1)
        maps = self.fine(inputs.contiguous(memory_format=torch.channels_last))
        maps = self.down(maps + self.middle(maps))
        maps = maps + self.blocks[0](maps)
        maps = maps + self.overall(pooled(maps))[..., None, None]
        for block in self.blocks[1:]:
            maps = maps + block(maps)
        heat = self.heat(maps)
        peak = heat.amax((2, 3))
        return self.verdict(torch.cat([pooled(maps) / 4, peak / 4], 1)), heat[:, 0]


def _varied(rng: Rng, layers: Array, spots: Array) -> tuple[Tensor, Tensor]:
    """The same pairs in the other order, mirrored, and in other colours."""
    socks = torch.from_numpy(layers).unflatten(3, (2, 5)).float()
    marks = torch.from_numpy(spots).float()[:, None] / 255
    for index, pair in enumerate(socks):
        mix = np.eye(3)[rng.permutation(3)] * rng.uniform(0.7, 1.15) + rng.normal(0, 0.04, (3, 3))
        whole = np.eye(5)
        whole[:3, :3] = (mix + (1 - mix.sum(0)) / 3) * rng.uniform(0.7, 1.1)
        socks[index] = (pair @ torch.from_numpy(whole).float()).clamp(0, 255)
    for axis, chance in ((3, 0.5), (2, 0.3), (1, 0.1)):
        if rng.random() < chance:
            socks, marks = socks.flip(axis), marks if axis == 3 else marks.flip(axis + 1)
    return socks.flatten(3), (F.avg_pool2d(marks, CELL)[:, 0] * 6).clamp(max=1)


@dataclass(frozen=True, eq=False)
class Overlays:
    """A family's four pairs, each with where it can be seen to differ."""

    layers: Array
    spots: Array
    change: str


def _overlays(one: Family) -> Overlays:
    laid = [overlay(one.cutouts[a], one.cutouts[b]) for a, b in COUPLES]
    spots = [
        one.spots[a] * over.mask * (a // 2 != b // 2) for (a, b), over in zip(COUPLES, laid, strict=True)
    ]
    pairs = [stacked(one.cutouts[a], over) for (a, _), over in zip(COUPLES, laid, strict=True)]
    return Overlays(np.stack(pairs), np.stack(spots).astype(np.uint8), one.change)


def train(run: Run) -> None:
    """Train, or go on training."""
    rng, stock = run.rng(), load_stock(run.data, "training")
    model = run.model(comparer=Comparer())
    pool = Pool(rng, lambda: _overlays(family(rng, False, stock)), POOL, NEEDS)
    odd = (torch.arange((NEW + OLD) * 4) % 4 >= 2).float()

    def losses() -> dict[str, Tensor]:
        chosen = pool.draw(NEW, OLD)
        spots = np.concatenate([one.spots for one in chosen])
        pairs, marks = _varied(rng, np.concatenate([one.layers for one in chosen]), spots)
        verdict, heat = model[0](pairs)
        shown = ((odd == 0) | torch.from_numpy(spots.sum((1, 2)) > LEAST_SPOT * 255)).float()
        colour = torch.tensor([float(one.change in COLOUR_CHANGES) for one in chosen]).repeat_interleave(4)
        errors = F.binary_cross_entropy_with_logits(verdict[:, 0], odd, shown, reduction="none")
        pool.mark(errors.view(-1, 4).mean(1).tolist())
        return {
            "odd": errors.mean(),
            "heat": 6 * F.binary_cross_entropy_with_logits(heat, marks),
            "what": 0.3 * F.binary_cross_entropy_with_logits(verdict[:, 1], colour, odd * shown),
        }

    fit(model, losses, run)


def export(run: Run, models: Path) -> None:
    """For any number of pairs."""
    model = run.model(comparer=Comparer())
    run.restore(model)
    inputs = {"layers": torch.zeros(2, HEIGHT, WIDTH, 10)}
    weights.export(model[0], inputs, ["verdict", "heat"], (0,), models / "comparer.onnx")
