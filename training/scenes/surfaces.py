"""What socks are laid on: wood, stone, tablecloths, carpets and rumpled bedding."""

from collections.abc import Sequence

import cv2
import numpy as np

from training.scenes.design import any_motif
from training.scenes.motifs import stamp_motif
from training.scenes.noise import (
    Array,
    Colour,
    Rng,
    blur,
    bright,
    flat,
    grey,
    grid,
    lit,
    log_uniform,
    over,
    pale,
    pick,
    smooth,
    streaks,
    yarn,
)


def glimpse(rng: Rng, shape: Sequence[int], photos: Sequence[Array]) -> Array:
    """Some part of one of the photos, turned anyhow."""
    return _photo(rng, shape, max(shape[:2]) / 3.5, pick(rng, photos))


def _photo(rng: Rng, shape: Sequence[int], size: float, texture: Array) -> Array:
    zoom = max(size / max(texture.shape) * log_uniform(rng, 2, 12), 0.45)
    move = cv2.getRotationMatrix2D((0, 0), pick(rng, (0, 90, rng.uniform(0, 360))), zoom)
    move[:, 2] = rng.uniform(-500, 500, 2)
    picture = cv2.warpAffine(texture, move, (shape[1], shape[0]), borderMode=cv2.BORDER_REFLECT)
    if rng.random() < 0.25:
        picture = picture[..., rng.permutation(3)]
    return np.ascontiguousarray(picture, np.float32) * (rng.uniform(0.7, 1.1) / 255)


def _weathering(rng: Rng, shape: Sequence[int], size: float, texture: Array) -> Array:
    """A gain with a photo's grain and stains, so that a drawn surface cannot be known by its smoothness."""
    shade = _photo(rng, shape, size, texture)[..., 1]
    return np.asarray(
        np.clip(1 + (shade - shade.mean()) / (shade.std() + 0.02) * rng.uniform(0.02, 0.12), 0, 2)
    )


def _busier(rng: Rng, textures: Sequence[Array]) -> Array:
    """The busier of two textures, as most of them are plain wood."""
    return max((pick(rng, textures) for _ in range(2)), key=lambda texture: texture[::16, ::16, 1].std())


def checked(rng: Rng, shape: Sequence[int], size: float) -> Array:
    """Gingham, plaid or stripes."""
    x, y = grid(shape)
    turn, period = rng.uniform(0, np.pi), size * log_uniform(rng, 0.1, 0.9)
    picture = flat(shape, pick(rng, (pale, pale, yarn))(rng))
    for _ in range(pick(rng, (1, 1, 2))):
        ink, duty, opacity = pick(rng, (bright, yarn))(rng), pick(rng, (0, 0, 0.7)), rng.uniform(0.45, 0.7)
        for angle in (turn, turn + np.pi / 2)[: pick(rng, (1, 2, 2, 2))]:
            wave = np.sin((x * float(np.cos(angle)) + y * float(np.sin(angle))) * (2 * np.pi / period))
            picture = over(picture, ink, np.clip((wave - duty) * period / 6 + 0.5, 0, 1) * opacity)
        period *= pick(rng, (0.5, 2))
    return picture


def printed(rng: Rng, shape: Sequence[int], size: float) -> Array:
    """A cloth with dots, flowers or figures all over it."""
    picture = flat(shape, pick(rng, (pale, bright, yarn))(rng))
    step = max(size * log_uniform(rng, 0.2, 1.0), max(shape[:2]) / 18)
    figures = [(pick(rng, (0, any_motif(rng))), bright(rng)) for _ in range(pick(rng, (1, 1, 3)))]
    loose, share = pick(rng, (0, 0.2)), rng.uniform(0.3, 0.95)
    for row, y in enumerate(np.arange(0, shape[0] + step, step)):
        for x in np.arange(row % 2 * step / 2, shape[1] + step, step):
            at = x + rng.normal() * loose * step, y + rng.normal() * loose * step
            stamp_motif(picture, *pick(rng, figures), at, step * share, rng.normal() * loose * 400)
    return picture


