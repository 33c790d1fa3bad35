"""The two networks that compare fabric socks, which never lie the same way twice.

One describes each cell of a straightened sock. The other looks for each cell's counterpart in the second
sock, anywhere across it and about as far along, and weighs what it could not find.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sockcheck.vision.describe.strip import ACROSS, ALONG
from training.layers import conv, resnet18

CELL = 8
ROWS, COLUMNS = ALONG // CELL, ACROSS // CELL
SEARCHES = (25.0, 4.0), (8.0, 1.5), (1.0, 0.0)
"""For each search, the price of going a sock's length, and of taking the other sock to be upside down."""
TRAITS, OWN = 28, 32
"""Numbers of a cell that each search compares, and numbers that tell the matcher what sort of cell it is."""
SHARPNESS = 14.0
WIDE = 64


def _pooled(maps: Tensor, cover: Tensor) -> Tensor:
    maps = maps * cover
    return torch.cat([maps.amax((2, 3)), maps.sum((2, 3)) / (cover.sum((2, 3)) + 0.01)], 1)


class Describer(nn.Module):
    """ResNet-18 to its second stage for the texture and the pattern, and a branch of its own for colour."""

    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        self.stem, resnet = resnet18(pretrained)
        self.stage: nn.Module = resnet.get_submodule("layer2")
        self.colour = nn.Sequential(conv(8, 16, stride=2), conv(16, 32, stride=2), conv(32, 48, stride=2))
        self.join = conv(128 + 48, 96, 1)
        self.near, self.far = conv(96, 96), conv(96, 96, dilation=2)
        self.overall = nn.Linear(2 * 96 + 1, 96)
        self.out = nn.Conv2d(96, len(SEARCHES) * TRAITS + OWN, 1)

    def forward(self, layers: Tensor, slenderness: Tensor) -> Tensor:
        """From (N, ALONG, ACROSS, 5), 0 to 255, to cells: traits, own numbers, mean colour and cover."""
        planes = layers.permute(0, 3, 1, 2) / 255
        pixels, mask = planes[:, :3], planes[:, 3:4]
        logs = torch.log(pixels + 0.12) + 0.6
        shade = logs.mean(1, keepdim=True)
        tints = (logs - shade) * 3.5 + shade * 1.5
        # Only the colour branch sees the table, for the sake of what the outline left out.
        colour = torch.cat([tints * mask, tints * (1 - mask - planes[:, 4:]) * 0.5, planes[:, 3:]], 1)
        texture = self.stage(self.stem.eval()((pixels - 0.45) * 4.4 * mask))
        cover = F.avg_pool2d(mask, CELL)
        maps = self.join(torch.cat([texture, self.colour(colour)], 1))
        maps = maps + self.near(maps)
        overall = self.overall(torch.cat([_pooled(maps, cover) / 2, slenderness[:, None] * 5 - 5], 1))
        maps = maps + self.far(maps + overall[..., None, None])
        mean = F.avg_pool2d(tints * mask, CELL) / (cover + 0.01)
        return torch.cat([self.out(maps).float(), mean, cover], 1)


class Matcher(nn.Module):
    """Compares two described socks, each against the other."""

    def __init__(self) -> None:
        super().__init__()
        along = torch.linspace(-0.5, 0.5, ROWS).repeat_interleave(COLUMNS)
        upright, upset = (along[:, None] - along).abs(), (along[:, None] + along).abs()
        prices = [torch.minimum(upright * slope, upset * slope + turn) for slope, turn in SEARCHES]
        self.along, self.nearness = (
            nn.Buffer(along[:, None], persistent=False),
            nn.Buffer(-torch.stack(prices)[None]),
        )
        self.join = conv(len(SEARCHES) * (TRAITS + 4) + OWN, WIDE, 1)
        self.near, self.far = conv(WIDE, WIDE), conv(WIDE, WIDE)
        self.overall = nn.Linear(4 * WIDE, WIDE)
        self.heat = nn.Conv2d(WIDE, 1, 1)
        self.verdict = nn.Sequential(nn.Linear(4 * WIDE + 2, WIDE), nn.ReLU(), nn.Linear(WIDE, 2))

    def _misfits(self, cells: Tensor) -> Tensor:
        """For each cell and search, how its traits, colour and place differ from its counterpart's."""
        flat = cells.flatten(2).transpose(1, 2)
        traits = flat[..., : len(SEARCHES) * TRAITS].unflatten(2, (len(SEARCHES), TRAITS)).transpose(1, 2)
        traits = F.normalize(traits, dim=3)
        colour, cover = flat[:, None].expand(-1, len(SEARCHES), -1, -1)[..., -4:].split((3, 1), 3)
        values = torch.cat([traits, colour, torch.ones_like(cover) * self.along], 3)
        # The last number of a key keeps the search off the table.
        queries = torch.cat([traits * SHARPNESS, torch.ones_like(cover)], 3)
        keys = torch.cat([traits, torch.log(cover + 1e-4)], 3)
        likeness = queries @ _others(keys).transpose(2, 3)
        steps = values - (likeness + self.nearness.to(likeness.dtype)).softmax(3) @ _others(values)
        misfits = torch.cat([steps[..., :TRAITS].abs() * 6, steps[..., TRAITS:] * 3], 3)
        return misfits.transpose(1, 2).flatten(2).unflatten(1, (ROWS, COLUMNS)).permute(0, 3, 1, 2)

    def forward(self, cells: Tensor) -> tuple[Tensor, Tensor]:
        """From socks in twos to logits: for each two (odd, a colour's fault), and where each sock differs."""
        cover = cells[:, -1:]
        maps = self.join(torch.cat([self._misfits(cells) * cover, cells[:, -4 - OWN : -4] * 0.3], 1))
        maps = maps + self.near(maps)
        pooled = _pooled(maps, cover)
        maps = maps + self.overall(torch.cat([pooled, _others(pooled)], 1) / 3)[..., None, None]
        maps = maps + self.far(maps)
        heat = self.heat(maps)
        summary = torch.cat([_pooled(maps, cover), heat.amax((2, 3))], 1).unflatten(0, (-1, 2)) / 4
        return self.verdict(torch.cat([summary.amax(1), summary.amin(1)], 1)), heat[:, 0]


def _others(socks: Tensor) -> Tensor:
    """Each sock's partner in its place."""
    return socks.unflatten(0, (-1, 2)).flip(1).flatten(0, 1)
