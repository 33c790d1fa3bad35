"""The odds that a sock is of each learnt pair rather than a stranger, from its picture alone."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.cutout import Look
from sockcheck.vision.compare.evidence import Comparisons, Described, bounded
from sockcheck.vision.compare.knit import cloth_opinion
from sockcheck.vision.compare.palette import contrast, contrasts
from sockcheck.vision.compare.thumbnails import thumbnail_of, unlikeness
from sockcheck.vision.known.look_alikes import leads
from sockcheck.vision.known.socks import Known, KnownSock
from sockcheck.vision.models.folder import models

Odds = dict[str, float]
"""By the id of a pair. Those that were not worth a try are left out."""

TRIES, RIVALS = 4, 6
"""A sock is compared with the pairs most like it and, if it is partly hidden, most like its partner."""
SURE = 50.0
"""The odds at which a whole tile needs no further try."""
MOST_BRIGHTER, MOST_TINT = 0.6, 0.2
"""Logarithms of how much brighter, and how much redder or bluer, one room's light is than another's."""


class AsLearnt(NamedTuple):
    """What tells a fabric sock from a learnt one. The first four are their `Contrast`."""

    hue: float
    shade: float
    spread: float
    grain: float
    knit: float
    """Its log odds that they differ."""


def _colour(look: Look) -> Array:
    return np.asarray(np.log(np.add(cv2.mean(look.pixels, (look.mask > 0.5).view(np.uint8))[:3], 5)))


def in_the_learnt_light(looks: Sequence[Look], known: Known) -> list[Described]:
    """Most socks are nearest to their own picture in any light, so the usual step to that is the light's."""
    nearest = unlikeness([*map(thumbnail_of, looks)], [sock.described.thumbnail for sock in known]).argmin(1)
    steps = [
        _colour(known[at].described.look) - _colour(look) for look, at in zip(looks, nearest, strict=True)
    ]
    step = np.median(steps, 0)
    brighter, tint = step.mean(), step - step.mean()
    gains = np.diag(np.exp(brighter.clip(-MOST_BRIGHTER, MOST_BRIGHTER) + tint.clip(-MOST_TINT, MOST_TINT)))
    return [
        Described(
            replace(look, pixels=cv2.transform(look.pixels, gains), detail=cv2.transform(look.detail, gains))
        )
        for look in looks
    ]


def nearest(seen: Described, known: Known, count: int = TRIES) -> dict[str, KnownSock]:
    """So many pairs of its material, each by its nearest sock: for cloth, which rolls, nearest in colours."""
    cloth = seen.look.sock.fabric > 0.5
    socks, found = [sock for sock in known if sock.cloth == cloth], dict[str, KnownSock]()
    if not socks:
        return found
    if cloth:
        distances = contrasts([seen.palette], [sock.described.palette for sock in socks])[0].sum(1)
    else:
        distances = unlikeness([seen.thumbnail], [sock.described.thumbnail for sock in socks])[0]
    for index in np.argsort(distances):
        if len(found) < count:
            found.setdefault(socks[index].pair, socks[index])
    return found


def as_learnt(seen: Described, learnt: Described) -> AsLearnt:
    """The measures of a fabric sock against a learnt one."""
    oddness = cloth_opinion(seen.knit.cells[0], learnt.knit.cells[0])[0]
    return AsLearnt(*contrast(seen.palette, learnt.palette), bounded("knit-matcher", oddness))


def _as_cloth(seen: Described, tries: Mapping[str, KnownSock]) -> Odds:
    measures = {pair: as_learnt(seen, sock.described) for pair, sock in tries.items()}
    return {pair: math.exp(models().judge["learnt cloth"].log_odds(own)) for pair, own in measures.items()}


def _as_tile(seen: Described, tries: Mapping[str, KnownSock]) -> Odds:
    odds: Odds = {}
    for pair, sock in tries.items():
        measures = Comparisons([seen, sock.described]).as_tiles((0, 1))
        odds[pair] = math.exp(-models().judge["odd tiles"].log_odds(measures))
        if odds[pair] > SURE and seen.look.sock.intact > 0.5:
            return odds
    return _by_details(seen.look, {pair: sock.described.look for pair, sock in tries.items()}, odds)


def _by_details(look: Look, tiles: Mapping[str, Look], odds: Odds) -> Odds:
    """A tile's odds, less what speaks against each pair where it differs from the likeliest."""

    def behind(pair: str) -> dict[str, float]:
        rivals = [other for other in tiles if other != pair]
        found = leads(look, tiles[pair], [tiles[other] for other in rivals])
        return {pair: 0.0} | dict(zip(rivals, found, strict=True))

    if max(odds.values(), default=0) < 1 / SURE:
        return odds
    lags = behind(first := max(odds, key=odds.__getitem__))
    if (best := min(lags, key=lags.__getitem__)) != first:
        lags = behind(best)
    return {pair: odds[pair] * math.exp(-max(lag, 0)) for pair, lag in lags.items()}


def odds_of(looks: Sequence[Look], known: Known, partners: Mapping[int, int]) -> list[Odds]:
    """For each sock. One that is partly hidden is only tried beside a partner that seems to be known."""
    socks, found = in_the_learnt_light(looks, known), [Odds() for _ in looks]
    for at in sorted(range(len(socks)), key=lambda at: -looks[at].sock.intact):
        tries = nearest(socks[at], known)
        if looks[at].sock.intact <= 0.5:
            if at not in partners or sum(found[partners[at]].values()) < 1:
                continue
            tries |= nearest(socks[partners[at]], known, RIVALS)
        found[at] = (_as_cloth if looks[at].sock.fabric > 0.5 else _as_tile)(socks[at], tries)
    return found
