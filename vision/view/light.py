"""The light across the table, as the table itself shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.scene import Region, Scene, usual_length
from sockcheck.vision.pixels import DECODED_SIDE, resized
from sockcheck.vision.view.view import View
from sockcheck.vision.view.white import WARM

SOCK_CELLS, MOST_CELLS = 24, 400
"""Cells along a sock in the map of the light, and at most along the whole map."""
SHADOW = 5
"""Cells across the brush that widens each thing, so that its own shadow is not taken for the room's light."""
REACH = 1.3
"""Sock lengths round a sock within which the table speaks for the light on it."""
TURNS, FINER_TURNS = np.linspace(0, np.pi, 12, endpoint=False), np.radians(np.arange(-9, 10, 3))
"""The directions in which the light may change, and the steps by which the best is then refined."""
PATTERN = 7
"""Cells over which the table's own pattern is averaged away, to find that direction."""
WARMTH_PRICE = 0.005
TABLE_BLACK_LEVEL = 6
"""Added to each level before its logarithm, since the hue of black is noise."""
BURNT_OUT = 0.95
"""The share of the photo's highest level that every channel reaches in a reflection."""
LEAST_WHITE, MOST_REFLECTIONS = 170, 4
"""Bright places that are dimmer, or more of them, are the pattern of a tablecloth."""
HALO, LEAST_HALO = 0.35, 30
"""How far, and how many levels, the rim of a reflection is from the table to white. A thing has no halo."""


