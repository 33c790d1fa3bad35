"""Trains and exports the networks that give a second opinion on cloth."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sockcheck.vision.compare.yarn import PATCH, patches
from training import weights
from training.families import COUPLES, family
from training.fit import Pool, Run, fit
from training.stock import load_stock
from training.yarn_networks import WIDE, Backbone, Describer, Matcher, Yarn

NEW, OLD = 2, 14
"""Families in a batch. Each gives two matching pairs and two odd ones."""
POOL, NEEDS = 3000, (0.1, 0.3)
MOST_PATCHES = 112
SAMPLE = 50
"""Families over which the mean and the spread of DINOv2's numbers are taken."""


def _model(run: Run) -> tuple[nn.Module, Describer, Matcher]:
    describer, matcher = Describer(), Matcher()
    return run.model(yarn=nn.ModuleDict({"describer": describer}), yarn_matcher=matcher), describer, matcher


def train(run: Run) -> None:
    """Train, or go on training."""
    rng, stock, backbone = run.rng(), load_stock(run.data, "training"), Backbone().requires_grad_(False)
    model, describer, matcher = _model(run)

    def described() -> Tensor:
        """The backbone's numbers for the patches of a new family's socks, padded."""
        table = torch.zeros(4, MOST_PATCHES, WIDE + 11, dtype=torch.float16)
        for row, look in zip(table, family(rng, True, stock).looks, strict=True):
            own = backbone(*map(torch.from_numpy, patches(look.detail, look.mask).values()))[:MOST_PATCHES]
            row[: len(own)] = own
        return table

    if not run.start:
        sample = torch.stack([described() for _ in range(SAMPLE)]).float()
        describer.spread, describer.mean = torch.std_mean(sample[sample[..., -1] > 0][:, :WIDE], 0)
    pool, odd = Pool(rng, described, POOL, NEEDS), (torch.arange((NEW + OLD) * 4) % 4 >= 2).float()

    def losses() -> dict[str, Tensor]:
        families = describer(torch.stack([one.float() for one in pool.draw(NEW, OLD)]))
        first, second = (families[:, side].flatten(0, 1) for side in torch.tensor(COUPLES).T)
        errors = F.binary_cross_entropy_with_logits(matcher(first, second), odd, reduction="none")
        pool.mark(errors.view(-1, 4).mean(1).tolist())
        strangers = matcher(families[:, 0], families[:, 1].roll(1, 0))
        return {"odd": errors.mean(), "strangers": 0.2 * F.softplus(-strangers).mean()}

    fit(model, losses, run)


def export(run: Run, models: Path) -> None:
    """The describer, with DINOv2's blocks in int8, and its matcher. The run's folder keeps it in float."""
    model, describer, matcher = _model(run)
    run.restore(model)
    in_float = run.folder / "yarn.onnx"
    inputs = {"pixels": torch.ones(5, PATCH**2, 3), "places": torch.arange(5), "cover": torch.ones(5)}
    weights.export(Yarn(describer), inputs, ["knit", "plain"], (0,), in_float)
    weights.quantise_dino(in_float, models / "yarn.onnx")
    knit = describer(torch.ones(1, 5, WIDE + 11)).detach()
    weights.export(
        matcher, {"first": knit, "second": knit[:, 1:]}, ["odd"], (1,), models / "yarn-matcher.onnx"
    )
