"""Trains the network that finds socks, hands and heaps: `python -m training.segmenter --help`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import timm
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sockcheck.deck.pictures import sock_pictures
from training.fit import conv, fit, steps_done
from training.scenes.noise import Array, Rng, grid
from training.scenes.patches import patch
from training.scenes.sprite import cut_out
from training.scenes.stage import HAND, HEAP, Stage
from training.scenes.surfaces import load_textures, read_photo

SIDE = 256
BATCH = 6
POOL = 900
"""Half of a batch is drawn again from this many recent scenes, turned and recoloured."""
MOST_BLUNDERS = 0.03
"""The share of a scene's pixels beyond which further blunders do not bring it back sooner."""
CORE_DEPTH = 0.3
"""A sock's core is what lies deeper than this share of its greatest depth."""
VOTE_UNIT = 32.0
"""Pixels for each unit of the network's raw vote for a sock's centre."""


class Segmenter(nn.Module):
    """ResNet-18 to its third stage, a wider view on top, and a light decoder."""

    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        resnet = timm.create_model("resnet18.a1_in1k", pretrained=pretrained)
        stem = [getattr(resnet, name) for name in ("conv1", "bn1", "act1", "maxpool", "layer1")]
        # The first stage stays as photographs made it, which carries over from renders to real cloth.
        self.stem = nn.Sequential(*stem).requires_grad_(False)
        self.stages = nn.ModuleList(getattr(resnet, name) for name in ("layer2", "layer3"))
        self.into16, self.into8, self.into4 = conv(256, 128, 1), conv(128, 64, 1), conv(64, 32, 1)
        self.colour = conv(3, 32, 4, 4)
        self.colour[0].padding = (0, 0)  # type: ignore[assignment]
        self.wide = nn.Sequential(conv(128, 128, stride=2), conv(128, 128), conv(128, 128))
        self.mix16 = nn.Sequential(conv(128, 128), conv(128, 64, 1))
        self.mix8 = nn.Sequential(conv(64, 64), conv(64, 64))
        self.down8 = conv(64, 32, 1)
        self.mix4 = nn.Sequential(conv(32, 32), conv(32, 32))
        self.fine, self.coarse = nn.Conv2d(32, 5 * 4, 1), nn.Conv2d(64, 8, 1)

    def forward(self, photo: Tensor) -> tuple[Tensor, Tensor]:
        """From RGB, 0 to 255, in sides that 32 divides, to two stacks of maps.

        At half size: logits of table, sock, hand and heap, and of a sock's core. At an eighth: the way
        to the sock's centre (x, y), logits of the five parts, and of fabric against cardboard.
        """

        def up(maps: Tensor) -> Tensor:
            return F.interpolate(maps, scale_factor=2, mode="bilinear")

        scaled = (photo - 115) / 58
        at4 = self.stem.eval()(scaled)
        at8 = self.stages[0](at4)
        at16 = self.into16(self.stages[1](at8))
        at16 = self.mix16(at16 + up(self.wide(at16)))
        at8 = self.mix8(self.into8(at8) + up(at16))
        at4 = self.mix4(self.into4(at4) + self.colour(scaled) + up(self.down8(at8)))
        return F.pixel_shuffle(self.fine(at4), 2), self.coarse(at8)


def targets(owners: Array, parts: Array) -> tuple[Array, Array]:
    """Half-size class, core and pixel weight; eighth-size vote, its weight and part."""
    owners, parts = (labels[::2, ::2] for labels in (owners, parts))
    classes = np.select([owners > 0, owners == HAND, owners == HEAP], [1, 2, 3]).astype(np.float32)
    core, crowd, weight = (np.zeros(owners.shape, np.float32) for _ in range(3))
    votes, (x, y) = np.zeros((2, *owners.shape), np.float32), grid(owners.shape)
    for owner in np.unique(owners[owners > 0]):
        mask = owners == owner
        depth = cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 3)
        core[depth > max(depth.max() * CORE_DEPTH, 1.2)] = 1
        crowd += cv2.dilate(mask.astype(np.uint8), np.ones((7, 7), np.uint8))
        votes[:, mask] = np.stack([x[mask].mean() - x[mask], y[mask].mean() - y[mask]]) * 2 / VOTE_UNIT
        weight[mask] = 22 / max(np.sqrt(mask.sum()), 12)
    coarse = np.stack([*votes, weight, parts.astype(np.float32)])[:, 2::4, 2::4]
    return np.stack([classes, core, 1 + 2.5 * (crowd > 1)], dtype=np.float32), coarse


