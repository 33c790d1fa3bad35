"""The one guard against late moves: each says what its sender saw, and is refused if that has changed."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Literal

from sockcheck.game import events
from sockcheck.game.events import Event
from sockcheck.game.fold import fold
from sockcheck.game.moves import Move
from sockcheck.game.rules.errors import NotNow
from sockcheck.game.state import Game
from sockcheck.service.games.saved import Saved

_ENDING_THE_GRAB = (events.RoundScored, events.RoundCleared, events.Undone, events.RematchStarted)


@dataclass(frozen=True)
class Seen:
    """The game's `round` or `version` as the sender last saw it.

    No move outlives the grab that it was meant for. `minds` says which other changes since `version` refuse
    it: none, those to what it would change itself, or all. The `sender`'s own moves count as seen.
    """

    round: int | None = None
    version: int | None = None
    minds: Literal["grab", "same part", "everything"] = "same part"
    sender: str | None = None


ANY_STATE = Seen()
"""For a sender who says nothing of what they saw."""


def guarded(move: Move, history: Sequence[Saved], seen: Seen) -> Sequence[Event]:
    """The move's events. Raises `NotNow` if it would now mean something else than it did to its sender."""
    game, version = history[-1].game, len(history) if seen.version is None else seen.version
    check_round(game, seen.round)
    if not 1 <= version <= len(history):
        raise NotNow("moved_on", f"The game is at version {len(history)}, not {version}.")
    missed = history[version:]
    over = any(isinstance(event, _ENDING_THE_GRAB) for saved in missed for event in saved.events)
    if over or (missed and seen.minds == "everything"):
        raise NotNow("moved_on", "The game has changed since you last saw it.")
    log = move(game)
    for before, after in pairwise(history[version - 1 :] if seen.minds == "same part" else ()):
        is_own = seen.sender is not None and after.sender == seen.sender
        if not is_own and _changed(game, log) & _changed(before.game, after.events):
            raise NotNow("moved_on", "What this move would change has been changed since you last saw it.")
    return log


def check_round(game: Game, round: int | None) -> None:
    """Refuses a move meant for another round than the game's."""
    if round not in (None, game.round):
        raise NotNow("moved_on", f"The game is at round {game.round}, not round {round}.")


def _changed(game: Game, log: Sequence[Event]) -> set[Hashable]:
    """The parts to which these events give another value. Scoring the pairs as they lie changes none."""
    unscored = takewhile(lambda event: not isinstance(event, events.RoundScored) or event.typed, log)
    before, after = _parts(game), _parts(fold(unscored, game))
    return {part for part in before.keys() | after.keys() if before.get(part) != after.get(part)}


def _parts(game: Game) -> dict[Hashable, object]:
    """All that two devices can set apart from each other."""
    playing = game.open_round
    parts: dict[Hashable, object] = {
        "grabber": (playing.stage != "searching", playing.grabber),
        "starter": game.starters,
        "seats": game.seats,
        "tries": game.tries,
    }
    for name, spread in playing.spreads.items():
        # Without the pairs' ids, so that the same count typed twice is no change.
        parts["pairs", name] = spread.photo, spread.confirmed, [laid.verdict for laid in spread.laid]
    if playing.overview is not None:
        parts["table"] = playing.overview.photo
        for cluster in playing.overview.clusters:
            parts["cluster", cluster.id] = cluster.decided, cluster.player, len(cluster.spread.laid)
    return parts
