"""Time sockcheck beside a plain decode and the usual sock matcher, and measure its memory.

python -m benchmarks.speed [PHOTO ...] [--sets FOLDER] [--only PART ...] [--against PYTHON]
"""

import argparse
import math
import os
import platform
import subprocess
import sys
import tempfile
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import cv2
import numpy as np
import onnxruntime
from PIL import Image

from benchmarks import speed_recipes as recipes
from benchmarks.accuracy_photos import Labelled, from_folder, rendered
from benchmarks.measure import in_turns
from benchmarks.speed_stages import STAGES, seconds_by_stage
from benchmarks.speed_tables import slanted, table_photo, webcam_tables
from sockcheck import samples, verify
from sockcheck.cli.statuses import FAILED
from sockcheck.vision.intake import load
from sockcheck.vision.models.folder import models
from sockcheck.vision.pipeline import examine
from sockcheck.vision.view.view import View

PARTS = "warm", "cold", "bare", "crowded", "memory", "accuracy", "many"
SOCKCHECK = [sys.executable, "-m", "sockcheck"]
BARE_PYTHON = [sys.executable, "-c", "import sys, cv2, onnxruntime; cv2.imread(sys.argv[1])"]
RECIPE_CROPS = 10
RENDERED_SCENES = 10
SAME_MEMORY = 1.05
"""Two runs of one command differ by a few per cent in their peak."""

# A child's peak counts its parent's at the moment of starting it, so a small parent goes between.
_PEAK_OF_CHILD = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(status not in (0, 1, 3))
"""
_JUDGE_LINES = """
import sys, sockcheck
for line in sys.stdin:
    print(sockcheck.verify(line.strip()).verdict, flush=True)
