"""Describes a fabric sock cell by cell, once it is straightened."""

from dataclasses import dataclass

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.describe.cutout import HEIGHT, WIDTH, Cutout
from sockcheck.vision.describe.strip import ACROSS, ALONG, Strip, strip_of
from sockcheck.vision.models.folder import models


@dataclass(frozen=True)
class Cloth:
    """`features` are the network's for each cell of the strip, as the sock lies and mirrored."""

    cutout: Cutout
    strip: Strip
    features: Array

    def in_cut_out(self, heat: Array) -> Array:
        """A map of the cells, bent back onto the cut-out."""
        x, y = np.clip(np.round(self.strip.source), 0, (WIDTH - 1, HEIGHT - 1)).astype(int).transpose(2, 0, 1)
        bent = np.zeros((HEIGHT, WIDTH), np.float32)
        bent[y, x] = cv2.resize(heat, (ACROSS, ALONG))
        return cv2.morphologyEx(bent, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))


def cloth_of(cutout: Cutout) -> Cloth:
    """Straighten a sock and describe it."""
    strip = strip_of(cutout)
    layers = np.array([strip.layers, strip.layers[:, ::-1]], np.float32)
    (features,) = models().run(
        "cloth-describer", layers=layers, slenderness=np.full(2, strip.slenderness, np.float32)
    )
    return Cloth(cutout, strip, features)
