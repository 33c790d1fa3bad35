"""Telling a new state of the table from the same socks seen again."""

import math
from dataclasses import replace

import numpy as np

from sockcheck.camera.difference import Mask
from sockcheck.camera.table import Spot, Table, cells_of, lies_in, spot_of
from sockcheck.vision.layout.spots import corners_of
from sockcheck.vision.report import Pair, Sock

# Sock lengths by which a box's sides may wander, as outlines do from one judging to the next.
SAME_PLACE_SOCKS = 0.12
# The share of a sock's cells that must differ for it to be another sock, or a moved one. A heel is 10 %.
CHANGED_SHARE = 0.02
# The share of the picture within which the monster token has only been nudged.
NUDGE_SHARE = 0.04


def hidden_spots(old: Table, new: Table) -> list[Spot]:
    """Where socks lay that a hand or motion now keeps from view."""
    return [
        spot_of(sock.box, old.report) for sock in old.report.socks if lies_in(sock, old.report, new.blocked)
    ]


def is_new(old: Table | None, new: Table) -> bool:
    """Whether the socks that are not covered show something that `old` did not.

    Whatever the models make of socks whose pixels are the same, it is no news.
    """
    if old is None:
        return new.clear or any(new.covered.isdisjoint(pair.socks) for pair in new.report.pairs)
    if old.stale != new.stale or (new.clear and not old.clear):
        return True
    twins, changed = _twins(old, new), old.differing_from(new.pixels)
    before, after = _verdicts(old), _verdicts(new)
    for sock in new.report.socks:
        twin = twins.get(sock.id)
        if sock.id in new.covered:
            continue
        if twin in old.covered:
            return True
        if (twin is None or before.get(twin) != after.get(sock.id)) and _differs(sock, new, changed):
            return True
    gone = [sock for sock in old.report.socks if sock.id not in twins.values()]
    if any(_differs(sock, old, changed) and not lies_in(sock, old.report, new.blocked) for sock in gone):
        return True
    return _stacks_changed(old, new, changed) or _monster_moved(old, new)


def untouched(old: Table, new: Table) -> dict[tuple[int, int], Pair]:
    """For each of the new pairs that nobody has touched, its firm old verdict, so that none flickers."""
    twins, changed = _twins(old, new), old.differing_from(new.pixels)
    doubtful = {sock for doubt in new.report.doubts for sock in doubt.socks} | new.covered
    same = {s.id for s in new.report.socks if s.id in twins and not _differs(s, new, changed)} - doubtful
    firm = {frozenset(pair.socks): pair for pair in old.report.pairs if pair.verdict != "unsure"}
    kept = {}
    for first, second in (pair.socks for pair in new.report.pairs if same >= set(pair.socks)):
        if earlier := firm.get(frozenset((twins[first], twins[second]))):
            # A difference's rings are in the order of the pair's socks.
            in_order = twins[first] == earlier.socks[0]
            kept[first, second] = replace(earlier, socks=(first, second) if in_order else (second, first))
    return kept


def _twins(old: Table, new: Table) -> dict[int, int]:
    """For each new sock that lies where an old one did, the old one's id."""
    twins = {}
    boxes = np.array([sock.box for sock in old.report.socks]).reshape(-1, 4)
    for sock in new.report.socks if len(boxes) else ():
        misses = np.abs(boxes - sock.box).max(axis=1)
        if misses.min() <= SAME_PLACE_SOCKS * np.ptp(sock.outline, axis=0).max():
            twins[sock.id] = old.report.socks[int(misses.argmin())].id
    return twins


def _verdicts(table: Table) -> dict[int, str]:
    return {sock: pair.verdict for pair in table.report.pairs for sock in pair.socks}


def _differs(sock: Sock, table: Table, changed: Mask) -> bool:
    return bool(changed[cells_of([sock.outline], table.report, changed.shape)].mean() > CHANGED_SHARE)


def _stacks_changed(old: Table, new: Table, changed: Mask) -> bool:
    before, after = old.report.stacks, new.report.stacks
    cells = cells_of([*map(corners_of, before + after)], new.report, changed.shape)
    return len(before) != len(after) and new.clear and bool(changed[cells].any())


def _monster_moved(old: Table, new: Table) -> bool:
    """Whether the token has come to a player, or left one. A hand that only hides it changes nothing."""
    if new.monster is None:
        return False
    if old.monster is None or not old.is_laid_out(old.monster):
        return new.is_laid_out(new.monster)
    return math.dist(old.monster, new.monster) > NUDGE_SHARE
