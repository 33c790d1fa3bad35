"""Photo in, report out: load, find, lay out, compare, judge."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict, Unpack, get_args

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.cutout import Look, describe
from sockcheck.vision.compare.evidence import Comparisons, Described
from sockcheck.vision.find.scene import FoundSock, whole
from sockcheck.vision.find.search import find
from sockcheck.vision.intake import Photo, Source, load
from sockcheck.vision.known.file import load_known
from sockcheck.vision.known.recognise import recognise
from sockcheck.vision.known.socks import Known
from sockcheck.vision.layout.groups import in_groups
from sockcheck.vision.layout.in_play import sort_out
from sockcheck.vision.layout.pairing import Laid, as_laid, worth_as_laid
from sockcheck.vision.models.folder import models
from sockcheck.vision.report import Hand, ImageSize, Pairing, Report, Sock, photo_verdict
from sockcheck.vision.verdict import doubts
from sockcheck.vision.verdict.judge import Judge
from sockcheck.vision.verdict.mates import best_mates


class Options(TypedDict, total=False):
    """As for `examine`."""

    regions: Sequence[Array]
    ignore: Sequence[Array]
    whole_table: bool
    players: int | None
    known: Known


def warm_up() -> None:
    """Load every model now, so that no photo has to wait for one."""
    for name in models().files:
        models().session(name)


def verify(
    source: Source,
    pairing: Pairing = "laid",
    *,
    name: str | None = None,
    known: str | os.PathLike[str] | None = None,
) -> Report:
    """Judge the socks in a photo: a path, a file or its bytes, a Pillow image, or an upright RGB array.

    `pairing` is "laid" to take pairs as they lie, or "best" to find each sock's mate. `name` becomes
    the report's `source`, and `known` is a file from `sockcheck learn`. Raises `PhotoError` if the photo
    cannot be read, and `ValueError` if that file cannot.
    """
    return judge_photo(
        load(source, name=name), pairing, known=() if known is None else load_known(Path(known))
    )


def judge_photo(photo: Photo, pairing: Pairing = "laid", **options: Unpack[Options]) -> Report:
    """The report on an opened photo."""
    return examine(photo, pairing, **options)[0]


def examine(
    photo: Photo,
    pairing: Pairing = "laid",
    *,
    regions: Sequence[Array] = (),
    ignore: Sequence[Array] = (),
    whole_table: bool = False,
    players: int | None = None,
    known: Known = (),
) -> tuple[Report, list[Look]]:
    """The report, and each sock's look. Polygons are (N, 2) in photo pixels, and no pair spans two `regions`.

    With `whole_table`, a scatter over the middle is the heap even before anyone has laid a pair. The number
    of `players`, if it is known, settles some doubts about their groups.
    """
    if pairing not in get_args(Pairing):
        raise ValueError(f"pairing is 'laid' or 'best', not {pairing!r}.")
    wash = pairing == "best"
    scene = find(photo, wash=wash)
    middle = np.array([photo.width, photo.height]) / 2 if whole_table else None
    in_play = sort_out(scene, regions, ignore, middle, wash=wash)
    looks = describe(photo, scene, in_play.socks)
    comparisons = Comparisons([*map(Described, looks)])
    judge, between = Judge(comparisons), in_play.between
    together = in_play.regions[:, None] == in_play.regions
    if wash:
        laid = Laid(best_mates(comparisons, judge, together), set())
    else:
        laid = as_laid(worth_as_laid(in_play.socks, between) * together, judge.chance)
    found, recalled = recognise(looks, known, laid.couples, judge.chance)
    faults = doubts.faults(photo, scene, in_play, looks, laid.couples, {*np.ravel([*recalled])})
    grouped = in_groups(in_play, laid.couples, players)
    unlaid = set(range(len(looks))) if wash else laid.tied
    pairs = tuple(judge.pair(couple, faults, unlaid, recalled.get(couple)) for couple in grouped.couples)
    unpaired = sorted(set(range(len(looks))).difference(*laid.couples))
    remarks = doubts.remarks(laid.tied, unpaired, grouped.doubt and not wash, wash and in_play.skipped)
    report = Report(
        source=photo.name,
        image=ImageSize(photo.width, photo.height),
        verdict=photo_verdict(pairs, faults),
        socks=tuple(_sock(index, sock, found[index]) for index, sock in enumerate(in_play.socks)),
        pairs=pairs,
        unpaired=tuple(unpaired),
        groups=tuple(grouped.groups),
        heaps=tuple(heap.box for heap in in_play.heaps),
        hands=tuple(Hand(hand.box, hand.corners()) for hand in in_play.hands),
        warnings=(*faults, *remarks),
        stacks=tuple(stack.box for stack in in_play.stacks),
        pairing=pairing,
    )
    return report, looks


def _sock(index: int, sock: FoundSock, known: str | None) -> Sock:
    cuff, _, heel, _, toe = map(whole, sock.parts)
    return Sock(index, sock.box, sock.corners(), cuff, heel, toe, known)
