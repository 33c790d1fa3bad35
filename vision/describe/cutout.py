"""Cuts each sock out and turns it to one pose, so that it looks the same however it was laid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.doubt import Code
from sockcheck.vision.find.scene import FoundSock, Region, Scene
from sockcheck.vision.intake.exposure import gain_for, sample_within
from sockcheck.vision.pixels import DECODED_SIDE
from sockcheck.vision.view.plane import transform
from sockcheck.vision.view.view import View

WIDTH, HEIGHT = 96, 144
"""Pixels of a cut-out. The smallest motif on a tile is then about eight across."""
FILL = 0.92
"""The share of the cut-out's height, or width, that the sock takes up."""
DETAIL = 1.5
"""`Cutout.detail` is this many times larger, as knit and logos need it."""
MOST_DECODED_SIDE = 4000
MOST_HIDDEN = 0.1
"""The share of a sock that may be out of sight."""
MOST_HIDDEN_OF_A_TILE = 0.03
"""Less for what lies right on a tile, as look-alikes differ in one motif that a coin can hide."""
CORNERS = np.array([(0, 0), (WIDTH, 0), (WIDTH, HEIGHT), (0, HEIGHT)], np.float32)


@dataclass(frozen=True, eq=False)
class Cutout:
    """A sock with its cuff up and its heel to the left.

    `pixels` is uint8 sRGB, HEIGHT by WIDTH, and `detail` the same picture larger. `mask` is what shows of
    the sock, 0 to 1, and `whole` all of it; `unseen` is where other things lie, or the photo ends.
    `to_view` is the 2 by 3 map from `pixels` to the view. `hidden` has the share of the sock that each
    cause but another sock hides, and `perhaps_hidden` marks where each may.
    """

    sock: FoundSock
    pixels: Array
    detail: Array
    mask: Array
    whole: Array
    unseen: Array
    to_view: Array
    hidden: Mapping[Code, float] = field(default_factory=dict)
    perhaps_hidden: Mapping[Code, Array] = field(default_factory=dict)

    @property
    def obscured(self) -> bool:
        """Whether those causes hide too much of it."""
        return sum(self.hidden.values()) > (MOST_HIDDEN if self.sock.cloth > 0.5 else MOST_HIDDEN_OF_A_TILE)

    @property
    def intact(self) -> float:
        """The chance that nine tenths of the sock show."""
        return 0.0 if self.obscured else self.sock.intact


def _pose(sock: FoundSock, scale: float | None = None) -> Array:
    """The 3 by 3 map from the view to the cut-out, which the sock fills unless a `scale` is given."""
    down = np.array([np.cos(sock.axis), np.sin(sock.axis)])
    cuff, leg, heel, foot, toe = sock.parts
    down *= 1 if (toe + foot - leg - cuff) @ down >= 0 else -1
    right = np.array([down[1], -down[0]])
    right *= 1 if ((cuff + toe) / 2 - heel) @ right >= 0 else -1
    axes = np.stack([right, down])
    turned = sock.outline @ axes.T
    low, high = turned.min(0), turned.max(0)
    scale = scale or FILL * float(np.min((WIDTH, HEIGHT) / np.maximum(high - low, 1)))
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
    view: View,
    pixels: Array,
    sock: FoundSock,
    others: Sequence[Region],
    gain: float = 1.0,
    scale: float | None = None,
) -> Cutout:
    """One sock's cut-out, from the photo's own pixels at any size, so that they are resampled only once."""
    pose = _pose(sock, scale)
    to_view = np.linalg.inv(pose)
    zoom = np.divide(pixels.shape[1::-1], (view.photo.width, view.photo.height))
    corners = (view.to_photo(transform(to_view, CORNERS)) * zoom - 0.5).astype(np.float32)
    # Sampling far apart would alias fine stripes, so sample closely and then average.
    step = np.sqrt(cv2.contourArea(corners) / (WIDTH * HEIGHT))
    oversize = DETAIL * int(np.clip(step / DETAIL + 0.7, 1, 4))
    large = cv2.warpPerspective(
        pixels,
        cv2.getPerspectiveTransform(CORNERS, corners) @ _zoomed(1 / oversize),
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
    whole = _filled([sock.outline], pose)
    mask = np.minimum(whole, 1 - _filled(sock.covered, pose))
    unseen = np.minimum(np.maximum(_filled(near, pose), 1 - _filled([view.frame], pose)), 1 - mask)
    small = cv2.resize(detail, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    return Cutout(sock, small, detail, mask, whole, unseen, to_view[:2])


def sample_round(view: View, socks: Sequence[FoundSock]) -> Array:
    """Some pixels of the socks and of the table right beside them."""
    boxes = np.array([sock.box for sock in socks]) / np.tile([view.width, view.height], 2)
    return sample_within(view.flat.pixels(DECODED_SIDE), boxes)


def length_in_photo(view: View, sock: FoundSock) -> float:
    """The pixels that the photo has for a sock's length, in the direction in which a slant leaves fewest."""
    centre, *steps = view.to_photo(sock.centre + np.array([(0, 0), (1, 0), (0, 1)], float))
    return sock.length * float(np.linalg.svd(np.subtract(steps, centre))[1].min())


def _scale_of_its_like(sock: FoundSock, socks: Sequence[FoundSock]) -> float | None:
    """Tiles are all of one size, so one that is partly hidden is cut out as the nearest whole one is."""
    whole = [other for other in socks if other.intact > 0.5 and other.cloth < 0.5]
    if sock.intact > 0.5 or sock.cloth > 0.5 or not whole:
        return None
    pose = _pose(min(whole, key=lambda other: np.hypot(*(other.centre - sock.centre))))
    return float(np.hypot(*pose[0, :2]))


def cut_outs(view: View, scene: Scene, socks: Sequence[FoundSock]) -> list[Cutout]:
    """The cut-out of each of these socks of the scene."""
    if not socks:
        return []
    length = HEIGHT * FILL * (DETAIL if any(sock.cloth > 0.5 for sock in socks) else 1)
    seen = max(float(np.median([length_in_photo(view, sock) for sock in scene.socks])), 1)
    needed = max(view.photo.width, view.photo.height) * length / seen
    pixels = view.pixels(int(np.clip(needed, DECODED_SIDE, MOST_DECODED_SIDE)))
    others, gain = [*scene.socks, *scene.hands, *scene.heaps], gain_for(sample_round(view, socks))
    return [
        cut_out(view, pixels, sock, others, gain, _scale_of_its_like(sock, scene.socks)) for sock in socks
    ]
