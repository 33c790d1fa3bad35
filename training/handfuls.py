"""Endless new scenes for the finder's networks to learn from."""

from collections import deque
from itertools import product
from pathlib import Path
from typing import get_args

from sockcheck.deck.designs import designs
from sockcheck.deck.sock import sock_tile
from sockcheck.deck.style import Ink
from training.deck_pictures import picture
from training.scenes.noise import Rng, pick
from training.scenes.patches import Handful, close_up, handful, patch, wash
from training.scenes.sprite import cut_out
from training.scenes.stage import Stage
from training.shop import shop_socks
from training.stock import load_stock

HANDFULS, NEW_HANDFULS = 150, 0.2
"""Drawing socks is slow, so scenes share this many handfuls, and this share of them brings a new one."""


class Scenes:
    """Square scenes of each kind, from the photographs in the folder `data`."""

    def __init__(self, rng: Rng, data: Path) -> None:
        self._deck = [
            cut_out(picture(sock_tile(design, ink), 116))
            for seed, ink in product(range(4), get_args(Ink))
            for design in designs(seed, "easy")
        ]
        self._real = [one.sprite for one in shop_socks(data)]
        self._rng, self._handfuls = rng, deque[Handful](maxlen=HANDFULS)
        self.stock = load_stock(data, "training")

    def _handful(self) -> Handful:
        if len(self._handfuls) < HANDFULS / 4 or self._rng.random() < NEW_HANDFULS:
            self._handfuls.append(handful(self._rng, self.stock, self._deck, self._real))
            return self._handfuls[-1]
        return pick(self._rng, self._handfuls)

    def patch(self, side: int, length: float) -> Stage:
        """A part of a table, with socks of that length."""
        return patch(self._rng, side, self.stock, self._handful(), length)

    def wash(self, side: int) -> Stage:
        """A part of a bed."""
        hands = [self._handful() for _ in range(3)] + [*self._handfuls]
        socks = [sock for hand in hands if hand.fabric for sock in hand.socks]
        return wash(self._rng, side, self.stock, socks) if socks else self.wash(side)

    def close_up(self, side: int) -> Stage:
        """One pair, one sock or one other thing. Close-ups are seldom of tiles."""
        hand = self._handful()
        return close_up(self._rng, side, self.stock, hand if hand.fabric else self._handful())
