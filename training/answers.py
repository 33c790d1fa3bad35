"""Rows for the judge to be fitted on: a question, what was measured in a scene, and the true answer."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from sockcheck.vision.compare.evidence import Comparisons
from sockcheck.vision.describe.cutout import MOST_HIDDEN
from sockcheck.vision.describe.description import describe
from sockcheck.vision.find.blobs import at
from sockcheck.vision.find.instances import BEST_LENGTH
from sockcheck.vision.find.material import makes
from sockcheck.vision.find.pieces import Piece, joined, kinship, pieces_in
from sockcheck.vision.find.scene import FoundSock, Region, usual_length
from sockcheck.vision.find.search import best_sight, first_looks
from sockcheck.vision.find.sight import Sight
from sockcheck.vision.intake import load
from sockcheck.vision.models.folder import models
from sockcheck.vision.models.regression import Question
from sockcheck.vision.view.light import light_in
from sockcheck.vision.view.view import View
from training.validation import Truth, fits

Row = tuple[Question, NamedTuple, bool]

FOUND, WELL_OUTLINED = 0.5, 0.75
"""The overlap with a true sock that makes a thing that sock, and makes it intact if little is hidden."""


def kinships(truth: Truth) -> Iterator[Row]:
    """Every two pieces that come up while the pieces are joined by the truth."""
    if not truth.outlines:
        return
    sight = Sight(
        load(truth.picture),
        BEST_LENGTH / usual_length([Region(np.float32(one)) for one in truth.outlines]),
        thorough=truth.fabric[0],
    )
    owners = cv2.resize(
        truth.owners.clip(0), sight.maps.core.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT
    )
    rows: list[Row] = []

    def chance(one: Piece, other: Piece) -> float:
        first, second = (np.bincount(at(owners, piece.points)).argmax() for piece in (one, other))
        measures, same = kinship(one, other), bool(first == second > 0)
        rows.extend([("one sock", measures, same)] * bool(first or second))
        return same * (1 + models().chance("one sock", measures))

    joined(pieces_in(sight.maps), chance)
    yield from rows


def _numbered(truth: Truth, socks: Sequence[FoundSock], least: float = FOUND) -> dict[int, int]:
    """The true number of each found sock that has one, by its index."""
    overlaps = (fits(truth, sock.outline) for sock in socks)
    return {index: int(own.argmax()) for index, own in enumerate(overlaps) if own.max() > least}


def beliefs(truth: Truth) -> Iterator[Row]:
    """All that the first looks and the last one take for socks."""
    photo = load(truth.picture)
    last = best_sight(photo)
    for sight in (*first_looks(photo, thorough=False), last):
        for one in sight.candidates:
            overlaps = fits(truth, one.sock.outline)
            yield "sock", one.traits, bool(overlaps.max() > FOUND)
            if sight is last and overlaps.max() > FOUND / 2:
                alone = np.count_nonzero(overlaps > FOUND) == 1
                whole = overlaps.max() > WELL_OUTLINED and truth.hidden[overlaps.argmax()] < MOST_HIDDEN
                yield "intact", one.traits, bool(alone and whole)


def comparisons(truth: Truth) -> Iterator[Row]:
    """The material of each sock that is found, and the evidence on each pair of tiles."""
    if not truth.outlines:
        return
    photo = load(truth.picture)
    sight = best_sight(photo)
    socks = [one.sock for one in sight.believed]
    found, made = {number: index for index, number in _numbered(truth, socks).items()}, makes(socks)
    for number, index in found.items():
        yield "cloth", made[index], truth.fabric[number]
    scene = sight.scene()
    view = View(photo)
    compared = Comparisons(describe(view, scene, scene.socks, light_in(view, scene)))
    found = {number: index for index, number in _numbered(truth, scene.socks).items()}
    for pair, change in enumerate(truth.changes):
        if {2 * pair, 2 * pair + 1} <= found.keys() and not truth.fabric[2 * pair]:
            yield "odd tiles", compared[found[2 * pair], found[2 * pair + 1]].as_tiles, bool(change)
