"""Picks what is to be judged: the socks that were laid, and not those of the heap."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.scene import FoundSock, Region, Scene, usual_length
from sockcheck.vision.layout.heap import STRAY_GAPS, Heaps, heaps_among
from sockcheck.vision.layout.spacing import TOUCHING, gap, gaps

GLIMPSE = 0.002
"""The chance of being a sock below which a scrap is only the edge of something else."""
STACK_AREAS = 0.5, 2.2
"""In socks' areas. A smaller pile is a speck, and a larger one a heap."""


@dataclass(frozen=True)
class InPlay:
    """The laid socks, and the gaps `between` them.

    A stack is one sock on another. With `heap_in_doubt`, laid and thrown socks may be mixed up.
    With `skipped`, a heap or more than a sock's worth of scraps lies there too. What is `swallowed`
    was counted to the heap, and may have been laid.
    """

    socks: list[FoundSock]
    between: Array
    stacks: list[Region]
    heaps: list[Region]
    hands: list[Region]
    heap_in_doubt: bool = False
    skipped: bool = False
    swallowed: Sequence[Region] = ()


def sort_out(
    scene: Scene, middle: Array | None = None, heap_area: Region | None = None, wash: bool = False
) -> InPlay:
    """What is to be judged: the socks outside the heap.

    `middle` is the middle of the table, if the picture is known to show a whole one, and `heap_area` is
    where the players say that the heap lies. In a `wash` socks lie anyhow, so all that can be made out count.
    """
    if not scene.socks:
        return InPlay(
            [], np.zeros((0, 0)), scene.tangles, scene.heaps, scene.hands, skipped=bool(scene.heaps)
        )
    length, area = usual_length(scene.socks), float(np.median([sock.area for sock in scene.socks]))
    piles = [pile for pile in scene.heaps if pile.area / area >= STACK_AREAS[1]]
    # What peeps out from under a hand is a sock, however little of it shows.
    held = [
        one
        for one in scene.scraps
        if one.belief > GLIMPSE and any(gap(one, hand) < TOUCHING * length for hand in scene.hands)
    ]
    socks = [*scene.socks, *held]
    between = gaps(socks)
    small = [pile for pile in scene.heaps if STACK_AREAS[0] <= pile.area / area < STACK_AREAS[1]]
    small += scene.tangles
    if wash:
        heaps = Heaps(piles, np.zeros(len(socks), bool))
    else:
        heaps = heaps_among(socks, between, piles, small, middle, heap_area)
    stacks = [
        pile for pile in small if all(gap(pile, heap) > STRAY_GAPS[0] * length for heap in heaps.regions)
    ]
    laid = np.flatnonzero(~heaps.taken).tolist()
    across, down = np.ptp([socks[index].centre for index in laid], 0) if laid else (0, 0)
    laid.sort(key=lambda index: socks[index].centre[int(down > across)])
    return InPlay(
        [socks[index] for index in laid],
        between[np.ix_(laid, laid)],
        stacks,
        heaps.regions,
        scene.hands,
        heaps.doubt,
        bool(heaps.regions) or sum(scrap.area for scrap in scene.scraps) > area,
        heaps.swallowed,
    )
