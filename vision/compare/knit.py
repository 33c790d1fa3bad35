"""Compares two fabric socks cell by cell, wherever the cells lie, as cloth bends and shows another side."""

from dataclasses import dataclass

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.align import overlay
from sockcheck.vision.compare.cutout import HEIGHT, WIDTH, Look
from sockcheck.vision.compare.strip import ACROSS, ALONG, Strip, strip_of
from sockcheck.vision.compare.tiles import Comparison
from sockcheck.vision.models.folder import models


def cells_of(layers: Array, slenderness: Array) -> Array:
    """The knit network's description of each cell of each strip."""
    return models().run("knit", layers=layers.astype(np.float32), slenderness=slenderness.astype(np.float32))[
        0
    ]


def cloth_opinion(first: Array, second: Array) -> tuple[float, float, Array]:
    """From two socks' cells to oddness, colourness, and the heat in the cells of each."""
    verdicts, heats = models().run("knit-matcher", cells=np.stack([first, second]))
    return float(verdicts[0, 0]), float(verdicts[0, 1]), 1 / (1 + np.exp(-heats))


@dataclass(frozen=True)
class Knit:
    """A fabric sock, described once for all the socks that it is compared with: as it lies, and mirrored."""

    look: Look
    strip: Strip
    cells: Array

    def in_cut_out(self, heat: Array) -> Array:
        """A map of the cells, bent back onto the cut-out."""
        x, y = np.clip(np.round(self.strip.source), 0, (WIDTH - 1, HEIGHT - 1)).astype(int).transpose(2, 0, 1)
        bent = np.zeros((HEIGHT, WIDTH), np.float32)
        bent[y, x] = cv2.resize(heat, (ACROSS, ALONG))
        return cv2.morphologyEx(bent, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))


def knit_of(look: Look) -> Knit:
    """Straighten a sock and describe it."""
    strip = strip_of(look)
    return Knit(
        look, strip, cells_of(np.stack([strip.layers, strip.layers[:, ::-1]]), np.full(2, strip.slenderness))
    )


def boldness(first: Knit, second: Knit) -> float:
    """How far the colours of two socks' cells lie from their median: 0.1 if plain, 0.4 if boldly striped."""
    cells = np.concatenate([first.cells[0], second.cells[0]], 1)
    colours, cover = cells[-4:-1], cells[-1]
    inside = colours[:, cover >= cover.max() * 0.7]
    return float(np.abs(inside - np.median(inside, 1, keepdims=True)).mean())


def cloth_oddness(first: Knit, second: Knit) -> float:
    """The log odds that two fabric socks differ: the mean over either lying as it does or mirrored."""
    return float(np.mean([cloth_opinion(one, other)[0] for one in first.cells for other in second.cells]))


def compare_cloth(first: Knit, second: Knit) -> Comparison:
    """Where two fabric socks differ. A difference may show on either, so both have a say."""
    oddness, colourness, heats = cloth_opinion(first.cells[0], second.cells[0])
    laid_over = overlay(first.look, second.look)
    other = cv2.remap(second.in_cut_out(heats[1]), laid_over.source, None, cv2.INTER_LINEAR)
    heat = (first.in_cut_out(heats[0]) + other) / 2
    return Comparison(first.look, second.look, laid_over, oddness, colourness, heat)
