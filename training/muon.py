"""The optimiser for weight matrices."""

from collections.abc import Iterable

import torch
from torch import Tensor

FAINT = 0.005
"""A direction with a smaller share of a step than this is not blown up to full size."""


class Muon(torch.optim.Optimizer):
    """Momentum with orthogonalised steps. PyTorch's own takes no convolutions.

    The rate is a share of each row's size, since folding a batch norm leaves rows of very unlike sizes.
    """

    def __init__(self, weights: Iterable[Tensor]) -> None:
        super().__init__(weights, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        """Move every weight."""
        (group,) = self.param_groups
        for weight in group["params"]:
            rows = weight.reshape(len(weight), -1)
            sizes = rows.square().mean(1, keepdim=True).sqrt()
            sizes = sizes.clamp(min=sizes.mean() / 10)
            slope = weight.grad.reshape(rows.shape) * sizes
            speed = self.state[weight].setdefault("speed", torch.zeros_like(slope)).lerp_(slope, 0.08)
            step = _orthogonalised(slope.lerp(speed, 0.92)) * sizes
            weight.sub_(step.reshape(weight.shape), alpha=group["lr"])


def _orthogonalised(step: Tensor) -> Tensor:
    """With elements of about unit size. Newton-Schulz iteration would take four times the large products."""
    tall = step.shape[0] > step.shape[1]
    step = (step.T if tall else step) / (step.norm() + 1e-12)
    squares, axes = torch.linalg.eigh(step @ step.T)
    step = (axes * (squares.clamp(min=0) + FAINT**2).rsqrt()) @ axes.T @ step
    return (step.T if tall else step) * max(step.shape) ** 0.5
