"""DINOv2-small, frozen, and the two small networks that read its features."""

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sockcheck.vision.find.dino import CHANNELS, DIGEST_CHANNELS, WIDE

DINO = "vit_small_patch14_dinov2.lvd142m"
MEAN, SPREAD = (124.0, 116.0, 104.0), 58
"""Of the pixels that it was trained on."""
STAGE_BLOCKS = 3


class Dino(nn.Module):
    """All of DINOv2-small. It has seen real cloth."""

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
    """Which of DINOv2's numbers tell the segmenter a sock from all else."""

    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Conv2d(CHANNELS, 2 * DIGEST_CHANNELS, 1)
        self.out = nn.Conv2d(2 * DIGEST_CHANNELS, DIGEST_CHANNELS, 1)
        self.dropout = nn.Dropout2d(0.15)

    def forward(self, features: Tensor) -> Tensor:
        """From DINOv2's features to the segmenter's input."""
        return self.out(F.relu(self.hidden(self.dropout(features))))  # type: ignore[no-any-return]


class Locator(nn.Module):
    """Says where socks lie in a whole photo, and how large they are."""

    def __init__(self, channels: int = 96) -> None:
        super().__init__()
        self.dropout, self.hidden = nn.Dropout2d(0.15), nn.Conv2d(CHANNELS, channels, 1)
        self.around = nn.ModuleList(nn.Conv2d(channels, channels, 3, 1, step, step) for step in (1, 2, 4))
        self.out = nn.Conv2d(channels, 3, 1)

    def forward(self, features: Tensor) -> Tensor:
        """For each patch: the logit of a sock, the logarithm of its length in patches, the logit of cloth."""
        maps = F.relu(self.hidden(self.dropout(features)))
        for layer in self.around:
            maps = maps + F.relu(layer(maps))
        return self.out(maps)  # type: ignore[no-any-return]
