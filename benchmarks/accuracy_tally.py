"""Counts what reports got right, against labelled photos."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.special import betaincinv

from benchmarks.accuracy_photos import Labelled
from sockcheck import Report, verify
from training.scenes.noise import Array

FOUND_OVERLAP = 0.5
"""Intersection over union at which a reported sock is the labelled one."""


def identify(boxes: Array, report: Report) -> dict[int, int]:
    """The index of the labelled box for each reported sock that has one, one to one, best overlap first."""
    seen = np.array([sock.box for sock in report.socks], float).reshape(-1, 1, 4)
    shared = (
        (np.minimum(seen[..., 2:], boxes[:, 2:]) - np.maximum(seen[..., :2], boxes[:, :2])).clip(0).prod(2)
    )
    areas = (seen[..., 2:] - seen[..., :2]).prod(2) + (boxes[:, 2:] - boxes[:, :2]).prod(1)
    overlaps, known = shared / (areas - shared), {}
    while overlaps.size and overlaps.max() >= FOUND_OVERLAP:
        row, column = np.unravel_index(overlaps.argmax(), overlaps.shape)
        known[report.socks[row].id] = int(column)
        overlaps[row] = overlaps[:, column] = 0
    return known


def upper_bound(errors: int, trials: int) -> float:
    """The share of errors that these counts rule out with 95 % confidence (Clopper-Pearson, one-sided)."""
    return float(betaincinv(errors + 1, trials - errors, 0.95)) if errors < trials else 1.0


@dataclass
class Tally:
    """`kinds` holds the outcomes for each kind of change, and for "none"; `counts` holds the totals."""

    counts: Counter[str] = field(default_factory=Counter)
    kinds: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    squared_errors: list[float] = field(default_factory=list)

    def add(self, truth: Labelled, report: Report) -> None:
        """A firm verdict on a pair that nobody laid is counted apart, as "unlaid".

        A photo is "blind" if it is said to be all a match, though a pair is odd or was missed.
        """
        known = identify(truth.boxes, report)
        self.counts.update(photos=1, socks=len(truth.boxes), found=len(known))
        self.counts.update(phantoms=len(report.socks) - len(known), hands=int(bool(report.hands)))
        judged = {frozenset(known.get(sock, -1 - sock) for sock in pair.socks): pair for pair in report.pairs}
        all_match = all(laid.socks in judged and not laid.change for laid in truth.pairs)
        self.counts["blind"] += report.verdict == "all_match" and not all_match
        for laid in truth.pairs:
            pair, outcomes = judged.pop(laid.socks, None), ["pairs", "odd" if laid.change else "true"]
            if pair is None or pair.verdict == "unsure":
                outcomes.append("unsure" if pair else "missed")
            elif (pair.verdict == "odd") == bool(laid.change):
                outcomes.append("right")
            else:
                outcomes += ["wrong", f"false {pair.verdict}"]
            outcomes += [f"{outcome}, out of sight" for outcome in outcomes if not laid.shows]
            if pair:
                self.squared_errors.append((pair.score - (not laid.change)) ** 2)
            if pair and pair.differences and laid.parts:
                outcomes += ["placed", *["well placed"] * (pair.differences[0].where in laid.parts)]
            self.counts.update(outcomes)
            self.kinds[laid.change or "none"].update(outcomes)
        self.counts["unlaid"] += sum(pair.verdict != "unsure" for pair in judged.values())

    @property
    def brier(self) -> float:
        """The mean squared error of the scores, over the laid pairs that were found."""
        return float(np.mean(self.squared_errors)) if self.squared_errors else float("nan")


def tally(photos: Iterable[Labelled], known: Path | None = None) -> Tally:
    """Judge every photo."""
    total = Tally()
    for one in photos:
        total.add(one, verify(one.photo, known=known))
    return total
