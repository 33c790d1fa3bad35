"""The networks that give a second opinion on cloth.

The first six blocks of DINOv2-small, frozen, describe each patch of a sock. What is trained is which
of that tells one design from another, and how much a patch without a counterpart should count.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sockcheck.vision.compare.yarn import COLUMNS, PATCH, ROWS
from training.dino import MEAN, SPREAD, WIDE, Block, places_in, published_weights

BLOCKS = 6
KNIT, COLOUR = 96, 16
"""Numbers that describe a patch's knit, and its colours."""


class Backbone(nn.Module):
    """Describes the patches that lie on a sock; those on the table are never computed."""

    def __init__(self) -> None:
        super().__init__()
        weights = published_weights()
        self.embed = nn.Linear(PATCH * PATCH * 3, WIDE)
        projection = "embeddings.patch_embeddings.projection."
        flat = weights[projection + "weight"].permute(0, 2, 3, 1).flatten(1)
        self.embed.load_state_dict({"weight": flat, "bias": weights[projection + "bias"]})
        first, square = places_in(weights)
        self.places = nn.Buffer(
            F.interpolate(square, (ROWS, COLUMNS), mode="bicubic")[0].flatten(1).T.clone()
        )
        self.first = nn.Buffer(first)
        self.blocks = nn.Sequential(*(Block(weights, f"encoder.layer.{index}.") for index in range(BLOCKS)))

    def forward(self, pixels: Tensor, places: Tensor, cover: Tensor) -> Tensor:
        """For each patch: DINOv2's numbers, three summaries of its colours, its height and its cover."""
        scaled = (pixels - torch.tensor(MEAN)) / SPREAD
        tokens = torch.cat([self.first, self.embed(scaled.flatten(1)) + self.places[places]])
        tokens = self.blocks(tokens[None])[0, 1:]
        logs = torch.log(pixels / 255 + 0.12)
        colours = [logs.mean(1), logs.amin(1), logs.amax(1)]
        height = (places // COLUMNS).float() / ROWS
        return torch.cat([tokens, *colours, height[:, None], cover[:, None]], 1)


class Describer(nn.Module):
    """Keeps what tells designs apart: unit knit vector, colour vector, weight, height and cover."""

    def __init__(self) -> None:
        super().__init__()
        self.mean, self.spread = nn.Buffer(torch.zeros(WIDE)), nn.Buffer(torch.ones(WIDE))
        self.knit, self.weight = nn.Linear(WIDE, KNIT), nn.Linear(WIDE, 1)
        self.colour = nn.Sequential(nn.Linear(9, 32), nn.GELU(), nn.Linear(32, COLOUR))
        self.dropout = nn.Dropout(0.1)

    def forward(self, described: Tensor) -> Tensor:
        """From the backbone's numbers for each patch to the matcher's."""
        tokens = self.dropout((described[..., :WIDE] - self.mean) / self.spread)
        logs = described[..., WIDE:-2].unflatten(-1, (3, 3))
        shade = logs.mean(-1, keepdim=True)
        colour = self.colour(((logs - shade) * 4 + shade).flatten(-2))
        weight = torch.sigmoid(self.weight(tokens) / 4)
        return torch.cat([F.normalize(self.knit(tokens), dim=-1), colour, weight, described[..., -2:]], -1)


class Matcher(nn.Module):
    """Finds each patch's counterpart in the other sock, and sums up how well that went."""

    def __init__(self) -> None:
        super().__init__()
        self.drift = nn.Parameter(torch.tensor(0.5))
        self.verdict = nn.Sequential(nn.Linear(9, 15), nn.Tanh(), nn.Linear(15, 1))
        self.direct = nn.Linear(9, 1)
        nn.init.constant_(self.direct.weight, 0.3)

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        """The logit that two socks, each (B, N, C) with no cover on padding, are odd."""
        knits = [sock[..., :KNIT] for sock in (first, second)]
        hues = [sock[..., KNIT : KNIT + COLOUR] for sock in (first, second)]
        covers = [sock[..., -1] for sock in (first, second)]
        weights = [sock[..., -3] * sock[..., -1] ** 2 for sock in (first, second)]
        unlike = 1 - knits[0] @ knits[1].transpose(1, 2)
        squares = [(hue**2).sum(2) for hue in hues]
        tint = (squares[0][:, :, None] + squares[1][:, None] - 2 * hues[0] @ hues[1].transpose(1, 2)).relu()
        drift = (first[:, :, None, -2] - second[:, None, :, -2]).abs() * self.drift
        absent = 9 - 9 * (covers[0][:, :, None] * covers[1][:, None]).sign()
        weight = torch.cat(weights, 1)
        share = weight / weight.sum(1, keepdim=True)
        summaries = []
        for cost in (unlike + drift, unlike + drift + torch.log1p(tint)):
            misfit = torch.cat([(cost + absent).amin(2), (cost + absent).amin(1)], 1).clamp(max=4)
            summaries.append((misfit * share).sum(1))
            summaries += [((misfit * sharp).exp() * share).sum(1).log() / sharp for sharp in (5, 15)]
        means = [
            (sock * w[..., None]).sum(1) / w.sum(1, keepdim=True)
            for sock, w in zip((first, second), weights, strict=True)
        ]
        summaries.append(1 - F.cosine_similarity(means[0][:, :KNIT], means[1][:, :KNIT]))
        summaries.append(torch.log1p(((means[0] - means[1])[:, KNIT : KNIT + COLOUR] ** 2).sum(1)))
        summaries.append((covers[0].sum(1) / covers[1].sum(1)).log().abs())
        evidence = (torch.stack(summaries, 1) - 0.4) * 8
        return (self.direct(evidence) + self.verdict(evidence))[:, 0]  # type: ignore[no-any-return]


class Yarn(nn.Module):
    """The backbone and the describer, as they are shipped."""

    def __init__(self, describer: Describer) -> None:
        super().__init__()
        self.backbone, self.describer = Backbone(), describer

    def forward(self, pixels: Tensor, places: Tensor, cover: Tensor) -> tuple[Tensor, Tensor]:
        """For each patch the trained description, and DINOv2's own as a unit vector."""
        described = self.backbone(pixels, places, cover)
        plain = (described[:, :WIDE] - self.describer.mean) / self.describer.spread
        return self.describer(described), F.normalize(plain, dim=1)
