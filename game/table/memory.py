"""Which socks are old. Only those that were laid after their own table was seen cleared are not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sockcheck.game.table.sight import Look, SeenPair, Sight, is_same_surface

CLEARED_SHARE = 0.25
"""A table has been cleared only when less than this share of its old pairs lies there."""


@dataclass(frozen=True)
class SockMemory:
    """What has been seen since the last verdict."""

    old: tuple[SeenPair, ...] = ()
    """The pairs that were scored, or that lay there before the clearing."""
    moved: tuple[SeenPair, ...] = ()
    """Pairs with an old one's design that lay there as the table seemed cleared. They may be old ones."""
    most: int = 0
    """How many of them were seen at once, or 0 if the camera has been away since."""
    newest: tuple[SeenPair, ...] = ()
    """The pairs of the last picture that had any."""
    table: Look | None = None
    """The surface that people play on."""
    bare: tuple[Look, ...] = ()
    """Each surface that has been seen cleared. One may be another table, or a "no signal" card."""
    vouched: bool = False
    """A person has said that no sock is old, if only by beginning a game."""
    unknown: bool = False
    """Socks may have been scored that it never saw, as before a restart. It could not know them again."""

    @property
    def cleared(self) -> bool:
        return self.vouched or any(map(self.is_table, self.bare))

    def is_table(self, surface: Look) -> bool:
        return self.table is None or is_same_surface(self.table, surface)

    def after_verdict(self, counted: Sight | None = None) -> "SockMemory":
        """Unless the camera has `counted` them, any number of the scored socks may have gone unseen."""
        if counted is None:
            return SockMemory(self.newest, newest=self.newest, table=self.table, unknown=self.unknown)
        return SockMemory(counted.pairs, most=len(counted.pairs), newest=counted.pairs, table=counted.surface)

    def seeing(self, sight: Sight, lying: Sequence[SeenPair], *, just_begun: bool = False) -> "SockMemory":
        """`lying` are the picture's pairs that could score. The same picture again changes nothing.

        Children may clear the table and start again without a still moment, and it then looks `just_begun`.
        """
        if sight.poor:
            return self
        if not lying and not sight.stackers:
            return self._with_bare(sight) if sight.clear else self
        new = [pair for pair in lying if not pair.is_among(self.old)]
        memory = replace(self, newest=sight.pairs or self.newest, table=sight.surface)
        # Pairs that stay where they were show that it is the same table, in whatever light.
        goes_on = self.cleared and any(pair.is_among(self.newest) for pair in new)
        if len(lying) - len(new) >= CLEARED_SHARE * max(self.most, 1):
            memory = replace(memory, bare=(), vouched=False)
        elif goes_on or (just_begun and sight.clear and self.is_table(sight.surface)):
            moved = [pair for pair in new if not self.cleared and pair.may_be_among(self.old)]
            memory = replace(memory._with_bare(sight), moved=(*self.moved, *moved))
        if memory.cleared or not sight.clear:
            return memory
        return replace(memory, old=(*memory.old, *new), most=max(self.most, len(lying)), unknown=False)

    def _with_bare(self, sight: Sight) -> "SockMemory":
        others = [surface for surface in self.bare if not is_same_surface(surface, sight.surface)]
        # Where the heap lies, people play, even if they have moved to another table.
        table = sight.surface if self.table is None or sight.division.picture.heaps else self.table
        return replace(self, bare=(*others, sight.surface), table=table)
