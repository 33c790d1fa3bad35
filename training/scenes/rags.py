"""Photographed cloth, with its true folds and shadows, as things to be found in a wash.

In a game all real cloth is clothes that are no socks, so without these a network takes real folds for that.
"""

from dataclasses import replace

import cv2
import numpy as np

from training.scenes.noise import Rng, blur, grid, lit
from training.scenes.sprite import Sprite
from training.stock import Garment


def cut_from(rng: Rng, sock: Sprite, garment: Garment) -> Sprite:
    """The sock's shape, cut out of the middle of a garment's photo."""
    side = min(garment.photo.shape[:2]) * rng.uniform(0.4, 0.75)
    zoom, (height, width) = min(sock.length / side, 1), sock.alpha.shape
    photo = cv2.resize(garment.photo, None, None, zoom, zoom, cv2.INTER_AREA) / np.float32(255)
    middle = np.argwhere(garment.mask[::8, ::8] >= garment.mask[::8, ::8].max()).mean(0)[::-1] * 8 * zoom
    move = cv2.getRotationMatrix2D(middle.tolist(), rng.normal(0, 40), 1)
    move[:, 2] += np.array([width, height]) / 2 - middle
    colours = cv2.warpAffine(photo, move, (width, height), borderMode=cv2.BORDER_REFLECT)
    light = blur(colours.mean(2), sock.length * 0.2) + 0.03
    deepened = ((colours.mean(2) + 0.03) / light) ** rng.uniform(0, 0.8)
    return replace(sock, colours=np.clip(lit(colours, deepened), 0, 1))


def as_it_lay(garment: Garment, length: float) -> Sprite:
    """A whole garment as small as a sock, with the bed round it, which fades out."""
    zoom = length * 1.2 / max(garment.photo.shape)
    colours, mask = (
        cv2.resize(layer, None, None, zoom, zoom, cv2.INTER_AREA)
        for layer in (garment.photo, np.float32(garment.mask))
    )
    x, y = grid(mask.shape)
    inside = np.minimum(np.minimum(x, x.max() - x), np.minimum(y, y.max() - y)) / (length * 0.08)
    return Sprite(colours / np.float32(255), np.clip(inside + mask, 0, 1), "sock", 0.1, printed=mask)
