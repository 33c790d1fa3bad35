"""Turns a report into what the rules call a spread."""

from collections.abc import Collection
from dataclasses import replace

from sockcheck.camera.table import Place, by_cluster
from sockcheck.game.overview import Cluster, Overview
from sockcheck.game.setup import PAIRS_TO_GRAB
from sockcheck.game.spread import Flaw, Laid, Mistrust, Remark, Source, Spread, new_id
from sockcheck.vision.report import Box, Pair, Report

_MAY_HIDE_A_SOCK = ("stacked", "hand", "cut_off", "unclear")
"""Warnings after which a single may well be half of a pair."""
_MOST_OWN_PAIRS = PAIRS_TO_GRAB + 1
"""Searching stops at five pairs, though a quick child may lay one more."""


def photo_spread(report: Report, photo: str | None = None) -> Spread:
    """All that is in one player's own photo. `photo` is its id in the album."""
    # With no sock to measure it by, a stack passes for a heap, as when a child stacks every pair.
    stacks = report.stacks if report.socks else (*report.stacks, *report.heaps)
    spread = _seen("photo", report, photo, {sock.id for sock in report.socks}, stacks)
    if _shows_several_players(report):
        return replace(spread, mistrust="whole_table")
    return spread if spread.laid or spread.mistrust else replace(spread, mistrust="empty_photo")


def seat_spread(report: Report, photo: str | None, socks: Collection[int], stacks: Collection[Box]) -> Spread:
    """One seat's part of the camera's picture: those socks, by id, and those of the report's stacks."""
    return _seen("camera", report, photo, set(socks), stacks)


def table_overview(report: Report, photo: str) -> Overview:
    """A photo of the whole table, in the clusters that the camera over it would see."""
    width, height = report.image.width, report.image.height

    def cluster(place: Place) -> Cluster:
        socks = {sock for pair in place.pairs for sock in report.pairs[pair].socks}.union(place.singles)
        return Cluster(new_id(), _seen("photo", report, photo, socks, place.stacks))

    clusters = tuple(each for each in map(cluster, by_cluster(report)) if each.spread.laid)
    socks = {sock.id: sock.box for sock in report.socks}
    boxes = {
        laid.id: laid.box or box_around([socks[sock] for sock in laid.socks])
        for each in clusters
        for laid in each.spread.laid
    }
    left, top, right, bottom = box_around(report.heaps or [(0, 0, width, height)])
    return Overview(photo, (width, height), ((left + right) // 2, (top + bottom) // 2), boxes, clusters)


def box_around(boxes: Collection[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def is_ungrouped(report: Report) -> bool:
    """Whether the pipeline could not tell which pairs lie together."""
    return any(warning.code == "grouping" for warning in report.warnings)


def is_poor(report: Report) -> bool:
    """Whether the picture is so dark or blurred that socks may have gone unseen."""
    return any(notice.code in ("dark", "blurred") and not notice.socks for notice in report.warnings)


def _seen(
    source: Source, report: Report, photo: str | None, socks: set[int], stacks: Collection[Box]
) -> Spread:
    suspect = {sock for notice in report.warnings if notice.code in _MAY_HIDE_A_SOCK for sock in notice.socks}
    singles = [sock for sock in report.socks if sock.id in socks and sock.id in report.unpaired]
    # A stack whose top sock was found is among the singles already, and must not count twice.
    tops = [sock.box for sock in singles if sock.id in suspect]
    unfound = [box for box in stacks if not any(_centred_in(top, box) for top in tops)]
    laid = (
        *(_seen_pair(pair) for pair in report.pairs if pair.socks[0] in socks),
        *(Laid(new_id(), "stacked" if it.id in suspect else "single", socks=(it.id,)) for it in singles),
        *(Laid(new_id(), "stacked", box=box) for box in unfound),
    )
    remarks = [Remark(it.code, it.text) for it in report.warnings if not it.socks or socks & set(it.socks)]
    mistrust: Mistrust | None = "poor_photo" if is_poor(report) else None
    return Spread(source, laid, photo=photo, remarks=tuple(remarks), mistrust=mistrust)


def _shows_several_players(report: Report) -> bool:
    pairs, apart = len(report.pairs), len(report.groups) > 1
    return pairs > _MOST_OWN_PAIRS or (apart and (pairs > PAIRS_TO_GRAB or bool(report.heaps)))


def _seen_pair(pair: Pair) -> Laid:
    flaws = tuple(Flaw(each.where, each.what, each.text, each.colours) for each in pair.differences)
    socks = tuple(map(int, pair.socks))
    return Laid(new_id(), seen=pair.verdict, score=float(pair.score), flaws=flaws, socks=socks)


def _centred_in(inner: Box, outer: Box) -> bool:
    return all(outer[axis] <= (inner[axis] + inner[axis + 2]) / 2 <= outer[axis + 2] for axis in (0, 1))
