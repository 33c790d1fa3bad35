"""The odds that a sock is of each learnt pair rather than a stranger, from its picture alone."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.evidence import Evidence
from sockcheck.vision.describe.cutout import Cutout
from sockcheck.vision.describe.description import Description
from sockcheck.vision.describe.palette import contrasts
from sockcheck.vision.describe.thumbnails import unlikeness
from sockcheck.vision.known.look_alikes import leads
from sockcheck.vision.known.socks import Known, KnownSock
from sockcheck.vision.models.folder import models

Odds = dict[str, float]
"""By the id of a pair. Those that were not worth a try are left out."""

TRIES, RIVALS = 4, 6
"""A sock is compared with the pairs most like it and, if it is partly hidden, most like its partner."""
FURTHEST = 2.0
"""In distances to the nearest thumbnail. Under 1 % of whole tiles have their own picture beyond it."""
RULED_OUT = 4.0
"""The log odds by which a tile must lag behind another, for it not to be tried."""
MOST_BRIGHTER, MOST_TINT = 0.6, 0.2
"""Logarithms of how much brighter, and how much redder or bluer, one room's light is than another's."""


def _colour(cutout: Cutout) -> Array:
    return np.asarray(np.log(np.add(cv2.mean(cutout.pixels, (cutout.mask > 0.5).view(np.uint8))[:3], 5)))


def in_the_learnt_light(socks: Sequence[Description], known: Known) -> list[Description]:
    """Most socks are nearest to their own picture in any light, so the usual step to that is the light's."""
    cutouts = [sock.cutout for sock in socks]
    distances = unlikeness([sock.thumbnail for sock in socks], [sock.description.thumbnail for sock in known])
    colours = [_colour(known[at].description.cutout) for at in distances.argmin(1)]
    step = np.median(np.subtract(colours, [*map(_colour, cutouts)]), 0)
    brighter, tint = step.mean(), step - step.mean()
    gains = np.diag(np.exp(brighter.clip(-MOST_BRIGHTER, MOST_BRIGHTER) + tint.clip(-MOST_TINT, MOST_TINT)))
    relit = partial(cv2.transform, m=gains)
    return [Description(replace(one, pixels=relit(one.pixels), detail=relit(one.detail))) for one in cutouts]


def nearest(
    seen: Description, known: Known, count: int = TRIES, furthest: float = math.inf
) -> dict[str, KnownSock]:
    """So many pairs of its material, each by its nearest sock. Cloth rolls, so only its colours count."""
    cloth = seen.cutout.sock.cloth > 0.5
    socks, found = [sock for sock in known if sock.cloth == cloth], dict[str, KnownSock]()
    if not socks:
        return found
    if cloth:
        distances = contrasts([seen.palette], [sock.description.palette for sock in socks])[0].sum(1)
    else:
        distances = unlikeness([seen.thumbnail], [sock.description.thumbnail for sock in socks])[0]
    for index in np.argsort(distances):
        if len(found) < count and (cloth or distances[index] / furthest <= distances.min()):
            found.setdefault(socks[index].pair, socks[index])
    return found


def log_odds_of(evidence: Evidence) -> float:
    """That a learnt sock and a seen one match, taken for the likelier material."""
    if evidence.cloth > 0.5:
        return -models().judge["odd cloth"].log_odds(evidence.as_cloth)
    return -models().judge["odd tiles"].log_odds(evidence.as_tiles)


def _odds_against(seen: Description, tries: Mapping[str, KnownSock]) -> Odds:
    """Comparing a tile also shows which of the others differ from that tile where this one does not."""
    odds, lags, left = Odds(), dict.fromkeys(tries, 0.0), [*tries]
    while left:
        pair, *left = left
        sock, rivals = tries[pair].description, [other for other in tries if other != pair]
        evidence = Evidence(sock, seen, two_photos=True)
        odds[pair] = math.exp(log_odds_of(evidence))
        if tries[pair].cloth:
            continue
        cutouts = [tries[other].description.cutout for other in rivals]
        ahead = dict(zip(rivals, leads(sock.cutout, evidence.overlay, cutouts), strict=True))
        lags |= {other: max(lags[other], ahead[other]) for other in rivals}
        left = sorted((other for other in left if lags[other] < RULED_OUT), key=ahead.__getitem__)
    return {pair: own * math.exp(-lags[pair]) for pair, own in odds.items()}


def odds_of(descriptions: Sequence[Description], known: Known, partners: Mapping[int, int]) -> list[Odds]:
    """For each sock. One that is partly hidden is only tried beside a partner that seems to be known."""
    socks = in_the_learnt_light(descriptions, known)
    found = [Odds() for _ in socks]
    for at in sorted(range(len(socks)), key=lambda at: -socks[at].cutout.intact):
        seen, beside = socks[at], found[partners[at]] if at in partners else {}
        if seen.cutout.intact > 0.5:
            tries = nearest(seen, known, furthest=FURTHEST)
        elif sum(beside.values()) > 1:
            tries = nearest(seen, known) | nearest(socks[partners[at]], known, RIVALS)
        else:
            continue
        mates = nearest(seen, tuple(sock for sock in known if beside.get(sock.pair, 0) > 1))
        mates_first = {pair: sock for pair, sock in mates.items() if pair in tries} | tries | mates
        found[at] = _odds_against(seen, mates_first)
    return found
