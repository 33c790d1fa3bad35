"""A table being laid: the picture so far, and what is on top at every pixel."""

import cv2
import numpy as np

from training.scenes.noise import Array, Rng, blur, lit, over
from training.scenes.sprite import Placed

HAND, HEAP = -1, -2
"""Owners other than socks, which count from 1; 0 is the table and clutter."""


class Stage:
    """Lays sprites on a surface, with their shadows, and keeps the labels in step.

    `beneath` is where one sock lies over another, and `outlines` holds each sock's, hidden part and all.
    `lumpy` things cast longer and deeper shadows.
    """

    def __init__(self, rng: Rng, surface: Array, fabric: bool = False, lumpy: bool = False) -> None:
        self.fabric = fabric
        self.picture = surface.copy()
        self.owners = np.zeros(surface.shape[:2], np.int16)
        self.parts = np.zeros(surface.shape[:2], np.uint8)
        self.spots = np.zeros(surface.shape[:2], np.uint8)
        self.beneath = np.zeros(surface.shape[:2], np.uint8)
        self.outlines: list[Array] = []
        self._areas: list[float] = []
        self._tucked: list[float] = []
        self._shadow_shift = rng.normal(0, 1.0 if lumpy else 0.6, 2)
        self._shadow_depth = max(rng.uniform(-0.2, 0.6), 0) + 0.25 * lumpy  # Even light casts none.
        self._shadow_softness = rng.uniform(0.3, 1.1)

    @property
    def socks(self) -> int:
        """How many have been laid, heaps aside."""
        return len(self.outlines)

    def hidden(self) -> Array:
        """The share of each sock that lies under something or in a fold, of what is within the picture."""
        seen = np.bincount(self.owners[self.owners > 0], minlength=self.socks + 1)[1:]
        return np.asarray(np.clip(1 - seen * (1 - np.array(self._tucked)) / np.maximum(self._areas, 1), 0, 1))

    def lay(self, placed: Placed, in_heap: bool = False) -> int:
        """Lay one sprite on top of the rest, and return the owner that its pixels got."""
        sprite, lift = placed.sprite, placed.sprite.lift * placed.scale
        owner = {"hand": HAND, "clutter": 0, "sock": HEAP if in_heap else self.socks + 1}[sprite.kind]
        outline, margin = placed.outline, lift * 4 + 3
        if owner > 0:
            self.outlines.append(outline)
            self._areas.append(0)
            self._tucked.append(sprite.tucked)
        left, top = np.maximum(outline.min(0) - margin, 0).astype(int)
        right, bottom = np.minimum(outline.max(0) + margin, self.owners.shape[::-1]).astype(int)
        if right <= left or bottom <= top:
            return owner
        window, extent = np.s_[top:bottom, left:right], (right - left, bottom - top)
        shift = np.array([placed.x - left, placed.y - top]) - placed.linear @ sprite.alpha.shape[::-1] / 2
        move = np.column_stack([placed.linear, shift])

        def laid(layer: Array) -> Array:
            # Shrinking by sampling alone would alias.
            soft = blur(layer, 0.36 / placed.scale) if placed.scale < 0.8 else layer
            return cv2.warpAffine(soft, move, extent, borderMode=cv2.BORDER_REPLICATE)

        alpha = cv2.warpAffine(sprite.alpha, move, extent)
        cast = cv2.warpAffine(alpha, np.column_stack([np.eye(2), self._shadow_shift * lift]), extent)
        shaded = lit(self.picture[window], 1 - blur(cast, lift * self._shadow_softness) * self._shadow_depth)
        self.picture[window] = over(shaded, laid(sprite.colours), alpha)
        covered = alpha > 0.5
        if sprite.printed is not None and owner > 0:
            self.owners[window][covered] = self.beneath[window][covered] = 0
            covered = cv2.warpAffine(sprite.printed, move, extent) > 0.5
        self.beneath[window][covered] = (owner > 0) & (self.owners[window][covered] > 0)
        self.owners[window][covered] = owner
        if owner > 0:
            self._areas[-1] = covered.sum()
        for labels, layer in ((self.parts, sprite.parts), (self.spots, sprite.spot)):
            known = layer is not None and owner > 0
            values = (
                cv2.warpAffine(np.asarray(layer), move, extent, flags=cv2.INTER_NEAREST) if known else None
            )
            labels[window][covered] = 0 if values is None else values[covered]
        return owner

    def tilt(self, view: Array, extent: tuple[int, int]) -> None:
        """See the table through a homography, in a picture of `extent` (width, height)."""
        self.picture = cv2.warpPerspective(self.picture, view, extent, borderMode=cv2.BORDER_REPLICATE)
        hidden = self.hidden()
        self.owners, self.parts, self.spots, self.beneath = (
            cv2.warpPerspective(labels, view, extent, flags=cv2.INTER_NEAREST)
            for labels in (self.owners, self.parts, self.spots, self.beneath)
        )
        self.outlines = [cv2.perspectiveTransform(outline[None], view)[0] for outline in self.outlines]
        self._areas = np.bincount(self.owners[self.owners > 0], minlength=self.socks + 1)[1:].tolist()
        self._tucked = hidden.tolist()
