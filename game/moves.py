"""What people and the camera can do. Each move checks the rules and returns the events that follow."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from sockcheck.game import events
from sockcheck.game.events import Event, TryVerdict
from sockcheck.game.fold import fold
from sockcheck.game.round.overview import Cluster, WholeTable
from sockcheck.game.round.questions import Question
from sockcheck.game.round.spread import NOTHING, Laid, Ruling, Spread, typed_pair, typed_spread
from sockcheck.game.rules.errors import InvalidMove, NotNow
from sockcheck.game.rules.scoring import Count
from sockcheck.game.rules.setup import Setup
from sockcheck.game.state import Game, OpenRound, Phase

Move = Callable[[Game], Sequence[Event]]

_WRONG_PHASE = {
    "playing": "There is no decider: rounds are still being played.",
    "decider": "The rounds are over, and the decider is being played.",
    "finished": "The game is over.",
}


def start(setup: Setup) -> list[Event]:
    """Begins a game."""
    setup.check()
    return [events.GameStarted(setup)]


def start_again(game: Game) -> list[Event]:
    """Begins a game with the players, options and seats of this one, and what is known of their ages."""
    log: list[Event] = [events.GameStarted(game.setup)]
    log += [events.SeatsTaken(game.seats)] if game.seats else []
    told = game.elders - fold(log).elders
    return log + ([events.AgesTold(tuple(sorted(told)))] if told else [])


def take_seats(game: Game, seats: Mapping[str, int]) -> list[Event]:
    """Says who sits where, in place of the earlier seating."""
    for name in seats:
        game.setup.player(name)
    if len(set(seats.values())) < len(seats):
        raise InvalidMove("seat_taken", "Two players cannot share a seat.")
    return [events.SeatsTaken(dict(seats))]


def choose_starter(game: Game, player: str) -> list[Event]:
    """Settles which of the candidates starts the open round, and with it who is the oldest of them."""
    _expect(game, "playing", player)
    if player not in game.starters:
        raise NotNow("not_a_starter", f"{player} is not one of those who may start this round.")
    # Until someone has taken a peg, the choice goes by feet.
    elders = tuple((player, name) for name in game.starters if name != player and game.pegs)
    return [events.StarterChosen(player), *([events.AgesTold(elders)] if elders else [])]


def score_counts(game: Game, grabber: str | None, counts: Mapping[str, Count]) -> list[Event]:
    """Scores the open round from counts that people made. Nothing is asked."""
    _expect(game, "playing", grabber, *counts)
    return [events.RoundScored(grabber, dict(counts), typed=True)]


def grab(game: Game, grabber: str | None) -> list[Event]:
    """Names, or corrects, who grabbed the monster; None if nobody could."""
    _expect(game, "playing", grabber)
    return [events.Grabbed(grabber)]


def lay(game: Game, spreads: Mapping[str, Spread]) -> list[Event]:
    """Sets these players' socks in the open round. A second time is a retake."""
    _expect(game, "playing", *spreads)
    return _then_release(game, *(events.PairsLaid(name, spread) for name, spread in spreads.items()))


def set_count(game: Game, player: str, correct: int | None, odd: int | None) -> list[Event]:
    """Sets how many of a player's pairs match, or are odd. Pairs from a picture stay as far as they can."""
    _expect(game, "playing", player)
    spread = game.open_round.spreads.get(player, NOTHING)
    count = spread.count
    count = count if correct is None else replace(count, correct=correct)
    count = count if odd is None else replace(count, odd=odd)
    if spread.source == "typed":
        return lay(game, {player: typed_spread(count)})
    log = _recounted(player, spread, "match", count.correct)
    log += _recounted(player, fold(log, game).open_round.spreads[player], "odd", count.odd)
    return _then_release(game, *log)


def _recounted(player: str, spread: Spread, verdict: Ruling, number: int) -> list[Event]:
    counted = [laid for laid in spread.laid if laid.verdict == verdict]
    log: list[Event] = [
        events.PairRuled(player, laid.id, "ignored") if laid.seen else events.PairRemoved(player, laid.id)
        for laid in counted[number:]
    ]
    # A pair that a person misses in the count is most likely one that the picture shows already.
    shown = [laid for laid in spread.laid if laid.verdict in ("unsure", "stacked")]
    shown += [laid for laid in spread.laid if laid.verdict == "ignored" and laid.seen == verdict]
    for _ in range(number - len(counted)):
        if shown:
            log.append(events.PairRuled(player, shown.pop(0).id, verdict))
        else:
            log.append(events.PairAdded(player, typed_pair(verdict == "match")))
    return log


