"""Labelled photos to score: read from a folder or rendered, and spoilt in the ways that life spoils them."""

import io
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from sockcheck.vision.find.scene import PARTS
from sockcheck.vision.intake import load
from training.scenes.lookalike import CHANGES, KNITTED_CHANGES
from training.scenes.noise import Array, Rng
from training.scenes.photos import new_pair, shot_of
from training.validation import Truth

UNSEEN_SEED = 9
"""Training seeds its generators with lists that start with 1 or 2, and validation with 7 or 8."""
LABELLED_PARTS = {
    "heel-colour": {"heel"},
    "toe-colour": {"toe"},
    "cuff-colour": {"cuff"},
    "end-colour": {"cuff", "toe"},
    "colours-swapped": {"leg", "foot"},
}
"""Where the differences of a labels.json lie. Stripes and motifs, whose colours are the ones swapped, lie on
the leg or the foot."""


@dataclass(frozen=True)
class TruePair:
    """Two socks by index. `change` is None if they match; `parts` is empty if the place is unknown.

    A change that one sock has rolled out of sight is not one that `shows`.
    """

    socks: frozenset[int]
    change: str | None
    parts: frozenset[str] = frozenset()
    shows: bool = True


@dataclass(frozen=True)
class Labelled:
    """A photo, as a file or as RGB pixels, with a row of `boxes` for each sock."""

    photo: Path | Array
    boxes: Array
    pairs: list[TruePair]

    @property
    def pixels(self) -> Array:
        return load(self.photo).pixels(10**5)


def from_folder(folder: Path, tag: str | None = None) -> Iterator[Labelled]:
    """The photos that the folder's labels.json lists, or those with that tag."""
    for label in json.loads((folder / "labels.json").read_text())["photos"]:
        if tag and tag not in label["tags"]:
            continue
        pairs = []
        for index, members in enumerate(label["laid"]):
            odd = len({label["socks"][sock]["design"] for sock in members}) > 1
            change = label.get("differences", {}).get(str(index), "other-sock") if odd else None
            patterned = {"leg", "foot"} if str(change).startswith(("stripe", "motif")) else set()
            pairs.append(
                TruePair(frozenset(members), change, frozenset(LABELLED_PARTS.get(str(change), patterned)))
            )
        boxes = np.array([sock["box"] for sock in label["socks"]], float).reshape(-1, 4)
        yield Labelled(folder / label["file"], boxes, pairs)


def rendered(fabric: bool, count: int, textures: Sequence[Array]) -> Iterator[Labelled]:
    """Scenes of six pairs of new designs, half of them odd, going through every kind of change in turn."""
    kinds = KNITTED_CHANGES if fabric else CHANGES
    for number in range(count):
        rng = np.random.default_rng([UNSEEN_SEED, fabric, number])
        length = rng.uniform(150, 260)
        changes = [kinds[(3 * number + place) % len(kinds)] for place in range(3)] + [None] * 3
        shot = shot_of(
            rng, [new_pair(rng, fabric, length, changes[i]) for i in rng.permutation(6)], length, textures
        )
        pairs = [
            TruePair(
                frozenset((2 * index, 2 * index + 1)),
                pair.change,
                frozenset(PARTS[part - 1] for part in pair.parts if pair.change not in ("base", "other")),
                pair.shows,
            )
            for index, pair in enumerate(shot.pairs)
        ]
        yield Labelled(shot.picture, np.array(shot.boxes, float), pairs)


def labelled(truth: Truth) -> Labelled:
    """A photo of the validation set, or of its share that is kept aside."""
    pairs = [TruePair(frozenset((2 * n, 2 * n + 1)), change) for n, change in enumerate(truth.changes)]
    return Labelled(truth.picture, truth.boxes, pairs)


def turned(one: Labelled) -> Labelled:
    """A quarter turn to the left."""
    pixels, (left, top, right, bottom) = one.pixels, one.boxes.T
    boxes = np.column_stack([top, pixels.shape[1] - right, bottom, pixels.shape[1] - left])
    return replace(one, photo=np.ascontiguousarray(np.rot90(pixels)), boxes=boxes)


def mirrored(one: Labelled) -> Labelled:
    """Left for right, as a front camera does."""
    pixels, (left, top, right, bottom) = one.pixels, one.boxes.T
    boxes = np.column_stack([pixels.shape[1] - right, top, pixels.shape[1] - left, bottom])
    return replace(one, photo=np.ascontiguousarray(pixels[:, ::-1]), boxes=boxes)


def _saved(
    one: Labelled, zoom: float, quality: int, spoil: Callable[[Array], Array] = np.asarray
) -> Labelled:
    zoom, file = min(zoom, 1), io.BytesIO()
    pixels = cv2.resize(one.pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    Image.fromarray(spoil(pixels)).save(file, "JPEG", quality=quality)
    return replace(one, photo=np.asarray(Image.open(file)), boxes=one.boxes * zoom)


def _long_side(one: Labelled) -> int:
    photo = load(one.photo)
    return max(photo.width, photo.height)


def _exposed(rng: Rng, pixels: Array, gain: float, noise: float) -> Array:
    grain = rng.standard_normal(pixels.shape, np.float32) * noise
    return np.asarray(np.clip(pixels * np.float32(gain) + grain + 0.5, 0, 255), np.uint8)


def messenger(one: Labelled) -> Labelled:
    """At most 1600 pixels long, at JPEG quality 70."""
    return _saved(one, 1600 / _long_side(one), 70)


def webcam(one: Labelled) -> Labelled:
    """At most 1920 pixels long, a little soft and noisy, at JPEG quality 80."""
    rng = np.random.default_rng(0)
    return _saved(
        one, 1920 / _long_side(one), 80, lambda p: _exposed(rng, cv2.GaussianBlur(p, (0, 0), 0.7), 1, 3)
    )


def _sock_length(one: Labelled) -> float:
    """The median diagonal of the boxes is about 1.15 times the length of a sock."""
    return float(np.median(np.hypot(*(one.boxes[:, 2:] - one.boxes[:, :2]).T))) / 1.15


def shrunk(one: Labelled, length: int) -> Labelled:
    """With socks about `length` pixels long."""
    return _saved(one, length / _sock_length(one), 90)


def dimmed(one: Labelled, level: int) -> Labelled:
    """Underexposed until the brightest hundredth is at `level` of 255, with a sensor noise of 3 levels."""
    rng = np.random.default_rng(0)
    return _saved(
        one,
        2000 / _long_side(one),
        90,
        lambda pixels: _exposed(rng, pixels, level / np.percentile(pixels[::8, ::8].max(2), 99), 3),
    )


def blurred(one: Labelled, share: float) -> Labelled:
    """Out of focus, by a Gaussian whose sigma is that share of a sock's length."""
    zoom = min(2000 / _long_side(one), 1)
    return _saved(one, zoom, 90, lambda p: cv2.GaussianBlur(p, (0, 0), share * _sock_length(one) * zoom))
