"""The camera's referee, as a pure state machine: `step` gives the next state, and the game's next events.

It keeps one promise: unasked, it scores only socks that were laid after their table was last seen cleared.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from sockcheck.game import moves
from sockcheck.game.events import Event
from sockcheck.game.fold import fold
from sockcheck.game.rules.errors import NotNow
from sockcheck.game.state import Game
from sockcheck.game.table.division import Seat
from sockcheck.game.table.memory import CLEARED_SHARE, SockMemory
from sockcheck.game.table.sight import UNTOUCHED_LOOK, Sight
from sockcheck.game.table.tries import Tries

Duty = Literal["checking", "holding", "aside"]
State = Literal["looking", "doubting", "clearing", "searching", Duty]
Turn = tuple[str, int]
"""A game's id, and a number that changes whenever its rounds move on or back."""

NUDGE_SHARE = 0.04
"""The share of the picture's long side within which the token has only been nudged."""


@dataclass(frozen=True)
class Referee:
    """All that the camera knows and the game does not."""

    turn: Turn = ("", 0)
    game: Game | None = None
    """As it was at the last step."""
    socks: SockMemory = field(default_factory=lambda: SockMemory(unknown=True))
    tries: Tries = field(default_factory=Tries)
    sight: Sight | None = None
    """The newest picture, unless a gap or a person's verdict came after it."""
    looking: bool = False
    """It has had no legible picture since then."""
    duty: Duty | None = None
    """Its part in the count, once somebody has grabbed."""
    counted: Sight | None = None
    """The picture of its last count, until those socks have gone."""
    stray_token: complex | None = None
    """Where the token was left, until it is put back or taken away."""
    seats_shown: Mapping[str, Seat] = field(default_factory=dict)
    """Where its counts have shown the players to sit."""

    @property
    def state(self) -> State:
        if self.duty or self.looking:
            return self.duty or "looking"
        return "searching" if self.socks.cleared else "clearing" if self.counted else "doubting"

    @property
    def is_elsewhere(self) -> bool:
        """Whether the picture is of something else than the table that the socks lay on."""
        return self.sight is not None and not self.sight.poor and not self.socks.is_table(self.sight.surface)


@dataclass(frozen=True)
class Begin:
    """People give the camera a game. Before its first round, they vouch for socks that it has not seen."""


@dataclass(frozen=True)
class Gap:
    """The camera is lost or changed, or the computer slept. If `stale`, its last picture was old already."""

    stale: bool = False


@dataclass(frozen=True)
class Settled:
    """The table as it lies now, perhaps as a person has `asked`.

    With `afresh` they vouch for the socks, and give up what was counted.
    """

    sight: Sight
    asked: bool = False
    afresh: bool = False


@dataclass(frozen=True)
class GrabberNamed:
    """A person names the grabber to the camera; `afresh` as above."""

    player: str | None
    afresh: bool = False


@dataclass(frozen=True)
class ByHand:
    """People will count this grab themselves."""


Input = Begin | Gap | Settled | GrabberNamed | ByHand | None
"""With None, only the game may have changed."""
Step = tuple[Referee, list[Event]]


def step(referee: Referee, game: Game, turn: Turn, happening: Input = None) -> Step:
    """The next state holds once its events are saved in this very game. `GrabberNamed` may raise `NotNow`."""
    # A picture that was being judged while people gave a verdict is older than that verdict.
    was = referee.game or game
    is_outdated = referee.duty != "holding" and (referee.turn, was.calls) != (turn, game.calls)
    referee = _with_round(_with_verdicts(referee, game, turn), game)
    if was.seats != game.seats:
        referee = _after_gap(referee, stale=False)
    match happening:
        case Begin() if not game.rounds:
            socks = replace(referee.socks, vouched=True, unknown=False)
            referee = replace(referee, socks=socks, sight=None, looking=False)
        case Gap(stale):
            referee = _after_gap(referee, stale)
        case ByHand() if referee.duty:
            referee = replace(referee, duty="aside")
        case GrabberNamed(player, afresh):
            return _grabbed(referee, game, player, afresh)
        case Settled(sight, asked, afresh) if not is_outdated:
            afresh = afresh and game.open_round.stage != "searching"
            referee = _remembering(_vouching(referee) if afresh else referee, game, sight)
            is_due = (referee.duty == "checking" and sight.clear) or (asked and _may_count(referee, game))
            if afresh or (is_due and not referee.is_elsewhere):
                return _counted(referee, game, sight, game.open_round.grabber)
    return _watched(referee, game, referee.sight) if referee.sight else (referee, [])


