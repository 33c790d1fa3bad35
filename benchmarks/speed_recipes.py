"""The usual ways to match socks, for comparison: a colour histogram, and ResNet-50 embeddings."""

import subprocess
import sys
from collections.abc import Iterable
from functools import cache

import cv2
import numpy as np
import onnxruntime
import platformdirs

import sockcheck
from benchmarks.accuracy_photos import Labelled
from benchmarks.accuracy_tally import identify
from sockcheck.vision.intake import Photo, load
from sockcheck.vision.models.folder import models

RESNET = "hf_hub:timm/resnet50.a1_in1k"
RESNET_FILE = platformdirs.user_cache_path("sockcheck") / "resnet50.a1_in1k.onnx"
CROP_SIDE = 224
IMAGENET_MEAN, IMAGENET_SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def export_resnet() -> None:
    """Download ResNet-50 and write it as ONNX, without its classifier. Needs the `train` extra."""
    import timm
    import torch

    model = timm.create_model(RESNET, pretrained=True, num_classes=0).eval()
    RESNET_FILE.parent.mkdir(parents=True, exist_ok=True)
    unfinished = RESNET_FILE.with_suffix(".part")
    example = (torch.zeros(1, 3, CROP_SIDE, CROP_SIDE),)
    torch.onnx.export(
        model, example, unfinished, input_names=["crops"], dynamic_axes={"crops": {0: "socks"}}, dynamo=False
    )
    unfinished.replace(RESNET_FILE)


@cache
def resnet() -> onnxruntime.InferenceSession:
    """ResNet-50 on as many threads as sockcheck's own models."""
    if not RESNET_FILE.exists():
        print(f"Exporting ResNet-50 to {RESNET_FILE}, once.", file=sys.stderr)
        # In its own process, so that PyTorch's threads are gone before anything is timed.
        if subprocess.run([sys.executable, "-W", "ignore", "-m", __name__]).returncode:
            sys.exit('The export needs PyTorch and timm: pip install -e ".[train]"')
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = models().session("segmenter").get_session_options().intra_op_num_threads
    # Otherwise its idle threads would spin into the timing that comes next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(RESNET_FILE, options, providers=["CPUExecutionProvider"])


def cut_outs(photo: Photo, report: sockcheck.Report) -> tuple[np.ndarray, np.ndarray]:
    """Each sock's box as a square RGB crop on grey, and its mask. The recipes get our outlines for free."""
    pixels = photo.pixels(2000)
    scale = pixels.shape[1] / photo.width
    crops, masks = [], []
    for sock in report.socks:
        outline = np.round(np.array(sock.outline) * scale).astype(np.int32).clip(0)
        left, top, width, height = cv2.boundingRect(outline)
        crop = pixels[top : top + height, left : left + width]
        mask = cv2.fillPoly(np.zeros(crop.shape[:2], np.uint8), [outline], 1, offset=(-left, -top))
        masks.append(cv2.resize(mask, (CROP_SIDE, CROP_SIDE)))
        crops.append(cv2.resize(crop, (CROP_SIDE, CROP_SIDE), interpolation=cv2.INTER_AREA))
        crops[-1][masks[-1] == 0] = 128
    return np.array(crops), np.array(masks)


def resnet_input(crops: np.ndarray) -> np.ndarray:
    return (
        ((crops / 255 - IMAGENET_MEAN) / IMAGENET_SPREAD).transpose(0, 3, 1, 2).astype(np.float32, order="C")
    )


def resnet_likeness(batch: np.ndarray) -> np.ndarray:
    """The cosine between every two socks' embeddings."""
    embeddings = resnet().run(None, {"crops": batch})[0]
    embeddings /= np.linalg.norm(embeddings, axis=1, keepdims=True)
    return embeddings @ embeddings.T


def histogram_likeness(crops: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """The Bhattacharyya coefficient between every two socks' HSV histograms."""
    counts = np.array(
        [
            cv2.calcHist(
                [cv2.cvtColor(crop, cv2.COLOR_RGB2HSV)], [0, 1, 2], mask, [12, 4, 4], [0, 180, 0, 256, 0, 256]
            )
            for crop, mask in zip(crops, masks, strict=True)
        ]
    ).reshape(len(crops), -1)
    roots = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    return roots @ roots.T


def accuracy(photos: Iterable[Labelled]) -> tuple[int, dict[str, float]]:
    """How many laid pairs sockcheck found, and the share of them that each method gets right.

    Each recipe is given the threshold that suits these very photos best, which flatters it. An unsure
    verdict from sockcheck counts against it.
    """
    truths, ours, histograms, embeddings = [], [], [], []
    for one in photos:
        report = sockcheck.verify(one.photo)
        if not report.pairs:
            continue
        crops, masks = cut_outs(load(one.photo), report)
        by_histogram, by_resnet = histogram_likeness(crops, masks), resnet_likeness(resnet_input(crops))
        known, matches = identify(one.boxes, report), {laid.socks: not laid.change for laid in one.pairs}
        rows = {sock.id: row for row, sock in enumerate(report.socks)}
        for pair in report.pairs:
            if (truth := matches.get(frozenset(map(known.get, pair.socks)))) is not None:
                cell = tuple(rows[sock] for sock in pair.socks)
                truths.append(truth)
                ours.append(pair.verdict == ("match" if truth else "odd"))
                histograms.append(by_histogram[cell])
                embeddings.append(by_resnet[cell])
    return len(truths), {
        "sockcheck": float(np.mean(ours)),
        "histogram": _at_best_threshold(np.array(histograms), np.array(truths)),
        "ResNet-50": _at_best_threshold(np.array(embeddings), np.array(truths)),
    }


def _at_best_threshold(likeness: np.ndarray, truths: np.ndarray) -> float:
    return float(max(np.mean((likeness >= threshold) == truths) for threshold in [*likeness, np.inf]))


if __name__ == "__main__":
    export_resnet()
