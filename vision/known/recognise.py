"""Says which learnt pair each sock belongs to, if any."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.cutout import FILL, HEIGHT, Look
from sockcheck.vision.compare.evidence import Comparisons, Described
from sockcheck.vision.compare.palette import contrast
from sockcheck.vision.compare.thumbnails import thumbnail_of, unlikeness
from sockcheck.vision.known.look_alikes import leads
from sockcheck.vision.known.socks import Known, KnownSock
from sockcheck.vision.verdict.judge import MATCH_ABOVE, weigh

TRIES, RIVALS = 4, 6
"""A sock is compared with the pairs most like it and, if it is partly hidden, most like its partner."""
SURE = 0.98
"""The chance of a match at which a whole sock needs no further try."""
LEAST_STRANGE = 0.5
"""The least odds that a doubtful sock is none of the known: an outline may also take in some of another."""
PASSES = 3
"""Each fabric sock that is recognised makes it likelier that the rest are known too."""
MOST_BRIGHTER, MOST_TINT = 0.6, 0.2
"""Logarithms of how much brighter, and how much redder or bluer, one room's light is than another's."""


class Identity(NamedTuple):
    """The id of a learnt pair, and the chance that a sock is of it."""

    pair: str
    chance: float


def _colour(look: Look) -> Array:
    return np.asarray(np.log(np.add(cv2.mean(look.pixels, (look.mask > 0.5).view(np.uint8))[:3], 5)))


def _distances(looks: Sequence[Look], learnt: Sequence[Described]) -> Array:
    return unlikeness([*map(thumbnail_of, looks)], [sock.thumbnail for sock in learnt])


def _in_the_learnt_light(looks: Sequence[Look], learnt: Sequence[Described]) -> list[Look]:
    """Most socks are nearest to their own picture in any light, so the usual step to that is the light's."""
    nearest = _distances(looks, learnt).argmin(1)
    step = np.median(
        [_colour(learnt[at].look) - _colour(look) for look, at in zip(looks, nearest, strict=True)], 0
    )
    gains = np.diag(
        np.exp(
            step.mean().clip(-MOST_BRIGHTER, MOST_BRIGHTER) + (step - step.mean()).clip(-MOST_TINT, MOST_TINT)
        )
    )
    return [
        replace(look, pixels=cv2.transform(look.pixels, gains), detail=cv2.transform(look.detail, gains))
        for look in looks
    ]


def _as_soft_as(look: Look, sock: KnownSock) -> Described:
    """Beside a tile that was small in its photo, a sharp one would seem to have another print."""
    zoom, own = look.sock.length / (HEIGHT * FILL), sock.described.look
    if sock.cloth or zoom >= 1:
        return sock.described
    small = cv2.resize(own.pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return Described(replace(own, pixels=cv2.resize(small, own.pixels.shape[1::-1])))


def _nearest(known: Known, distances: Array, count: int) -> dict[str, KnownSock]:
    """So many pairs, each by the nearest of its socks."""
    found: dict[str, KnownSock] = {}
    for index in np.argsort(distances):
        if len(found) < count and np.isfinite(distances[index]):
            found.setdefault(known[index].pair, known[index])
    return found


def _likeliest(odds: Mapping[str, float], stranger: float) -> Identity | None:
    chances = (Identity(pair, own / (sum(odds.values()) + stranger)) for pair, own in odds.items())
    return next((one for one in chances if one.chance > MATCH_ABOVE), None)


def _by_details(look: Look, tries: Mapping[str, KnownSock], odds: Mapping[str, float]) -> dict[str, float]:
    """A tile's odds for each pair, less what speaks against it where it differs from the likeliest."""
    tiles = {pair: _as_soft_as(look, sock).look for pair, sock in tries.items()}

    def behind(pair: str) -> dict[str, float]:
        rivals = [other for other in tiles if other != pair]
        found = leads(look, tiles[pair], [tiles[other] for other in rivals])
        return {pair: 0.0} | dict(zip(rivals, found, strict=True))

    first = max(odds, key=odds.__getitem__)
    lags = behind(first)
    if (best := min(lags, key=lags.__getitem__)) != first:
        lags = behind(best)
    return {pair: odds[pair] * math.exp(-max(lag, 0)) for pair, lag in lags.items()}


def _identity(look: Look, tries: Mapping[str, KnownSock], stranger: float) -> Identity | None:
    """`stranger` is how much it counts that the sock may be none of them."""
    seen, odds = Described(look), {}
    for pair, sock in tries.items():
        chance = weigh(Comparisons([seen, _as_soft_as(look, sock)]).evidence((0, 1))).chance
        odds[pair] = chance / (1 - chance)
        if chance > SURE and look.sock.intact > 0.5:
            return Identity(pair, chance)
    if not odds or max(odds.values()) <= stranger:
        return None
    if look.sock.fabric <= 0.5:
        odds = _by_details(look, tries, odds)
    return _likeliest(odds, stranger)


def _odds_as_cloth(look: Look, known: Known) -> dict[str, float]:
    """Cloth may show another side than when it was learnt, so every learnt sock of like colours is tried."""
    seen, cloths = Described(look), [sock for sock in known if sock.cloth]
    cloths.sort(key=lambda sock: sum(contrast(seen.palette, sock.described.palette)))
    odds: dict[str, float] = {}
    for sock in cloths[:RIVALS]:
        chance = weigh(Comparisons([seen, sock.described]).evidence((0, 1))).chance
        odds[sock.pair] = max(odds.get(sock.pair, 0), chance / (1 - chance))
    return odds


def recognise(looks: Sequence[Look], known: Known, partners: Mapping[int, int]) -> list[Identity | None]:
    """For each sock. `partners` holds the sock beside which each was laid."""
    found: list[Identity | None] = [None] * len(looks)
    if not (looks and known):
        return found
    learnt = [sock.described for sock in known]
    looks = _in_the_learnt_light(looks, learnt)
    alike = np.equal.outer([look.sock.fabric > 0.5 for look in looks], [sock.cloth for sock in known])
    distances = np.where(alike, _distances(looks, learnt), np.inf)
    whole = [at for at, look in enumerate(looks) if look.sock.intact > 0.5]
    for at in whole:
        found[at] = _identity(looks[at], _nearest(known, distances[at], TRIES), 1)
    if not any(found):
        return found

    def stranger() -> float:
        """Among socks that are mostly known, a doubtful one is hardly a stranger, but may be a look-alike."""
        return max(len(whole) / sum(bool(found[at]) for at in whole) - 1, LEAST_STRANGE)

    cloth = {
        at: _odds_as_cloth(looks[at], known) for at in whole if not found[at] and looks[at].sock.fabric > 0.5
    }
    for at in [*cloth] * PASSES:
        found[at] = _likeliest(cloth[at], stranger())
    for at in sorted({*range(len(looks))} - {*whole}):
        if at in partners and found[partners[at]]:
            tries = _nearest(known, distances[at], TRIES) | _nearest(known, distances[partners[at]], RIVALS)
            found[at] = _identity(looks[at], tries, stranger())
    return found
