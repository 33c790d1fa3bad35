"""Where two pictures of one table differ, once flicker, exposure and noise are taken out."""

import cv2
import numpy as np
from numpy.typing import NDArray

from sockcheck.vision.intake import Pixels

Small = NDArray[np.float32]
"""A reduced picture, (h, w, 3), in levels of 255."""
Mask = NDArray[np.bool_]

# Levels added before dividing, so that noise in the dark gives no wild ratios.
FLOOR = 8.0
# A cell differs when a channel is off by more than these together: levels, a share of its own level
# (tone curves), and a share of the contrast around it (a camera arm that trembles by a pixel).
NOISE_LEVELS = 9.0
LEVEL_SHARE = 0.04
EDGE_SHARE = 0.2
# Exposure is no pure factor, so this share of the levels by which it shifted is allowed on top.
EXPOSURE_SHARE = 0.6
# The most that a flicker band, or a lamp or soft shadow on part of the table, changes the light there.
BAND_GAIN = 1.35
PATCH_GAIN = 1.15
# No camera's exposure jumps by more. Beyond it the lamp is off, or the picture is of something else.
MOST_GAIN = 2.5
# In poor light, a cell must be off by this many times the typical cell's error.
NOISE_FACTOR = 5.0
# Cells that must differ within a 3 x 3 square. A lone one is a glint or a hot pixel.
MIN_CELLS = 3
# A step of this share in brightness, between a cell and those round it, is an edge that has come or gone.
EDGE_STEP = 0.08
# The share of the changed cells that have such a step. It is mostly over 0.5 for arms.
MOST_EDGES_OF_LIGHT = 0.2
BURNT_OUT = 245

_SQUARE = np.ones((3, 3), np.uint8)


def reduced(pixels: Pixels, side: int) -> Small:
    """The picture with `side` cells along its long side, each the mean of up to 36 of its pixels."""
    height, width = pixels.shape[:2]
    scale = side / max(height, width)
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    # Averaging every pixel would cost as much as decoding the frame.
    sampled = cv2.resize(pixels, (size[0] * 3, size[1] * 3), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(sampled, size, interpolation=cv2.INTER_AREA).astype(np.float32)


def differing(now: Small, before: Small) -> Mask:
    """The cells, (h, w), that show something else than before."""
    step = max(1, now.shape[1] // 24)
    # A rolling shutter turns a lamp's flicker into bands, so each row has a gain of its own.
    rows = _median((now[:, ::step] + FLOOR) / (before[:, ::step] + FLOOR), axis=1)
    overall = _median(rows, axis=0)
    if np.abs(np.log(overall)).max() > np.log(MOST_GAIN):
        return np.ones(now.shape[:2], bool)
    gain = np.repeat(rows.clip(overall / BAND_GAIN, overall * BAND_GAIN), now.shape[1], axis=1)
    # A still table ends here, which keeps watching it cheap.
    if np.count_nonzero(_error(now, before, gain) > NOISE_LEVELS) < MIN_CELLS:
        return np.zeros(now.shape[:2], bool)
    exposure = np.abs(gain - 1) * (float(before[::4, ::4].mean()) * EXPOSURE_SHARE)
    contrast = cv2.morphologyEx(before, cv2.MORPH_GRADIENT, _SQUARE)
    allowed = NOISE_LEVELS + LEVEL_SHARE * before + EDGE_SHARE * contrast + exposure
    if not _clusters(_error(now, before, gain) > allowed).any():
        return np.zeros(now.shape[:2], bool)
    error = _error(now, before, gain * _uneven_gain(now, before, gain))
    return _clusters(error > np.maximum(allowed, NOISE_FACTOR * np.median(error[::4, ::4])))


def is_only_light(now: Small, before: Small, changed: Mask) -> bool:
    """Whether cells that differ were only lit differently. A thing that moves takes its edges along."""
    # Where white has burnt out, how much the light rose does not show.
    changed = changed & (np.maximum(now, before).max(axis=2) < BURNT_OUT)
    gain = np.log((now + FLOOR) / (before + FLOOR))
    if abs(np.median(gain[::4, ::4])) > np.log(BAND_GAIN):
        # No arm changes most of the picture at once, and the noise in so deep a dip would pass for edges.
        return True
    # A lamp that switches on and off gives sharp bands, along the rows or, turned, down the columns.
    for axis in (1, 0):
        gain -= _median(gain.mean(axis=2, keepdims=True), axis)
    steps = np.abs(gain - cv2.GaussianBlur(gain, (0, 0), 1)).max(axis=2)
    return bool((steps[changed] > EDGE_STEP).sum() <= MOST_EDGES_OF_LIGHT * changed.sum())


def grown(mask: Mask, cells: int) -> Mask:
    return cv2.dilate(mask.view(np.uint8), _SQUARE, iterations=cells) > 0


def resized(mask: Mask, shape: tuple[int, ...]) -> Mask:
    return cv2.resize(mask.view(np.uint8), shape[1::-1], interpolation=cv2.INTER_NEAREST) > 0


def _median(values: Small, axis: int) -> Small:
    middle = values.shape[axis] // 2
    median: Small = np.sort(values, axis=axis).take([middle], axis=axis)
    return median


def _error(now: Small, before: Small, gain: Small) -> Small:
    """Both are clipped where either could have been, as white stays white when the exposure rises."""
    ceiling = np.minimum(gain, 1) * (255 + FLOOR)
    error: Small = np.abs(np.minimum(now + FLOOR, ceiling) - np.minimum((before + FLOOR) * gain, ceiling))
    return error


def _uneven_gain(now: Small, before: Small, gain: Small) -> Small:
    """What is left of the change in light when it is smooth: one lamp of two, or bands on their side."""
    ratio = (now + FLOOR) / ((before + FLOOR) * gain)
    coarse = cv2.resize(ratio, (40, 40), interpolation=cv2.INTER_NEAREST)
    smooth = cv2.resize(cv2.medianBlur(coarse, 5), now.shape[1::-1], interpolation=cv2.INTER_LINEAR)
    return np.asarray(smooth.clip(1 / PATCH_GAIN, PATCH_GAIN), np.float32)


def _clusters(channels: Mask) -> Mask:
    cells = channels[..., 0] | channels[..., 1] | channels[..., 2]
    return cells & (cv2.boxFilter(cells.view(np.uint8), -1, (3, 3), normalize=False) >= MIN_CELLS)
