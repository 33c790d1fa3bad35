"""What DINOv2 makes of a fabric sock. It knows real knit, prints and logos, but little of colour."""

from dataclasses import dataclass

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.describe.cutout import Cutout
from sockcheck.vision.find.dino import WIDE, dino_features

COLUMNS, ROWS = 6, 9
NINTH_BLOCK = np.s_[2 * WIDE : 3 * WIDE]
"""Later blocks say that both are socks, and earlier ones see every wrinkle."""
GREY = 128
ON_SOCK = 0.4
"""The share of a patch that the sock must fill."""
WORST_SHARE = 0.05


@dataclass(frozen=True)
class Patches:
    """The `features` of each patch on the sock, and the row of the cut-out in which it lies."""

    features: Array
    rows: Array


def patches_of(cutout: Cutout) -> Patches:
    """Of the sock alone, on grey."""
    mask = cv2.resize(cutout.mask, cutout.detail.shape[1::-1])[..., None]
    (features,) = dino_features([cutout.detail * mask + GREY * (1 - mask)], COLUMNS, ROWS)
    cover = cv2.resize(cutout.mask, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA)
    on_sock = cover >= min(ON_SOCK, cover.max())
    return Patches(features[NINTH_BLOCK][:, on_sock].T.copy(), np.nonzero(on_sock)[0])


def _apart(some: Array, others: Array) -> Array:
    units = [one / np.linalg.norm(one, axis=-1, keepdims=True) for one in (some, others)]
    return np.asarray(np.maximum(1 - units[0] @ units[1].T, 1e-3))


def distance(one: Patches, other: Patches) -> float:
    """The mean logarithm of three cosine distances. Either sock may have been taken to lie upside down.

    They are between the socks' means, from each patch to the most like it at about the same height, and the
    same for the patches that fit worst, as at a logo that only one sock has.
    """
    apart, ways = _apart(one.features, other.features), []
    for rows in (other.rows, ROWS - 1 - other.rows):
        level = np.where(np.abs(one.rows[:, None] - rows) <= 1, apart, 1)
        ways.append(np.sort(np.concatenate([level.min(0), level.min(1)])))
    nearest = min(ways, key=np.mean)
    worst = nearest[-max(int(len(nearest) * WORST_SHARE), 2) :]
    overall = _apart(one.features.mean(0), other.features.mean(0))
    return float(np.log([overall, nearest.mean(), worst.mean()]).mean())
