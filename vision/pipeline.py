"""Photo in, report out: load, level, find, lay out, describe, compare, recognise, judge."""

import os
from pathlib import Path
from typing import TypedDict, Unpack, get_args

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.evidence import Comparisons
from sockcheck.vision.describe.description import describe
from sockcheck.vision.doubt import Code, Doubt
from sockcheck.vision.find.overview import overview_of
from sockcheck.vision.find.scene import Region, Scene
from sockcheck.vision.find.segmentation import Segmentation
from sockcheck.vision.findings import Findings
from sockcheck.vision.intake import Photo, Source, load
from sockcheck.vision.known.file import load_known
from sockcheck.vision.known.socks import Known
from sockcheck.vision.layout.groups import in_groups
from sockcheck.vision.layout.in_play import InPlay, sort_out
from sockcheck.vision.layout.pairing import Couple, as_laid, loosely_paired, pairing_scores
from sockcheck.vision.models.folder import models
from sockcheck.vision.report import Pairing, Report
from sockcheck.vision.verdict.conclusion import conclude
from sockcheck.vision.verdict.doubts import doubts_in
from sockcheck.vision.verdict.judge import weigh
from sockcheck.vision.verdict.mates import best_mates
from sockcheck.vision.verdict.missed import doubts_of_missed
from sockcheck.vision.verdict.names import recognise
from sockcheck.vision.verdict.ties import likeliest
from sockcheck.vision.view.levelling import levelled
from sockcheck.vision.view.light import light_in
from sockcheck.vision.view.plane import subdivided
from sockcheck.vision.view.view import View


class Options(TypedDict, total=False):
    """As for `examine`."""

    whole_table: bool
    players: int | None
    known: Known


def warm_up() -> None:
    """Load every model now, so that no photo has to wait for one."""
    models().load_all()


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
    view, scene = look_at(view, wash=wash)
    light = light_in(view, scene)
    in_play = sort_out(scene, *_heap_hints(view, whole_table, heap_area), wash=wash)
    comparisons = Comparisons(describe(view, scene, in_play.socks, light))
    couples, tied = (best_mates(comparisons), set[int]()) if wash else _as_laid(in_play, comparisons)
    recognised = recognise(comparisons, known, couples, wash=wash)
    couples = list(recognised.mates)
    grouped = in_groups(in_play, couples, players)
    doubts = doubts_in(view, scene, in_play, comparisons.cutouts, couples)
    doubts += [] if wash else doubts_of_missed(view, scene, light, in_play, couples, whole_table)
    singles = set(range(len(in_play.socks))).difference(*couples)
    remarks: dict[Code, set[int]] = {"pairing_tie": tied, "single": singles}
    doubts += [Doubt(code, tuple(sorted(socks))) for code, socks in remarks.items() if socks]
    doubts += [Doubt("heap")] * in_play.skipped if wash else [Doubt("grouping")] * grouped.doubt
    return Findings(view, pairing, in_play, grouped, comparisons, recognised, tuple(doubts))


def look_at(view: View, *, wash: bool = False) -> tuple[View, Scene]:
    """The view once any tilt is taken out of it, and all that lies on the table."""
    view, seen = levelled(view, Segmentation(view, overview_of(view.photo), wash=wash))
    return view, seen.scene()


def _heap_hints(view: View, whole_table: bool, area: Array | None) -> tuple[Array | None, Region | None]:
    """The middle of the table and the heap's area, in the view, as far as they are known."""
    middle = (
        view.from_photo(np.array([(view.photo.width, view.photo.height)]) / 2)[0] if whole_table else None
    )
    return middle, None if area is None else Region(view.from_photo(subdivided(area)).astype(np.float32))


def _as_laid(in_play: InPlay, comparisons: Comparisons) -> tuple[list[Couple], set[int]]:
    """The couples, and the socks that could as well have been paired another way."""
    scores = pairing_scores(in_play.socks, in_play.between)
    choices = as_laid(scores)
    couples = likeliest(choices, lambda couple: weigh(comparisons[couple]).chance)
    return couples, loosely_paired(scores, choices, couples)
