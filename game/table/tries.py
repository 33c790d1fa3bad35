"""Which pairs under the camera are tries in the decider. Each is tried once, or asked about."""

from dataclasses import dataclass, replace

from sockcheck.game import moves
from sockcheck.game.events import Event
from sockcheck.game.fold import fold
from sockcheck.game.state import Game
from sockcheck.game.table.memory import SockMemory
from sockcheck.game.table.sight import SeenPair, Sight


@dataclass(frozen=True)
class Tries:
    """What the camera knows of the decider."""

    spent: tuple[SeenPair, ...] = ()
    """The pairs that have been scored, tried or decided on, and still lie there."""
    gone: tuple[SeenPair, ...] = ()
    """Those that have left. One that comes back does not win unasked."""
    tied: tuple[str, ...] = ()
    """The players of whom only the table knows who has won."""
    of_one_pair: bool = False
    """They are tied as a single pair could be any of theirs."""
    unwatched: bool = False
    """The next picture's new pairs may have been laid at any time, so none wins unasked."""

    def left_in(self, sight: Sight) -> "Tries":
        gone = [pair for pair in self.spent if not pair.is_among(sight.pairs)]
        return replace(self, spent=tuple(it for it in self.spent if it not in gone), gone=(*self.gone, *gone))

    def watch(self, game: Game, sight: Sight, socks: SockMemory) -> tuple["Tries", list[Event]]:
        """Tries the newly laid pairs. If two players' may match, only the table knows who was first."""
        if not sight.legible or game.unsure_try:
            return self, []
        tries, picture = self.left_in(sight), sight.division.picture
        new = [it for it in sight.pairs if {*game.finalists} & {*it.owners} and not self._is_spent(it)]
        hopeful = [pair for pair in new if pair.may_match]
        unseen = {*sight.stackers, *(name for it in picture.missed for name in sight.division.owners[it.id])}
        # A player who picks up their pair to show it has not lost the tie.
        rivals = {*game.finalists} if picture.mistrust or picture.is_ungrouped else {*unseen, *self.tied}
        owners = {name for pair in hopeful for name in pair.owners}
        if len(tied := tuple(name for name in game.finalists if hopeful and name in owners | rivals)) > 1:
            of_one_pair = len(hopeful) == 1 and (self.of_one_pair or owners >= {*tied})
            return replace(tries, tied=tied, of_one_pair=of_one_pair), []
        # A spent pair that was turned looks like a new one.
        unwatched = self.unwatched or any(pair.may_match and pair not in tries.spent for pair in self.spent)
        known = [pair for pair in (*socks.old, *self.gone) if pair.may_match]
        log: list[Event] = []
        # Wrong pairs first, as a right one ends the game.
        for name in sorted(game.finalists, key=tied.__contains__):
            if own := [it for it in new if name in (it.owners if it.may_match else it.owners[:1])]:
                may_be_old = socks.unknown or any(
                    it.is_among(known) or it.may_be_among(socks.moved) for it in own
                )
                doubted = unwatched or may_be_old or any(len(it.owners) > 1 for it in own)
                spread = picture.spread("camera", sight.photo, [pair.laid for pair in own])
                spread = replace(spread, mistrust="grouping" if doubted else None)
                log += moves.decide_by_camera(fold(log, game), name, spread)
        return Tries((*tries.spent, *new), tries.gone), log

    def _is_spent(self, pair: SeenPair) -> bool:
        """An odd pair that is odd no longer has had a sock swapped, and is a new pair."""
        return pair.is_among(old for old in self.spent if old.may_match or not pair.may_match)
