"""Cuts each sock out and turns it to one pose, so that it looks the same however it was laid."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.scene import FoundSock, Region, Scene, usual_length
from sockcheck.vision.find.sight import DECODED_SIDE
from sockcheck.vision.intake import Photo
from sockcheck.vision.intake.exposure import gain_for, sample_within

WIDTH, HEIGHT = 96, 144
"""Pixels of a cut-out. The smallest motif on a tile is then about eight across."""
FILL = 0.92
"""The share of the cut-out's height, or width, that the sock takes up."""
DETAIL = 1.5
"""`Look.detail` is this many times larger, as knit and logos need it."""
MOST_DECODED_SIDE = 4000


@dataclass(frozen=True, eq=False)
class Look:
    """A sock with its cuff up and its heel to the left.

    `pixels` is uint8 sRGB, HEIGHT by WIDTH, and `detail` the same picture larger. `mask` is what shows of
    the sock, 0 to 1, and `whole` all of it; `unseen` is where other things lie, or the photo ends.
    `to_photo` is the 2 by 3 map from `pixels` to the photo.
    """

    sock: FoundSock
    pixels: Array
    detail: Array
    mask: Array
    whole: Array
    unseen: Array
    to_photo: Array


def _pose(sock: FoundSock) -> Array:
    """The 3 by 3 map from the photo to the cut-out."""
    moments = cv2.moments(sock.outline)
    turn = np.arctan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"]) / 2
    down = np.array([np.cos(turn), np.sin(turn)])
    cuff, leg, heel, foot, toe = sock.parts
    down *= 1 if (toe + foot - leg - cuff) @ down >= 0 else -1
    right = np.array([down[1], -down[0]])
    right *= 1 if ((cuff + toe) / 2 - heel) @ right >= 0 else -1
    axes = np.stack([right, down])
    turned = sock.outline @ axes.T
    low, high = turned.min(0), turned.max(0)
    scale = FILL * float(np.min((WIDTH, HEIGHT) / np.maximum(high - low, 1)))
    pose = np.eye(3)
    pose[:2, :2] = axes * scale
    pose[:2, 2] = np.array([WIDTH - 1, HEIGHT - 1]) / 2 - (low + high) / 2 * scale
    return pose


def _filled(outlines: Sequence[Array], pose: Array) -> Array:
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    for outline in outlines:
        points = np.round((outline @ pose[:2, :2].T + pose[:2, 2]) * 8).astype(np.int32)
        cv2.fillPoly(mask, [points], 255, cv2.LINE_8, shift=3)
    return cv2.blur(mask, (3, 3)).astype(np.float32) / 255


def _zoomed(factor: float) -> Array:
    """The map from a picture's pixel centres to those of the same picture `factor` times larger."""
    return np.array([[factor, 0, (factor - 1) / 2], [0, factor, (factor - 1) / 2], [0, 0, 1]])


def cut_out(
    pixels: Array, size: tuple[int, int], sock: FoundSock, others: list[Region], gain: float = 1.0
) -> Look:
    """One sock's look, from the pixels, at any scale, of a photo whose full size is `size` (w, h)."""
    pose = _pose(sock)
    to_photo = np.linalg.inv(pose)
    to_pixels = np.diag([pixels.shape[1] / size[0], pixels.shape[0] / size[1], 1]) @ to_photo
    to_pixels[:2, 2] -= 0.5
    # Sampling far apart would alias fine stripes, so sample closely and then average.
    oversize = DETAIL * int(np.clip(np.hypot(*to_pixels[0, :2]) / DETAIL + 0.7, 1, 4))
    large = cv2.warpAffine(
        pixels,
        (to_pixels @ _zoomed(1 / oversize))[:2],
        (int(WIDTH * oversize), int(HEIGHT * oversize)),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    detail = cv2.resize(large, (int(WIDTH * DETAIL), int(HEIGHT * DETAIL)), interpolation=cv2.INTER_AREA)
    detail = cv2.convertScaleAbs(detail, alpha=gain)
    near = [
        other.outline
        for other in others
        if other is not sock and np.hypot(*(other.centre - sock.centre)) < (other.length + sock.length) * 0.7
    ]
    frame = np.array([(0, 0), (size[0], 0), size, (0, size[1])], np.float32)
    whole = _filled([sock.outline], pose)
    mask = np.minimum(whole, 1 - _filled(sock.covered, pose))
    unseen = np.minimum(np.maximum(_filled(near, pose), 1 - _filled([frame], pose)), 1 - mask)
    small = cv2.resize(detail, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    return Look(sock, small, detail, mask, whole, unseen, to_photo[:2])


def sample_round(photo: Photo, socks: list[FoundSock]) -> Array:
    """Some pixels of the socks and of the table right beside them."""
    boxes = np.array([sock.box for sock in socks]) / np.tile([photo.width, photo.height], 2)
    return sample_within(photo.pixels(DECODED_SIDE), boxes)


def describe(photo: Photo, scene: Scene, socks: list[FoundSock]) -> list[Look]:
    """The look of each of these socks of the scene."""
    if not socks:
        return []
    length = HEIGHT * FILL * (DETAIL if any(sock.fabric > 0.5 for sock in socks) else 1)
    needed = max(photo.width, photo.height) * length / usual_length(socks)
    pixels = photo.pixels(int(np.clip(needed, DECODED_SIDE, MOST_DECODED_SIDE)))
    others, gain = [*scene.socks, *scene.hands, *scene.heaps], gain_for(sample_round(photo, socks))
    return [cut_out(pixels, (photo.width, photo.height), sock, others, gain) for sock in socks]
