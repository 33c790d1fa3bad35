"""Takes the pairs of a photo, as they are laid, for true pairs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sockcheck.vision.compare.evidence import Comparisons
from sockcheck.vision.intake import Photo
from sockcheck.vision.known.socks import Known, learnt, new_id
from sockcheck.vision.layout.spacing import clusters
from sockcheck.vision.layout.spots import centre_of
from sockcheck.vision.pipeline import examine
from sockcheck.vision.report import Box, Report
from sockcheck.vision.verdict.conclusion import conclude
from sockcheck.vision.verdict.judge import doubts_on, weigh
from sockcheck.vision.verdict.mates import rough_distances
from sockcheck.vision.verdict.names import recognise
from sockcheck.vision.view.view import View

NEIGHBOURS = 2
"""The pairs most like each, which are checked for being the same."""


@dataclass(frozen=True)
class Question:
    """Whether a pair that looks `odd` is true, or pairs are the `same` as each other and the known `like`."""

    kind: Literal["odd", "same"]
    numbers: tuple[int, ...]
    """The pairs, by their places in the report."""
    socks: Known
    like: str | None = None

    def answered(self, yes: bool) -> Known:
        """The socks to keep."""
        if self.kind == "odd":
            return self.socks if yes else ()
        if yes and self.like:
            return tuple(replace(sock, pair=self.like, lesson=None) for sock in self.socks)
        return tuple(replace(sock, pair=self.socks[0].pair) if yes else sock for sock in self.socks)


@dataclass(frozen=True)
class Lesson:
    """The report's pairs, by index: `sure`, in question, `unusable` by a warning, or `familiar` by id."""

    report: Report
    sure: Mapping[int, Known]
    questions: tuple[Question, ...]
    unusable: Mapping[int, Known]
    familiar: Mapping[int, str]

    @property
    def socks(self) -> Known:
        """Those that need no question."""
        return tuple(sock for pair in self.sure.values() for sock in pair)


def _look_alikes(comparisons: Comparisons) -> list[list[int]]:
    """Those socks, in sets that cannot be told apart."""
    socks = comparisons.socks
    same = np.eye(len(socks), dtype=bool)
    for one, row in enumerate(rough_distances(socks) if socks else ()):
        for other in np.argsort(row)[: min(NEIGHBOURS, len(socks) - 1)].tolist():
            same[one, other] = weigh(comparisons[min(one, other), max(one, other)]).chance > 0.5
    return clusters(same | same.T)


def lesson_from(photo: Photo, known: Known) -> Lesson:
    """What the photo adds to what is known."""
    findings, lesson = examine(View(photo)), new_id()
    report, seen = conclude(findings), findings.comparisons.socks
    usable, unusable = dict[int, Known](), dict[int, Known]()
    for at, pair in enumerate(report.pairs):
        spoilt, name = doubts_on(pair.socks, findings.doubts), new_id()
        (unusable if spoilt else usable)[at] = tuple(
            learnt(seen[sock].cutout, name, lesson) for sock in pair.socks
        )
    # What spares a pair the verdict "odd" in a game is no reason to learn it unasked.
    odd = [at for at in usable if weigh(findings.comparisons[report.pairs[at].socks]).chance <= 0.5]
    true = [at for at in usable if at not in odd]
    firsts = Comparisons([seen[report.pairs[at].socks[0]] for at in true])
    old, sure, familiar = recognise(firsts, known).pairs, {}, dict[int, str]()
    questions = [Question("odd", (at,), usable[at]) for at in odd]
    for members in _look_alikes(firsts):
        numbers = tuple(true[member] for member in members)
        socks = tuple(sock for at in numbers for sock in usable[at])
        like = next((old[member] for member in members if old[member]), None)
        if like and not socks[0].cloth:  # Cloth that passes for a learnt pair may yet be a new one.
            familiar |= dict.fromkeys(numbers, like)
        elif like or len(members) > 1:
            questions.append(Question("same", numbers, socks, like))
        else:
            sure[numbers[0]] = socks
    return Lesson(report, sure, tuple(questions), unusable, familiar)


def ruling_on(photo: Photo, boxes: Sequence[Box], match: bool, known: Known) -> Known:
    """The socks to add so that those in these two boxes get that verdict from now on."""
    findings = examine(View(photo))
    if len(socks := findings.sketch().socks) < 2:
        return ()
    nearest = (min(socks, key=lambda sock: math.dist(centre_of(sock.box), centre_of(box))) for box in boxes)
    both = Comparisons([findings.comparisons.socks[sock.id] for sock in nearest])
    first, second = recognise(both, known, [(0, 1)]).pairs
    if match:
        first = second = first or second or new_id()
    elif first == second:
        second = None
    return learnt(both.cutouts[0], first or new_id()), learnt(both.cutouts[1], second or new_id())
