"""All that was found out about a photo before any verdict, and how that is written as a report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.evidence import Comparisons
from sockcheck.vision.find.scene import FoundSock, Region, box_round, whole
from sockcheck.vision.layout.groups import Grouped
from sockcheck.vision.layout.in_play import InPlay
from sockcheck.vision.report import (
    REMARKS,
    Group,
    Hand,
    ImageSize,
    Notice,
    Pair,
    Pairing,
    Report,
    Ring,
    Sock,
    photo_verdict,
)
from sockcheck.vision.verdict.names import Recognised
from sockcheck.vision.view.view import View
from sockcheck.vision.view.white import white_in

MOST_SAMPLED = 10


@dataclass(frozen=True)
class Findings:
    """Outlines are in pixels of the `view`. Socks are numbered as `in_play` lists them.

    `doubts` keep something from being judged, and `remarks` are only worth saying. The `unlaid` socks
    may not have been laid with the partner that they were given.
    """

    view: View
    pairing: Pairing
    in_play: InPlay
    grouped: Grouped
    comparisons: Comparisons
    recognised: Recognised
    unlaid: set[int]
    doubts: tuple[Notice, ...]
    remarks: tuple[Notice, ...]
    doubtful_places: tuple[Region, ...]

    @cached_property
    def white(self) -> Array:
        """The factors that take the colour of the light out of the cut-outs."""
        return white_in([sock.evenly_lit.cutout.pixels for sock in self.comparisons.socks[:MOST_SAMPLED]])

    def sketch(self) -> Report:
        """Where everything lies, with no pair judged yet. The camera works out its own doubts from this."""
        pairs = [Pair(couple, "unsure", 0.5, ()) for couple in self.grouped.couples]
        return self.report(pairs, (*self.doubts, *self.remarks))

    def report(self, pairs: Sequence[Pair], warnings: Sequence[Notice]) -> Report:
        """The report with these verdicts, in pixels of the photo."""
        in_play, photo = self.in_play, self.view.photo
        socks = tuple(self._sock(index, sock) for index, sock in enumerate(in_play.socks))
        paired = {sock for pair in pairs for sock in pair.socks}
        unjudged = bool(self.doubtful_places) or any(one.code not in REMARKS for one in warnings)

        def group(members: tuple[int, ...]) -> Group:
            boxes = [socks[sock].box for pair in members for sock in pairs[pair].socks]
            return Group(members, box_round(np.reshape(boxes, (-1, 2))))

        return Report(
            source=photo.name,
            image=ImageSize(photo.width, photo.height),
            verdict=photo_verdict(pairs, unjudged),
            socks=socks,
            pairs=tuple(pairs),
            unpaired=tuple(sock.id for sock in socks if sock.id not in paired),
            groups=tuple(group(one.pairs) for one in self.grouped.groups),
            heaps=tuple(self._in_photo(heap).box for heap in in_play.heaps),
            hands=tuple(Hand(hand.box, hand.corners()) for hand in map(self._in_photo, in_play.hands)),
            warnings=tuple(warnings),
            stacks=tuple(self._in_photo(stack).box for stack in in_play.stacks),
            pairing=self.pairing,
            doubtful_places=tuple(self._in_photo(place).box for place in self.doubtful_places),
        )

    def in_photo(self, pair: Pair) -> Pair:
        """A pair whose rings are in pixels of the view, with those in pixels of the photo."""
        moved = (replace(one, rings=tuple(map(self._ring, one.rings))) for one in pair.differences)
        return replace(pair, differences=tuple(moved))

    def _ring(self, ring: Ring) -> Ring:
        x, y, radius = ring
        steps = np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])
        centre, *rim = self._points((x, y) + steps * radius)
        return *whole(centre), round(np.linalg.norm(np.subtract(rim, centre), axis=1).max())

    def _points(self, points: Array) -> Array:
        return np.asarray(self.view.to_photo(points).clip(0, (self.view.photo.width, self.view.photo.height)))

    def _in_photo(self, region: Region) -> Region:
        return Region(self._points(region.outline).astype(np.float32))

    def _sock(self, index: int, sock: FoundSock) -> Sock:
        cuff, _, heel, _, toe = map(whole, self._points(sock.parts))
        region = self._in_photo(sock)
        return Sock(index, region.box, region.corners(), cuff, heel, toe, self.recognised.pairs[index])
