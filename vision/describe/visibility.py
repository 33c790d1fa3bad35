"""Takes what cannot be seen of a sock out of its mask: what lies under a thing or glare, or a blank back."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from scipy.special import expit
from skimage.measure import label

from sockcheck.vision.arrays import Array
from sockcheck.vision.describe.cutout import HEIGHT, WIDTH, Cutout
from sockcheck.vision.doubt import Code
from sockcheck.vision.find.instances import MOST_CLOTH_ODDS
from sockcheck.vision.models.folder import models

ON_TOP: tuple[Code, ...] = "covered", "glare"
"""The network's first two maps. The third is of a blank back."""
SEEN_SIZE = 96, 128
"""The width and height at which the network gets a cut-out."""
SURE, POSSIBLY_HIDDEN = {"tile": 0.85, "cloth": 0.95}, 0.2
"""A place is hidden if its chance passes the first somewhere, and as far as it stays above the second."""
SUSPECT = {"tile": 0.2, "cloth": 0.7}
"""The chance from which a place may be hidden. A knitted heel or motif stands out much as a thing does."""
BLANK = 0.5, 1.0
"""The mean chance from which a tile is a blank back, and from which a sock that is surely cloth would be.

Plain cloth can look like a blank back, and a blank back a little like cloth."""
MARGIN = np.ones((3, 3), np.uint8)
"""Cells round a hidden place, on which its shadow or its halo falls."""


def _places(chance: Array, sure: float) -> Array:
    """The cells that are hidden."""
    blobs = label(chance > POSSIBLY_HIDDEN)
    return np.isin(blobs, blobs[chance > sure])


def _widened(cells: Array) -> Array:
    return cv2.resize(cv2.dilate(cells.astype(np.float32), MARGIN), (WIDTH, HEIGHT))


def _masked(cutout: Cutout, chances: Array) -> Cutout:
    *on_top, back = chances
    material = "cloth" if cutout.sock.cloth > 0.5 else "tile"
    whole = cv2.resize(cutout.whole, back.shape[::-1], interpolation=cv2.INTER_AREA) + 1e-6
    if np.average(back, weights=whole) > np.interp(cutout.sock.cloth_odds, (0, MOST_CLOTH_ODDS), BLANK):
        return replace(cutout, hidden={"face_down": 1.0})
    # A thing that lies beside the sock hides none of it.
    near = cv2.dilate(whole, MARGIN, iterations=2) > 0.5
    places = {
        cause: _places(chance, SURE[material]) & near for cause, chance in zip(ON_TOP, on_top, strict=True)
    }
    hidden = _widened(anywhere := np.any([*places.values()], 0))
    area = np.maximum(whole, anywhere).sum()
    return replace(
        cutout,
        mask=cutout.mask * (1 - hidden),
        unseen=np.maximum(cutout.unseen, hidden),
        hidden={cause: float(own.sum() / area) for cause, own in places.items() if own.any()},
        perhaps_hidden={
            cause: _widened(chance > SUSPECT[material]) for cause, chance in zip(ON_TOP, on_top, strict=True)
        },
    )


def with_hidden_parts(cutouts: Sequence[Cutout]) -> list[Cutout]:
    """The same cut-outs, each knowing what hides it."""
    if not cutouts:
        return []
    seen = [cv2.resize(cutout.pixels, SEEN_SIZE) for cutout in cutouts]
    (logits,) = models().run("visibility", pixels=np.array(seen, np.float32))
    return [_masked(cutout, expit(own)) for cutout, own in zip(cutouts, logits, strict=True)]
