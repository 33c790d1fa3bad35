"""Photo in, report out: load, segment, describe, pair, judge."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.cutout import describe
from sockcheck.vision.find.scene import FoundSock, whole
from sockcheck.vision.find.search import find
from sockcheck.vision.intake import Photo, Source, load
from sockcheck.vision.layout.groups import in_groups
from sockcheck.vision.layout.in_play import sort_out
from sockcheck.vision.layout.pairing import Couple, Laid, as_laid, worth_as_laid
from sockcheck.vision.layout.spacing import TOUCHING
from sockcheck.vision.models.loader import session
from sockcheck.vision.report import Hand, ImageSize, Notice, Pair, Pairing, Report, Sock, photo_verdict
from sockcheck.vision.verdict import doubts
from sockcheck.vision.verdict.judge import Judge
from sockcheck.vision.verdict.mates import best_mates

MODELS = "segmenter", "comparer", "knit", "knit-matcher", "yarn", "yarn-matcher", "judge"
BEYOND_DOUBT = 0.005
"""Below this chance of a match, socks of different sizes are simply different socks."""


def warm_up() -> None:
    """Load every model now, so that no photo has to wait for one."""
    for name in MODELS:
        session(name)


def verify(source: Source, pairing: Pairing = "laid", *, name: str | None = None) -> Report:
    """Judge the socks in a photo: a path, the bytes of a file, or an upright uint8 RGB array.

    `pairing` is "laid" to take pairs as they lie, or "best" to find each sock's mate. `name` becomes
    the report's `source`. Raises `PhotoError` if the photo cannot be read.
    """
    return judge_photo(load(source, name=name), pairing)


def judge_photo(
    photo: Photo,
    pairing: Pairing = "laid",
    *,
    regions: Sequence[Array] = (),
    ignore: Sequence[Array] = (),
    whole_table: bool = False,
    players: int | None = None,
) -> Report:
    """Judge an opened photo. Polygons are (N, 2) in its pixels, and no pair spans two `regions`.

    With `whole_table`, a scatter over the middle is the heap even before anyone has laid a pair. The number
    of `players`, if it is known, settles some doubts about their groups.
    """
    if pairing not in get_args(Pairing):
        raise ValueError(f"pairing is 'laid' or 'best', not {pairing!r}.")
    scene = find(photo)
    middle = np.array([photo.width, photo.height]) / 2 if whole_table else None
    in_play = sort_out(scene, regions, ignore, middle, laundry=pairing == "best")
    looks = describe(photo, scene, in_play.socks)
    judge, between = Judge(looks), in_play.between
    together = in_play.regions[:, None] == in_play.regions
    if pairing == "laid":
        laid = as_laid(worth_as_laid(in_play.socks, between) * together, judge.chance)
    else:
        laid = Laid(best_mates(looks, judge, together), set())
    uneven = {
        (a, b)
        for a, b in laid.couples
        if doubts.lopsided(in_play.socks[a], in_play.socks[b], between[a, b])
        and judge.chance((a, b)) > BEYOND_DOUBT
    }
    stacked = [couple for couple in uneven if between[couple] < TOUCHING]
    faults = doubts.about_the_photo(photo, looks) + doubts.about_the_socks(
        photo, in_play, laid.couples, stacked
    )
    grouped = in_groups(in_play, laid.couples, players)
    pairs = tuple(_pair(judge, couple, faults, laid.tied, couple in uneven) for couple in grouped.couples)
    unpaired = sorted(set(range(len(looks))).difference(*laid.couples))
    remarks = [
        doubts.notice(code, ids) for code, ids in (("pairing_tie", laid.tied), ("single", unpaired)) if ids
    ]
    if grouped.doubt and pairing == "laid":
        remarks.append(doubts.notice("grouping"))
    return Report(
        source=photo.name,
        image=ImageSize(photo.width, photo.height),
        verdict=photo_verdict(pairs, faults),
        socks=tuple(_sock(index, sock) for index, sock in enumerate(in_play.socks)),
        pairs=pairs,
        unpaired=tuple(unpaired),
        groups=tuple(grouped.groups),
        heaps=tuple(heap.box for heap in in_play.heaps),
        hands=tuple(Hand(hand.box, hand.corners()) for hand in in_play.hands),
        warnings=(*faults, *remarks),
        stacks=tuple(stack.box for stack in in_play.stacks),
    )


def _pair(judge: Judge, couple: Couple, faults: Sequence[Notice], tied: set[int], uneven: bool) -> Pair:
    whole_photo = {fault.code for fault in faults if not fault.socks} - {"stacked"}
    codes = whole_photo | {fault.code for fault in faults if set(fault.socks) & set(couple)}
    # Two socks that may not have been laid together cost nobody a peg for being odd.
    return judge.pair(
        couple, may_match=not (codes or uneven), may_be_odd=codes <= {"greyscale"} and not tied >= set(couple)
    )


def _sock(index: int, sock: FoundSock) -> Sock:
    cuff, _, heel, _, toe = map(whole, sock.parts)
    return Sock(index, sock.box, sock.corners(), cuff, heel, toe)
