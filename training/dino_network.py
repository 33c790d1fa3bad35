"""The network that tells the segmenter what DINOv2 takes each patch of a picture for."""

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional as F

DINO = "vit_small_patch14_dinov2.lvd142m"
PATCH, WIDE = 14, 384
MEAN, SPREAD = (124.0, 116.0, 104.0), 58
"""Of the pixels that it was trained on."""
STAGES, STAGE_BLOCKS = 4, 3
PLANES = 128
"""Numbers for each patch."""


class Stages(nn.Module):
    """All of DINOv2-small, frozen. It has seen real cloth."""

    def __init__(self) -> None:
        super().__init__()
        self.dino = timm.create_model(DINO, pretrained=True).requires_grad_(False)

    def forward(self, pixels: Tensor) -> Tensor:
        """From RGB (B, 3, H, W), 0 to 255, to each patch's numbers after each stage, channels first."""
        dino = self.dino
        patches = dino.patch_embed.proj((pixels - torch.tensor(MEAN)[:, None, None]) / SPREAD)
        count, _, rows, columns = patches.shape
        # timm resizes the map of places with antialiasing, which cannot be exported to ONNX.
        places = dino.pos_embed[:, 1:].transpose(1, 2).unflatten(2, dino.patch_embed.grid_size)
        patches = patches + F.interpolate(places, (rows, columns), mode="bicubic")
        first = (dino.cls_token + dino.pos_embed[:, :1]).expand(count, 1, WIDE)
        tokens, kept = torch.cat([first, patches.flatten(2).transpose(1, 2)], 1), []
        norms = [*(block.norm1 for block in dino.blocks[1:]), dino.norm]
        for number, (block, norm) in enumerate(zip(dino.blocks, norms, strict=True), 1):
            tokens = block(tokens)
            if number % STAGE_BLOCKS == 0:
                kept.append(norm(tokens[:, 1:]))
        return torch.cat(kept, 2).transpose(1, 2).reshape(count, -1, rows, columns)


class Digest(nn.Module):
    """What is trained: which of DINOv2's numbers tell a sock from all else."""

    def __init__(self) -> None:
        super().__init__()
        self.hidden, self.out = nn.Conv2d(STAGES * WIDE, 2 * PLANES, 1), nn.Conv2d(2 * PLANES, PLANES, 1)
        self.dropout = nn.Dropout2d(0.15)

    def forward(self, stages: Tensor) -> Tensor:
        """From the stages to the segmenter's input."""
        return self.out(F.relu(self.hidden(self.dropout(stages))))  # type: ignore[no-any-return]


class Dino(nn.Module):
    """The stages and the digest, as they are shipped."""

    def __init__(self, digest: Digest) -> None:
        super().__init__()
        self.stages, self.digest = Stages(), digest

    def forward(self, pixels: Tensor) -> Tensor:
        """From pixels, in sides that PATCH divides, to the segmenter's input."""
        return self.digest(self.stages(pixels))  # type: ignore[no-any-return]
