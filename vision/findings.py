"""All that was found out about a photo before any verdict, and how that is written as a report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.evidence import Comparisons
from sockcheck.vision.doubt import Code, Doubt
from sockcheck.vision.find.scene import FoundSock, box_round, whole
from sockcheck.vision.layout.groups import Grouped
from sockcheck.vision.layout.in_play import InPlay
from sockcheck.vision.report import (
    Group,
    Hand,
    ImageSize,
    Pair,
    Pairing,
    Report,
    Ring,
    Sock,
    photo_verdict,
)
from sockcheck.vision.verdict.advice import warnings_for
from sockcheck.vision.verdict.names import Recognised
from sockcheck.vision.view.view import View
from sockcheck.vision.view.white import white_in

MOST_SAMPLED = 10


@dataclass(frozen=True)
class Findings:
    """Outlines are in pixels of the `view`. Socks are numbered as `in_play` lists them.

    `wording` has the text of any warning that says more than its cause's usual one.
    """

    view: View
    pairing: Pairing
    in_play: InPlay
    grouped: Grouped
    comparisons: Comparisons
    recognised: Recognised
    doubts: tuple[Doubt, ...]
    wording: Mapping[Code, str] = field(default_factory=dict)

    @cached_property
    def white(self) -> Array:
        """The factors that take the colour of the light out of the cut-outs."""
        return white_in([sock.evenly_lit.cutout.pixels for sock in self.comparisons.socks[:MOST_SAMPLED]])

    def sketch(self) -> Report:
        """Where everything lies, with no pair judged yet. The camera works out its own doubts from this."""
        pairs = [Pair(couple, "unsure", 0.5, ()) for couple in self.grouped.couples]
        return self.report(pairs, self.doubts)

    def report(self, pairs: Sequence[Pair], doubts: Sequence[Doubt]) -> Report:
        """The report with these verdicts, in pixels of the photo."""
        in_play, photo = self.in_play, self.view.photo
        socks = tuple(self._sock(index, sock) for index, sock in enumerate(in_play.socks))
        paired = {sock for pair in pairs for sock in pair.socks}
        hands = [hand.in_photo(self.view) for hand in in_play.hands]
        warnings = warnings_for(doubts, pairs)

        def group(members: tuple[int, ...]) -> Group:
            boxes = [socks[sock].box for pair in members for sock in pairs[pair].socks]
            return Group(members, box_round(np.reshape(boxes, (-1, 2))))

        return Report(
            source=photo.name,
            image=ImageSize(photo.width, photo.height),
            verdict=photo_verdict(pairs, doubts),
            socks=socks,
            pairs=tuple(pairs),
            unpaired=tuple(sock.id for sock in socks if sock.id not in paired),
            groups=tuple(group(one.pairs) for one in self.grouped.groups),
            heaps=tuple(heap.in_photo(self.view).box for heap in in_play.heaps),
            hands=tuple(Hand(hand.box, hand.corners()) for hand in hands),
            warnings=tuple(replace(one, text=self.wording.get(one.code, one.text)) for one in warnings),
            stacks=tuple(one.box for one in doubts if one.box and one.code == "stacked"),
            pairing=self.pairing,
            doubtful_places=tuple(one.box for one in doubts if one.box and one.code != "stacked"),
            doubts=tuple(doubts),
        )

    def in_photo(self, pair: Pair) -> Pair:
        """A pair whose rings are in pixels of the view, with those in pixels of the photo."""
        moved = (replace(one, rings=tuple(map(self._ring, one.rings))) for one in pair.differences)
        reason = pair.reason and replace(pair.reason, rings=tuple(map(self._ring, pair.reason.rings)))
        return replace(pair, differences=tuple(moved), reason=reason)

    def _ring(self, ring: Ring) -> Ring:
        x, y, radius = ring
        steps = np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])
        centre, *rim = self.view.within_photo((x, y) + steps * radius)
        return *whole(centre), round(np.linalg.norm(np.subtract(rim, centre), axis=1).max())

    def _sock(self, index: int, sock: FoundSock) -> Sock:
        cuff, _, heel, _, toe = map(whole, self.view.within_photo(sock.parts))
        region = sock.in_photo(self.view)
        return Sock(index, region.box, region.corners(), cuff, heel, toe, self.recognised.pairs[index])