def photograph_table(game: Game, overview: WholeTable) -> list[Event]:
    """Shows everyone's pairs in one photo. Nobody has any of them until a person says whose they are."""
    _expect(game, "playing")
    log: list[Event] = [events.TablePhotographed(overview)]
    if not overview.clusters:
        counted = fold(log, game).open_round.spreads
        empty = Spread("photo", photo=overview.photo, mistrust="empty_photo")
        log += [events.PairsLaid(name, empty) for name in game.setup.names if name not in counted]
    return log


def give_clusters(game: Game, owners: Mapping[str, str | None]) -> list[Event]:
    """Says whose these clusters are, by their ids. None leaves one out, and two may be one player's."""
    _expect(game, "playing", *owners.values())
    return [events.ClusterGiven(_cluster(game, cluster).id, name) for cluster, name in owners.items()]


def score_clusters(game: Game, owners: Mapping[str, str | None]) -> list[Event]:
    """Says whose these clusters are and scores or holds the round, as one move."""
    log = give_clusters(game, owners)
    return log + score(fold(log, game))


def split_cluster(game: Game, cluster: str, pairs: Collection[str], new: str) -> list[Event]:
    """Makes some of a cluster's pairs or singles into another, with the id `new`."""
    _expect(game, "playing")
    if not pairs or not set(pairs) < {laid.id for laid in _cluster(game, cluster).spread.laid}:
        raise InvalidMove("bad_split", "Name some of that cluster's pairs, but not all.")
    return [events.ClusterSplit(cluster, new, tuple(pairs))]


def add_pair(game: Game, player: str, pair: Laid) -> list[Event]:
    """Adds a pair that the camera missed."""
    _expect(game, "playing", player)
    return _then_release(game, events.PairAdded(player, pair))


def rule_pair(game: Game, pair: str, ruling: Ruling | None) -> list[Event]:
    """Overrules a pair or answers the question about it; None goes back to the camera's verdict."""
    return _then_release(game, events.PairRuled(_owner(game, pair), pair, ruling))


def overrule_scored(game: Game, pair: str, ruling: Ruling | None, ask: bool = False) -> list[Event]:
    """Overrules a pair of the last scored round and scores that round again, unless play has gone on.

    With `ask`, the round stays open if a count that was skipped now matters, and somebody is uncounted.
    """
    spreads = game.rounds[-1].spreads.values() if game.rounds else ()
    if not any(laid.id == pair for spread in spreads for laid in spread.laid):
        raise NotNow("pair_gone", "That pair is not in the last scored round.")
    if game.tries or game.open_round != OpenRound():
        raise NotNow("moved_on", "Play has gone on since that round. To correct it, undo what came after.")
    log = undo(game)
    log += rule_pair(fold(log, game), pair, ruling)
    reopened, was_skipped = fold(log, game), game.rounds[-1].outcome.count == "skipped"
    if ask and was_skipped and reopened.count_needed and len(spreads) < len(game.setup.players):
        return log
    log += score(reopened)
    after = fold(log, game)
    if after.pegs == game.pegs and len(after.starters) > len(game.starters):
        # The table has chosen among these very players.
        log += choose_starter(after, game.starters[0])
    return log


def remove_pair(game: Game, pair: str) -> list[Event]:
    """Takes a pair out of the count."""
    return _then_release(game, events.PairRemoved(_owner(game, pair), pair))


def confirm_count(game: Game, player: str) -> list[Event]:
    """Says that these are all this player's pairs. A doubt about the grouping is settled for everyone."""
    _expect(game, "playing", player)
    disputing = [name for name, it in game.open_round.spreads.items() if it.is_disputed]
    is_asked = Question("grouping", player) in game.questions
    return _then_release(game, *map(events.CountConfirmed, disputing if is_asked else [player]))


