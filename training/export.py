"""Writes the trained networks to vision/models: `python -m training.export --help`."""

import argparse
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static
from torch import Tensor, nn

from sockcheck.vision.compare.cutout import HEIGHT, WIDTH
from sockcheck.vision.compare.strip import ACROSS, ALONG
from training import yarn
from training.comparer import Comparer
from training.fit import export, restore
from training.knit_networks import Describer, Matcher
from training.scenes.noise import Array
from training.scenes.patches import patch
from training.segmenter import SIDE, Segmenter

CALIBRATION_SCENES = 48


class _Scenes(CalibrationDataReader):  # type: ignore[misc]
    """The scenes from which the quantiser learns the range of each layer."""

    def __init__(self) -> None:
        rng = np.random.default_rng(4)
        self._pictures = (patch(rng, SIDE, ()).picture for _ in range(CALIBRATION_SCENES))

    def get_next(self) -> dict[str, Array] | None:
        picture = next(self._pictures, None)
        return None if picture is None else {"photo": picture.transpose(2, 0, 1)[None].astype(np.float32)}


def export_segmenter(runs: Path, models: Path) -> None:
    """The segmenter, for photos of any size, in int8 but for its first and last steps."""
    model = Segmenter()
    restore(model, runs / "segmenter.pt")
    export(
        model, {"photo": torch.zeros(1, 3, 64, 96)}, ["fine", "coarse"], (2, 3), runs / "segmenter-float.onnx"
    )
    # Seven-bit weights cannot overflow the 16-bit sums of processors that have AVX2 but not VNNI.
    quantize_static(
        runs / "segmenter-float.onnx",
        models / "segmenter.onnx",
        _Scenes(),
        per_channel=True,
        reduce_range=True,
        activation_type=QuantType.QUInt8,
        nodes_to_exclude=["/Sub", "/Div", "/fine/Conv", "/coarse/Conv", "/DepthToSpace"],
        extra_options={"CalibMovingAverage": True},
    )


def export_comparer(runs: Path, models: Path) -> None:
    """The comparer, for any number of pairs."""
    model = Comparer()
    restore(model, runs / "comparer.pt")
    inputs = {"layers": torch.zeros(2, HEIGHT, WIDTH, 10)}
    export(model, inputs, ["verdict", "heat"], (0,), models / "comparer.onnx")


def export_knit(runs: Path, models: Path) -> None:
    """The describer of fabric socks, and its matcher."""
    describer, matcher = Describer(), Matcher()
    restore(nn.ModuleList([describer, matcher]), runs / "knit.pt")
    inputs = {"layers": torch.zeros(2, ALONG, ACROSS, 5), "slenderness": torch.zeros(2)}
    export(describer, inputs, ["cells"], (0,), models / "knit.onnx")
    cells = describer(**inputs).detach()
    export(matcher, {"cells": cells}, ["verdict", "heat"], (), models / "knit-matcher.onnx")


class _Yarn(nn.Module):
    def __init__(self, describer: yarn.Describer) -> None:
        super().__init__()
        self.backbone, self.describer = yarn.Backbone(), describer

    def forward(self, pixels: Tensor, places: Tensor, cover: Tensor) -> tuple[Tensor, Tensor]:
        described = self.backbone(pixels, places, cover)
        plain = (described[:, : yarn.WIDE] - self.describer.mean) / self.describer.spread
        return self.describer(described), nn.functional.normalize(plain, dim=1)


def export_yarn(runs: Path, models: Path) -> None:
    """The yarn describer, with int8 weights, and its matcher."""
    describer, matcher = yarn.Describer(), yarn.Matcher()
    restore(nn.ModuleList([describer, matcher]), runs / "yarn.pt")
    yarn.export_int8(_Yarn(describer), ["knit", "plain"], runs / "yarn-float.onnx", models / "yarn.onnx")
    knit = describer(torch.ones(1, 5, yarn.WIDE + 11)).detach()
    export(matcher, {"first": knit, "second": knit[:, 1:]}, ["odd"], (1,), models / "yarn-matcher.onnx")


EXPORTS = {
    "segmenter": export_segmenter,
    "comparer": export_comparer,
    "knit": export_knit,
    "yarn": export_yarn,
}


def main() -> None:
    """Export from the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="+", choices=list(EXPORTS))
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    parser.add_argument("--models", type=Path, default=Path("vision/models"))
    args = parser.parse_args()
    for name in args.networks:
        EXPORTS[name](args.runs, args.models)


if __name__ == "__main__":
    main()
