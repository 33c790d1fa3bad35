"""The network that finds socks, hands and heaps."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from training.layers import conv, resnet18


class Segmenter(nn.Module):
    """ResNet-18 to its third stage, a wider view on top, and a light decoder."""

    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        self.stem, resnet = resnet18(pretrained)
        self.stages = nn.ModuleList(getattr(resnet, name) for name in ("layer2", "layer3"))
        self.into16, self.into8, self.into4 = conv(256, 128, 1), conv(128, 64, 1), conv(64, 32, 1)
        self.colour = conv(3, 32, 4, 4)
        self.colour[0].padding = (0, 0)  # type: ignore[assignment]
        self.wash = nn.Parameter(torch.randn(128, 1, 1) * 0.4)
        self.wide = nn.Sequential(conv(128, 128, stride=2), conv(128, 128), conv(128, 128))
        self.mix16 = nn.Sequential(conv(128, 128), conv(128, 64, 1))
        self.mix8 = nn.Sequential(conv(64, 64), conv(64, 64))
        self.down8 = conv(64, 32, 1)
        self.mix4 = nn.Sequential(conv(32, 32), conv(32, 32))
        self.fine, self.coarse = nn.Conv2d(32, 5 * 4, 1), nn.Conv2d(64, 8, 1)
        self.around8 = nn.Sequential(conv(64, 64, dilation=2), conv(64, 64, dilation=3))
        self.layers8, self.layers4 = (
            nn.Sequential(conv(64, 48), nn.Conv2d(48, 2 * 16, 1)),
            nn.Conv2d(32, 2 * 4, 1),
        )

    def features(
        self, photo: Tensor, dino: Tensor | float = 0, wash: Tensor | float = 0, own: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The maps before the last layers, at a quarter and an eighth of the size."""

        def up(maps: Tensor) -> Tensor:
            return F.interpolate(maps, scale_factor=2, mode="bilinear")

        scaled = (photo - 115) / 58
        at4 = self.stem.eval()(scaled)
        at8 = self.stages[0](at4)
        at16 = self.into16(self.stages[1](at8))
        at16 = (at16 if own is None else at16 * own) + dino + wash * self.wash
        at16 = self.mix16(at16 + up(self.wide(at16)))
        at8 = self.mix8(self.into8(at8) + up(at16))
        at8 = at8 + self.around8(at8)
        at4 = self.mix4(self.into4(at4) + self.colour(scaled) + up(self.down8(at8)))
        return at4, at8

    def forward(
        self, photo: Tensor, dino: Tensor, wash: Tensor, own: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """From RGB, 0 to 255, in sides that 32 divides, to two stacks of maps.

        `dino`, at a sixteenth, may be zero. It joins the third stage, which training can scale by `own`.
        `wash`, (B, 1, 1, 1), is 1 where socks were tipped out to be sorted, so that a jumble of cloth is
        socks too, and 0 in a game.

        At half size: logits of table, sock, hand and heap, of a sock's core, of another sock lying
        beneath, and of being on a sock that is partly hidden. At an eighth: the way to the sock's
        centre (x, y), logits of the five parts, and of fabric against cardboard.
        """
        at4, at8 = self.features(photo, dino, wash, own)
        layers = F.pixel_shuffle(self.layers8(at8), 4) + F.pixel_shuffle(self.layers4(at4), 2)
        return torch.cat([F.pixel_shuffle(self.fine(at4), 2), layers], 1), self.coarse(at8)
