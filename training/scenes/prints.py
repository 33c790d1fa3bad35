"""Bold prints in many colours, such as flowers or triangles, which few of the photographed clothes have."""

from dataclasses import dataclass

import numpy as np

from training.scenes.noise import Array, Rng, blur, bright, grey, grid, lit, log_uniform, pale, pick, smooth

SIDE = 160


@dataclass(frozen=True, eq=False)
class Print:
    """A square of float RGB that can stand in for a garment's cloth."""

    cloth: Array
    plain: bool = False


def _blooms(rng: Rng, size: float, inks: int) -> Array:
    fields = [
        smooth(rng, (SIDE, SIDE), size * rng.uniform(0.6, 1.5), pick(rng, (1, 1, 3))) for _ in range(inks)
    ]
    fields[0] = fields[0] * 0 + rng.uniform(0, 1.2)
    return np.asarray(np.argmax([np.rot90(field, rng.integers(4)) for field in fields], 0))


def _facets(rng: Rng, size: float, inks: int) -> Array:
    x, y = (plane / size for plane in grid((SIDE, SIDE)))
    half = (x % 1 > y % 1).astype(int) * int(rng.random() < 0.7)
    return np.asarray(rng.integers(inks, size=(SIDE, SIDE, 2))[y.astype(int), x.astype(int), half])


def bold_print(rng: Rng) -> Print:
    """Blooms or facets, flat or shaded like a photograph."""
    ground, inks = pick(rng, (grey(rng, 0.02, 0.15), pale(rng), bright(rng))), int(rng.integers(3, 7))
    one = np.array(bright(rng))
    others = [bright(rng) if rng.random() < 0.6 else one * rng.uniform(0.3, 1) for _ in range(inks - 1)]
    size = log_uniform(rng, 8, 30)
    colours = np.array([ground, *others], np.float32)[pick(rng, (_blooms, _blooms, _facets))(rng, size, inks)]
    shading = np.exp(smooth(rng, (SIDE, SIDE), size / 2, pick(rng, (1, 4))) * pick(rng, (0, 0.2, 0.4)))
    return Print(np.clip(blur(lit(colours, shading), 0.6), 0, 1))
