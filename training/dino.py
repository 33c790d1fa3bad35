"""Exports DINOv2, which is never trained: `python -m training.dino FILE`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from sockcheck.vision.find.dino import PATCH
from training import weights
from training.dino_network import Dino


def export(path: Path) -> None:
    """For any number of pictures of any size, with its blocks in int8."""
    with TemporaryDirectory() as folder:
        in_float, pixels = Path(folder, "dino.onnx"), torch.zeros(2, 3, 3 * PATCH, 5 * PATCH)
        weights.export(Dino(), {"pixels": pixels}, ["features"], (0, 2, 3), in_float)
        weights.quantise_dino(in_float, path)


if __name__ == "__main__":
    export(Path(sys.argv[1]))
