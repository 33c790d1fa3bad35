"""Finds each sock's mate wherever it lies, without comparing every sock with every other."""

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.cutout import Look
from sockcheck.vision.compare.thumbnails import unlikeness
from sockcheck.vision.layout.pairing import Couple, matching
from sockcheck.vision.verdict.judge import ODD_BELOW, Judge

TRIES = 4
"""Each sock is compared in full with this many of the socks most like it, a round at a time."""
ROUNDS = 3
SIZE_PRICE = 3.0
"""Log odds for each unit of log length between two socks: enough to sort one design by size, and no more."""


def best_mates(looks: list[Look], judge: Judge, allowed: Array) -> list[Couple]:
    """The likeliest couples among those `allowed`. Socks that would only make an odd pair stay single."""
    if len(looks) < 2:
        return []
    untried = np.where(allowed & ~np.eye(len(looks), dtype=bool), unlikeness(looks, looks), np.inf)
    worth, couples = np.zeros(untried.shape), set[Couple]()
    for _ in range(ROUNDS):
        settled = {sock for couple in couples if judge.chance(couple) > 0.9 for sock in couple}
        tries = [
            (a, int(b)) for a, row in enumerate(untried) if a not in settled for b in np.argsort(row)[:TRIES]
        ]
        for a, b in tries:
            if np.isfinite(untried[a, b]):
                chance = np.clip(judge.chance((min(a, b), max(a, b))), 1e-9, 1 - 1e-7)
                odds = np.log(chance / (1 - chance) * (1 - ODD_BELOW) / ODD_BELOW)
                sizes = abs(np.log(looks[a].sock.length / looks[b].sock.length))
                worth[a, b] = worth[b, a] = max(odds - sizes * SIZE_PRICE, odds / 4)
                untried[a, b] = untried[b, a] = np.inf
        couples = matching(worth)
    return sorted(couples)
