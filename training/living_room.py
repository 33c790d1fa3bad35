"""Photos of one player's pairs, each with a mishap of the living room and the truth about it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Literal, get_args

import cv2
import numpy as np

from training.deck_pictures import sock_pictures
from training.scenes import mishaps
from training.scenes.layout import in_a_row, outline_of, side_by_side
from training.scenes.light import room_light, snapshot
from training.scenes.noise import Array, Rng, log_uniform, pick
from training.scenes.sprite import Placed, Sprite, cut_out
from training.scenes.stage import Stage
from training.scenes.surfaces import surface
from training.scenes.things import any_thing
from training.scenes.twins import any_change, look_alikes
from training.stock import Share, Stock
from training.validation import SEEDS, Truth

Mishap = Literal[
    "none", "from a chair", "two lights", "coloured light", "glare", "face down", "thing on top"
]  # fmt: skip
MISHAPS: tuple[Mishap, ...] = get_args(Mishap)
Socks = Literal["tiles", "cloth", "one pair", "all sizes"]
"""The last is a baby's socks beside a father's."""
LaidPair = tuple[Sequence[Sprite], str | None]
"""Two socks, and how they differ if they do."""

DRAWN_LENGTH = 210
PLAIN_CHANGES = "stranger", "base", "dipped"
"""For cloth, so that a wrong verdict is the mishap's doing and not a subtle design's."""
FIRST_DECK = {"validation": 500, "kept aside": 1500}
ODD_SHARE = 0.4


@cache
def _deck(seed: int) -> list[Sprite]:
    return [cut_out(picture) for picture in sock_pictures(seed, "hard", DRAWN_LENGTH)]


def _pairs(rng: Rng, cloth: bool, count: int, stock: Stock, share: Share) -> list[LaidPair]:
    """Of cloth, of tiles with art of their own, or of the printed deck."""
    odd = rng.random(count) < ODD_SHARE
    if not cloth and rng.random() < 0.4:
        deck = _deck(FIRST_DECK[share] + int(rng.integers(3)))
        firsts = rng.choice(len(deck), count, replace=False)
        return [
            ([deck[at], deck[at ^ int(by)]], "twin" if by else None)
            for at, by in zip(firsts, odd, strict=True)
        ]
    pairs: list[LaidPair] = []
    for differs in odd:
        change = pick(rng, PLAIN_CHANGES) if cloth else any_change(rng, False)
        first, second, third, _ = look_alikes(rng, cloth, DRAWN_LENGTH, change, stock)
        pairs.append(([first, third], change) if differs else ([first, second], None))
    return pairs


def _laid(rng: Rng, pairs: Sequence[LaidPair], lengths: Sequence[float]) -> list[Placed]:
    """In one row or two, at any angle to the picture."""
    length, per_row, turn = max(lengths), pick(rng, (3, 5)), pick(rng, (0, rng.uniform(0, 2 * np.pi)))
    lean = pick(rng, (0.05, 0.4))
    groups = [
        side_by_side(
            rng, *socks, turn + rng.normal(0, lean), own / socks[0].length, own * rng.uniform(0, 0.1)
        )
        for (socks, _), own in zip(pairs, lengths, strict=True)
    ]
    rows = [
        in_a_row(groups[at : at + per_row], turn, length * rng.uniform(0.3, 0.5, per_row))
        for at in range(0, len(groups), per_row)
    ]
    down = np.array([-np.sin(turn), np.cos(turn)]) * length * 1.6
    return [thing.moved(*down * number) for number, row in enumerate(rows) for thing in row]


def room_with(
    rng: Rng,
    mishap: Mishap,
    pairs: Sequence[LaidPair],
    lengths: Sequence[float],
    cloth: bool,
    textures: Sequence[Array],
) -> Truth:
    """A photo of the pairs, whose first socks have these lengths in pixels."""
    things, length = _laid(rng, pairs, lengths), float(np.median(lengths))
    struck = rng.choice(len(things), min(int(rng.integers(1, 4)), len(things)), replace=False).tolist()
    if mishap == "face down":
        backs = rng.integers(2**32)
        for at in {*struck, struck[0] ^ 1}:
            things[at] = replace(
                things[at], sprite=mishaps.face_down(np.random.default_rng(backs), things[at].sprite)
            )
    edge = outline_of(things)
    degrees = rng.uniform(30, 58) if mishap == "from a chair" else rng.uniform(0, 15)
    view, extent = mishaps.from_a_chair(rng, edge, degrees)
    # The table reaches as far as the camera sees, or ends some way beyond the socks.
    corners = np.array([[(0, 0), (extent[0], 0), extent, (0, extent[1])]], float)
    seen = cv2.perspectiveTransform(corners, np.linalg.inv(view))[0]
    low = np.clip(seen.min(0), edge.min(0) - 2.5 * length, edge.min(0) - length / 2)
    high = np.clip(seen.max(0), edge.max(0) + length / 2, edge.max(0) + 2.5 * length)
    things, (width, height) = [thing.moved(*-low) for thing in things], (high - low).astype(int)
    stage = Stage(rng, surface(rng, (height, width), length, textures))
    for thing in things:
        stage.lay(thing)
    spots = [mishaps.point_on(rng, things[at]) for at in struck]
    for spot in spots if mishap == "thing on top" else ():
        stage.lay(Placed(any_thing(rng, length * (0.7 if cloth else 1)), *spot, rng.uniform(0, 2 * np.pi)))
    if mishap == "two lights":
        stage.picture = mishaps.two_lights(rng, stage.picture, length, spots[0])
    elif mishap == "coloured light":
        stage.picture = mishaps.coloured_bulb(rng, stage.picture)
    for spot in spots if mishap == "glare" else ():
        stage.picture = mishaps.dazzled(rng, stage.picture, mishaps.glare(rng, (height, width), length, spot))
    stage.tilt(view @ [(1, 0, low[0]), (0, 1, low[1]), (0, 0, 1)], extent)
    picture = snapshot(rng, room_light(rng, stage.picture, length, 0), length / 200)
    changes = [change for _, change in pairs]
    return Truth(
        mishap, picture, stage.owners, stage.outlines, stage.hidden(), [cloth] * len(things), changes
    )


def rooms(stock: Stock, share: Share, mishap: Mishap, socks: Socks, count: int) -> Iterator[Truth]:
    """That share's photos of one mishap. `stock` is the same share's."""
    for number in range(count):
        rng = np.random.default_rng([SEEDS[share], number, *f"{mishap}, {socks}".encode()])
        cloth = socks in ("cloth", "all sizes") or (
            socks == "one pair" and mishap != "face down" and number % 2 == 1
        )
        pairs = _pairs(rng, cloth, 1 if socks == "one pair" else 5, stock, share)
        length = log_uniform(rng, 190, 260) if cloth else log_uniform(rng, 140, 220)
        sizes = rng.choice([0.55, 0.8, 1.2], len(pairs)) if socks == "all sizes" else np.ones(len(pairs))
        yield room_with(rng, mishap, pairs, (length * sizes).tolist(), cloth, stock.textures)
