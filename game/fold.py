"""A game is a fold over its events. Events are facts: `moves` checked them, so nothing is checked here."""

from collections.abc import Iterable
from dataclasses import replace
from typing import assert_never

from sockcheck.game import events
from sockcheck.game.events import Event
from sockcheck.game.round.overview import with_owner, with_split
from sockcheck.game.round.owners import bearings_after
from sockcheck.game.round.spread import NOTHING, Spread
from sockcheck.game.rules.scoring import score_round
from sockcheck.game.rules.starter import elders_by_rank, first_starters, next_starters, with_all_that_follows
from sockcheck.game.state import Game, OpenRound, ScoredRound

_SpreadEvent = (
    events.PairsLaid | events.PairAdded | events.PairRuled | events.PairRemoved | events.CountConfirmed
)
_OverviewEvent = events.TablePhotographed | events.ClusterGiven | events.ClusterSplit


def fold(log: Iterable[Event], game: Game | None = None) -> Game:
    """The game after these events, from its start or from `game` on."""
    for event in log:
        if game is not None:
            game = _apply(game, event)
        elif isinstance(event, events.GameStarted):
            game = Game(event.setup, first_starters(event.setup), elders=elders_by_rank(event.setup))
        else:
            break
    if game is None:
        raise ValueError("A game's events begin with its start.")
    return game


def _apply(game: Game, event: Event) -> Game:
    playing = game.open_round
    match event:
        case events.GameStarted():
            raise ValueError("A game starts only once.")
        case events.SeatsTaken():
            # Where each player's pairs lay says nothing once they sit elsewhere.
            bearings = game.bearings if event.seats == game.seats else {}
            return replace(game, seats=event.seats, bearings=bearings)
        case events.StarterChosen():
            return replace(game, starters=(event.player,))
        case events.AgesTold():
            return replace(game, elders=with_all_that_follows(game.elders.union(event.elders)))
        case events.Grabbed():
            return replace(game, open_round=replace(playing, stage="checking", grabber=event.grabber))
        case events.RoundHeld():
            return replace(game, open_round=replace(playing, stage="held"))
        case events.RoundCleared():
            return replace(game, open_round=OpenRound())
        case events.TablePhotographed() | events.ClusterGiven() | events.ClusterSplit():
            return replace(game, open_round=_divided(playing, event))
        case events.RoundScored():
            return _scored(game, event)
        case events.DeciderTried():
            return _tried(game, event)
        case events.Undone():
            return _undone(game)
        case events.RematchStarted():
            return replace(game, rematch=event.game)
        case events.GameResumed():
            return replace(game, rematch=None)
        case _:
            spread = _changed(playing.spreads.get(event.player, NOTHING), event)
            spreads = {**playing.spreads, event.player: spread}
            return replace(game, open_round=replace(playing, spreads=spreads, newly_counted=True))


def _undone(game: Game) -> Game:
    """Neither the seating nor a later game is a move in this one, so both outlast an undo."""
    before = game.before or game
    playing = replace(before.open_round, newly_counted=False)
    return replace(before, open_round=playing, seats=game.seats, rematch=game.rematch, calls=game.calls)


def _changed(spread: Spread, event: _SpreadEvent) -> Spread:
    match event:
        case events.PairsLaid():
            return event.spread
        case events.PairAdded():
            return replace(spread, laid=(*spread.laid, event.pair))
        case events.PairRuled():
            ruled = (replace(it, ruling=event.ruling) if it.id == event.pair else it for it in spread.laid)
            return replace(spread, laid=tuple(ruled))
        case events.PairRemoved():
            return replace(spread, laid=tuple(it for it in spread.laid if it.id != event.pair))
        case events.CountConfirmed():
            return replace(spread, confirmed=True)
        case _:
            assert_never(event)


def _divided(playing: OpenRound, event: _OverviewEvent) -> OpenRound:
    overview, spreads = playing.overview, playing.spreads
    if isinstance(event, events.TablePhotographed):
        outdated = {name for name, it in spreads.items() if overview and it.photo == overview.photo}
        spreads = {name: it for name, it in spreads.items() if name not in outdated and not it.untouched}
        overview = event.overview
    elif overview and isinstance(event, events.ClusterGiven):
        overview, spreads = with_owner(overview, spreads, event.cluster, event.player)
    elif overview and isinstance(event, events.ClusterSplit):
        overview, spreads = with_split(overview, spreads, event.cluster, event.new, event.pairs)
    # Saying whose pairs are whose never scores a round by itself.
    stage = "checking" if playing.stage == "held" else playing.stage
    return OpenRound(stage, playing.grabber, spreads, overview, newly_counted=True)


def _scored(game: Game, event: events.RoundScored) -> Game:
    playing = game.open_round
    outcome = score_round(game.setup, event.grabber, event.counts)
    scored = ScoredRound(event.grabber, event.counts, {} if event.typed else playing.spreads, outcome)
    before = game
    if playing.stage == "held" and not event.typed:
        # Undone, a round must wait to be corrected rather than score itself at the first correction.
        before = replace(game, open_round=replace(playing, stage="checking"))
    return replace(
        game,
        starters=next_starters(game.setup, outcome, game.starters, game.elders),
        bearings=bearings_after(game.bearings, playing.overview) if playing.overview else game.bearings,
        open_round=OpenRound(),
        rounds=(*game.rounds, scored),
        before=before,
    )


def _tried(game: Game, event: events.DeciderTried) -> Game:
    waiting = game.unsure_try
    settled = game.tries if waiting is None else game.tries[:-1]
    new = [event]
    if waiting is not None and waiting.player == event.player:
        new = [replace(event, spread=event.spread or waiting.spread)]
    elif waiting is not None and event.verdict == "odd":
        # Another player's wrong pair leaves the question open.
        new.append(waiting)
    by_camera = new[0].spread is not None and new[0].spread.source == "camera"
    calls = game.calls if by_camera else (*game.calls, event.verdict)
    return replace(game, tries=(*settled, *new), calls=calls, before=game)