def has_full_count(game: Game, sight: Sight) -> list[str]:
    """The players with enough pairs to grab."""
    return [it.name for it in game.setup.players if len(sight.division.pairs_of(it.name)) >= it.target]


def _with_verdicts(referee: Referee, game: Game, turn: Turn) -> Referee:
    """Catches up with another game, with rounds scored or taken back, and with verdicts in the decider."""
    was, socks, tries = referee.game, referee.socks, referee.tries
    referee, last_turn = replace(referee, turn=turn, game=game), referee.turn
    if turn[0] != last_turn[0]:
        has_scored = game.rounds or (was is not None and was.phase != "playing")
        return Referee(turn, game, socks.after_verdict() if has_scored else socks, looking=True)
    if turn != last_turn and referee.duty == "holding" and referee.counted and game.rounds:
        division, spreads = referee.counted.division, game.rounds[-1].spreads
        shown = {name: division.seat_shown(name, spread) for name, spread in spreads.items()}
        socks = socks.after_verdict(referee.counted)
        referee = replace(
            referee,
            socks=socks,
            tries=Tries(socks.old),
            duty=None,
            seats_shown={**referee.seats_shown, **shown},
        )
        return _remembering(referee, game, referee.sight) if referee.sight else referee
    if turn != last_turn:
        socks, tries = socks.after_verdict(), Tries(socks.newest, unwatched=True)
        return Referee(turn, game, socks, tries, looking=True, seats_shown=referee.seats_shown)
    if calls := game.calls[len(was.calls if was else ()) :]:
        # A match settles the tie, even if it is taken back.
        if "match" in calls and tries.tied:
            tries = Tries((*tries.spent, *socks.newest), tries.gone)
        return replace(referee, tries=replace(tries, unwatched=True), sight=None, looking=True)
    return referee


def _with_round(referee: Referee, game: Game) -> Referee:
    """Catches up with the grab and the count. A count that people have begun is theirs to finish."""
    playing = game.open_round
    if playing.is_begun:
        is_ours = referee.duty == "holding" and playing.stage == "held"
        return replace(referee, duty="holding" if is_ours else "aside")
    if playing.stage != "searching":
        is_ours = referee.duty in (None, "checking") and referee.socks.cleared
        return replace(referee, duty="checking" if is_ours else "aside")
    return replace(referee, duty=None, counted=None, sight=None, looking=True) if referee.duty else referee


def _after_gap(referee: Referee, stale: bool) -> Referee:
    socks, sight = referee.socks, referee.sight
    if stale and sight and not sight.pairs and not socks.most:
        # No socks were seen to go, so the empty picture may be from before they were laid.
        socks = replace(socks, bare=())
    socks, tries = socks if socks.cleared else replace(socks, most=0), replace(referee.tries, unwatched=True)
    return Referee(referee.turn, referee.game, socks, tries, looking=True, duty=referee.duty and "aside")


def _vouching(referee: Referee) -> Referee:
    return replace(
        referee, socks=SockMemory(newest=referee.socks.newest, vouched=True), tries=Tries(), duty="checking"
    )


