"""A table with seats, a heap and the monster token, composed once for each state that it is in."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from sockcheck.calibration.monster import marker_cells
from sockcheck.calibration.seats import centre, preset
from sockcheck.deck.monster import monster_tile
from training.deck_pictures import picture, sock_pictures
from training.scenes import layout, mishaps, surfaces
from training.scenes.noise import Array
from training.scenes.sprite import Placed, Sprite, cut_out
from training.scenes.stage import Stage

Picture = NDArray[np.uint8]
"""(H, W, 3) BGR, as OpenCV writes it."""

# A sock's height as a share of the picture's, which makes a table of 16 by 9 about 1.4 m wide.
SOCK_SHARE = 0.058 * 16 / 9
# Pairs that fit along a seat's edge.
SLOTS = 5
HEAP_SOCKS = 22
# Deck seeds from here on are not trained on.
UNSEEN_DECKS = 1000


class Tabletop:
    """For two to four players, in the preset's seats. `picture` is the table as it lies now."""

    def __init__(self, seed: int, players: int, size: tuple[int, int]) -> None:
        self.size = np.array(size)
        self.sock = round(size[1] * SOCK_SHARE)
        self._rng = np.random.default_rng(seed)
        self._socks = [cut_out(rgba) for rgba in sock_pictures(UNSEEN_DECKS + seed, "easy", self.sock)]
        self._wood = surfaces.wood(self._rng, size[::-1], self.sock)
        self._bare = _as_picture(self._wood)
        self._seats = [np.array(centre(seat)) for seat in preset(players)[0]]
        self.monster_home = self.size * (0.5, 0.5) + (self.sock * 2.6, 0)
        self._monster = self.monster_home
        self._unused: list[int] = []
        self._laid = self._bare
        self.clear()

    @cached_property
    def picture(self) -> Picture:
        picture = self._laid.copy()
        self._draw(picture, [Placed(self._token, *self._monster, turn=0.2)])
        return picture

    def outwards(self, seat: int) -> Array:
        """The unit step from the middle of the table towards a seat's edge."""
        offset = self._seats[seat] - 0.5
        return np.asarray(np.sign(offset) * (np.abs(offset) == np.abs(offset).max()))

    def slot(self, seat: int, index: float, depth: float = 1.1) -> Array:
        """Where a seat's pair lies: along its edge, and `depth` socks in from it."""
        out = self.outwards(seat)
        along = (index - (SLOTS - 1) / 2) * self.sock * 1.78
        edge = self.size / 2 * (1 + out)
        return np.asarray(edge - out * depth * self.sock + np.array([out[1], -out[0]]) * along)

    def clear(self, *, scattered: bool = False) -> None:
        """Every sock back on the heap, piled or spread flat over the middle, and the monster beside it."""
        self._laid, self._monster = self._bare.copy(), self.monster_home
        self._unused = self._rng.permutation(len(self._socks)).tolist()
        pile = layout.heap(self._rng, self._socks, HEAP_SOCKS, 1.0)
        if scattered:
            spots = np.dstack(np.mgrid[-4:2.1:1.15, -1.15:1.2:1.15]).reshape(-1, 2) * self.sock
            pile = [Placed(self._socks[i], *spot, self._rng.uniform(0, 7)) for i, spot in enumerate(spots)]
        self._draw(self._laid, [sock.moved(*self.size / 2) for sock in pile])

    def take_all_off(self) -> None:
        """The heap too. Only the monster stays."""
        self._laid = self._bare.copy()
        vars(self).pop("picture", None)

    def lay_pair(self, seat: int, index: int, *, odd: bool, backs: int = 0) -> None:
        """So many of its tiles show their blank `backs`."""
        design = self._unused.pop()
        one, other = (
            mishaps.face_down(np.random.default_rng(design), sock) if side < backs else sock
            for side, sock in enumerate((self._socks[design], self._socks[design ^ odd]))
        )
        gap = self.sock * self._rng.uniform(0.03, 0.08)
        pair = layout.in_a_row(
            [[Placed(sock, turn=self._rng.normal(0, 0.06))] for sock in (one, other)], 0, [gap]
        )
        middle = (layout.outline_of(pair).min(axis=0) + layout.outline_of(pair).max(axis=0)) / 2
        out = self.outwards(seat)
        turn = np.arctan2(-out[0], out[1]) + self._rng.normal(0, 0.08)
        place = self.slot(seat, index) + self._rng.normal(0, self.sock * 0.03, 2)
        rotation = Placed(one, turn=turn).linear
        laid = [Placed(s.sprite, *(place + rotation @ ((s.x, s.y) - middle)), s.turn + turn) for s in pair]
        self._draw(self._laid, laid)

    def put(self, thing: Placed) -> None:
        """Anything else, which lies there until the table is cleared."""
        self._draw(self._laid, [thing])

    def move_monster(self, place: Array) -> None:
        self._monster = place
        vars(self).pop("picture", None)

    @cached_property
    def _token(self) -> Sprite:
        side = round(self.sock * 0.84)
        card = np.full((side, side * 9 // 5, 4), (244, 242, 236, 255), np.uint8)
        marker = cv2.resize(
            np.kron(marker_cells(), np.ones((20, 20), np.uint8)),
            (side * 5 // 7,) * 2,
            interpolation=cv2.INTER_AREA,
        )
        inset = (side - len(marker)) // 2
        card[inset : inset + len(marker), inset : inset + len(marker), :3] = marker[..., None] * 0.88 + 20
        face = picture(monster_tile(), len(marker))
        window = card[inset : inset + face.shape[0], side : side + face.shape[1], :3]
        window[:] = window + (face[..., :3].astype(float) - window) * (face[..., 3:] / 255)
        token = cut_out(card)
        return Sprite(token.colours, token.alpha, "clutter", token.lift)

    def _draw(self, picture: Picture, things: list[Placed]) -> None:
        """Only the window around the things is worked on, which is what makes a video cheap."""
        outline = layout.outline_of(things)
        left, top = np.maximum(outline.min(axis=0) - 8, 0).astype(int)
        right, bottom = (outline.max(axis=0) + 8).astype(int)
        window = picture[top:bottom, left:right]
        # The same seed each time, so that all shadows fall the same way.
        stage = Stage(np.random.default_rng(0), window[..., ::-1].astype(np.float32) / 255)
        for thing in things:
            stage.lay(thing.moved(-left, -top))
        window[:] = _as_picture(stage.picture)
        vars(self).pop("picture", None)


def _as_picture(rgb: Array) -> Picture:
    return np.asarray(cv2.cvtColor(cv2.convertScaleAbs(rgb, alpha=255), cv2.COLOR_RGB2BGR), np.uint8)
