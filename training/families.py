"""Two look-alike designs, laid twice each on one table and cut out as the pipeline cuts them."""

from dataclasses import dataclass

import cv2
import numpy as np

from sockcheck.vision.describe.cutout import HEIGHT, WIDTH, Cutout, cut_out
from sockcheck.vision.find.overview import overview_of
from sockcheck.vision.find.scene import FoundSock
from sockcheck.vision.find.segmentation import Segmentation
from sockcheck.vision.intake import load
from sockcheck.vision.view.view import View
from training.scenes.layout import in_a_row, outline_of, pair_gap, side_by_side, slapped
from training.scenes.light import oblique_view, room_light, snapshot
from training.scenes.noise import Array, Rng, blur, grid, log_uniform, pick, smooth
from training.scenes.stage import Stage
from training.scenes.surfaces import surface
from training.scenes.twins import any_change, look_alikes
from training.stock import Stock

COUPLES = (0, 1), (2, 3), (0, 2), (1, 3)
"""Of a family's socks: two pairs that match, then two that are odd."""
SEGMENTED = {False: 0.8, True: 0.0}
"""The share of families of tiles, and of cloth, whose outlines come from the segmenter.

For cloth, its outlines made the networks no better on real socks, and they are slower to get."""
SLAPPED = {False: 0.4, True: 0.15}
"""The share of pairs that are laid one on the other."""
LEARNT = 0.3
"""The share of families of tiles whose couples span two photos, as a learnt tile and a laid one do."""


@dataclass(frozen=True)
class Family:
    """Two socks of one design and then two of the other, each with where it differs from the other design."""

    cutouts: list[Cutout]
    spots: list[Array]
    change: str


def _edges(mask: Array) -> list[Array]:
    edges, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return [edge[::2, 0].astype(np.float32) + 0.5 for edge in sorted(edges, key=len, reverse=True)]


def _filled(shape: tuple[int, ...], outline: Array) -> Array:
    return cv2.fillPoly(np.zeros(shape, np.uint8), [outline.astype(np.int32)], 1)


def _roughly_found(rng: Rng, stage: Stage, size: float) -> list[FoundSock]:
    """The true outlines, spoilt about as the segmenter spoils them, which is quicker than running it."""
    x, y = grid(stage.owners.shape)
    error = size * pick(rng, (0.003, 0.006, 0.01, 0.016))
    x, y = (plane + smooth(rng, x.shape, size * 0.15) * error for plane in (x, y))
    owners, found = cv2.remap(stage.owners, x, y, cv2.INTER_NEAREST), []
    for owner, outline in enumerate(stage.outlines, 1):
        guess = _filled(owners.shape, outline + rng.normal(0, size * 0.015, 2)) > 0
        covered = guess & (owners > owner)
        edges = _edges(blur(np.float32((owners == owner) | covered), size * 0.015) > rng.uniform(0.3, 0.7))
        points = np.argwhere(stage.owners[::3, ::3] == owner) * 3
        labels = stage.parts[points[:, 0], points[:, 1]]
        if edges and len(set(labels)) >= 3:
            parts = [
                points[labels == part].mean(0) if part in labels else points.mean(0) for part in range(1, 6)
            ]
            found.append(
                FoundSock(edges[0], np.array(parts)[:, ::-1], stage.fabric, covered=tuple(_edges(covered)))
            )
    return found


def _segmented(rng: Rng, stage: Stage, size: float) -> list[FoundSock]:
    """The socks that the segmenter finds, in the order in which they were laid."""
    photo = load(stage.picture)
    socks = Segmentation(View(photo), overview_of(photo), size * rng.uniform(0.8, 1.25)).scene().socks
    masks, found = [_filled(stage.owners.shape, sock.outline) for sock in socks], []
    for outline in stage.outlines:
        truth = _filled(stage.owners.shape, outline)
        shares = [np.count_nonzero(mask & truth) / np.count_nonzero(mask | truth) for mask in masks]
        if shares and max(shares) > 0.62:
            found.append(socks[int(np.argmax(shares))])
    return found


def _another_photo(rng: Rng, unlit: Array, first: Array, size: float) -> Array:
    """The same table from further off and in other light, which recognising has roughly evened out."""
    zoom, light = log_uniform(rng, 60 / size, 1), room_light(rng, unlit, size, 0.3)
    gains = first.mean((0, 1)) / 255 / light.mean((0, 1)) * rng.normal(rng.normal(1, 0.06), 0.02, 3)
    small = cv2.resize(cv2.transform(light, np.diag(gains)), None, None, zoom, zoom, cv2.INTER_AREA)
    return snapshot(rng, small, size * zoom / 130 + 0.2)


def _laid_out(rng: Rng, fabric: bool, stock: Stock) -> Family | None:
    size = log_uniform(rng, 115, 230) if fabric else log_uniform(rng, 70, 200)
    change, drawn = any_change(rng, fabric), max(size * 1.15, 150)
    sprites = look_alikes(rng, fabric, drawn, change, stock)
    places = pick(rng, ((0, 1, 2, 3), (0, 2, 1, 3), (0, 2, 3, 1)))
    scale, turn = size / drawn, rng.normal(0, 0.35) + pick(rng, (0, np.pi))
    pairs = [
        slapped(rng, sprites[a], sprites[b], turn, scale)
        if rng.random() < SLAPPED[fabric]
        else side_by_side(rng, sprites[a], sprites[b], turn, scale, pair_gap(rng, size))
        for a, b in (places[:2], places[2:])
    ]
    row = in_a_row(pairs, 0, [size * rng.uniform(0, 0.15)])
    edge = outline_of(row)
    low, high = edge.min(0) - size * 0.15, edge.max(0) + size * 0.15
    width, height = (int(side) for side in high - low)
    ground = surface(rng, (height // 2 + 1, width // 2 + 1), size / 2, stock.textures)
    stage = Stage(rng, cv2.resize(ground, (width, height)), fabric)
    for thing in row:
        stage.lay(thing.moved(*-low))
    stage.tilt(oblique_view(rng, (width, height), (width, height), 1.0), (width, height))
    unlit = stage.picture
    light = room_light(rng, unlit, size, 0.15 if fabric else 0.4)
    if rng.random() < 0.3:
        # Phones strengthen colours until a channel runs out, and JPEG is at its noisiest there.
        vivid = rng.uniform(1.1, 1.5)
        light = cv2.transform(light, np.eye(3) * vivid + (1 - vivid) / 3)
    stage.picture = snapshot(rng, light * rng.uniform(0.75, 1), size / 130)

    socks = (_segmented if rng.random() < SEGMENTED[fabric] else _roughly_found)(rng, stage, size)
    if len(set(socks)) < 4:
        return None
    first = stage.picture
    other = _another_photo(rng, unlit, first, size) if not fabric and rng.random() < LEARNT else first
    cutouts = [
        cut_out(View(load(first)), picture, socks[at], socks)
        for picture, at in zip((first, other, other, first), np.argsort(places), strict=True)
    ]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    spots = [cv2.warpAffine(stage.spots * 255, one.to_view, (WIDTH, HEIGHT), flags=flags) for one in cutouts]
    return Family(
        cutouts, [np.uint8(spot * one.mask) for spot, one in zip(spots, cutouts, strict=True)], change
    )


def family(rng: Rng, fabric: bool, stock: Stock) -> Family:
    """A new family, all of whose socks were found."""
    while not (one := _laid_out(rng, fabric, stock)):
        pass
    return one
