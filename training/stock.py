"""The photographs that scenes are made of, as data.json lists and divides them."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np

from training.scenes.noise import Array, blur

Share = Literal["training", "validation", "kept aside"]
MANIFEST: dict[str, Any] = json.loads(Path(__file__).with_name("data.json").read_text())
NO_CLOTH = "shoes", "hat", "pants", "shorts"
"""Garments with too little flat cloth in one piece to cut a sock from."""


@dataclass(frozen=True, eq=False)
class Garment:
    """A photo of one piece of clothing on a bed or a floor, as uint8 RGB."""

    photo: Array
    kind: str

    @cached_property
    def mask(self) -> Array:
        """Roughly where the garment is, 0 to 1: the middle of the photo, and what looks more like it."""
        small = cv2.resize(self.photo, (96, 96), interpolation=cv2.INTER_AREA)
        labels = np.full((96, 96), cv2.GC_BGD, np.uint8)
        labels[3:-3, 3:-3], labels[20:-20, 24:-24] = cv2.GC_PR_BGD, cv2.GC_PR_FGD
        labels[36:50, 42:54] = cv2.GC_FGD
        cv2.setRNGSeed(0)
        cv2.grabCut(
            small, labels, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 2, cv2.GC_INIT_WITH_MASK
        )
        blobs = cv2.connectedComponents(labels & 1)[1]
        own = blur((blobs == blobs[42, 48]).astype(np.float32), 0.8)
        return np.clip(cv2.resize(own, self.photo.shape[1::-1]) * 6 - 3, 0, 1).astype(np.float16)

    @cached_property
    def cloth(self) -> Array:
        """A square from well inside it, with the room's uneven light taken out."""
        depth = cv2.distanceTransform((self.mask > 0.5).view(np.uint8), cv2.DIST_C, 3)
        y, x = np.unravel_index(depth.argmax(), depth.shape)
        reach = int(np.clip(depth.max() * 0.85, 20, 90))
        square = self.photo[max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach] / np.float32(255)
        light = blur(square.mean(2), reach / 2) + 0.05
        return np.asarray(square * (light.mean() / light)[..., None], np.float32)

    @cached_property
    def plain(self) -> bool:
        """Whether its cloth shows nothing but yarn and wrinkles."""
        cloth = blur(self.cloth, 1.5)
        return bool(np.percentile(np.abs(cloth - cloth.mean((0, 1))).max(2), 97) < 0.05 + cloth.mean() * 0.14)


@dataclass(frozen=True)
class Stock:
    """One share of the photographs, all uint8 RGB. The hands lie on green, with the fingers to the right."""

    textures: list[Array]
    garments: list[Garment]
    hands: list[Array]

    @cached_property
    def cloths(self) -> list[Garment]:
        """The garments that a sock can be cut from."""
        return [garment for garment in self.garments if garment.kind not in NO_CLOTH]

    @cached_property
    def plains(self) -> list[Garment]:
        """Those of them that show only yarn and wrinkles."""
        return [garment for garment in self.cloths if garment.plain]

    @cached_property
    def views(self) -> list[Array]:
        """Photos with no sock in them."""
        return [garment.photo for garment in self.garments]


def read_photo(file: Path) -> Array:
    """uint8 RGB, at most 640 pixels long."""
    picture = np.asarray(cv2.imread(str(file), cv2.IMREAD_COLOR_RGB))
    return cv2.resize(picture, None, None, *[min(1, 640 / max(picture.shape))] * 2, cv2.INTER_AREA)


def files_of(root: Path, name: str, share: Share) -> list[Path]:
    """That share of a folder of the manifest, which must hold the very files that the manifest means."""
    entry = MANIFEST["photos"][name]
    files = sorted((root / entry["folder"]).glob("*.jpg"))
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    if digest != entry["sha256"]:
        raise ValueError(
            f"{root / entry['folder']} does not hold the {name} of data.json: its sum is {digest}."
        )
    aside = {other: files[slice(*entry[other])] for other in ("validation", "kept aside")}
    return aside.get(share) or [file for file in files if not any(file in held for held in aside.values())]


def textures_kept_aside(folder: Path | None) -> list[Array]:
    """The surfaces to measure on, from the manifest's folder of textures, if one is given."""
    return [read_photo(file) for file in files_of(folder.parent, "textures", "kept aside")] if folder else []


def load_stock(root: Path, share: Share) -> Stock:
    """That share of the photographs in the folder `root`."""
    textures, garments, hands = (files_of(root, name, share) for name in ("textures", "garments", "hands"))
    return Stock(
        [read_photo(file) for file in textures],
        [Garment(read_photo(file), file.stem.partition("-")[2]) for file in garments],
        [read_photo(file) for file in hands],
    )