def ornate(rng: Rng, shape: Sequence[int], size: float) -> Array:
    """Painted tiles, lace or an oriental rug: a random drawing, mirrored and repeated."""
    side = int(size * rng.uniform(0.25, 1.2)) + 8
    cell, inks = flat((side, side), pick(rng, (pale, pale, yarn))(rng)), [bright(rng), yarn(rng)]
    for ink in inks[: pick(rng, (1, 1, 2))]:
        wave = smooth(rng, cell.shape, side * log_uniform(rng, 0.04, 0.3))
        wave = (wave + wave.T) * 0.7
        cell = over(cell, ink, np.clip(pick(rng, (0.25 - np.abs(wave), wave - 0.6)) * 8, 0, 1))
    if rng.random() < 0.5:
        # A border and a medallion, with bare ground between them.
        x, y = grid(cell.shape)
        border, medallion = (
            np.minimum(x, y) < side * rng.uniform(0.1, 0.3),
            np.hypot(side - x, side - y) < side * rng.uniform(0.2, 0.6),
        )
        cell = over(flat(cell.shape, pale(rng)), cell, border | medallion)
    cell[: int(side * pick(rng, (0, 0.04, 0.15)))] = inks[0]
    move = cv2.getRotationMatrix2D((0, 0), pick(rng, (0, rng.uniform(0, 90))), 1)
    return cv2.warpAffine(cell, move, (shape[1], shape[0]), borderMode=cv2.BORDER_REFLECT)


def paving(rng: Rng, shape: Sequence[int], size: float) -> Array:
    """Stones or patchwork, with cells about as large as socks."""
    seeds = np.ones(shape[:2], np.uint8)
    count = int(seeds.size / (size * rng.uniform(0.35, 1.0)) ** 2) + 2
    seeds.flat[rng.integers(seeds.size, size=count)] = 0
    cells = cv2.distanceTransformWithLabels(seeds, cv2.DIST_L2, 5)[1].astype(np.float32)
    x, y = (plane + smooth(rng, shape, size * 0.5) * size * rng.uniform(0, 0.1) for plane in grid(shape))
    squeeze = rng.uniform(0.6, 1)
    cells = cv2.remap(cells, x * squeeze, y, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REFLECT)
    # Blurring the joints fills in where they meet, which rounds the stones.
    joints = blur((cv2.Laplacian(cells, -1) != 0).astype(np.float32), size * rng.uniform(0.01, 0.06))
    joints /= np.percentile(joints, rng.uniform(80, 95)) + 1e-3
    shades = rng.normal(1, rng.uniform(0.02, 0.15), count + 1)[cells.astype(int)]
    stone = pick(rng, (yarn(rng), grey(rng, 0.1, 0.6), grey(rng, 0.1, 0.3)))
    stones = lit(mottled(rng, shape, size, stone), shades * (1 - np.minimum(joints, 1) * rng.uniform(0, 0.4)))
    red, green, blue = np.clip(np.array(stone) * rng.uniform(0.4, 2.2) + rng.normal(0, 0.03, 3), 0, 1)
    mortar = mottled(rng, shape, size, pick(rng, (yarn(rng), (red, green, blue), (red, green, blue))))
    return over(stones, mortar, np.clip((joints - 1) * 4 + 0.5, 0, 1))


def wood(rng: Rng, shape: Sequence[int], size: float) -> Array:
    """Planed wood, from pine to walnut."""
    value = rng.uniform(0.3, 0.88)
    grain = streaks(rng, shape, size * 0.012 + 1, 40) * 0.04 + smooth(rng, shape, size * 0.3, 6) * 0.035
    return lit(
        flat(shape, (value, value * rng.uniform(0.68, 0.78), value * rng.uniform(0.4, 0.5))), 1 + grain
    )


