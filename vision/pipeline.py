"""Photo in, report out: load, find, lay out, compare, judge."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.cutout import describe
from sockcheck.vision.compare.evidence import Comparisons, Described
from sockcheck.vision.find.scene import FoundSock, whole
from sockcheck.vision.find.search import find
from sockcheck.vision.intake import Photo, Source, load
from sockcheck.vision.layout.groups import in_groups
from sockcheck.vision.layout.in_play import sort_out
from sockcheck.vision.layout.pairing import Laid, as_laid, worth_as_laid
from sockcheck.vision.models.folder import models
from sockcheck.vision.report import Hand, ImageSize, Pairing, Report, Sock, photo_verdict
from sockcheck.vision.verdict import doubts
from sockcheck.vision.verdict.judge import Judge
from sockcheck.vision.verdict.mates import best_mates


def warm_up() -> None:
    """Load every model now, so that no photo has to wait for one."""
    for name in models().files:
        models().session(name)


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
    judge, between = Judge(Comparisons([*map(Described, looks)])), in_play.between
    together = in_play.regions[:, None] == in_play.regions
    if pairing == "laid":
        laid = as_laid(worth_as_laid(in_play.socks, between) * together, judge.chance)
    else:
        laid = Laid(best_mates(looks, judge, together), set())
    faults = doubts.faults(photo, scene, in_play, looks, laid.couples)
    grouped = in_groups(in_play, laid.couples, players)
    pairs = tuple(judge.pair(couple, faults, laid.tied) for couple in grouped.couples)
    unpaired = sorted(set(range(len(looks))).difference(*laid.couples))
    remarks = doubts.remarks(laid.tied, unpaired, grouped.doubt and pairing == "laid")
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


def _sock(index: int, sock: FoundSock) -> Sock:
    cuff, _, heel, _, toe = map(whole, sock.parts)
    return Sock(index, sock.box, sock.corners(), cuff, heel, toe)
