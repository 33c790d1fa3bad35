"""Calibrates the judge on pairs that no network was trained on: `python -m training.judge --help`."""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sockcheck.vision.compare.knit import cells_of, cloth_opinion
from sockcheck.vision.compare.tiles import opinion
from sockcheck.vision.verdict.judge import KNIT, TILES
from training.fit import export
from training.pairs import COUPLES


class Judge(nn.Module):
    """A logistic regression for each source of evidence."""

    def __init__(self) -> None:
        super().__init__()
        self.lines = nn.Parameter(torch.tensor([[1.0, 0.0]] * 2))

    def forward(self, evidence: Tensor) -> Tensor:
        """From rows of (source, its log odds) to calibrated log odds."""
        source, oddness = evidence.unbind(1)
        slope, offset = self.lines[source.long()].unbind(1)
        return oddness * slope + offset


def evidence_in(file: Path) -> list[tuple[float, float]]:
    """The exported networks' evidence on each pair in a file: two that match, then two that are odd."""
    shard = dict(np.load(file))
    if "slenderness" not in shard:
        return [(TILES, opinion(stacked)[0]) for pairs in shard["layers"] for stacked in pairs]
    families = map(cells_of, shard["layers"], shard["slenderness"])
    return [(KNIT, cloth_opinion(cells[a], cells[b])[0]) for cells in families for a, b in COUPLES]


def main() -> None:
    """Calibrate from the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="a folder of pairs that were kept out of training")
    parser.add_argument("--models", type=Path, default=Path("vision/models"))
    args = parser.parse_args()
    evidence = torch.tensor([row for file in sorted(args.pairs.glob("*.npz")) for row in evidence_in(file)])
    odd = (torch.arange(len(evidence)) % 4 >= 2).float()
    judge = Judge()
    optimiser = torch.optim.Adam(judge.parameters(), 0.02)
    for _ in range(600):
        optimiser.zero_grad()
        F.binary_cross_entropy_with_logits(judge(evidence), odd).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    for source, name in enumerate(("tiles", "knit")):
        rows = evidence[:, 0] == source
        brier = F.mse_loss(judge(evidence[rows]).sigmoid(), odd[rows])
        print(f"{name}: Brier score {brier:.4f} on {rows.sum()} pairs, with {judge.lines[source].tolist()}")
    export(judge, {"evidence": evidence[:2]}, ["oddness"], (0,), args.models / "judge.onnx")


if __name__ == "__main__":
    main()
