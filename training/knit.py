"""Trains the networks that compare fabric socks: `python -m training.knit --help`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sockcheck.vision.compare.strip import ACROSS, ALONG
from training.fit import Needs, fit, steps_done
from training.knit_networks import Describer, Matcher
from training.pairs import COUPLES, read
from training.scenes.lookalike import COLOUR_CHANGES, STRANGERS
from training.scenes.noise import Array, Rng, blur, lit, smooth
from training.scenes.surfaces import glimpse, load_textures

FAMILIES = 6
"""In a batch. Each gives two matching pairs and two odd ones."""
SLACK = 40
"""Pixels by which a real grain may slide between two socks."""
NEEDS = 0.1, 0.4
LEAST_SPOT = 0.15
"""Cells. A difference that shows less on both socks is out of sight, and teaches nothing."""


def _grain(rng: Rng, textures: Sequence[Array]) -> Array:
    """A gain with a photo's fine detail, which stands in for the knit of real yarn."""
    shade = glimpse(rng, (ALONG + SLACK, ACROSS + SLACK), textures)[..., 1]
    detail = shade - blur(shade, rng.uniform(1, 3))
    return np.asarray(1 + detail / (detail.std() + 0.003) * rng.uniform(0.01, 0.05))


def _relaid(rng: Rng, layers: Array, spot: Array, mix: Array, grain: Array | None) -> tuple[Array, Array]:
    """One sock in other colours and another light, shifted, and now and then mirrored or upside down."""
    flips = np.where(rng.random(2) < (0.25, 0.06), -1, 1)
    linear = (np.eye(2) + rng.normal(0, [[0.05, 0.012], [0.06, 0.02]])) * flips
    shift = rng.normal(0, (1.5, 2.0))

    def moved(layer: Array, scale: float) -> Array:
        middle = (np.array(layer.shape[1::-1]) - 1) / 2
        move = np.column_stack([linear, middle - linear @ middle + shift * scale])
        return cv2.warpAffine(layer, move, layer.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)

    pixels, mask, unseen = (moved(layers[..., part].copy(), 1) for part in (np.s_[:3], 3, 4))
    if rng.random() < 0.04:
        mask[: rng.integers(12, 28)] = 0
    gain = np.exp(smooth(rng, mask.shape, rng.uniform(25, 120)) * rng.uniform(0, 0.07) + rng.normal(0, 0.04))
    if grain is not None:
        top, left = rng.integers(SLACK, size=2)
        gain *= grain[top : top + ALONG, left : left + ACROSS]
    colours = lit(cv2.transform(pixels.astype(np.float32), mix * rng.normal(1, 0.004, (3, 1))), gain)
    return np.dstack([np.clip(colours, 0, 255), mask, unseen]), moved(spot, 0.25)


def _varied(
    rng: Rng, layers: Array, spots: Array, strangers: bool, textures: Sequence[Array]
) -> list[tuple[Array, Array]]:
    """A family's four socks. Strangers get a grain for each design."""
    mix = np.eye(3)[rng.permutation(3)] * rng.uniform(0.65, 1.05) + rng.normal(0, 0.06, (3, 3))
    mix = (mix + (1 - mix.sum(1, keepdims=True)) / 3) * rng.uniform(0.7, 1.1) * rng.normal(1, 0.02, (3, 1))
    first = _grain(rng, textures) if rng.random() < 0.4 else None
    second = _grain(rng, textures) if strangers and rng.random() < 0.4 else first
    grains = first, first, second, second
    return [_relaid(rng, *sock, mix, grain) for *sock, grain in zip(layers, spots, grains, strict=True)]


def main() -> None:
    """Train from the command line, on every file of fabric socks in the runs folder."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("textures", type=Path, help="a folder of JPEG photos of surfaces")
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    parser.add_argument("--steps", type=int, default=33000)
    args = parser.parse_args()
    checkpoint, textures = args.runs / "knit.pt", load_textures(args.textures)
    files = sorted(args.runs.glob("fabric-*.npz"))
    layers, slenderness, spots, changes = read(files, "layers", "slenderness", "spots", "change")
    rng = np.random.default_rng([3, 1, steps_done(checkpoint)])
    torch.manual_seed(0)
    describer, matcher = Describer(pretrained=True), Matcher()
    model = nn.ModuleList([describer, matcher]).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    couples = (torch.arange(FAMILIES)[:, None] * 4 + torch.tensor(COUPLES).flatten()).flatten()
    odd = (torch.arange(FAMILIES * 4) % 4 >= 2).float()

    needs = Needs(len(layers), *NEEDS)

    def losses() -> dict[str, Tensor]:
        chosen = needs.draw(rng, FAMILIES)
        members = [(index, [*rng.permutation(2), 2, 3]) for index in chosen]
        socks = [
            sock
            for at in members
            for sock in _varied(rng, layers[at], spots[at], changes[at[0]] in STRANGERS, textures)
        ]
        strips, marks = (torch.from_numpy(np.stack(column)).float() for column in zip(*socks, strict=True))
        slender = np.concatenate([slenderness[at] for at in members]) + rng.normal(0, 0.03, len(socks))
        verdict, heat = matcher(describer(strips, torch.from_numpy(slender).float())[couples])
        marks = F.avg_pool2d(marks[couples] / 255, 2) * odd.repeat_interleave(2)[:, None, None]
        kinds = changes[chosen].repeat(4)
        shown = (
            (odd == 0)
            | (marks.view(len(odd), -1).sum(1) > LEAST_SPOT)
            | torch.from_numpy(np.isin(kinds, STRANGERS))
        )
        colour = torch.tensor([float(kind in COLOUR_CHANGES) for kind in kinds])
        errors = F.binary_cross_entropy_with_logits(verdict[:, 0], odd, shown.float(), reduction="none")
        needs.mark(chosen, errors.view(FAMILIES, 4).mean(1))
        return {
            "odd": errors.mean(),
            "heat": 4 * F.binary_cross_entropy_with_logits(heat, (marks * 5).clamp(max=1)),
            "what": 0.3 * F.binary_cross_entropy_with_logits(verdict[:, 1], colour, odd * shown),
        }

    fit(model, losses, args.steps, checkpoint, 3e-3, list(describer.stage.parameters()), 1e-3)


if __name__ == "__main__":
    main()
