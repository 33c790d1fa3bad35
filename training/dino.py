"""DINOv2-small, a general model of images that has seen real cloth. It is never trained here."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

DINO = "facebook/dinov2-small"
DINO_REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
PATCH, WIDE, HEADS = 14, 384, 6
MEAN, SPREAD = (124.0, 116.0, 104.0), 58
"""Of the pixels that it was trained on."""


def published_weights() -> dict[str, Tensor]:
    """By their published names."""
    return load_file(hf_hub_download(DINO, "model.safetensors", revision=DINO_REVISION))


def places_in(weights: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    """The token that stands before the patches, and the square map of what marks each patch's place."""
    places = weights["embeddings.position_embeddings"][0]
    return weights["embeddings.cls_token"][0] + places[:1], places[1:].T.reshape(1, WIDE, 37, 37).clone()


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
        """(B, N, WIDE) to the same."""
        heads = self.qkv(self.norms[0](tokens)).reshape(tokens.shape[0], -1, 3, HEADS, WIDE // HEADS)
        attended = F.scaled_dot_product_attention(*heads.permute(2, 0, 3, 1, 4))
        tokens = tokens + self.out(attended.transpose(1, 2).flatten(2))
        return tokens + self.mlp(self.norms[1](tokens))  # type: ignore[no-any-return]
