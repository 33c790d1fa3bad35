"""Trains the network that compares two overlaid tiles: `python -m training.comparer --help`."""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from training.fit import Needs, conv, fit, steps_done
from training.pairs import read
from training.scenes.lookalike import COLOUR_CHANGES
from training.scenes.noise import Array, Rng

BATCH = 24
NEEDS = 0.025, 0.25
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


def main() -> None:
    """Train from the command line, on every file of tiles in the runs folder."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    parser.add_argument("--steps", type=int, default=10000)
    args = parser.parse_args()
    checkpoint = args.runs / "comparer.pt"
    layers, spots, changes = read(sorted(args.runs.glob("tile-*.npz")), "layers", "spots", "change")
    rng = np.random.default_rng([3, steps_done(checkpoint)])
    torch.manual_seed(0)
    model = Comparer().to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    needs = [Needs(len(layers), *NEEDS) for _ in range(4)]

    def losses() -> dict[str, Tensor]:
        which = np.arange(BATCH) % 4
        families = np.column_stack([need.draw(rng, BATCH // 4) for need in needs]).ravel()
        pairs, marks = _varied(rng, layers[families, which], spots[families, which])
        verdict, heat = model(pairs)
        odd = torch.from_numpy(which >= 2).float()
        colour = torch.tensor([float(change in COLOUR_CHANGES) for change in changes[families]])
        errors = F.binary_cross_entropy_with_logits(verdict[:, 0], odd, reduction="none")
        for place, need in enumerate(needs):
            need.mark(families[place::4], errors[place::4])
        return {
            "odd": errors.mean(),
            "heat": 6 * F.binary_cross_entropy_with_logits(heat, marks),
            "what": 0.3 * F.binary_cross_entropy_with_logits(verdict[:, 1], colour, odd),
        }

    fit(model, losses, args.steps, checkpoint, 3e-3)


if __name__ == "__main__":
    main()
