"""The camera's referee, as a pure state machine: `step` takes a state and gives the next, with its orders.

It keeps one promise: unasked, it scores only socks that were laid after the table was last seen cleared.
The table of transitions is in docs/camera-reference.md.
"""

from dataclasses import dataclass, field, replace
from typing import Literal

from sockcheck.game.rules.errors import NotNow
from sockcheck.game.state import Game
from sockcheck.game.table.orders import Count, Name, Order
from sockcheck.game.table.sight import Sight, Spot, is_among, was_moved
from sockcheck.game.table.tries import Tries

State = Literal["looking", "doubting", "clearing", "searching", "checking", "holding", "aside"]
Stage = Literal["searching", "checking", "asking", "clearing"]

# Children may clear the table and start again without a still moment. It can have been cleared when less
# than this share of the old socks lies where it did.
CLEARED_SHARE = 0.25


@dataclass(frozen=True)
class Referee:
    """All that the camera knows and the game does not."""

    turn: int
    """The game's turn that it has caught up with."""
    cleared: bool = False
    """The table was seen cleared in this turn, so nothing on it has been scored."""
    state: State = "looking"
    calls: int = 0
    """How many of the game's `calls` it knows of."""
    sight: Sight | None = None
    """The newest picture, unless a gap or a person's verdict came after it."""
    old: Sight | None = None
    """The socks that have to go before anything more is scored."""
    tries: Tries = field(default_factory=Tries)
    stray_token: Spot | None = None
    """Where the token was left, until it is put back or taken away."""


@dataclass(frozen=True)
class Wait:
    """Frames come, but no new picture. People may have moved meanwhile."""


@dataclass(frozen=True)
class Gap:
    """The camera is lost, changed or reseated. If it is `frozen`, its last pictures were old already."""

    frozen: bool = False


@dataclass(frozen=True)
class Settled:
    """The table as it lies now."""

    sight: Sight


@dataclass(frozen=True)
class CheckNow:
    """A person asks for a look. With `afresh` they vouch for the socks, and give up what was counted."""

    sight: Sight
    afresh: bool = False


@dataclass(frozen=True)
class Grab:
    """A person names the grabber to the camera; `afresh` as above."""

    player: str | None
    afresh: bool = False


@dataclass(frozen=True)
class ByHand:
    """People will count this grab themselves."""


Input = Wait | Gap | Settled | CheckNow | Grab | ByHand
Step = tuple[Referee, list[Order]]


def step(referee: Referee, game: Game, turn: int, happening: Input) -> Step:
    """The next state holds once its orders are carried out on this very game. `Grab` may raise `NotNow`."""
    # A picture that was being judged while people gave a verdict is older than that verdict.
    outdated = referee.state != "holding" and (turn, len(game.calls)) != (referee.turn, referee.calls)
    referee = _with_round(_with_verdicts(referee, game, turn), game)
    match happening:
        case Gap(frozen):
            state: State = "aside" if _is_counting(game) else "looking"
            referee = replace(
                referee, cleared=referee.cleared and not frozen, tries=referee.tries.after_gap()
            )
            return _blind(referee, state), []
        case ByHand() if _is_counting(game):
            return replace(referee, state="aside"), []
        case Grab(player, afresh):
            return _grabbed(referee, game, player, afresh)
        case CheckNow(sight, afresh) if game.open_round.stage != "searching" and not outdated:
            referee = replace(referee, sight=sight)
            if afresh or _may_count(referee, game):
                return _counted(referee, sight, game.open_round.grabber)
        case Settled(sight) if referee.state == "checking" and sight.clear:
            return _counted(referee, sight, game.open_round.grabber)
        case Settled(sight) | CheckNow(sight) if not outdated:
            referee = replace(referee, sight=sight)
    return _watched(referee, game, referee.sight) if referee.sight else (referee, [])


def wants_picture(referee: Referee) -> bool:
    """Whether it needs the table as it lies now, even if that has not changed."""
    return referee.state in ("looking", "checking")


def stage_of(referee: Referee, game: Game) -> Stage:
    """The state in the words of a round."""
    if referee.state in ("holding", "aside") or game.unsure_try:
        return "asking"
    if referee.state == "checking":
        return "checking"
    return "searching" if referee.cleared and game.phase != "finished" else "clearing"


def _is_counting(game: Game) -> bool:
    return game.open_round.stage != "searching" or game.open_round.is_begun


def _blind(referee: Referee, state: State = "looking") -> Referee:
    """Forgets the pictures, so that the next one is looked at afresh."""
    return Referee(referee.turn, referee.cleared, state, referee.calls, tries=referee.tries)


