"""What one photo or camera picture shows, in the game's terms, and what of it may be trusted."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import median

from sockcheck.game.round.geometry import Box, box_around, centre, corners, distance
from sockcheck.game.round.spread import Laid, Mistrust, Remark, Source, Spread, stack_at
from sockcheck.game.rules.setup import PAIRS_TO_GRAB

MOST_OWN_PAIRS = PAIRS_TO_GRAB + 1
"""Searching stops at five pairs, though a quick child may lay one more."""
MIDDLE_SHARE = 0.12
"""Of the picture's width and height: so far from its centre the heap usually lies."""
SOCK_SHARE = 0.06
"""A sock's usual length, as a share of the long side of a picture of a whole table."""


@dataclass(frozen=True)
class JudgedPicture:
    """`groups` are the pairs that lie together. Each doubt of the report is here as what it could mean."""

    size: tuple[int, int]
    socks: Mapping[int, Box]
    groups: tuple[tuple[Laid, ...], ...]
    singles: tuple[Laid, ...] = ()
    """The socks that lie alone, and the stacks."""
    heaps: tuple[Box, ...] = ()
    missed: tuple[Laid, ...] = ()
    """As many pairs as may lie in the places where not all was made out."""
    mistrust: Mistrust | None = None
    """Why any number of pairs may have gone unseen, anywhere."""
    is_ungrouped: bool = False
    """It could not be told which pairs lie together."""
    remarks: Mapping[Remark, Collection[int]] = field(default_factory=dict)
    """The warnings, each with the socks that it is about. They are shown to people, and decide nothing."""
    token: complex | None = None
    """Where the monster token lies."""

    @cached_property
    def pairs(self) -> tuple[Laid, ...]:
        return tuple(pair for group in self.groups for pair in group)

    @cached_property
    def sock_length(self) -> float:
        lengths = [max(right - left, bottom - top) for left, top, right, bottom in self.socks.values()]
        return median(lengths) if lengths else SOCK_SHARE * max(self.size)

    @property
    def middle(self) -> complex:
        """Of the heap or, without one, of the picture."""
        return centre(box_around(self.heaps or [(0, 0, *self.size)]))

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
        return Spread(
            source,
            tuple(replace(each, box=self.box_of(each)) for each in laid),
            photo=photo,
            remarks=tuple(remark for remark, about in self.remarks.items() if not about or socks & {*about}),
            mistrust=self.mistrust,
            perhaps=tuple(replace(each, box=self.box_of(each)) for each in perhaps),
        )


def own_spread(picture: JudgedPicture, photo: str | None = None) -> Spread:
    """All that is in one player's own photo, whose id is `photo`."""
    if not picture.socks:
        # With no sock to measure it by, a stack passes for a heap, as when a child stacks every pair.
        picture = replace(picture, singles=(*picture.singles, *map(stack_at, picture.heaps)))
    spread = picture.spread("photo", photo, (*picture.pairs, *picture.singles), picture.missed)
    pairs, apart = len(picture.pairs), len(picture.groups) > 1
    if pairs > MOST_OWN_PAIRS or (apart and (pairs > PAIRS_TO_GRAB or picture.heaps)):
        return replace(spread, mistrust="whole_table")
    return spread if spread.laid or spread.mistrust else replace(spread, mistrust="empty_photo")