def _example(rng: Rng, stage: Stage) -> tuple[Array, ...]:
    turns, flip = int(rng.integers(4)), rng.choice([1, -1])
    picture, owners, parts = (
        np.rot90(a, turns)[:, ::flip] for a in (stage.picture, stage.owners, stage.parts)
    )
    tone = np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.15)) * 255 * min(rng.uniform(0.6, 1.35), 1)
    tone *= rng.uniform(0.3, 0.7) if rng.random() < 0.05 else 1
    picture = tone.astype(np.float32)[picture]
    colourful = 0 if rng.random() < 0.02 else rng.uniform(0.7, 1.1)
    picture = cv2.transform(picture, np.eye(3) * colourful + (1 - colourful) / 3)
    return picture, *targets(owners, parts), np.array(stage.fabric, np.float32)


class Lessons:
    """Endless batches: half new scenes, and half old ones in which the network blundered."""

    def __init__(self, rng: Rng, textures: Sequence[Array], views: Sequence[Array]) -> None:
        deck = [cut_out(tile) for seed in range(4) for tile in sock_pictures(seed, "easy", 116)]
        self._rng, self._new = rng, lambda: patch(rng, SIDE, textures, deck, views)
        self._blunders: dict[Stage, float] = {}
        self._chosen: list[Stage] = []

    def batch(self) -> list[Tensor]:
        """Pictures, their two stacks of targets, and which of them are of cloth."""
        old, need = list(self._blunders), np.minimum(list(self._blunders.values()), MOST_BLUNDERS) + 1e-3
        again = self._rng.choice(len(old), BATCH // 2, False, need / need.sum()) if old else ()
        self._chosen = [old[index] for index in again] + [self._new() for _ in range(BATCH - len(again))]
        columns = zip(*(_example(self._rng, stage) for stage in self._chosen), strict=True)
        return [torch.from_numpy(np.stack(column)) for column in columns]

    def mark(self, fine: Tensor, classes: Tensor) -> None:
        """Note where the last batch's tables were taken for things, or the reverse, edges aside."""
        right = (fine[:, :1].detach() >= fine[:, :4].detach().amax(1, True)) == (classes[:, None] == 0)
        blunders = 1 - F.max_pool2d(right.float(), 3, 2).mean((1, 2, 3))
        self._blunders.update(zip(self._chosen, blunders.tolist(), strict=True))
        self._blunders = dict(list(self._blunders.items())[-POOL:])


def losses(model: Segmenter, lessons: Lessons) -> dict[str, Tensor]:
    """Each output's loss on the next batch."""
    pictures, fine_truth, coarse_truth, fabric = lessons.batch()
    fine, coarse = model(pictures.permute(0, 3, 1, 2))
    fine, coarse = fine.float().contiguous(), coarse.float().contiguous()
    classes, core, weight = fine_truth.unbind(1)
    lessons.mark(fine, classes)
    on_sock, parts = coarse_truth[:, 2], coarse_truth[:, 3].long()

    def over_socks(loss: Tensor) -> Tensor:
        return (loss * on_sock).mean() * 5

    material = fabric[:, None, None].expand_as(on_sock)
    return {
        "class": 2 * (F.cross_entropy(fine[:, :4], classes.long(), reduction="none") * weight).mean(),
        "core": 3 * F.binary_cross_entropy_with_logits(fine[:, 4], core, weight),
        "vote": over_socks(
            F.smooth_l1_loss(coarse[:, :2], coarse_truth[:, :2], beta=0.1, reduction="none").sum(1)
        ),
        "part": 0.3
        * over_socks(F.cross_entropy(coarse[:, 2:7], parts - 1, ignore_index=-1, reduction="none")),
        "fabric": 0.2
        * over_socks(F.binary_cross_entropy_with_logits(coarse[:, 7], material, reduction="none")),
    }


def main() -> None:
    """Train from the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("textures", type=Path, help="a folder of JPEG photos of surfaces")
    parser.add_argument("--views", type=Path, help="a folder of photos of anything but socks")
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    parser.add_argument("--steps", type=int, default=18000)
    args = parser.parse_args()
    torch.manual_seed(0)
    checkpoint = args.runs / "segmenter.pt"
    model = Segmenter(pretrained=True).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    views = [read_photo(file) for file in sorted(args.views.iterdir())] if args.views else []
    lessons = Lessons(np.random.default_rng([1, steps_done(checkpoint)]), load_textures(args.textures), views)
    backbone = list(model.stages.parameters())
    fit(model, lambda: losses(model, lessons), args.steps, checkpoint, 3e-3, backbone, 2.5e-3)


if __name__ == "__main__":
    main()
