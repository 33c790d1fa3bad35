"""Trains the networks that give a second opinion on cloth: `python -m training.yarn --help`.

The first six blocks of DINOv2-small, frozen, describe each patch of a sock. What is trained is which
of that tells one design from another, and how much a patch without a counterpart should count.
"""

import argparse
from pathlib import Path

import numpy as np
import onnx
import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from sockcheck.vision.compare.yarn import COLUMNS, PATCH, ROWS, patches
from sockcheck.vision.models.loader import open_model
from training.fit import export, fit, steps_done
from training.pairs import COUPLES, read

DINO = "facebook/dinov2-small"
DINO_REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
BLOCKS, WIDE, HEADS = 6, 384, 6
KNIT, COLOUR = 96, 16
"""Numbers that describe a patch's knit, and its colours."""
MOST_PATCHES = 112
BATCH = 16


class Block(nn.Module):
    """One transformer block of DINOv2, with its layer scales folded into the weights."""

    def __init__(self, weights: dict[str, Tensor], prefix: str) -> None:
        super().__init__()

        def linear(*names: str, scale: str = "") -> nn.Linear:
            weight, bias = (
                torch.cat([weights[f"{prefix}{n}.{kind}"] for n in names]) for kind in ("weight", "bias")
            )
            gain = weights[f"{prefix}{scale}.lambda1"] if scale else torch.ones_like(bias)
            layer = nn.Linear(*weight.shape[::-1])
            layer.load_state_dict({"weight": weight * gain[:, None], "bias": bias * gain})
            return layer

        self.norms = nn.ModuleList(nn.LayerNorm(WIDE, 1e-6) for _ in range(2))
        for number, norm in enumerate(self.norms, 1):
            norm.load_state_dict(
                {kind: weights[f"{prefix}norm{number}.{kind}"] for kind in ("weight", "bias")}
            )
        self.qkv = linear(*(f"attention.attention.{name}" for name in ("query", "key", "value")))
        self.out = linear("attention.output.dense", scale="layer_scale1")
        self.mlp = nn.Sequential(linear("mlp.fc1"), nn.GELU(), linear("mlp.fc2", scale="layer_scale2"))

    def forward(self, tokens: Tensor) -> Tensor:
        """(N, WIDE) to (N, WIDE)."""
        query, key, value = (
            self.qkv(self.norms[0](tokens)).reshape(-1, 3, HEADS, WIDE // HEADS).permute(1, 2, 0, 3)
        )
        attention = (query / (WIDE // HEADS) ** 0.5 @ key.transpose(1, 2)).softmax(2)
        tokens = tokens + self.out((attention @ value).transpose(0, 1).reshape(-1, WIDE))
        return tokens + self.mlp(self.norms[1](tokens))  # type: ignore[no-any-return]


class Backbone(nn.Module):
    """Describes the patches that lie on a sock; those on the table are never computed."""

    def __init__(self) -> None:
        super().__init__()
        weights = load_file(hf_hub_download(DINO, "model.safetensors", revision=DINO_REVISION))
        self.embed = nn.Linear(PATCH * PATCH * 3, WIDE)
        projection = "embeddings.patch_embeddings.projection."
        flat = weights[projection + "weight"].permute(0, 2, 3, 1).flatten(1)
        self.embed.load_state_dict({"weight": flat, "bias": weights[projection + "bias"]})
        places = weights["embeddings.position_embeddings"][0]
        square = places[1:].T.reshape(1, WIDE, 37, 37)
        self.places = nn.Buffer(
            F.interpolate(square, (ROWS, COLUMNS), mode="bicubic")[0].flatten(1).T.clone()
        )
        self.first = nn.Buffer(weights["embeddings.cls_token"][0] + places[:1])
        self.blocks = nn.Sequential(*(Block(weights, f"encoder.layer.{index}.") for index in range(BLOCKS)))

    def forward(self, pixels: Tensor, places: Tensor, cover: Tensor) -> Tensor:
        """For each patch: DINOv2's numbers, three summaries of its colours, its height and its cover."""
        scaled = (pixels - torch.tensor([124.0, 116.0, 104.0])) / 58
        tokens = self.blocks(torch.cat([self.first, self.embed(scaled.flatten(1)) + self.places[places]]))[1:]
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


def export_int8(model: nn.Module, outputs: list[str], scratch: Path, path: Path) -> None:
    """Write a model that starts with the backbone, whose blocks get int8 weights."""
    inputs = {"pixels": torch.ones(5, PATCH**2, 3), "places": torch.arange(5), "cover": torch.ones(5)}
    export(model, inputs, outputs, (0,), scratch)
    blocks = [n.name for n in onnx.load(scratch).graph.node if "/blocks/" in n.name and n.op_type == "Gemm"]
    # Seven-bit weights cannot overflow the 16-bit sums of processors that have AVX2 but not VNNI.
    quantize_dynamic(
        scratch,
        path,
        ["MatMul"],
        per_channel=True,
        reduce_range=True,
        nodes_to_quantize=[*blocks, *(f"{name}_MatMul" for name in blocks)],
    )


def described(backbone: Path, file: Path) -> Tensor:
    """The exported backbone's numbers for every sock in a file of pairs, padded, and kept beside it."""
    cache = file.with_suffix(".yarn")
    if not cache.exists():
        session, (details, masks) = open_model(backbone), read([file], "details", "masks")
        table = torch.zeros(*details.shape[:2], MOST_PATCHES, WIDE + 11, dtype=torch.float16)
        for index in np.ndindex(details.shape[:2]):
            rows = session.run(None, patches(details[index], masks[index].astype(np.float32) / 255))[0]
            table[index][: len(rows)] = torch.from_numpy(rows[:MOST_PATCHES])
        torch.save(table, cache)
    return torch.load(cache)  # type: ignore[no-any-return]


def main() -> None:
    """Train from the command line, on every file of fabric pairs in the runs folder."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    parser.add_argument("--steps", type=int, default=1500)
    args = parser.parse_args()
    checkpoint, files = args.runs / "yarn.pt", sorted(args.runs.glob("fabric-*.npz"))
    backbone = args.runs / "backbone.onnx"
    if not backbone.exists():
        export_int8(Backbone(), ["described"], args.runs / "backbone-float.onnx", backbone)
    socks = torch.cat([described(backbone, file) for file in files])
    torch.manual_seed(steps_done(checkpoint))
    describer, matcher = Describer(), Matcher()
    sample = socks[:300][socks[:300, ..., -1] > 0][:, :WIDE].float()
    describer.mean, describer.spread = sample.mean(0), sample.std(0)

    def losses() -> dict[str, Tensor]:
        chosen = torch.randint(len(socks), (BATCH,))
        families = describer(socks[chosen].float())
        first, second = (families[:, side].flatten(0, 1) for side in torch.tensor(COUPLES).T)
        odd = (torch.arange(4 * BATCH) % 4 >= 2).float()
        strangers = matcher(families[:, 0], families[:, 1].roll(1, 0))
        return {
            "odd": F.binary_cross_entropy_with_logits(matcher(first, second), odd),
            "strangers": 0.2 * F.softplus(-strangers).mean(),
        }

    fit(nn.ModuleList([describer, matcher]), losses, args.steps, checkpoint, 4e-3)


if __name__ == "__main__":
    main()
