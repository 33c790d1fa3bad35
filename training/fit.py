"""The training loop that all the networks share: optimiser, schedule, checkpoints and export."""

import copy
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from training.scenes.noise import Array, Rng

WARM_UP_STEPS = 40
COOLING_SHARE = 0.75
"""The rate stays level and then falls over this last share of the steps, so a run can be extended."""
SETTLED_PACE = 0.86
"""Below this share of the rate batch norm is frozen, as the statistics of small batches are noisy."""
CHECKPOINT_STEPS = 100
HALF_PRECISION = torch.cpu._is_avx512_bf16_supported()
"""Training in bfloat16 is twice as fast where the CPU has it, and far slower where it is emulated."""


def conv(inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    """Convolution, batch norm and ReLU."""
    layer = nn.Conv2d(inputs, outputs, size, stride, size // 2 * dilation, dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Muon:
    """Momentum with orthogonalised steps. PyTorch's own takes no convolutions, and needs bfloat16."""

    def __init__(self, weights: Iterable[Tensor]) -> None:
        self.weights = list(weights)
        self.speeds = [torch.zeros_like(weight) for weight in self.weights]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Move every weight by about `rate` an element."""
        for weight, speed in zip(self.weights, self.speeds, strict=True):
            assert weight.grad is not None
            speed.lerp_(weight.grad, 0.08)
            step = weight.grad.lerp(speed, 0.92).reshape(len(weight), -1)
            tall = step.shape[0] > step.shape[1]
            step = (step.T if tall else step) / (step.norm() + 1e-9)
            step = step.bfloat16() if HALF_PRECISION else step
            for _ in range(5):
                gram = step @ step.T
                step = 3.4445 * step + (2.0315 * gram @ gram - 4.775 * gram) @ step
            step = (step.T if tall else step) * max(step.shape) ** 0.5 * 0.3
            weight.mul_(1 - rate * 0.05).sub_(step.reshape(weight.shape), alpha=rate)


class Needs:
    """Draws examples as often as their last loss was high, within two bounds, as most are soon learnt."""

    def __init__(self, count: int, least: float, most: float) -> None:
        self._needs, self._bounds = np.full(count, most), (least, most)

    def draw(self, rng: Rng, count: int) -> Array:
        """The indices of so many examples."""
        return rng.choice(len(self._needs), count, p=self._needs / self._needs.sum())

    def mark(self, indices: Array, losses: Tensor) -> None:
        """Note the losses of those examples."""
        self._needs[indices] = losses.detach().clamp(*self._bounds).numpy()


def fit(
    model: nn.Module,
    losses: Callable[[], dict[str, Tensor]],
    steps: int,
    checkpoint: Path,
    rate: float,
    pretrained: Sequence[nn.Parameter] = (),
    pretrained_rate: float = 0.0,
) -> None:
    """Minimise the sum of `losses()`, resuming from `checkpoint` if it exists."""
    old = {id(weight) for weight in pretrained}
    new = [weight for weight in model.parameters() if weight.requires_grad and id(weight) not in old]
    matrices = [weight for weight in new if weight.ndim > 1 and min(len(weight), weight[0].numel()) >= 16]
    muon, taken = Muon(matrices), {id(weight) for weight in matrices}
    groups = [{"params": [weight for weight in new if id(weight) not in taken]}, {"params": list(pretrained)}]
    adam = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
    average, start = copy.deepcopy(model.state_dict()), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"])
        adam.load_state_dict(saved["adam"])
        average, start = saved["average"], saved["step"]
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    totals: dict[str, float] = defaultdict(float)
    model.train()
    for step in range(start + 1, steps + 1):
        pace = min(step / WARM_UP_STEPS, 1, 0.02 + (1 - step / steps) / COOLING_SHARE)
        adam.param_groups[0]["lr"], adam.param_groups[1]["lr"] = rate * pace, pretrained_rate * pace
        if step > WARM_UP_STEPS and pace < SETTLED_PACE:
            for module in model.modules():
                module.training = not isinstance(module, nn.BatchNorm2d)
        with torch.autocast("cpu", enabled=HALF_PRECISION):
            parts = losses()
        model.zero_grad()
        torch.stack(list(parts.values())).sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(model.parameters(), 5.0)
        adam.step()
        muon.step(rate * pace)
        for name, value in model.state_dict().items():
            if value.is_floating_point():
                average[name].lerp_(value, max(0.01, 8 / (step + 8)))
        for name, value in parts.items():
            totals[name] += value.item() / CHECKPOINT_STEPS
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            print(step, *(f"{name} {value:.4f}" for name, value in totals.items()), flush=True)
            totals.clear()
            state = {"model": model.state_dict(), "adam": adam.state_dict(), "average": average, "step": step}
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)


def steps_done(checkpoint: Path) -> int:
    """How far a run has got; it seeds a resumed run, so that it does not see the same scenes again."""
    return int(torch.load(checkpoint)["step"]) if checkpoint.exists() else 0


def restore(model: nn.Module, checkpoint: Path) -> None:
    """Give the model the running average of its weights, ready for inference."""
    model.load_state_dict(torch.load(checkpoint)["average"])
    model.eval()


def export(
    model: nn.Module, inputs: dict[str, Tensor], outputs: Sequence[str], free: Sequence[int], path: Path
) -> None:
    """Write the model as ONNX, with the axes `free` of every input left open."""
    axes = {name: {axis: f"{name}{axis}" for axis in free} for name in inputs}
    torch.onnx.export(
        model.eval(),
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=list(outputs),
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )
    onnx.checker.check_model(path)
