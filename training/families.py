"""Two look-alike designs, laid twice each on one table and cut out as the pipeline cuts them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sockcheck.vision.compare.cutout import HEIGHT, WIDTH, Look, cut_out
from sockcheck.vision.find.scene import FoundSock
from sockcheck.vision.find.search import BEST_LENGTH, Sight
from sockcheck.vision.intake import load
from training.scenes.design import fabric_design, plain_design, tile_design
from training.scenes.layout import in_a_row, outline_of, pair_gap, side_by_side
from training.scenes.light import oblique_view, room_light, snapshot
from training.scenes.lookalike import STRANGERS, any_change, changed
from training.scenes.noise import Array, Rng, blur, grid, log_uniform, pale, pick, smooth, yarn
from training.scenes.socks import sock
from training.scenes.sprite import Sprite
from training.scenes.stage import Stage
from training.scenes.surfaces import surface

LEAST_SPOT = {False: 0.0035, True: 0.01}
"""The share of a tile, or of a fabric sock, that must differ for the two designs to count as different."""


@dataclass(frozen=True)
class Family:
    """Four socks: which of the two designs each has, and where it differs from the other design."""

    looks: list[Look]
    designs: list[int]
    spots: list[Array]
    change: str
    fabric: bool


def _sprites(rng: Rng, fabric: bool, length: float) -> tuple[list[list[Sprite]], str]:
    """Two socks of each of two designs that visibly differ."""
    change = any_change(rng, fabric)
    while True:
        design = fabric_design(rng) if fabric else tile_design(rng)
        if change == "make":
            design = plain_design(rng, pick(rng, (pale, pale, pale, yarn))(rng))
        elif fabric and rng.random() < (0.45 if change == "other" else 0.1):
            design = fabric_design(rng, pale(rng), sporty=True)
        other = changed(rng, design, change)
        if other == design:
            continue
        first = sock(rng, design, length, other)
        assert first.spot is not None
        if first.spot.sum() > first.alpha.sum() * LEAST_SPOT[fabric] or (fabric and change in STRANGERS):
            break
    second = sock(rng, other, length, design)
    if not fabric:
        return [[first, first], [second, second]], change
    return [[first, sock(rng, design, length, other)], [second, sock(rng, other, length, design)]], change


def _roughly_found(rng: Rng, stage: Stage, size: float) -> list[FoundSock | None]:
    """The true outlines, spoilt about as the segmenter spoils them, which is far quicker than running it."""
    x, y = grid(stage.owners.shape)
    error = size * pick(rng, (0.003, 0.006, 0.01, 0.016))
    x, y = (plane + smooth(rng, x.shape, size * 0.15) * error for plane in (x, y))
    owners = cv2.remap(stage.owners, x, y, cv2.INTER_NEAREST)
    found: list[FoundSock | None] = []
    for owner in range(1, stage.socks + 1):
        mask = (blur((owners == owner).astype(np.float32), size * 0.015) > rng.uniform(0.3, 0.7)).view(
            np.uint8
        )
        edges, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        points = np.argwhere(stage.owners[::3, ::3] == owner) * 3
        labels = stage.parts[points[:, 0], points[:, 1]]
        if not edges or len(set(labels)) < 4:
            return [None]
        parts = [points[labels == part].mean(0) if part in labels else points.mean(0) for part in range(1, 6)]
        outline = max(edges, key=len)[::2, 0].astype(np.float32) + 0.5
        found.append(FoundSock(outline, np.array(parts)[:, ::-1], float(stage.fabric)))
    return found


def _segmented(rng: Rng, stage: Stage, size: float) -> list[FoundSock | None]:
    """Each sock as the segmenter finds it, or None where it does not."""
    socks = Sight(load(stage.picture), BEST_LENGTH * rng.uniform(0.8, 1.25) / size).scene.socks
    found: list[FoundSock | None] = []
    for owner in range(1, stage.socks + 1):
        truth = stage.owners == owner
        masks = [
            cv2.fillPoly(np.zeros(truth.shape, np.uint8), [s.outline.astype(np.int32)], 1) > 0 for s in socks
        ]
        shares = [(mask & truth).sum() / (mask | truth).sum() for mask in masks]
        found.append(socks[int(np.argmax(shares))] if shares and max(shares) > 0.6 else None)
    return found


def family(rng: Rng, fabric: bool, textures: Sequence[Array], segmented: bool) -> Family | None:
    """A family, or None if one of its socks was not found."""
    size = log_uniform(rng, 125, 230) if fabric else log_uniform(rng, 70, 200)
    sprites, change = _sprites(rng, fabric, max(size * 1.15, 150))
    designs = list(pick(rng, ((0, 0, 1, 1), (0, 1, 0, 1), (0, 1, 1, 0))))
    order = [sprites[design].pop() for design in designs]
    scale, turn = size / max(size * 1.15, 150), rng.normal(0, 0.35) + pick(rng, (0, np.pi))
    pairs = [side_by_side(rng, *order[at : at + 2], turn, scale, pair_gap(rng, size)) for at in (0, 2)]
    row = in_a_row(pairs, 0, [size * rng.uniform(0, 0.15)])
    edge = outline_of(row)
    low, high = edge.min(0) - size * 0.2, edge.max(0) + size * 0.2
    width, height = (int(side) for side in high - low)
    stage = Stage(rng, surface(rng, (height, width), size, textures), fabric)
    laid = rng.permutation(4)
    for index in laid:
        stage.lay(row[index].moved(*-low))
    stage.tilt(oblique_view(rng, (width, height), (width, height), 1.0), (width, height))
    light = room_light(rng, stage.picture, size, 0.15 if fabric else 0.4)
    if not fabric and rng.random() < 0.3:
        # Phones strengthen colours until a channel runs out, and JPEG is at its noisiest there.
        vivid = rng.uniform(1.1, 1.5)
        light = cv2.transform(light, np.eye(3) * vivid + (1 - vivid) / 3)
    stage.picture = snapshot(rng, light * rng.uniform(0.75, 1), size / 110)

    found = (_segmented if segmented else _roughly_found)(rng, stage, size)
    socks = [one for one in found if one is not None]
    if len(socks) < 4:
        return None
    looks = [cut_out(stage.picture, (width, height), socks[place], list(socks)) for place in np.argsort(laid)]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    spots = [cv2.warpAffine(stage.spots * 255, one.to_photo, (WIDTH, HEIGHT), flags=flags) for one in looks]
    spots = [(spot * one.mask).astype(np.uint8) for spot, one in zip(spots, looks, strict=True)]
    return Family(looks, designs, spots, change, fabric)
