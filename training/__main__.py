"""Trains one network and exports it: `python -m training NETWORK DATA`."""

import argparse
from importlib import import_module
from pathlib import Path

import torch

from training.fit import Run
from training.stock import MANIFEST


def main() -> None:
    """Train from the command line. The same command resumes a run that was stopped."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=list(MANIFEST["runs"]))
    parser.add_argument("data", type=Path, help="the root of the folders that training/data.json names")
    parser.add_argument("--start", type=Path, help="a folder of models whose weights to start from")
    parser.add_argument("--steps", type=int, help="by default as in training/data.json")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="for checkpoints")
    parser.add_argument("--models", type=Path, default=Path("runs/models"), help="for the result")
    args = parser.parse_args()
    plan = MANIFEST["runs"][args.network]["warm" if args.start else "cold"]
    steps = plan["steps"] if args.steps is None else args.steps
    run = Run(args.network, args.data, args.runs, steps, plan["rate"], args.seed, args.start)
    for folder in (args.runs, args.models):
        folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(args.seed)
    trainer = import_module(f"training.{args.network}")
    trainer.train(run)
    trainer.export(run, args.models)


if __name__ == "__main__":
    main()