def score(game: Game) -> list[Event]:
    """Scores the open round, or holds it until its questions are answered."""
    _expect(game, "playing")
    if game.open_round.stage == "searching":
        raise NotNow("no_grabber", "Say who grabbed the monster, or that nobody did, before scoring.")
    if game.open_round.overview and game.open_round.overview.undecided:
        raise NotNow("no_owner", "Say whose each cluster of pairs is, or leave it out, before scoring.")
    playing, log = game.open_round, list[Event]()
    unseen = playing.overview and playing.overview.unseen
    if unseen and (unseen.mistrust or unseen.perhaps):
        # A player with no cluster may be the very one whose pairs were missed.
        log += [events.PairsLaid(name, unseen) for name in game.setup.names if name not in playing.spreads]
    game = fold(log, game)
    if game.questions:
        return [*log, events.RoundHeld()]
    counts = {name: spread.count for name, spread in game.open_round.spreads.items()}
    return [*log, events.RoundScored(playing.grabber, counts, typed=False)]


def end_round(game: Game, grabber: str | None, spreads: Mapping[str, Spread]) -> list[Event]:
    """Names the grabber, sets these players' socks and scores or holds the round, as one move."""
    log = grab(game, grabber)
    log += lay(fold(log, game), spreads)
    return log + score(fold(log, game))


def clear_round(game: Game) -> list[Event]:
    """Forgets the open round's grabber and pairs."""
    _expect(game, "playing")
    return [events.RoundCleared()]


def decide(game: Game, player: str, match: bool) -> list[Event]:
    """A person's verdict on a pair in the decider. After a wrong pair the decider goes on."""
    _expect_finalist(game, player)
    return [events.DeciderTried(player, "match" if match else "odd")]


def decide_by_camera(game: Game, player: str, spread: Spread) -> list[Event]:
    """The camera's verdict in the decider. Wrong pairs from earlier tries may still be lying there."""
    _expect_finalist(game, player)
    waiting = game.unsure_try
    if waiting is not None and waiting.player != player:
        raise NotNow("decider_held", f"{waiting.player} laid a pair first. Say whether it matches.")
    seen = {laid.verdict for laid in spread.laid} - {"single"}
    if not seen:
        raise InvalidMove("no_pair", "No pair can be seen. Lay the two socks side by side.")
    verdict: TryVerdict = "match" if "match" in seen else "odd" if seen == {"odd"} else "unsure"
    may_be_anyones = spread.in_question in ("whole_table", "grouping")
    may_have_more = spread.in_question in ("poor_photo", "missed_pair") or bool(spread.perhaps)
    if (verdict == "match" and may_be_anyones) or (verdict == "odd" and may_have_more):
        verdict = "unsure"
    return [events.DeciderTried(player, verdict, spread)]


def undo(game: Game, keep: bool = True) -> list[Event]:
    """Takes back the last scored round or try in the decider. With `keep`, not if a later count goes too."""
    if game.before is None:
        raise NotNow("nothing_to_undo", "There is nothing to undo.")
    if keep and game.open_round.newly_counted and game.open_round.is_begun:
        text = f"This forgets the pairs counted in round {game.round}. Send keep=false to go ahead."
        raise NotNow("would_forget", text)
    return [events.Undone()]


def _expect(game: Game, phase: Phase, *players: str | None) -> None:
    if game.phase != phase:
        raise NotNow("wrong_phase", _WRONG_PHASE[game.phase])
    for name in players:
        if name is not None:
            game.setup.player(name)


def _expect_finalist(game: Game, player: str) -> None:
    _expect(game, "decider", player)
    if player not in game.finalists:
        raise InvalidMove("not_in_decider", f"{player} is not in the decider.")


def _cluster(game: Game, cluster_id: str) -> Cluster:
    overview = game.open_round.overview
    if overview is None or (cluster := overview.cluster(cluster_id)) is None:
        raise NotNow("cluster_gone", "That cluster is not in the open round's photo of the table.")
    return cluster


def _owner(game: Game, pair: str) -> str:
    _expect(game, "playing")
    for name in game.setup.names:
        if any(laid.id == pair for laid in game.open_round.spreads.get(name, NOTHING).laid):
            return name
    raise NotNow("pair_gone", "That pair is not in the open round. To correct a scored round, undo it.")


def _then_release(game: Game, *log: Event) -> list[Event]:
    """A held round is scored by the very move that answers its last question."""
    after = fold(log, game)
    if after.open_round.stage == "held" and not after.questions:
        return [*log, *score(after)]
    return list(log)
