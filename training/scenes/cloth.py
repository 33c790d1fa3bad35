"""Photographed cloth, as the print of a sock or as the grain and wrinkles over a drawn one."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from training.scenes.noise import Array, Colour, Rng, grid, over
from training.scenes.prints import Print
from training.stock import Garment


@dataclass(frozen=True)
class Cloth:
    """A garment's cloth, `pixels` of it to a sock's width, turned and shifted, its channels in `order`.

    `tint` multiplies its colours, and `dye` turns one of them into another.
    """

    garment: Garment | Print
    pixels: float
    turn: float
    shift: tuple[float, float]
    order: tuple[int, ...] = (0, 1, 2)
    tint: Colour = (1.0, 1.0, 1.0)
    dye: tuple[Colour, Colour] | None = None

    def colours(self) -> Array:
        """The whole square, as float RGB."""
        square = np.ascontiguousarray(self.garment.cloth[..., self.order] * np.float32(self.tint))
        if self.dye:
            away = np.linalg.norm(square - np.float32(self.dye[0]), axis=2)
            dyed = square + np.subtract(self.dye[1], self.dye[0], dtype=np.float32)
            square = over(square, dyed, np.clip(2 - away / 0.12, 0, 1))
        return np.asarray(np.clip(square, 0, 1))

    def at(self, u: Array, v: Array, unit: float) -> Array:
        """Its colours at these sock coordinates, for a picture of `unit` pixels to a width."""
        zoom = min(unit / self.pixels, 1)
        square = cv2.resize(self.colours(), None, None, zoom, zoom, cv2.INTER_AREA)
        place = (v + self.shift[0] + 1j * (u + self.shift[1])) * np.exp(1j * self.turn) * self.pixels * zoom
        x, y = (np.float32(part + len(square) / 2) for part in (place.real, place.imag))
        return cv2.remap(square, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)

    def shading(self, rng: Rng, shape: Sequence[int], unit: float) -> Array:
        """The gain that some piece of a plain cloth gives, less its buttons and badges."""
        x, y = (plane / unit + rng.normal(0, 2) for plane in grid(shape))
        shade = self.at(y, x, unit)[..., 1] + 0.05
        return np.asarray(np.clip(shade / shade.mean(), 0.82, 1.15))