def _with_verdicts(referee: Referee, game: Game, turn: int) -> Referee:
    """Catches up with rounds that were scored or taken back, and with people's verdicts in the decider."""
    calls, sight = len(game.calls), referee.sight
    if turn != referee.turn:
        # A pair that was lying there at the score must not win the decider.
        scored = referee.old if referee.state == "holding" else sight
        tries = Tries(scored.all_pairs if scored else referee.tries.spent)
        if referee.state == "holding":
            return replace(referee, turn=turn, cleared=False, state="clearing", calls=calls, tries=tries)
        return Referee(turn, calls=calls, tries=tries)
    if calls == referee.calls:
        return referee
    return _blind(
        replace(referee, calls=calls, tries=referee.tries.after_calls(game.calls[referee.calls :], sight))
    )


def _with_round(referee: Referee, game: Game) -> Referee:
    """Catches up with the grab and the count. A count that people have begun is theirs to finish."""
    state, playing = referee.state, game.open_round
    if not _is_counting(game):
        return _blind(referee) if state in ("checking", "holding", "aside") else referee
    if playing.is_begun:
        ours = state == "holding" and playing.stage == "held"
        return referee if ours else replace(referee, state="aside")
    trusted = state == "checking" or (referee.cleared and state in ("looking", "searching"))
    return replace(referee, state="checking" if trusted else "aside")


def _may_count(referee: Referee, game: Game) -> bool:
    """Whether the socks are this round's, and counting them would cost nobody's work."""
    spreads, sight, old = game.open_round.spreads, referee.sight, referee.old
    if not game.open_round.is_begun:
        return referee.cleared
    still_there = sight is not None and old is not None and _share_left(old, sight) >= CLEARED_SHARE
    return referee.state == "holding" and still_there and all(it.untouched for it in spreads.values())


def _grabbed(referee: Referee, game: Game, player: str | None, afresh: bool) -> Step:
    if afresh or (referee.state == "holding" and _may_count(referee, game)):
        return replace(referee, state="checking"), [Name(player, anew=True)]
    if referee.state == "clearing" and game.phase == "playing":
        raise NotNow("seats_not_empty", "These socks have been scored. Put them back on the heap.")
    return referee, [Name(player)]


def _counted(referee: Referee, sight: Sight, grabber: str | None) -> Step:
    referee = replace(referee, state="holding", sight=sight, old=sight)
    return _with_token(referee, sight), [Count(grabber)]


def _watched(referee: Referee, game: Game, sight: Sight) -> Step:
    """What follows from the newest picture. Seeing the same one again changes nothing."""
    tries = referee.tries
    if referee.state == "looking" and sight.legible:
        cleared = referee.cleared or (game.phase == "decider" and tries.looks_begun(game, sight))
        state: State = "searching" if cleared else "doubting"
        tries = replace(tries, unwatched=True)
        referee = _with_token(replace(referee, state=state, cleared=cleared, old=sight), sight)
    if referee.state in ("doubting", "clearing") and referee.old and _is_cleared(game, referee.old, sight):
        tries = tries.on_clearing(referee.old, sight)
        referee = _with_token(replace(referee, state="searching", cleared=True), sight)
    if game.phase == "finished":
        # The win may yet be taken back.
        tries = replace(tries, unwatched=True)
    elif referee.state == "searching" and game.phase == "decider":
        tries, orders = tries.watch(game, sight)
        return replace(referee, tries=tries), [*orders]
    referee = replace(referee, tries=tries)
    is_searching = referee.state == "searching" and game.phase == "playing"
    return _searched(referee, game, sight) if is_searching else (referee, [])


def _share_left(old: Sight, sight: Sight) -> float:
    return sum(is_among(spot, sight.spots) for spot in old.spots) / max(len(old.spots), 1)


def _is_cleared(game: Game, old: Sight, sight: Sight) -> bool:
    if not sight.legible or game.phase == "finished":
        return False
    if not sight.pairs and not sight.stackers:
        return True
    # A bumped camera moves every sock too, but takes none away.
    fewer = len(sight.pairs) < len(old.pairs) and not has_full_count(game, sight)
    return fewer and _share_left(old, sight) < CLEARED_SHARE


def has_full_count(game: Game, sight: Sight) -> list[str]:
    """The players with enough pairs to grab."""
    return [player.name for player in game.setup.players if sight.count(player.name) >= player.target]


def _with_token(referee: Referee, sight: Sight) -> Referee:
    """Notes where the token lies, so that lying there names nobody."""
    return replace(referee, stray_token=None if sight.token_back else sight.token or referee.stray_token)


def _searched(referee: Referee, game: Game, sight: Sight) -> Step:
    holder, stray = sight.holder, referee.stray_token
    if holder is None or not (sight.count(holder) or holder in sight.stackers):
        return _with_token(referee, sight), []
    # A token that never went back to the middle may only have been pushed aside.
    if stray and not (was_moved(stray, sight.token) and holder in has_full_count(game, sight)):
        return referee, []
    if sight.clear:
        return _counted(referee, sight, holder)
    return _with_token(replace(referee, state="checking"), sight), [Name(holder)]