def mottled(rng: Rng, shape: Sequence[int], size: float, colour: Colour) -> Array:
    """One colour, from smooth laminate to fleece, carpet and granite."""
    gain = 1 + smooth(rng, shape, size * rng.uniform(0.3, 1.5)) * rng.uniform(0, 0.025)
    rough = pick(rng, (0.005, 0.03, 0.06, 0.16))
    for grain in (0.015, 0.04, 0.1):
        gain += smooth(rng, shape, size * grain * rng.uniform(0.6, 1.5)) * rough * rng.random() ** 2
    return lit(flat(shape, colour), gain)


def rumple(rng: Rng, picture: Array, size: float, depth: float) -> Array:
    """Folds in cloth: about 0.1 for a smoothed sheet, 1 for a heaped duvet."""
    height, creases = np.zeros((2, *picture.shape[:2]), np.float32)
    for grain in (0.7, 0.3, 0.1):
        wave = streaks(rng, picture.shape, size * grain * rng.uniform(0.6, 1.6), rng.uniform(2, 6))
        where = np.clip(smooth(rng, picture.shape, size * 1.5) + 0.5, 0, 1)
        height += np.sqrt(np.abs(wave) + 0.03) * grain * where * pick(rng, (1, 1, -1))
        creases += np.exp(-np.abs(wave) * rng.uniform(4, 12)) * where * grain * rng.uniform(0, 1.2)
    slope = np.gradient(blur(height, size * 0.012), axis=int(rng.integers(2))) * size * 0.25
    gain = 1 + np.tanh(slope * depth * 1.5) * 0.4 + (height - height.max()) * depth * 0.18
    return lit(picture, gain * np.exp(-creases * depth**2))


def surface(
    rng: Rng, shape: Sequence[int], size: float, textures: Sequence[Array] = (), like: Colour | None = None
) -> Array:
    """A random surface for socks `size` pixels long, close to the colour `like` if that is given."""
    kind = rng.random()
    if like:
        tint = np.clip(np.array(like) * rng.uniform(0.76, 1.05) + rng.normal(0, 0.012, 3), 0, 1)
        picture = mottled(rng, shape, size, (tint[0], tint[1], tint[2]))
    elif kind < 0.4:
        picture = _photo(rng, shape, size, _busier(rng, textures)) if textures else wood(rng, shape, size)
    elif kind < 0.82:
        picture = pick(rng, (checked, checked, printed, *[ornate] * 3, *[paving] * 3))(rng, shape, size)
        if textures and rng.random() < 0.4:
            picture = lit(picture, _weathering(rng, shape, size, pick(rng, textures)))
    else:
        picture = mottled(rng, shape, size, yarn(rng))
    if rng.random() < (0.7 if like else 0.2):
        picture = rumple(rng, picture, size, log_uniform(rng, 0.08, 0.6))
    return picture


def with_surroundings(
    rng: Rng, picture: Array, size: float, textures: Sequence[Array], views: Sequence[Array]
) -> Array:
    """The surface with its edge in view, and beyond it the floor, a heaped duvet or one of the `views`."""
    x, y = grid(picture.shape)
    turn, bedding = rng.uniform(0, 2 * np.pi), rng.random() < 0.65
    beyond = (x - x.mean()) * float(np.cos(turn)) + (y - y.mean()) * float(np.sin(turn))
    beyond -= max(picture.shape) * rng.uniform(0.1, 0.45)
    other = picture if bedding and rng.random() < 0.6 else surface(rng, picture.shape, size, textures)
    if views and rng.random() < 0.3:
        other = glimpse(rng, picture.shape, views)
    elif bedding:
        beyond += smooth(rng, picture.shape, size * 0.9) * size * 0.15
        other = rumple(rng, other, size * rng.uniform(0.5, 1.2), rng.uniform(0.6, 1.6))
    picture = over(picture, other, np.clip(beyond, 0, 1))
    return lit(picture, 1 - np.exp(-np.abs(beyond) / (size * rng.uniform(0.02, 0.12))) * rng.uniform(0, 0.7))
