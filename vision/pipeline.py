"""Photo in, report out: load, find, lay out, compare, judge."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TypedDict, Unpack, get_args

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.cutout import describe
from sockcheck.vision.compare.evidence import Comparisons, Described
from sockcheck.vision.find.scene import Region
from sockcheck.vision.find.search import find
from sockcheck.vision.findings import Findings
from sockcheck.vision.intake import Photo, Source, load
from sockcheck.vision.known.file import load_known
from sockcheck.vision.known.recognise import recognise
from sockcheck.vision.known.socks import Known
from sockcheck.vision.layout.groups import in_groups
from sockcheck.vision.layout.in_play import sort_out
from sockcheck.vision.layout.pairing import Couple, as_laid, loosely_paired, worth_as_laid
from sockcheck.vision.models.folder import models
from sockcheck.vision.report import Pair, Pairing, Report
from sockcheck.vision.verdict import doubts
from sockcheck.vision.verdict.judge import Judge
from sockcheck.vision.verdict.mates import best_mates
from sockcheck.vision.verdict.ties import likeliest
from sockcheck.vision.view.plane import subdivided
from sockcheck.vision.view.view import View


class Options(TypedDict, total=False):
    """As for `examine`."""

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
    return conclude(examine(View(photo), pairing, **options))


def examine(
    view: View,
    pairing: Pairing = "laid",
    *,
    whole_table: bool = False,
    heap_area: Array | None = None,
    players: int | None = None,
    known: Known = (),
) -> Findings:
    """Every stage but the verdicts.

    With `whole_table`, a scatter over the middle is the heap even before anyone has laid a pair. `heap_area`
    is a polygon in pixels of the photo. The number of `players` settles some doubts about their groups.
    """
    if pairing not in get_args(Pairing):
        raise ValueError(f"pairing is 'laid' or 'best', not {pairing!r}.")
    wash = pairing == "best"
    scene = find(view.flat, wash=wash)
    middle = view.from_photo(np.array([(view.photo.width, view.photo.height)]) / 2)[0]
    area = None if heap_area is None else Region(view.from_photo(subdivided(heap_area)).astype(np.float32))
    in_play = sort_out(scene, middle if whole_table else None, area, wash=wash)
    looks = describe(view.flat, scene, in_play.socks)
    comparisons = Comparisons([*map(Described, looks)])
    judge = Judge(comparisons)
    if wash:
        couples, tied = best_mates(comparisons, judge), set[int]()
    else:
        choices = as_laid(worth := worth_as_laid(in_play.socks, in_play.between))
        couples = likeliest(choices, judge.chance)
        tied = loosely_paired(worth, choices, couples)
    grouped = in_groups(in_play, couples, players)
    recognised = recognise(looks, known, couples, judge.chance)
    faults = doubts.faults(view, scene, in_play, looks, couples, {*np.ravel([*recognised.chances])})
    unpaired = sorted(set(range(len(looks))).difference(*couples))
    remarks = doubts.remarks(tied, unpaired, grouped.doubt and not wash, wash and in_play.skipped)
    unlaid = set(range(len(looks))) if wash else tied
    return Findings(view, pairing, in_play, grouped, comparisons, recognised, unlaid, (*faults,), (*remarks,))


def conclude(findings: Findings, earlier: Mapping[Couple, Pair] | None = None) -> Report:
    """Give the verdicts, which are final. `earlier` holds those on pairs that nobody has touched since."""
    judge, chances = Judge(findings.comparisons), findings.recognised.chances
    pairs = [
        (earlier or {}).get(couple)
        or findings.in_photo(judge.pair(couple, findings.doubts, findings.unlaid, chances.get(couple)))
        for couple in findings.grouped.couples
    ]
    return findings.report(pairs)