"""


def peak_megabytes(*photos: Path) -> float:
    command = [sys.executable, "-c", _PEAK_OF_CHILD, *SOCKCHECK, *photos]
    return int(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout) / 1e6


def show_time(name: str, seconds: float) -> None:
    print(f"  {name:52}{1000 * seconds:8.0f} ms")


def show_goal(name: str, value: float, limit: float, unit: str = "x") -> None:
    figure = f"{value:8.2f} x " if unit == "x" else f"{value:8.0f} {unit}"
    print(f"  {name:52}{figure}   at most {limit:g}: {'met' if value <= limit else 'MISSED'}")


def warm(photo: Path, runs: int) -> None:
    report = verify(photo)
    if not report.socks:
        sys.exit(f"No socks were found in {photo}, so there is nothing to compare.")
    crops, masks = (
        np.resize(one, (RECIPE_CROPS, *one.shape[1:])) for one in recipes.cut_outs(load(photo), report)
    )
    batch = recipes.resnet_input(crops)
    seconds = in_turns(
        {
            "OpenCV": lambda: cv2.imread(str(photo), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION),
            "Pillow": lambda: Image.open(photo).load(),
            "sockcheck": lambda: verify(photo),
            "histogram": lambda: recipes.histogram_likeness(crops, masks),
            "ResNet-50": lambda: recipes.resnet_likeness(batch),
        },
        runs,
    )
    stages = [seconds_by_stage(photo) for _ in range(runs)]
    floor = min(seconds["OpenCV"], seconds["Pillow"])

    print(
        f"\nWarm: {photo.name}, {report.image.width} x {report.image.height}, {len(report.socks)} socks found"
    )
    show_time("full decode, the quicker of OpenCV and Pillow", floor)
    show_time("sockcheck, the whole job", seconds["sockcheck"])
    for stage in STAGES:
        show_time(f"  {stage}", median(run[stage] for run in stages))
    show_time("colour histograms of ten ready crops", seconds["histogram"])
    show_time("ResNet-50 and cosines of ten ready crops", seconds["ResNet-50"])
    show_goal("sockcheck / ResNet-50", seconds["sockcheck"] / seconds["ResNet-50"], 1.6)


def from_cold(*arguments: str | Path) -> None:
    if subprocess.run([*SOCKCHECK, *arguments], stdout=subprocess.DEVNULL).returncode == FAILED:
        sys.exit("sockcheck failed, so its time means nothing.")


def cold(photo: Path, runs: int) -> None:
    seconds = in_turns(
        {
            "bare": lambda: subprocess.run([*BARE_PYTHON, photo], check=True),
            "sockcheck": lambda: from_cold(photo),
            "help": lambda: from_cold("--help"),
        },
        runs,
    )
    print(f"\nFrom cold: {photo.name}")
    show_time("Python, OpenCV, ONNX Runtime and a decode", seconds["bare"])
    show_time("sockcheck PHOTO", seconds["sockcheck"])
    show_time("sockcheck --help", seconds["help"])
    cloth = any(cutout.sock.cloth > 0.5 for cutout in examine(View(load(photo))).comparisons.cutouts)
    show_goal("sockcheck / that Python", seconds["sockcheck"] / seconds["bare"], 4 if cloth else 3)


def bare(folder: Path, runs: int) -> None:
    for degrees in (0, 40):
        tables = webcam_tables(folder, degrees)
        seconds = in_turns({name: partial(verify, photo) for name, photo in tables.items()}, runs)
        print(f"\nTables without pairs, from a webcam that is tilted by {degrees} degrees")
        show_time("a full table", full := seconds.pop("full"))
        for name, own in seconds.items():
            show_goal(f"{name} / full", own / full, 1.5)


def against(python: str, photos: list[Path], runs: int) -> None:
    """Each version stays loaded in a process of its own."""

    def judge(process: subprocess.Popen[str], photo: Path) -> None:
        print(photo.resolve(), file=process.stdin, flush=True)
        if not process.stdout.readline():
            sys.exit("sockcheck failed, so its time means nothing.")

    print(f"\nWarm, against the sockcheck of {python}")
    start = partial(subprocess.Popen, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    with start([sys.executable, "-c", _JUDGE_LINES]) as this, start([python, "-c", _JUDGE_LINES]) as other:
        for photo in photos:
            seconds = in_turns(
                {"this": partial(judge, this, photo), "other": partial(judge, other, photo)}, runs
            )
            print(f"  {photo.name:52}{seconds['this'] / seconds['other']:8.2f} x")


def crowded(few: Path, many: Path, runs: int) -> None:
    seconds = in_turns({"few": lambda: verify(few), "many": lambda: verify(many)}, runs)
    print("\nA crowded table, rendered")
    show_time(f"10 socks ({len(verify(few).socks)} found)", seconds["few"])
    show_time(f"48 socks ({len(verify(many).socks)} found)", seconds["many"])
    show_goal("48 socks / 10 socks", seconds["many"] / seconds["few"], 5)


def memory(photos: list[Path]) -> None:
    print("\nMemory")
    for photo in photos:
        show_goal(f"peak for {photo.name}", peak_megabytes(photo), 400, "MB")
    show_goal("models on disk", sum(file.stat().st_size for file in models().files.values()) / 1e6, 60, "MB")


def long_call(count: int) -> None:
    print("\nPeak memory of one call on the samples, repeated")
    ten, all_of_them = (peak_megabytes(*islice(cycle(samples.photos()), n)) for n in (10, count))
    show_goal(f"{count} photos ({all_of_them:.0f} MB) / 10 ({ten:.0f} MB)", all_of_them / ten, SAME_MEMORY)


def accuracy(sets: dict[str, list[Labelled]]) -> None:
    print("\nPairs right, of the laid pairs that sockcheck found")
    for name, photos in sets.items():
        pairs, shares = recipes.accuracy(photos)
        print(
            f"  {name:18}{pairs:4} pairs", *(f"  {method} {share:6.1%}" for method, share in shares.items())
        )


def labelled_sets(folder: Path) -> dict[str, list[Labelled]]:
    """Each subfolder that has laid pairs; failing that, rendered scenes."""
    sets = {file.parent.name: list(from_folder(file.parent)) for file in sorted(folder.glob("*/labels.json"))}
    return {name: photos for name, photos in sets.items() if any(one.pairs for one in photos)} or {
        f"rendered {name}": list(rendered(name == "fabric", RENDERED_SCENES, []))
        for name in ("tiles", "fabric")
    }


def largest_in(folder: Path) -> list[Path]:
    """The JPEG with the most pixels, if there is any."""
    return sorted(folder.glob("*.jpg"), key=lambda path: math.prod(Image.open(path).size))[-1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("photo", nargs="*", type=Path, help="JPEGs to time (default: a render, and the largest real photo)")
    add("--sets", type=Path, default=Path("../shared/photos"), help="a folder of labelled sets of photos")
    add("--runs", type=int, default=7, help="timed runs of each job")
    add("--many", type=int, default=1000, help="photos in the long call")
    add("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to measure")
    add("--against", metavar="PYTHON", help="also time the sockcheck that this Python has installed")
    options = parser.parse_args()

    machine = f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"{machine}, ONNX Runtime {onnxruntime.__version__}; medians of {options.runs} runs")
    with tempfile.TemporaryDirectory() as folder:
        ten_socks = table_photo(5, Path(folder))
        photos = options.photo or [ten_socks, *largest_in(options.sets / "real")]
        for part, measure in (("warm", warm), ("cold", cold)):
            for photo in photos if part in options.only else []:
                measure(photo, options.runs)
        if options.against:
            against(
                options.against, [*photos, *(slanted(one, 40, Path(folder)) for one in photos)], options.runs
            )
        if "bare" in options.only:
            bare(Path(folder), options.runs)
        if "crowded" in options.only:
            crowded(ten_socks, table_photo(24, Path(folder)), options.runs)
        if "memory" in options.only:
            memory(photos)
    if "accuracy" in options.only:
        accuracy(labelled_sets(options.sets))
    if "many" in options.only:
        long_call(options.many)


if __name__ == "__main__":
    main()
