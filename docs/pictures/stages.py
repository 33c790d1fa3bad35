"""One photo after each stage of the pipeline, and the README's picture: python -m docs.pictures.stages"""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from docs.pictures import save
from docs.pictures.table import LENGTH, as_photo, deck, from_a_chair, laid, planks, row
from sockcheck import annotate, verify
from sockcheck.vision.describe.cutout import HEIGHT, WIDTH
from sockcheck.vision.find.scene import Region
from sockcheck.vision.findings import Findings
from sockcheck.vision.intake import load
from sockcheck.vision.pipeline import examine
from sockcheck.vision.verdict.conclusion import conclude
from sockcheck.vision.view.view import View
from training.scenes import layout
from training.scenes.noise import Array, grid, over
from training.scenes.sprite import Placed
from training.scenes.things import coin

SAMPLE = "sample_images/odd-pair.jpg"
SHOWN_WIDTH = 640
WHITE, MARK = (255, 255, 255), (255, 0, 200)


def sample_photo() -> Array:
    """Five pairs and a heap, from a chair and partly in shadow. One pair is odd, and one has a coin."""
    rng = np.random.default_rng(2)
    socks = [*row(rng, [(0, 0), (9, 9), (18, 18)], 1300, 1500), *row(rng, [(4, 5), (14, 14)], 1050, 1170)]
    heap = [thing.moved(1790, 1020) for thing in layout.heap(rng, deck(), 20, 1)]
    things = [*socks, *heap, Placed(coin(rng, LENGTH), socks[3].x - 20, socks[3].y - 10)]
    table = laid(rng, things, planks((2000, 2800)))
    shadow = np.clip((1200 - grid(table.shape)[0]) / 400, 0, 1).astype(np.float32)
    table = over(table, table * np.array([0.62, 0.66, 0.74], np.float32), shadow)
    return as_photo(from_a_chair(table, (1330, 1320), 45, (1400, 760)))


def _levelled(findings: Findings) -> Array:
    view = findings.view
    return cv2.resize(view.flat.pixels(max(view.width, view.height)), (view.width, view.height))


def _outlined(picture: Array, things: Sequence[Region], colour: tuple[int, int, int]) -> Array:
    outlines = [thing.outline.astype(np.int32) for thing in things]
    return cv2.polylines(picture, outlines, True, colour, 5, cv2.LINE_AA)


def _found(findings: Findings) -> Array:
    picture = _outlined(_levelled(findings), findings.in_play.socks, WHITE)
    for part in np.concatenate([sock.parts for sock in findings.in_play.socks]).astype(int).tolist():
        cv2.circle(picture, part, 7, WHITE, cv2.FILLED, cv2.LINE_AA)
    return _outlined(picture, findings.in_play.heaps, MARK)


def _paired(findings: Findings) -> Array:
    socks = findings.in_play.socks
    hulls = [np.concatenate([socks[at].outline for at in couple]) for couple in findings.grouped.couples]
    return _outlined(_levelled(findings), [Region(cv2.convexHull(hull)[:, 0]) for hull in hulls], WHITE)


def _side_by_side(pairs: Sequence[Sequence[Array]]) -> Array:
    gap = np.full((HEIGHT, WIDTH // 4, 3), 255, np.uint8)
    return np.hstack([picture for pair in pairs for picture in (gap, *pair)][1:])


def _described(findings: Findings) -> Array:
    cutouts = [sock.evenly_lit.cutout for sock in findings.comparisons.socks]
    shown = [
        as_photo(over(np.ones((HEIGHT, WIDTH, 3), np.float32), _floats(one.pixels), one.mask))
        for one in cutouts
    ]
    return _side_by_side([[shown[at] for at in couple] for couple in findings.grouped.couples])


def _compared(findings: Findings) -> Array:
    pairs = []
    for couple in findings.grouped.couples:
        seen = findings.comparisons[couple].places
        overlaid = (_floats(seen.first.pixels) + _floats(seen.overlay.pixels)) / 2
        heat = cv2.resize(seen.heat, (WIDTH, HEIGHT))
        marked = over(overlaid.mean(2, keepdims=True).repeat(3, 2), (1.0, 0.0, 0.8), heat)
        blank = np.ones_like(overlaid)
        pairs.append([as_photo(over(blank, one, seen.first.whole)) for one in (overlaid, marked)])
    return _side_by_side(pairs)


def _floats(pixels: Array) -> Array:
    return pixels.astype(np.float32) / 255


def main() -> None:
    """Draw them all."""
    photo = sample_photo()
    findings = examine(View(load(photo)))
    save(Image.fromarray(photo), "stage-photo", SHOWN_WIDTH)
    for draw in (_levelled, _found, _paired):
        save(Image.fromarray(draw(findings)), f"stage{draw.__name__.replace('_', '-')}", SHOWN_WIDTH)
    save(Image.fromarray(_described(findings)), "stage-described", 900)
    save(Image.fromarray(_compared(findings)), "stage-compared", 900)
    save(annotate(photo, conclude(findings)), "stage-judged", 900)
    save(annotate(SAMPLE, verify(SAMPLE)), "annotated", 1100)


if __name__ == "__main__":
    main()
