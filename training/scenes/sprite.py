"""A cut-out that can be laid on a table, and where it is laid."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import cv2
import numpy as np

from training.scenes.noise import Array, Colour, Rng, blur, grid, lit, over, pick, smooth


@dataclass(frozen=True)
class Sprite:
    """Colours (H, W, 3) and opacity (H, W). `lift` is its thickness in pixels, for the shadow it casts.

    Socks also carry their part labels, and `spot`: where they differ from the design they were
    drawn against. `tucked` is the share of a sock that a fold hides.
    A sock on a card has its own opacity `printed`.
    """

    colours: Array
    alpha: Array
    kind: Literal["sock", "hand", "clutter"]
    lift: float
    parts: Array | None = None
    spot: Array | None = None
    tucked: float = 0.0
    printed: Array | None = None

    @cached_property
    def outline(self) -> Array:
        """Points on its edge, measured from the middle of the picture."""
        edges, _ = cv2.findContours(
            (self.alpha > 0.5).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
        )
        return np.concatenate(edges)[:, 0] - np.array(self.alpha.shape[::-1]) / 2

    @cached_property
    def length(self) -> float:
        """The longest way across it, in pixels."""
        return 2 * float(cv2.minEnclosingCircle(self.outline.astype(np.float32))[1])


def cut_out(rgba: Array) -> Sprite:
    """A cardboard sock from a uint8 RGBA picture, with no part labels."""
    picture = np.pad(rgba, ((2, 2), (2, 2), (0, 0))).astype(np.float32) / 255
    return Sprite(picture[..., :3].copy(), picture[..., 3].copy(), "sock", max(rgba.shape) * 0.008)


def on_card(sprite: Sprite, paper: Colour, margin: int) -> Sprite:
    """The same tile, printed on a card with straight edges."""
    left, top, width, height = cv2.boundingRect((sprite.alpha > 0.5).view(np.uint8))

    def framed(layer: Array) -> Array:
        return np.pad(
            layer[top : top + height, left : left + width],
            [(margin + 1,) * 2] * 2 + [(0, 0)] * (layer.ndim - 2),
        )

    colours, printed = framed(sprite.colours), framed(sprite.alpha)
    card = np.pad(np.ones_like(printed)[1:-1, 1:-1], 1)
    colours = over(np.full_like(colours, paper), colours, printed)
    parts = None if sprite.parts is None else framed(sprite.parts)
    return Sprite(colours, card, "sock", sprite.lift / 2, parts, printed=printed)


def remapped(sprite: Sprite, x: Array, y: Array) -> Sprite:
    """The sprite whose pixels come from those places."""

    def moved(layer: Array | None, flags: int = cv2.INTER_NEAREST) -> Array | None:
        return None if layer is None else cv2.remap(layer, x, y, flags)

    colours = cv2.remap(sprite.colours, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    alpha = cv2.remap(sprite.alpha, x, y, cv2.INTER_LINEAR)
    return replace(sprite, colours=colours, alpha=alpha, parts=moved(sprite.parts), spot=moved(sprite.spot))


def trimmed(sprite: Sprite) -> Sprite:
    """Without the empty margin that bending leaves."""
    left, top, width, height = cv2.boundingRect((sprite.alpha > 0).view(np.uint8))
    x, y = grid((height + 4, width + 4))
    return remapped(sprite, x + (left - 2), y + (top - 2))


def bent(rng: Rng, sprite: Sprite, strength: float = 1.0) -> Sprite:
    """The same piece of cloth, pushed into another curve."""
    margin = int(sprite.length * 0.1 * strength) + 1
    x, y = (plane - margin for plane in grid(np.add(sprite.alpha.shape, 2 * margin)))
    reach = sprite.length * 0.035 * strength
    return remapped(sprite, *(plane + smooth(rng, x.shape, sprite.length * 0.9) * reach for plane in (x, y)))


def folded(rng: Rng, sprite: Sprite) -> Sprite:
    """A sock with one end turned back over itself."""
    x, y = grid(sprite.alpha.shape)
    rows = np.flatnonzero(sprite.alpha.max(1) > 0.5)
    side, share, lean = pick(rng, (1, -1)), rng.uniform(0.1, 0.33), rng.normal(0, 0.3)
    row = int(rows[::side][0] + side * share * len(rows))
    column, (nx, ny) = (
        np.average(x[row], weights=sprite.alpha[row] + 1e-6),
        (np.sin(lean), side * np.cos(lean)),
    )
    away = np.float32((x - column) * nx + (y - row) * ny)
    flap = remapped(sprite, np.float32(x - 2 * away * nx), np.float32(y - 2 * away * ny))
    kept = np.clip(away + 0.5, 0, 1)
    on_top = flap.alpha * kept
    shaded = lit(sprite.colours, 1 - blur(on_top, sprite.lift + 0.5) * 0.5)
    alpha = np.maximum(sprite.alpha * kept, on_top)
    parts, spot = (
        None if own is None or turned is None else np.where(on_top > 0.5, turned, own)
        for own, turned in ((sprite.parts, flap.parts), (sprite.spot, flap.spot))
    )
    tucked = 1 - float(alpha.sum() / sprite.alpha.sum())
    return Sprite(over(shaded, flap.colours, on_top), alpha, "sock", sprite.lift, parts, spot, tucked)


@dataclass(frozen=True)
class Placed:
    """A sprite with its middle at (x, y), turned clockwise in radians after any flip."""

    sprite: Sprite
    x: float = 0.0
    y: float = 0.0
    turn: float = 0.0
    scale: float = 1.0
    flipped: bool = False

    @property
    def linear(self) -> Array:
        """The 2 by 2 map from the sprite's pixels to the table's."""
        sin, cos = np.sin(self.turn), np.cos(self.turn)
        return np.asarray(np.array([[cos, -sin], [sin, cos]]) * [-1 if self.flipped else 1, 1] * self.scale)

    @property
    def outline(self) -> Array:
        """Points on its edge, on the table."""
        return np.asarray(self.sprite.outline @ self.linear.T + (self.x, self.y))

    def moved(self, dx: float, dy: float) -> "Placed":
        """The same, shifted."""
        return replace(self, x=self.x + float(dx), y=self.y + float(dy))


def slide(fixed: Array, moving: Array, direction: float, gap: float) -> Array:
    """The shift along a direction that leaves outline `moving` a gap beyond `fixed`; below 0 they overlap."""
    along = np.array([np.cos(direction), np.sin(direction)])
    across = np.array([-along[1], along[0]])
    lanes = [np.floor(points @ across / 4).astype(int) for points in (fixed, moving)]
    first, last = min(lane.min() for lane in lanes), max(lane.max() for lane in lanes)
    front, back = np.full(last - first + 1, -np.inf), np.full(last - first + 1, np.inf)
    np.maximum.at(front, lanes[0] - first, fixed @ along)
    np.minimum.at(back, lanes[1] - first, moving @ along)
    touch = (front - back).max()
    return np.asarray(along * ((touch if np.isfinite(touch) else 0) + gap))
