"""What the judge of cloth is fitted on: the measures of two socks as they were found, and the truth."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.accuracy_tally import identify
from sockcheck.vision.compare.cloth import AsCloth
from sockcheck.vision.compare.evidence import Evidence
from sockcheck.vision.findings import Findings
from sockcheck.vision.intake import load
from sockcheck.vision.known.odds import in_the_learnt_light, nearest
from sockcheck.vision.known.socks import learnt
from sockcheck.vision.pipeline import examine
from sockcheck.vision.report import Pairing
from sockcheck.vision.verdict.judge import doubts_on
from sockcheck.vision.verdict.mates import TRIES, AsMates, as_mates
from sockcheck.vision.view.view import View
from training import cloth_photos
from training.cloth_photos import ClothPhoto, Lessons
from training.stock import load_stock

PASSED_ON = 5
"""One photo in so many is also fitted on as a messenger passes it on."""
FLAT_WASHES = 5
"""One composed scene in so many is also sorted as a wash."""


class Row(NamedTuple):
    """Only a pair that is `clear` of doubts gets a verdict, and one that is `excused` is not called odd."""

    kind: str
    sources: frozenset[str]
    measures: AsCloth
    odd: bool
    clear: bool = False
    excused: bool = False


def _found(one: ClothPhoto, pairing: Pairing = "laid") -> tuple[Findings, dict[int, int]]:
    """The findings, and for each labelled sock that was found, its number in them."""
    findings = examine(View(load(one.photo)), pairing)
    return findings, {label: sock for sock, label in identify(one.boxes, findings.sketch()).items()}


def _row(one: ClothPhoto, first: int, second: int, evidence: Evidence) -> Row:
    sources = frozenset((one.sources[first], one.sources[second]))
    return Row(one.kind, sources, evidence.as_cloth, one.designs[first] != one.designs[second])


def as_laid(one: ClothPhoto) -> Iterator[Row]:
    """The pairs as they were laid. In `real`, where few of those are odd, also every other two socks."""
    findings, found = _found(one)
    for first, second in (couple for couple in one.laid if {*couple} <= found.keys()):
        couple = found[first], found[second]
        evidence, doubts = findings.comparisons[couple], doubts_on(couple, findings.doubts)
        row = _row(one, first, second, evidence)
        yield row._replace(clear=doubts <= {"pairing_tie"}, excused=bool(evidence.excuse))
    for first, second in combinations(found, 2) if one.kind == "real" else ():
        if one.designs[first] != one.designs[second]:
            row = _row(one, first, second, findings.comparisons[found[first], found[second]])
            yield row._replace(kind="real, not laid")


def as_washed(one: ClothPhoto) -> Iterator[tuple[AsMates, bool]]:
    """Each thing with those that are most like it. A scrap that was taken for a sock is nobody's mate."""
    findings, found = _found(one, "best")
    designs = {sock: one.designs[label] for label, sock in found.items()}
    tried = np.argsort(findings.comparisons.rough_distances)[:, :TRIES] if len(found) > 1 else []
    for a, b in sorted(
        {(min(a, b), max(a, b)) for a, row in enumerate(tried) for b in row.tolist() if a != b}
    ):
        yield as_mates(findings.comparisons[a, b]), a in designs and designs[a] == designs.get(b)


def as_learnt(lessons: Lessons) -> Iterator[Row]:
    """Each sock against the learnt ones that it is tried on."""
    lesson, plays = lessons
    findings, found = _found(lesson)
    firsts = {label: lesson.designs.index(lesson.designs[label]) for label in found}
    known = tuple(
        learnt(findings.comparisons.cutouts[sock], str(firsts[label])) for label, sock in found.items()
    )
    for play in plays if known else ():
        findings, found = _found(play)
        socks = [findings.comparisons.socks[sock] for sock in found.values()]
        for label, seen in zip(found, in_the_learnt_light(socks, known) if socks else (), strict=True):
            for name, sock in nearest(seen, known).items():
                sources = frozenset((play.sources[label], lesson.sources[int(name)]))
                measures = Evidence(seen, sock.description, two_photos=True).as_cloth
                yield Row(play.kind, sources, measures, play.designs[label] != lesson.designs[int(name)])


def all_rows(root: Path) -> list[Row]:
    """From every photo that may be fitted on."""
    stock = load_stock(root, "validation")
    labelled, drawn = [*cloth_photos.labelled(root)], [*cloth_photos.laid_and_drawn(stock)]
    laid = (
        labelled,
        drawn,
        map(cloth_photos.passed_on, [*labelled, *drawn][::PASSED_ON]),
        cloth_photos.laid_from_the_shop(root, stock),
        cloth_photos.variants_from_the_shop(root, stock),
    )
    return [
        *(row for photos in laid for one in photos for row in as_laid(one)),
        *(row for one in cloth_photos.lessons(root, stock) for row in as_learnt(one)),
    ]


def mate_rows(root: Path) -> list[tuple[AsMates, bool]]:
    """From washes, and from socks that lie flat."""
    labelled, washes = (
        [*cloth_photos.labelled(root)],
        cloth_photos.washes(root, load_stock(root, "validation")),
    )
    real = [one for one in labelled if one.kind == "real"]
    composed = [one for one in labelled if one.kind in ("drawer", "near")][::FLAT_WASHES]
    return [row for one in (*washes, *real, *composed) for row in as_washed(one)]
