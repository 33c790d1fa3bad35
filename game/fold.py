"""A game is a fold over its events. Events are facts: `moves` checked them, so nothing is checked here."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from sockcheck.game import events
from sockcheck.game.events import Event
from sockcheck.game.round.overview import Spreads, WholeTable, with_owner, with_split
from sockcheck.game.round.owners import bearings_after
from sockcheck.game.round.spread import NOTHING
from sockcheck.game.rules.scoring import score_round
from sockcheck.game.rules.starter import elders_by_rank, first_starters, next_starters, with_all_that_follows
from sockcheck.game.state import Game, OpenRound, ScoredRound


def fold(log: Iterable[Event], game: Game | None = None) -> Game:
    """The game after these events, from its start or from `game` on."""
    if game is None:
        start, *log = log
        if not isinstance(start, events.GameStarted):
            raise ValueError("A game's events begin with its start.")
        game = Game(start.setup, first_starters(start.setup), elders=elders_by_rank(start.setup))
    return reduce(_apply, log, game)


def _apply(game: Game, event: Event) -> Game:
    match event:
        case events.SeatsTaken():
            # Where each player's pairs lay says nothing once they sit elsewhere.
            bearings = game.bearings if event.seats == game.seats else {}
            return replace(game, seats=event.seats, bearings=bearings)
        case events.StarterChosen():
            return replace(game, starters=(event.player,))
        case events.AgesTold():
            return replace(game, elders=with_all_that_follows(game.elders.union(event.elders)))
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
    return replace(game, open_round=_played(game.open_round, event))


def _played(playing: OpenRound, event: Event) -> OpenRound:
    overview, spreads = playing.overview, playing.spreads
    match event:
        case events.Grabbed():
            return replace(playing, stage="checking", grabber=event.grabber)
        case events.RoundHeld():
            return replace(playing, stage="held")
        case events.RoundCleared():
            return OpenRound()
        case events.TablePhotographed():
            outdated = {name for name, it in spreads.items() if overview and it.photo == overview.photo}
            kept = {name: it for name, it in spreads.items() if name not in outdated and not it.untouched}
            return _divided(playing, event.overview, kept)
        case events.ClusterGiven() if overview:
            return _divided(playing, *with_owner(overview, spreads, event.cluster, event.player))
        case events.ClusterSplit() if overview:
            return _divided(playing, *with_split(overview, spreads, event.cluster, event.new, event.pairs))
        case events.PairsLaid():
            spread = event.spread
        case events.PairAdded():
            spread = spreads.get(event.player, NOTHING)
            spread = replace(spread, laid=(*spread.laid, event.pair))
        case events.PairRuled():
            spread = spreads[event.player]
            ruled = (replace(it, ruling=event.ruling) if it.id == event.pair else it for it in spread.laid)
            spread = replace(spread, laid=tuple(ruled))
        case events.PairRemoved():
            spread = spreads[event.player].without({event.pair})
        case events.CountConfirmed():
            spread = replace(spreads.get(event.player, NOTHING), confirmed=True)
        case _:
            raise ValueError(f"{event.kind} cannot happen here.")
    return replace(playing, spreads={**spreads, event.player: spread}, newly_counted=True)


def _divided(playing: OpenRound, overview: WholeTable, spreads: Spreads) -> OpenRound:
    """Saying whose pairs are whose never scores a round by itself."""
    stage = "checking" if playing.stage == "held" else playing.stage
    return OpenRound(stage, playing.grabber, spreads, overview, newly_counted=True)


def _undone(game: Game) -> Game:
    """Neither the seating nor a later game is a move in this one, so both outlast an undo."""
    before = game.before or game
    playing = replace(before.open_round, newly_counted=False)
    return replace(before, open_round=playing, seats=game.seats, rematch=game.rematch, calls=game.calls)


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
