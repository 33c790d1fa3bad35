"""Real socks from shops' photos, laid in new scenes. The finder is trained on them, and the judge fitted."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from skimage.graph import MCP_Geometric

from training.scenes.noise import Array, Rng, blur, grid, lit, over, pick, smooth
from training.scenes.noise import bright as any_ink
from training.scenes.shape import CUFF, FOOT, LEG, TOE
from training.scenes.sprite import Sprite, bent, cut_out, remapped
from training.scenes.surfaces import rumple

FOLDER = "validation/shop-socks"
LENGTH = 300
"""Pixels along a sock before it is laid."""


@dataclass(frozen=True)
class ShopSock:
    """One design. `source` is the collection that its photo comes from."""

    name: str
    source: str
    sprite: Sprite


def sources_in(root: Path) -> dict[str, str]:
    """The source of each design, by its name."""
    lines = (root / FOLDER / "origins.tsv").read_text().splitlines()
    return {name: source.split("/")[1] for name, source in (line.split("\t") for line in lines)}


def _parts(sprite: Sprite) -> Array:
    """Shops show a sock with its cuff up, so the way from the top gives its parts. The heel is left open."""
    inside = sprite.alpha > 0.5
    top = np.argwhere(inside)[: int(inside.sum() * 0.02)]
    way = MCP_Geometric(np.where(inside, 1.0, 50.0)).find_costs(top)[0]
    zones = np.digitize(way / np.quantile(way[inside], 0.995), (0.09, 0.22, 0.65, 0.85))
    return np.array([CUFF, LEG, 0, FOOT, TOE], np.uint8)[zones]


def resized(sprite: Sprite, across: float, down: float) -> Sprite:
    """The sprite, scaled by a factor each way."""
    colours, alpha = (
        cv2.resize(layer, None, None, across, down, cv2.INTER_AREA if down < 0.8 else cv2.INTER_LINEAR)
        for layer in (sprite.colours, sprite.alpha)
    )
    parts = (
        None
        if sprite.parts is None
        else cv2.resize(sprite.parts, alpha.shape[::-1], interpolation=cv2.INTER_NEAREST)
    )
    return replace(sprite, colours=colours, alpha=alpha, parts=parts, lift=sprite.lift * down)


def shop_socks(root: Path) -> list[ShopSock]:
    """All of them."""
    socks = []
    for name, source in sources_in(root).items():
        picture = cv2.imread(str(root / FOLDER / f"{name}.webp"), cv2.IMREAD_UNCHANGED)
        zoom = LENGTH / max(picture.shape)
        picture = cv2.resize(picture, None, None, zoom, zoom, cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
        sprite = cut_out(cv2.cvtColor(picture, cv2.COLOR_BGRA2RGBA))
        socks.append(ShopSock(name, source, replace(sprite, lift=LENGTH * 0.015, parts=_parts(sprite))))
    return socks


def nearest_in_colour(socks: list[ShopSock]) -> Array:
    """For each sock the others, nearest first."""
    shares = np.linspace(0.05, 0.95, 7)
    colours = np.array(
        [
            np.quantile(
                cv2.cvtColor(one.sprite.colours, cv2.COLOR_RGB2Lab)[one.sprite.alpha > 0.9], shares, 0
            )
            for one in socks
        ]
    )
    return np.asarray(np.abs(colours[:, None] - colours).mean((2, 3)).argsort(1)[:, 1:])


def worn(rng: Rng, sprite: Sprite) -> Sprite:
    """Another sock of the same design. One picture used twice would be far more alike than two socks are."""
    x, y = grid(sprite.alpha.shape)
    inside = cv2.erode(sprite.alpha, np.ones((5, 5), np.uint8))
    filled = blur(lit(sprite.colours, inside), 8) / (blur(inside, 8)[..., None] + 1e-3)
    # The print slides within the outline, as when the sock is rolled a little or stretched.
    slide = (plane + smooth(rng, x.shape, LENGTH * 0.5) * LENGTH * 0.015 for plane in (x, y))
    colours = remapped(replace(sprite, colours=over(filled, sprite.colours, inside)), *slide).colours
    colours = rumple(rng, colours + 0.01, LENGTH * rng.uniform(0.4, 0.9), rng.uniform(0.03, 0.4))
    colours = cv2.addWeighted(colours, (sharp := rng.uniform(0.6, 1.15)), blur(colours, 2), 1 - sharp, 0)
    colours = np.clip(colours * np.float32(rng.normal(rng.normal(0.97, 0.035), 0.008, 3)), 0, 1)
    stretched = resized(replace(sprite, colours=colours), *np.exp(rng.normal(0, 0.035, 2)))
    return bent(rng, stretched, rng.uniform(0.2, 1.0))


def dyed(rng: Rng, sprite: Sprite) -> Sprite:
    """The same design with its cuff, its toe or a patch in a plainly different colour."""
    x, y = grid(sprite.alpha.shape)
    points = np.argwhere(sprite.alpha > 0.9)
    at = pick(rng, (points[len(points) // 200], points[-len(points) // 200], pick(rng, points)))
    place = np.clip(LENGTH * rng.uniform(0.07, 0.17) - np.hypot(x - at[1], y - at[0]), 0, 1)
    old = np.average(sprite.colours.reshape(-1, 3), 0, (place * sprite.alpha).ravel())
    new = max((any_ink(rng) for _ in range(3)), key=lambda ink: float(np.abs(ink - old).sum()))
    return replace(sprite, colours=over(sprite.colours, new, place * 0.9))


def recut(rng: Rng, sprite: Sprite) -> Sprite:
    """The same design with a much shorter leg, as an ankle sock is to a crew sock."""
    top, bottom = np.flatnonzero(sprite.alpha.max(1) > 0.5)[[0, -1]]
    start = int(top + (bottom - top) * 0.12)
    rows = np.r_[:start, start + int((bottom - top) * rng.uniform(0.25, 0.38)) : len(sprite.alpha)]
    # A father's ankle sock is as long as a child's crew sock.
    zoom = pick(rng, (1, len(sprite.alpha) / len(rows)))
    colours, alpha = (
        cv2.resize(layer[rows], None, None, zoom, zoom) for layer in (sprite.colours, sprite.alpha)
    )
    return replace(sprite, colours=colours, alpha=alpha, parts=None)


def with_ankle_cut(rng: Rng, sprite: Sprite) -> Sprite:
    """The same design with next to no leg. Shops show few such socks, and homes have many."""
    top = int(len(sprite.alpha) * rng.uniform(0.2, 0.42))
    alpha = sprite.alpha[top:].copy()
    alpha[:2] = 0
    ankle = replace(sprite, colours=sprite.colours[top:], alpha=alpha)
    return replace(ankle, parts=_parts(ankle))


def redyed(rng: Rng, sprite: Sprite) -> Sprite:
    """The same design in a neighbouring colour, as pale pink is to pale yellow."""
    lab, turn = cv2.cvtColor(sprite.colours, cv2.COLOR_RGB2Lab), rng.uniform(0, 2 * np.pi)
    lab[..., 1:] += np.float32([np.cos(turn), np.sin(turn)]) * rng.uniform(13, 24)
    return replace(sprite, colours=np.clip(cv2.cvtColor(lab, cv2.COLOR_Lab2RGB), 0, 1))


CHANGES = {"dyed": dyed, "recut": recut, "redyed": redyed}
