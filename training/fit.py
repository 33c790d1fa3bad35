"""The training loop that all the networks share: optimisers, schedule and checkpoints."""

import copy
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from training.muon import Muon
from training.scenes.noise import Rng
from training.weights import load_onnx

T = TypeVar("T")

HALF_PRECISION = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
"""Training in bfloat16 is twice as fast where the CPU has it, and far slower where it is emulated."""
WARM_UP_STEPS = 60
COOLING_SHARE = 0.75
"""The rate stays level and then falls over this last share of the steps, so a run can be extended."""
SETTLED_PACE = 0.86
"""Below this share of the rate batch norm is frozen, as the statistics of small batches are noisy."""
ADAM_SHARE = 0.15
"""Adam's rate, for biases and thin layers, as a share of Muon's."""
CHECKPOINT_STEPS = 100


@dataclass(frozen=True)
class Run:
    """One network's training. It reads photos from `data`, and may `start` from a folder of models."""

    name: str
    data: Path
    folder: Path
    steps: int
    rate: float
    seed: int = 0
    start: Path | None = None

    @property
    def checkpoint(self) -> Path:
        """Where it has got to."""
        return self.folder / f"{self.name}.pt"

    def rng(self) -> Rng:
        """Seeded also by how far the run has got, so that a resumed one sees new scenes."""
        done = torch.load(self.checkpoint)["step"] if self.checkpoint.exists() else 0
        return np.random.default_rng([1, self.seed, done, *self.name.encode()])

    def model(self, **networks: nn.Module) -> nn.ModuleList:
        """The networks, which are named as their files are, with any weights that the run starts from."""
        for name, network in networks.items() if self.start else ():
            if (file := Path(self.start or "", f"{name.replace('_', '-')}.onnx")).exists():
                load_onnx(network, file)
        return nn.ModuleList(networks.values()).to(memory_format=torch.channels_last)  # type: ignore[call-overload,no-any-return]

    def restore(self, model: nn.Module) -> None:
        """Give the model the running average of its weights, ready for inference."""
        model.load_state_dict(torch.load(self.checkpoint)["average"])
        model.eval()


class Pool(Generic[T]):
    """Recent examples. Making one costs as much as learning from it, so those that went badly come again."""

    def __init__(self, rng: Rng, make: Callable[[], T], size: int, needs: tuple[float, float]) -> None:
        self._rng, self._make, self._size, self._bounds = rng, make, size, needs
        self._needs: dict[T, float] = {}
        self._drawn: list[T] = []

    def draw(self, new: int, old: int) -> list[T]:
        """So many new examples and old ones; the old as often as their last loss was high, within bounds."""
        kept, needs = list(self._needs), np.clip(list(self._needs.values()), *self._bounds)
        again = self._rng.choice(len(kept), old, False, needs / needs.sum()) if len(kept) > 20 * old else ()
        self._drawn = [kept[index] for index in again] + [self._make() for _ in range(new + old - len(again))]
        return self._drawn

    def mark(self, losses: Sequence[float]) -> None:
        """Note the losses of the examples last drawn."""
        self._needs.update(zip(self._drawn, losses, strict=True))
        self._needs = dict(list(self._needs.items())[-self._size :])


def fit(model: nn.Module, losses: Callable[[], dict[str, Tensor]], run: Run) -> None:
    """Minimise the sum of `losses()`, resuming from the run's checkpoint if there is one."""
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    wide = [weight.ndim > 1 and min(len(weight), weight[0].numel()) >= 16 for weight in weights]
    muon = Muon(weight for weight, is_wide in zip(weights, wide, strict=True) if is_wide)
    thin = [weight for weight, is_wide in zip(weights, wide, strict=True) if not is_wide]
    adam = torch.optim.Adam(thin, betas=(0.9, 0.99), fused=True)
    saving: dict[str, nn.Module | torch.optim.Optimizer] = {"model": model, "muon": muon, "adam": adam}
    average, start = copy.deepcopy(model.state_dict()), 0
    if run.checkpoint.exists():
        saved = torch.load(run.checkpoint)
        for name, part in saving.items():
            part.load_state_dict(saved[name])
        average, start = saved["average"], saved["step"]
    torch.set_flush_denormal(True)
    totals: dict[str, float] = defaultdict(float)
    model.train()
    for step in range(start + 1, run.steps + 1):
        pace = min(step / WARM_UP_STEPS, 1, 0.02 + (1 - step / run.steps) / COOLING_SHARE)
        muon.param_groups[0]["lr"], adam.param_groups[0]["lr"] = run.rate * pace, run.rate * pace * ADAM_SHARE
        if step > WARM_UP_STEPS and pace < SETTLED_PACE:
            for module in model.modules():
                module.training = not isinstance(module, nn.BatchNorm2d)
        with torch.autocast("cpu", enabled=HALF_PRECISION):
            parts = losses()
        model.zero_grad()
        torch.stack(list(parts.values())).sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(weights, 30.0, error_if_nonfinite=True)
        adam.step()
        muon.step()
        for name, value in model.state_dict().items():
            if value.is_floating_point():
                average[name].lerp_(value, max(0.005, 8 / (step + 8)))
        for name, value in parts.items():
            totals[name] += value.item() / CHECKPOINT_STEPS
        if step % CHECKPOINT_STEPS == 0 or step == run.steps:
            print(step, *(f"{name} {value:.4f}" for name, value in totals.items()), flush=True)
            totals.clear()
            state = {name: part.state_dict() for name, part in saving.items()}
            torch.save({**state, "average": average, "step": step}, run.checkpoint.with_suffix(".part"))
            run.checkpoint.with_suffix(".part").replace(run.checkpoint)
