"""Which pairs under the camera are tries in the decider. Each is tried once, or asked about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sockcheck.game.events import TryVerdict
from sockcheck.game.state import Game
from sockcheck.game.table.sight import SeenPair, Sight, is_among


@dataclass(frozen=True)
class Try:
    """An order to take these pairs as a try. If they are `unwatched`, people say whether they count."""

    player: str
    pairs: tuple[SeenPair, ...]
    unwatched: bool = False


@dataclass(frozen=True)
class Tries:
    """What the camera knows of the decider."""

    spent: tuple[SeenPair, ...] = ()
    """Pairs that have been scored, tried or decided on."""
    tied: tuple[str, ...] = ()
    """The players of whom only the table knows who was first."""
    unwatched: bool = False
    """The next picture's new pairs may have been laid at any time, so none wins unasked."""

    def after_gap(self) -> "Tries":
        """Another pair may now lie where a spent one did. Only for a wrong one would that show."""
        return replace(self, spent=tuple(pair for pair in self.spent if not pair.may_match), unwatched=True)

    def after_calls(self, calls: Sequence[TryVerdict], sight: Sight | None) -> "Tries":
        """People gave these verdicts themselves. A match settles the tie, even if it is taken back."""
        if "match" in calls and self.tied and sight is not None:
            return Tries((*self.spent, *sight.all_pairs), unwatched=True)
        return replace(self, tied=() if "match" in calls else self.tied, unwatched=True)

    def on_clearing(self, old: Sight, sight: Sight) -> "Tries":
        """The `old` socks have gone, but for a few. Those must not win, unless people say so."""
        spent = _still_lying(self.spent, sight)
        leftovers = _still_lying(old.all_pairs, sight)
        return Tries(spent, unwatched=not all(_is_spent(pair, spent) for pair in leftovers))

    def looks_begun(self, game: Game, sight: Sight) -> bool:
        """Whether the pairs are so few, and so new, that the decider may have begun unseen."""
        matching = [pair for pair in sight.pairs if pair.may_match]
        return len(matching) <= len(game.finalists) and any(it.may_match for it in self._new(game, sight))

    def watch(self, game: Game, sight: Sight) -> tuple["Tries", list[Try]]:
        """Tries the newly laid pairs. If two players' may match, only the table knows who was first."""
        if not sight.legible or game.unsure_try:
            return self, []
        spent, new = _still_lying(self.spent, sight), self._new(game, sight)
        hopeful = {name for pair in new if pair.may_match for name in pair.owners}
        # A spent pair that was pushed aside, or seen from a bumped camera, looks like a new one.
        moved = any(old.may_match and old not in spent for old in self.spent)
        if hopeful:
            hopeful |= (
                set(game.finalists) if moved or sight.ungrouped else sight.stackers | sight.may_have_more
            )
            # A player who picks up their pair to show it has not lost the tie.
            hopeful |= set(self.tied)
        if len(tied := tuple(name for name in game.finalists if name in hopeful)) > 1:
            return Tries(spent, tied), []
        tries = []
        # Wrong pairs first, as a right one ends the game.
        for name in sorted(game.finalists, key=tied.__contains__):
            own = tuple(it for it in new if (name in it.owners if it.may_match else name == it.owners[0]))
            if own:
                tries.append(Try(name, own, self.unwatched or any(len(it.owners) > 1 for it in own)))
        return Tries((*spent, *new)), tries

    def _new(self, game: Game, sight: Sight) -> list[SeenPair]:
        finalists = set(game.finalists)
        return [it for it in sight.all_pairs if finalists & set(it.owners) and not _is_spent(it, self.spent)]


def _still_lying(pairs: Sequence[SeenPair], sight: Sight) -> tuple[SeenPair, ...]:
    spots = [spot for pair in sight.all_pairs for spot in pair.spots]
    return tuple(pair for pair in pairs if any(is_among(spot, spots) for spot in pair.spots))


def _is_spent(pair: SeenPair, spent: Sequence[SeenPair]) -> bool:
    """An odd pair that is odd no longer has had a sock swapped, and is a new pair."""
    known = [spot for old in spent if old.may_match or not pair.may_match for spot in old.spots]
    return all(is_among(spot, known) for spot in pair.spots)
