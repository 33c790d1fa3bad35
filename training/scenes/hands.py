"""Hands on the end of bare or sleeved arms."""

import cv2
import numpy as np

from training.scenes.noise import Array, Colour, Rng, blur, flat, grid, lit, over, pick, smooth, yarn
from training.scenes.sprite import Sprite
from training.scenes.surfaces import checked, rumple

SKINS = np.array(
    [(0.98, 0.84, 0.76), (0.9, 0.68, 0.56), (0.76, 0.55, 0.39), (0.52, 0.35, 0.24), (0.3, 0.2, 0.15)]
)


def real_arm(rng: Rng, photo: Array, reach: float = 3.0) -> Sprite:
    """As `arm`, with a hand of about 140 pixels from a photo on green; in any skin tone, bare or sleeved."""
    upright = np.rot90(photo).astype(np.float32) / 255
    skin = blur(upright[..., 0] - upright[..., 1], 1.2) > 12 / 255
    blobs = cv2.connectedComponents(skin.view(np.uint8))[1]
    alpha = np.clip(blur(np.float32(blobs == np.bincount(blobs[skin]).argmax()), 1.5) * 4 - 2, 0, 1)
    own = np.average(upright.reshape(-1, 3), 0, alpha.ravel())
    colours = upright * np.float32(pick(rng, (own * rng.uniform(0.9, 1.5), _skin(rng), _skin(rng))) / own)
    # The forearm is stretched to the length that is asked for.
    top, wrist = np.flatnonzero(alpha.max(1))[0], len(alpha) - 60
    rows = np.concatenate(
        [np.arange(max(top - 14, 0), wrist), np.linspace(wrist, len(alpha) - 4, int(reach * 140))]
    )
    colours, alpha = colours[rows.astype(int)], alpha[rows.astype(int)]
    if rng.random() < 0.4:
        sleeve = cv2.dilate(alpha, np.ones((1, 15))) * (grid(alpha.shape)[1] > rng.uniform(170, 330))
        colours = over(colours, rumple(rng, flat(alpha.shape, yarn(rng)), 90, 0.4), sleeve)
        alpha = np.maximum(alpha, sleeve)
    return Sprite(np.clip(colours, 0, 1), alpha, "hand", 9)


def _skin(rng: Rng) -> Colour:
    tone = rng.uniform(0, len(SKINS) - 1)
    red, green, blue = (float(np.interp(tone, range(len(SKINS)), channel)) for channel in SKINS.T)
    return red, green * rng.uniform(0.94, 1.04), blue * rng.uniform(0.92, 1.08)


def arm(rng: Rng, hand: float, reach: float = 3.0) -> Sprite:
    """A hand `hand` pixels long, fingers up, on an arm that runs `reach` hands down the picture."""
    shape = int(hand * (reach + 1.15)), int(hand * 1.3)
    height = np.zeros(shape, np.float32)
    x, y = grid(shape)
    x, y = x / hand - 0.65, y / hand - 1.1

    def limb(start: Array, end: Array, thin: float, thick: float) -> None:
        left, top = np.maximum((np.minimum(start, end) - thick + (0.65, 1.1)) * hand - 1, 0).astype(int)
        right, bottom = ((np.maximum(start, end) + thick + (0.65, 1.1)) * hand + 2).astype(int)
        window = np.s_[top:bottom, left:right]
        dx, dy, (ax, ay) = x[window] - start[0], y[window] - start[1], end - start
        t = np.clip((dx * ax + dy * ay) / (ax * ax + ay * ay + 1e-6), 0, 1)
        square = (thin + (thick - thin) * t) ** 2 - (dx - t * ax) ** 2 - (dy - t * ay) ** 2
        height[window] = np.maximum(height[window], np.sqrt(np.maximum(square, 0)))

    limb(np.array([0, 0]), np.array([rng.normal(0, 0.1), reach]), 0.15, rng.uniform(0.22, 0.3))
    limb(np.array([0, -0.18]), np.array([0, -0.36]), 0.19, 0.225)
    spread, curl = rng.uniform(0.02, 0.26), pick(rng, (1.0, 1.0, 0.7, 0.35))
    for finger, length in enumerate((0.42, 0.47, 0.44, 0.34)):
        root, lean = np.array([(finger - 1.5) * 0.11, -0.5]), (finger - 1.5) * spread + rng.normal(0, 0.04)
        length *= curl if rng.random() < 0.85 else 1
        limb(root + length * np.array([np.sin(lean), -np.cos(lean)]), root, 0.045, 0.06)
    lean = rng.uniform(0.3, 1.1)
    limb(
        np.array([-0.12 - 0.42 * np.sin(lean), -0.15 - 0.42 * np.cos(lean)]),
        np.array([-0.12, -0.15]),
        0.05,
        0.09,
    )

    colours = flat(shape, _skin(rng))
    if rng.random() < 0.55:
        wrist = pick(rng, (0.1, rng.uniform(0.1, 1.5)))
        sleeve = (y > wrist) * cv2.dilate(height, np.ones((1, int(hand * 0.1) + 1), np.uint8))
        cloth = checked(rng, shape, hand * 0.6) if rng.random() < 0.3 else flat(shape, yarn(rng))
        colours = over(colours, rumple(rng, cloth, hand * 0.6, 0.4), sleeve > 0)
        height = np.maximum(height, sleeve)
    slope = np.gradient(blur(height, hand * 0.012) * hand, axis=1) * rng.normal(0, 0.6)
    gain = 0.97 - np.exp(-height * 22) * rng.uniform(0.05, 0.4) + np.tanh(slope) * 0.16
    gain += smooth(rng, shape, hand * 0.12) * 0.02
    return Sprite(lit(colours, gain), blur((height > 0).astype(np.float32), 0.6), "hand", hand * 0.07)
