"""Rows for the judge to be fitted on: a question, what was measured in a scene, and the true answer."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from sockcheck.vision.compare.evidence import Comparisons
from sockcheck.vision.describe.cutout import MOST_HIDDEN
from sockcheck.vision.describe.description import describe
from sockcheck.vision.find.maps import at
from sockcheck.vision.find.material import material_cues
from sockcheck.vision.find.pieces import Piece, joined, kinship, pieces_in
from sockcheck.vision.find.scene import FoundSock
from sockcheck.vision.find.segmentation import Segmentation
from sockcheck.vision.intake import load
from sockcheck.vision.models.folder import models
from sockcheck.vision.models.regression import Question
from sockcheck.vision.view.light import light_in
from sockcheck.vision.view.view import View
from training.validation import Truth, fits

Row = tuple[Question, NamedTuple, bool]

FOUND, WELL_OUTLINED = 0.5, 0.75
"""The overlap with a true sock that makes a thing that sock, and makes it intact if little is hidden."""


def kinships(truth: Truth, seen: Segmentation) -> Iterator[Row]:
    """Every two pieces that come up while the pieces are joined by the truth."""
    if not truth.outlines:
        return
    owners = cv2.resize(
        truth.owners.clip(0), seen.maps.core.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT
    )
    rows: list[Row] = []

    def chance(one: Piece, other: Piece) -> float:
        first, second = (np.bincount(at(owners, piece.points)).argmax() for piece in (one, other))
        measures, same = kinship(one, other), bool(first == second > 0)
        rows.extend([(seen.instances.one_sock, measures, same)] * bool(first or second))
        return same * (1 + models().chance(seen.instances.one_sock, measures))

    joined(pieces_in(seen.maps), chance)
    yield from rows


def _numbered(truth: Truth, socks: Sequence[FoundSock], least: float = FOUND) -> dict[int, int]:
    """The true number of each found sock that has one, by its index."""
    overlaps = (fits(truth, sock.outline) for sock in socks)
    return {index: int(own.argmax()) for index, own in enumerate(overlaps) if own.max() > least}


def beliefs(truth: Truth, seen: Segmentation) -> Iterator[Row]:
    """All that may be a sock."""
    for one in seen.instances.candidates():
        overlaps = fits(truth, one.sock.outline)
        yield seen.instances.sock, one.traits, bool(overlaps.max() > FOUND)
        if overlaps.max() > FOUND / 2 and not seen.wash:
            alone = np.count_nonzero(overlaps > FOUND) == 1
            whole = overlaps.max() > WELL_OUTLINED and truth.hidden[overlaps.argmax()] < MOST_HIDDEN
            yield "intact", one.traits, bool(alone and whole)


def comparisons(truth: Truth, seen: Segmentation) -> Iterator[Row]:
    """The material of each sock that is found, and the evidence on each pair of tiles."""
    if seen.wash or not truth.outlines:
        return
    seen.candidates = seen.instances.candidates()  # The judge of socks has changed since they were found.
    scene, view = seen.scene(), View(load(truth.picture))
    found = {number: index for index, number in _numbered(truth, scene.socks).items()}
    cues = material_cues(scene.socks)
    for number, index in found.items():
        yield "cloth", cues[index], truth.fabric[number]
    if all(truth.fabric):
        return
    compared = Comparisons(describe(view, scene, scene.socks, light_in(view, scene)))
    for pair, change in enumerate(truth.changes):
        if {2 * pair, 2 * pair + 1} <= found.keys() and not truth.fabric[2 * pair]:
            yield "odd tiles", compared[found[2 * pair], found[2 * pair + 1]].as_tiles, bool(change)
