"""The first look at a photo, which says where socks lie and how large they are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from skimage.measure import label

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.dino import PATCH, dino_features
from sockcheck.vision.find.maps import members
from sockcheck.vision.intake import Photo
from sockcheck.vision.models.folder import models
from sockcheck.vision.pixels import DECODED_SIDE, resized, well_exposed
from sockcheck.vision.view.plane import subdivided

PATCHES = 18 * 18
"""The photo is cut into about so many, whatever its shape."""
MOST_ALONG = 60
"""Patches along a panorama."""
FAR_LENGTH = 1.6
"""Patches along a sock on a whole table. Where the locator sees none, any that it missed are that small."""
LEAST_LENGTH = 95
"""Pixels along those, so that a small photo is not enlarged in search of them."""
LEAST_PATCHES, LEAST_AREA = 5, 0.3
"""Fewer patches are the rim of something else, and so is a smaller share of the square of a sock's length."""
SURELY_TILES = -4.0
"""The mean log odds of cloth below which socks are tiles. Brightly printed cloth is well below even."""


@dataclass(frozen=True)
class Overview:
    """For each patch, channels last: the `digest` of DINOv2's features, and the log `odds` of a sock.

    A patch has this `size` (w, h), and the usual sock this `length`, both in pixels of the photo.
    """

    digest: Array
    odds: Array
    size: Array
    length: float
    may_be_cloth: bool

    @property
    def places(self) -> Array:
        """The middle (x, y) of each patch that shows a sock."""
        return np.asarray((np.argwhere(self.odds > 0)[:, ::-1] + 0.5) * self.size)

    def beyond(self, found: Sequence[Array]) -> list[Array]:
        """The hull of each place outside these outlines where the locator sees a sock's worth of sock."""
        taken = np.zeros(self.odds.shape, np.uint8)
        for outline in found:
            cv2.fillPoly(taken, [np.round(outline / self.size - 0.5).astype(np.int32)], 1)
        least = max(LEAST_PATCHES, LEAST_AREA * self.length**2 / self.size.prod())
        places = [one for one in members(label((self.odds > 0) > taken, connectivity=1)) if len(one) >= least]
        corners = [np.concatenate([one + step for step in np.ndindex(2, 2)]) for one in places]
        return [subdivided(cv2.convexHull(one.astype(np.int32))[:, 0] * self.size) for one in corners]

    def at(self, planes: Array, points: Array) -> Array:
        """The digest or the odds, at a grid (rows, columns, 2) of points of the photo."""
        source = (points / self.size - 0.5).astype(np.float32)
        return cv2.remap(planes, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def digest_of(features: Array) -> Array:
    """What the segmenter needs of DINOv2's features of one picture, channels last."""
    return np.ascontiguousarray(models().run("digest", features=features)[0][0].transpose(1, 2, 0))


def overview_of(photo: Photo) -> Overview:
    """One pass of DINOv2 over the whole photo, read by the locator."""
    sides = np.array([photo.width, photo.height])
    columns, rows = (
        np.round(sides * math.sqrt(PATCHES / sides.prod())).clip(1, MOST_ALONG).astype(int).tolist()
    )
    pixels = well_exposed(resized(photo.pixels(DECODED_SIDE), (columns * PATCH, rows * PATCH)))
    features = dino_features([pixels], columns, rows)
    odds, log_lengths, cloth = models().run("locator", features=features)[0][0]
    size, socks = sides / (columns, rows), odds > 0
    if not socks.any():
        return Overview(digest_of(features), odds, size, max(FAR_LENGTH * size.mean(), LEAST_LENGTH), False)
    length = math.exp(np.median(log_lengths[socks])) * size.mean()
    return Overview(digest_of(features), odds, size, length, bool(cloth[socks].mean() > SURELY_TILES))
