"""A fabric sock as a person would describe it: its main colour, and its stripes, print or marks."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from skimage.color import deltaE_ciede2000
from skimage.measure import label, regionprops

from sockcheck.vision.arrays import Array
from sockcheck.vision.describe.strip import ALONG, Strip

STANDS_OUT = 14.0
"""CIEDE2000 from the sock's usual colour, with lightness at two thirds. A fold's shadow seldom reaches it."""
BODY = np.s_[ALONG // 5 : -ALONG // 5]
"""The rows of a strip between cuff and toe, which often have a colour of their own."""
PLAIN, PRINTED = 0.12, 0.5
"""The share of those rows in which something stands out: at most if it is plain, at least if it is not."""
LEAST_MOTIFS = 5
"""Places that stand out in a print. Fewer are a heel and a logo or two."""
STRIPED, LEAST_EDGES = 0.6, 5
"""The share of the colour's variance that rows or columns explain, and the edges of three stripes."""
BOLD, MOST_OF_ITS_ROWS = 20.0, 0.6
"""How far a mark stands out somewhere, and the share of the sock's width that it may take up."""
MARK_AREAS = 0.003, 0.06
"""Shares of a sock. Less is a speck, and more a heel."""


@dataclass(frozen=True)
class Appearance:
    """`colours` are samples of its sRGB, and `standing_out` marks what differs from its usual colour.

    That map, and the (x, y) of its `marks`, are of the strip. A `style` of None is none that is plain to see.
    """

    colours: Array
    standing_out: Array
    style: Literal["plain", "stripes", "print"] | None
    marks: list[Array]


def _has_stripes(lab: Array, inside: Array) -> bool:
    steps = (lab - lab[inside].mean(0)) * inside[..., None]
    for axis, least_edges in ((1, LEAST_EDGES), (0, 2)):
        counts = inside.sum(axis)
        profile = steps.sum(axis)[counts > 0] / counts[counts > 0, None]
        explained = counts[counts > 0] @ (profile**2).sum(1) / ((steps**2).sum() + 1e-6)
        swing = profile[:, profile.std(0).argmax()]
        edges = np.count_nonzero(np.diff(swing[np.abs(swing) > swing.std() / 2] > 0))
        if explained > STRIPED and edges >= least_edges:
            return True
    return False


def _marks(contrast: Array, inside: Array) -> list[Array]:
    """The boldest first. A band right across the sock, such as a cuff, is no mark."""
    closed = cv2.morphologyEx((contrast > STANDS_OUT).view(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5)))
    least, most = (share * inside.sum() for share in MARK_AREAS)
    blobs = sorted(regionprops(label(closed), contrast), key=lambda blob: -blob.intensity_max)
    return [
        blob.coords[:, ::-1]
        for blob in blobs
        if least < blob.area < most
        and blob.intensity_max > BOLD
        and blob.area < inside[blob.slice[0]].sum() * MOST_OF_ITS_ROWS
    ]


def appearance_of(strip: Strip) -> Appearance:
    """Of what shows of the sock, less its edge. Blurring takes out the flecks of its yarn."""
    mask = cv2.erode(strip.layers[..., 3], np.ones((7, 7), np.uint8))
    inside, pixels = mask >= mask.max() * 0.9, cv2.GaussianBlur(strip.layers[..., :3], (0, 0), 1)
    lab = cv2.cvtColor(pixels / np.float32(255), cv2.COLOR_RGB2Lab)
    contrast = np.zeros(inside.shape)
    contrast[inside] = deltaE_ciede2000(lab[inside], np.median(lab[inside], 0)[None], kL=1.5)
    standing_out = contrast > STANDS_OUT
    # A pattern leaves gaps between its stripes or motifs, so neighbouring rows are taken together.
    busy = np.mean([rows.sum() > rows.size / 100 for rows in np.array_split(standing_out[BODY], 9)])
    style: Literal["plain", "stripes", "print"] | None = "plain" if busy < PLAIN else None
    if busy > PRINTED and _has_stripes(lab[BODY], inside[BODY]):
        style = "stripes"
    elif busy > PRINTED and label(standing_out[BODY]).max() >= LEAST_MOTIFS:
        style = "print"
    colours = pixels[inside][:: inside.sum() // 150 + 1]
    return Appearance(colours, standing_out, style, _marks(contrast, inside))
