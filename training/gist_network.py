"""The network that gives the segmenter the gist of a picture: what DINOv2 takes each patch for."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from training.dino import MEAN, PATCH, SPREAD, WIDE, Block, places_in, published_weights

STAGES, STAGE_BLOCKS = 4, 3
GIST = 128
"""Numbers for each patch."""


class Stages(nn.Module):
    """All of DINOv2-small, frozen."""

    def __init__(self) -> None:
        super().__init__()
        weights, projection = published_weights(), "embeddings.patch_embeddings.projection."
        self.embed, self.last = nn.Conv2d(3, WIDE, PATCH, PATCH), nn.LayerNorm(WIDE, 1e-6)
        for layer, prefix in ((self.embed, projection), (self.last, "layernorm.")):
            layer.load_state_dict({kind: weights[prefix + kind] for kind in ("weight", "bias")})
        self.first, self.places = map(nn.Buffer, places_in(weights))
        self.blocks = nn.ModuleList(
            Block(weights, f"encoder.layer.{at}.") for at in range(STAGES * STAGE_BLOCKS)
        )
        self.requires_grad_(False)

    def forward(self, pixels: Tensor) -> Tensor:
        """From RGB (B, 3, H, W), 0 to 255, to each patch's numbers after each stage, channels first."""
        patches = self.embed((pixels - torch.tensor(MEAN)[:, None, None]) / SPREAD)
        count, _, rows, columns = patches.shape
        patches = patches + F.interpolate(self.places, (rows, columns), mode="bicubic")
        tokens, kept = (
            torch.cat([self.first.expand(count, 1, WIDE), patches.flatten(2).transpose(1, 2)], 1),
            [],
        )
        norms = [*(block.norms[0] for block in self.blocks[1:]), self.last]
        for number, (block, norm) in enumerate(zip(self.blocks, norms, strict=True), 1):
            tokens = block(tokens)
            if number % STAGE_BLOCKS == 0:
                kept.append(norm(tokens[:, 1:]))
        return torch.cat(kept, 2).transpose(1, 2).reshape(count, -1, rows, columns)


class Digest(nn.Module):
    """What is trained: which of DINOv2's numbers tell a sock from all else."""

    def __init__(self) -> None:
        super().__init__()
        self.hidden, self.out = nn.Conv2d(STAGES * WIDE, 2 * GIST, 1), nn.Conv2d(2 * GIST, GIST, 1)
        self.dropout = nn.Dropout2d(0.15)

    def forward(self, stages: Tensor) -> Tensor:
        """From the stages to the gist."""
        return self.out(F.relu(self.hidden(self.dropout(stages))))  # type: ignore[no-any-return]


class Gist(nn.Module):
    """The stages and the digest, as they are shipped."""

    def __init__(self, digest: Digest) -> None:
        super().__init__()
        self.stages, self.digest = Stages(), digest

    def forward(self, pixels: Tensor) -> Tensor:
        """From pixels, in sides that PATCH divides, to the gist."""
        return self.digest(self.stages(pixels))  # type: ignore[no-any-return]
