"""What one photo or camera picture shows, in the game's terms, and what of it may be trusted."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

from sockcheck.game.round.geometry import Box, area, box_around, centre, corners, distance
from sockcheck.game.round.spread import Laid, Mistrust, Remark, Source, Spread, new_id
from sockcheck.game.rules.setup import PAIRS_TO_GRAB

MOST_OWN_PAIRS = PAIRS_TO_GRAB + 1
"""Searching stops at five pairs, though a quick child may lay one more."""
MIDDLE_SHARE = 0.12
"""Of the picture's width and height: so far from its centre the heap usually lies."""
SOCK_SHARE = 0.06
"""A sock's usual length, as a share of the long side of a picture of a whole table."""

_MAY_HIDE_A_SOCK = ("stacked", "hand", "cut_off", "unclear")
"""Warnings after which a single may well be half of a pair."""
_POOR = ("dark", "blurred")
_MAY_MISS_A_PAIR = ("missed", "tilted", "crowded")
"""With no socks named, these say that a pair may have been missed, or counted to the heap."""


@dataclass(frozen=True)
class Notice:
    """A warning about these socks or, with none, about the whole picture."""

    code: str
    text: str
    socks: tuple[int, ...] = ()


@dataclass(frozen=True)
class Picture:
    """`groups` are the pairs that lie together. In `doubtful_places` lies what may be a laid sock."""

    size: tuple[int, int]
    socks: Mapping[int, Box]
    groups: tuple[tuple[Laid, ...], ...]
    unpaired: tuple[int, ...] = ()
    stacks: tuple[Box, ...] = ()
    heaps: tuple[Box, ...] = ()
    doubtful_places: tuple[Box, ...] = ()
    notices: tuple[Notice, ...] = ()
    token: complex | None = None
    """Where the monster token lies."""

    @cached_property
    def pairs(self) -> tuple[Laid, ...]:
        return tuple(pair for group in self.groups for pair in group)

    @cached_property
    def singles(self) -> tuple[Laid, ...]:
        """The socks that lie alone, and the stacks."""
        suspect = {
            sock for notice in self.notices if notice.code in _MAY_HIDE_A_SOCK for sock in notice.socks
        }
        # A stack whose top sock was found is among the unpaired already, and must not count twice.
        tops = [centre(self.socks[sock]) for sock in self.unpaired if sock in suspect]
        unfound = [box for box in self.stacks if all(distance(top, corners(box)) for top in tops)]
        return (
            *(Laid(new_id(), "stacked" if it in suspect else "single", socks=(it,)) for it in self.unpaired),
            *(Laid(new_id(), "stacked", box=box) for box in unfound),
        )

    @cached_property
    def missed(self) -> tuple[Laid, ...]:
        """As many pairs as may lie in the doubtful places."""
        pair_area = 2 * median(map(area, self.socks.values())) if self.socks else 1
        return tuple(
            Laid(new_id(), "stacked", box=box)
            for box in self.doubtful_places
            for _ in range(min(max(math.ceil(area(box) / pair_area), 1), MOST_OWN_PAIRS))
        )

    @cached_property
    def sock_length(self) -> float:
        lengths = [max(right - left, bottom - top) for left, top, right, bottom in self.socks.values()]
        return median(lengths) if lengths else SOCK_SHARE * max(self.size)

    @property
    def middle(self) -> complex:
        """Of the heap or, without one, of the picture."""
        return centre(box_around(self.heaps or [(0, 0, *self.size)]))

    @property
    def is_poor(self) -> bool:
        """Whether it is so dark or blurred that socks may have gone unseen."""
        return self._warns_of(_POOR)

    @property
    def is_ungrouped(self) -> bool:
        """Whether it could not be told which pairs lie together."""
        return any(notice.code == "grouping" for notice in self.notices)

    @property
    def mistrust(self) -> Mistrust | None:
        """Why any number of pairs may have gone unseen, anywhere."""
        if self.is_poor:
            return "poor_photo"
        return "missed_pair" if self._warns_of(_MAY_MISS_A_PAIR) and not self.doubtful_places else None

    def box_of(self, laid: Laid) -> Box:
        return laid.box or box_around([self.socks[sock] for sock in laid.socks])

    def is_in_middle(self, point: complex) -> bool:
        """Whether a point is on a heap, or where the heap usually lies."""
        width, height = self.size
        is_central = max(abs(point.real / width - 0.5), abs(point.imag / height - 0.5)) <= MIDDLE_SHARE
        return is_central or any(not distance(point, corners(heap)) for heap in self.heaps)

    def spread(
        self, source: Source, photo: str | None, laid: Collection[Laid], perhaps: Collection[Laid] = ()
    ) -> Spread:
        """These things as one player's, with the warnings that concern them."""
        socks = {sock for each in laid for sock in each.socks}
        remarks = (Remark(it.code, it.text) for it in self.notices if not it.socks or socks & set(it.socks))
        return Spread(
            source,
            tuple(replace(each, box=self.box_of(each)) for each in laid),
            photo=photo,
            remarks=tuple(remarks),
            mistrust=self.mistrust,
            perhaps=tuple(replace(each, box=self.box_of(each)) for each in perhaps),
        )

    def _warns_of(self, codes: Collection[str]) -> bool:
        return any(notice.code in codes and not notice.socks for notice in self.notices)


def own_spread(picture: Picture, photo: str | None = None) -> Spread:
    """All that is in one player's own photo, whose id is `photo`."""
    if not picture.socks:
        # With no sock to measure it by, a stack passes for a heap, as when a child stacks every pair.
        picture = replace(picture, stacks=(*picture.stacks, *picture.heaps))
    spread = picture.spread("photo", photo, (*picture.pairs, *picture.singles), picture.missed)
    pairs, apart = len(picture.pairs), len(picture.groups) > 1
    if pairs > MOST_OWN_PAIRS or (apart and (pairs > PAIRS_TO_GRAB or picture.heaps)):
        return replace(spread, mistrust="whole_table")
    return spread if spread.laid or spread.mistrust else replace(spread, mistrust="empty_photo")
