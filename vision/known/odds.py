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
FURTHEST = 2.0
"""In distances to the nearest thumbnail. Under 1 % of whole tiles have their own picture beyond it."""
LEAST_SHOWN = 1 / 3
"""The share of a sock from which it can be recognised. Less looks like any."""
RULED_OUT = 4.0
"""The log odds by which a tile must lag behind one that fits, for it not to be tried."""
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


def nearest(
    seen: Described, known: Known, count: int = TRIES, furthest: float = math.inf
) -> dict[str, KnownSock]:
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
        if len(found) < count and distances[index] / furthest <= distances.min():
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
    """Each comparison also shows which of the others differ from that tile where this one does not."""
    odds, lags, left = Odds(), dict.fromkeys(tries, 0.0), [*tries]
    while left:
        pair, *left = left
        tile, rivals = tries[pair].described, [other for other in tries if other != pair]
        compared = Comparisons([tile, seen])
        odds[pair] = math.exp(-models().judge["odd tiles"].log_odds(compared.as_tiles((0, 1))))
        looks = [tries[other].described.look for other in rivals]
        ahead = dict(zip(rivals, leads(tile.look, compared.overlay((0, 1)), looks), strict=True))
        # A tile is ruled out only by one that fits better, as a poor overlay puts details in wrong places.
        lags |= {
            other: max(lags[other], ahead[other])
            for other in rivals
            if odds[pair] > max(odds.get(other, 1), 1)
        }
        left = sorted((other for other in left if lags[other] < RULED_OUT), key=ahead.__getitem__)
    return {pair: own * math.exp(-lags[pair]) for pair, own in odds.items()}


def odds_of(looks: Sequence[Look], known: Known, partners: Mapping[int, int]) -> list[Odds]:
    """For each sock. One that is partly hidden is only tried beside a partner that seems to be known."""
    socks, found = in_the_learnt_light(looks, known), [Odds() for _ in looks]
    for at in sorted(range(len(socks)), key=lambda at: -looks[at].sock.intact):
        seen, cloth = socks[at], looks[at].sock.fabric > 0.5
        beside = found[partners[at]] if at in partners else {}
        if looks[at].sock.intact > 0.5:
            tries = nearest(seen, known, furthest=math.inf if cloth else FURTHEST)
        elif sum(beside.values()) > 1 and looks[at].mask.sum() > looks[at].whole.sum() * LEAST_SHOWN:
            tries = nearest(seen, known) | nearest(socks[partners[at]], known, RIVALS)
        else:
            continue
        mates = nearest(seen, tuple(sock for sock in known if beside.get(sock.pair, 0) > 1))
        mates_first = {pair: sock for pair, sock in mates.items() if pair in tries} | tries | mates
        found[at] = (_as_cloth if cloth else _as_tile)(seen, mates_first)
    return found