def _remembering(referee: Referee, game: Game, sight: Sight) -> Referee:
    """Takes in a new picture."""
    was, tries = referee.socks, referee.tries
    lying = [it for it in sight.pairs if it.owners[0] and (it.may_match or game.phase == "playing")]
    # A bumped camera moves every sock too, but takes none away.
    is_fewer = len(lying) < was.most
    if game.phase == "playing":
        just_begun = is_fewer and not has_full_count(game, sight)
    else:
        may_be_tries = game.phase == "decider" and not was.most
        just_begun = (is_fewer or may_be_tries) and len(lying) <= len(game.finalists)
    socks = was.seeing(sight, lying, just_begun=just_begun)
    is_now_cleared, was_looking = socks.cleared and not was.cleared, referee.looking
    referee = replace(referee, socks=socks, sight=sight, looking=was_looking and not sight.legible)
    if is_now_cleared:
        tries = replace(tries.left_in(sight), unwatched=was_looking or not was.most)
        referee = replace(referee, tries=tries, counted=None)
    return _with_round(_with_token(referee, sight) if is_now_cleared or was_looking else referee, game)


def _may_count(referee: Referee, game: Game) -> bool:
    """Whether the socks are this round's, and counting them would cost nobody's work."""
    playing, sight, counted = game.open_round, referee.sight, referee.counted
    if not playing.is_begun:
        return playing.stage != "searching" and referee.socks.cleared
    if referee.duty != "holding" or sight is None or counted is None:
        return False
    still_there = sum(pair.is_among(sight.pairs) for pair in counted.pairs)
    return still_there >= CLEARED_SHARE * len(counted.pairs) and all(
        spread.untouched for spread in playing.spreads.values()
    )


def _grabbed(referee: Referee, game: Game, player: str | None, afresh: bool) -> Step:
    if afresh or (referee.duty == "holding" and _may_count(referee, game)):
        referee = _vouching(referee) if afresh else replace(referee, duty="checking")
        return referee, moves.clear_round(game) + moves.grab(game, player)
    if referee.state == "clearing" and game.phase == "playing":
        raise NotNow("seats_not_empty", "These socks have been scored. Put them back on the heap.")
    return referee, moves.grab(game, player)


def _counted(referee: Referee, game: Game, sight: Sight, grabber: str | None) -> Step:
    """Everyone's pairs are taken from the picture, in place of any photo of the table."""
    spreads = {name: sight.division.spread_of(name, sight.photo) for name in game.setup.names}
    for pair in sight.pairs:
        # One pair that has been away may well have been found and laid again.
        is_old = pair.is_among(referee.tries.spent) or pair.is_among(referee.socks.old, UNTOUCHED_LOOK)
        may_be_old = referee.socks.unknown and grabber in (None, pair.owners[0])
        if (name := pair.owners[0]) and (is_old or may_be_old or pair.may_be_among(referee.socks.moved)):
            spreads[name] = replace(spreads[name], mistrust="left_over")
    log = moves.clear_round(game) if game.open_round.overview else []
    referee = _with_token(replace(referee, duty="holding", counted=sight), sight)
    return referee, log + moves.end_round(fold(log, game), grabber, spreads)


def _watched(referee: Referee, game: Game, sight: Sight) -> Step:
    """What follows from the newest picture while people search. Seeing it again changes nothing."""
    if game.phase == "finished":
        # The win may yet be taken back.
        return replace(referee, tries=replace(referee.tries, unwatched=True)), []
    if referee.state != "searching" or referee.is_elsewhere:
        return referee, []
    if game.phase == "decider":
        tries, log = referee.tries.watch(game, sight, referee.socks)
        return replace(referee, tries=tries), log
    holder, token, stray = sight.division.holder, sight.token, referee.stray_token
    if holder is None or token is None or not (sight.division.pairs_of(holder) or holder in sight.stackers):
        return _with_token(referee, sight), []
    # A token that never went back to the middle may only have been pushed aside.
    if stray and not (abs(token - stray) > NUDGE_SHARE and holder in has_full_count(game, sight)):
        return referee, []
    if sight.clear:
        return _counted(referee, game, sight, holder)
    return _with_token(referee, sight), moves.grab(game, holder)


def _with_token(referee: Referee, sight: Sight) -> Referee:
    """Notes where the token lies, so that lying there names nobody."""
    return replace(referee, stray_token=None if sight.token_is_back else sight.token or referee.stray_token)