@dataclass(frozen=True)
class Light:
    """`places` are the (x, y) of the cells where the table shows, with `zoom` cells to a pixel of the view.

    `colours` are the logarithms of its red, green and blue there, against those round the usual sock, and
    `trend` the same without its pattern. A reflection is a place of the table that is burnt out.
    """

    places: Array = field(default_factory=lambda: np.zeros((0, 2)))
    colours: Array = field(default_factory=lambda: np.zeros((0, 3)))
    trend: Array = field(default_factory=lambda: np.zeros((0, 3)))
    zoom: float = 1.0
    reflections: Sequence[Region] = ()

    def on(self, sock: Region, to_view: Array, size: tuple[int, int]) -> Array | None:
        """The light over a sock's picture of `size` (w, h), whose pixels a 2 by 3 map leads to the view.

        Near one sock, light changes in one direction only, as across the edge of a shadow. So the table is
        averaged along the other, which keeps that edge sharp beneath the sock and evens a pattern out.
        """
        centre, reach = sock.centre * self.zoom, max(sock.length * self.zoom * REACH, 4)
        near = np.flatnonzero(np.abs(self.places - centre).max(1) < reach)
        if len(near) < reach**2 / 2:
            return None
        places, sample = self.places[near] - centre, np.s_[:: len(near) // 500 + 1]
        turn = _direction(places[sample], self.trend[near][sample], TURNS)
        turn = _direction(places[sample], self.trend[near][sample], turn + FINER_TURNS)
        across = np.array([np.cos(turn), np.sin(turn)])
        profile = _profile(places @ across + reach * 1.5, self.colours[near], int(reach * 3) + 2)
        # The profile is a picture of one row, which an affine map stretches over the sock.
        to_profile = np.array([across @ to_view * self.zoom, np.zeros(3)])
        to_profile[0, 2] += reach * 1.5 - across @ centre
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(profile, to_profile, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _direction(places: Array, colours: Array, turns: Array) -> float:
    """The turn across which the colours change most, and along which least."""
    lanes = np.floor((np.outer(np.cos(turns), places[:, 0]) + np.outer(np.sin(turns), places[:, 1])) / 3)
    lanes = (lanes - lanes.min()).astype(int)
    count = lanes.max() + 1
    lanes = (lanes + np.arange(len(turns))[:, None] * count).ravel()
    centred, sizes = colours - colours.mean(0), np.bincount(lanes, minlength=count * len(turns))
    sums = [np.bincount(lanes, np.tile(channel, len(turns)), len(sizes)) for channel in centred.T]
    explained = (np.square(sums).sum(0) / (sizes + 1)).reshape(len(turns), count).sum(1)
    return float(turns[explained.argmax()])


def _profile(distances: Array, colours: Array, length: int) -> Array:
    """The mean colour at each whole distance, as a picture of one row. Gaps are filled from further off."""
    lanes = np.round(distances).astype(int)
    sums = np.dstack([np.bincount(lanes, own, length) for own in (*colours.T, None)]).astype(np.float32)
    near, far = (cv2.GaussianBlur(sums, (0, 0), sigma, sigmaY=0.1) for sigma in (0.7, 8))
    sums = np.asarray(near + far * 0.02, np.float32)
    return np.asarray(sums[..., :3] / (sums[..., 3:] + 1e-6), np.float32)


def _filled(outlines: Sequence[Array], shape: tuple[int, ...], zoom: float) -> Array:
    mask = np.zeros(shape[:2], np.uint8)
    for outline in outlines:
        cv2.fillPoly(mask, [np.round(outline * zoom - 0.5).astype(np.int32)], 1)
    return mask


def _reflections(pixels: Array, table: Array, zoom: float) -> list[Region]:
    levels = pixels.min(2)
    usual, found = float(np.median(levels[table > 0])), []
    burnt = (levels >= BURNT_OUT * levels.max()).view(np.uint8)
    edges = cv2.findContours(burnt, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    large = [edge for edge in edges if cv2.contourArea(edge) > (SOCK_CELLS / 4) ** 2]
    for edge in large if len(large) <= MOST_REFLECTIONS and levels.max() > LEAST_WHITE else ():
        inside = cv2.fillPoly(np.zeros_like(burnt), [edge], 1)
        near, far = (cv2.dilate(inside, np.ones((side, side), np.uint8)) for side in (3, 7))
        rim = levels[(far > near) & (table > 0)]
        if len(rim) and np.median(rim) - usual > max((levels.max() - usual) * HALO, LEAST_HALO):
            found.append(Region((edge[:, 0].astype(np.float32) + 0.5) / np.float32(zoom)))
    return found


def _as_light(usual: Array) -> Array:
    """The 3 by 3 map that keeps what a light can do to a colour: make it brighter, or warmer.

    A channel in which the table is dark says little.
    """
    ways, weights = np.array([np.ones(3), WARM]), np.exp(usual - usual.max()) ** 2
    amounts = np.linalg.solve((ways * weights) @ ways.T + np.diag([0, WARMTH_PRICE]), ways * weights)
    return np.asarray(amounts.T @ ways)


def light_in(view: View, scene: Scene) -> Light:
    """The table's colour between the socks. On a boldly patterned table it is partly the pattern."""
    if not scene.socks:
        return Light()
    length = usual_length(scene.socks)
    zoom = min(SOCK_CELLS / length, MOST_CELLS / max(view.width, view.height))
    size = max(round(view.width * zoom), 1), max(round(view.height * zoom), 1)
    pixels = resized(view.flat.pixels(DECODED_SIDE), size)
    socks = _filled([sock.outline for sock in scene.socks], pixels.shape, zoom)
    things = _filled([one.outline for one in (*scene.socks, *scene.hands, *scene.heaps)], pixels.shape, zoom)
    table = _filled([view.frame], pixels.shape, zoom) > cv2.dilate(
        things, np.ones((SHADOW, SHADOW), np.uint8)
    )
    if not (table.any() and socks.any()):
        return Light()
    logs, shows = np.log(cv2.medianBlur(pixels, 3) + np.float32(TABLE_BLACK_LEVEL)), table.astype(np.float32)
    trend = (
        cv2.blur(logs * shows[..., None], (PATTERN, PATTERN))[table]
        / cv2.blur(shows, (PATTERN, PATTERN))[table, None]
    )
    beside = table & (cv2.dilate(socks, np.ones((SOCK_CELLS, SOCK_CELLS), np.uint8)) > 0)
    usual = logs[beside if beside.any() else table].mean(0)
    places = np.argwhere(table)[:, ::-1].astype(np.float32) + 0.5
    as_light = _as_light(usual)
    return Light(
        places, (logs[table] - usual) @ as_light, trend @ as_light, zoom, _reflections(pixels, table, zoom)
    )
