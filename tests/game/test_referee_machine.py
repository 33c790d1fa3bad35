"""The pure referee, against a table that knows which socks are which."""

from dataclasses import dataclass, replace
from itertools import count

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from sockcheck.game import moves
from sockcheck.game.fold import fold
from sockcheck.game.round.spread import Laid, Spread, typed_spread
from sockcheck.game.rules.errors import NotNow
from sockcheck.game.rules.scoring import Count
from sockcheck.game.rules.setup import Player, Setup
from sockcheck.game.table import orders as machine
from sockcheck.game.table.referee import CheckNow, Gap, Grab, Referee, Settled, Wait, step, wants_picture
from sockcheck.game.table.sight import SeenPair, Sight
from sockcheck.game.table.tries import Try
from sockcheck.service.games.saved import replay
from sockcheck.service.games.store import Change
from tests.game.tables import seeded

NAMES = ("Ann", "Bo")
players = st.sampled_from(NAMES)
verdicts = st.sampled_from(["match", "match", "match", "odd", "unsure"])


@dataclass(frozen=True)
class RealPair:
    number: int
    player: str
    verdict: str
    slot: int


def in_phase(*phases):
    return precondition(lambda self: self.game.phase in phases)


class Family(RuleBasedStateMachine):
    """After most things that happen the camera gets a frame, or notices that it has none."""

    @initialize(rounds=st.integers(0, 2))
    def sit_down(self, rounds):
        self.saved, self.numbers = None, count()
        self.save(moves.start(Setup(tuple(Player(name, target=1) for name in NAMES))))
        self.pairs, self.holder, self.shift, self.live, self.shown = [], None, 0.0, True, None
        self.scored = []
        """For each verdict that stands, the pairs that it was about."""
        self.known = set()
        """The pairs that lay there at a score or an undo, or that have been tried."""
        self.referee = Referee(self.saved.turn, cleared=True)
        for _ in range(rounds):
            self.score_by_hand("Ann")
        self.frame()

    @property
    def game(self):
        return self.saved.game

    def save(self, log):
        version = self.saved.version + 1 if self.saved else 1
        self.saved = next(replay("game", [Change(version, 0, log)], self.saved))

    def play(self, log, about=None):
        """Saves a move, and notes which pairs any verdict in it has used up."""
        self.save(log)
        for event in log:
            if event.kind in ("round_scored", "decider_tried"):
                self.scored.append({pair.number for pair in self.pairs} if about is None else about)
            elif event.kind == "undone":
                self.scored.pop()
            if event.kind in ("round_scored", "undone"):
                self.known |= {pair.number for pair in self.pairs}

    def sight(self):
        def seen(pair):
            x, y = 0.1 + 0.1 * pair.slot + self.shift, 0.1 + 0.8 * NAMES.index(pair.player)
            laid = Laid(str(pair.number), pair.verdict, socks=(pair.number, -pair.number))
            return SeenPair(laid, (pair.player,), ((x, y), (x, y + 0.05)))

        token = self.holder and (0.9, 0.1 + 0.8 * NAMES.index(self.holder))
        return Sight(tuple(map(seen, self.pairs)), token=token, token_back=not token, holder=self.holder)

    def spread(self, pairs):
        return Spread("camera", tuple(Laid(str(next(self.numbers)), pair.verdict) for pair in pairs))

    def tell(self, happening):
        self.referee, orders = step(self.referee, self.game, self.saved.turn, happening)
        agreed, used = getattr(happening, "afresh", False), set().union(*self.scored)
        for order in orders:
            game = self.game
            if isinstance(order, machine.Count) or getattr(order, "anew", False):
                spreads = game.open_round.spreads.values()
                assert agreed or all(spread.untouched for spread in spreads), "a person's count was replaced"
                assert agreed or not spreads or game.open_round.stage == "held", "an undone round was wiped"
            match order:
                case machine.Name(grabber, anew):
                    log = moves.clear_round(game) if anew else []
                    self.play(log + moves.grab(fold(log, game), grabber))
                case machine.Count(grabber):
                    laid = {pair.laid.socks[0] for pair in self.referee.sight.pairs}
                    assert self.live and (agreed or not laid & used), "the same socks were counted twice"
                    spreads = {n: self.spread(p for p in self.pairs if p.player == n) for n in NAMES}
                    self.play(moves.end_round(game, grabber, spreads))
                case Try(player, pairs, unwatched):
                    # A wrong pair that has moved may be found wrong again, which costs nothing.
                    hopeful = {pair.laid.socks[0] for pair in pairs if pair.may_match}
                    assert self.live and (unwatched or not hopeful & used), "a used pair was tried unasked"
                    spread = self.spread(pair.laid for pair in pairs)
                    spread = replace(spread, mistrust="grouping" if unwatched else None)
                    self.play(moves.decide_by_camera(game, player, spread), hopeful)
                    self.known |= hopeful
                    if self.game.winner:
                        rivals = {
                            it.number for it in self.pairs if it.player != player and it.verdict != "odd"
                        }
                        assert rivals <= self.known, "a pair that may have been first was passed over"

    @rule()
    def frame(self):
        """As the watcher does, it shows a table only if that is new or wanted."""
        if not self.live:
            self.shown = None
            return self.tell(Gap())
        self.tell(Wait())
        if self.sight() != self.shown or wants_picture(self.referee):
            self.shown = self.sight()
            self.tell(Settled(self.shown))
        return None

    @rule(player=players, verdict=verdicts, rest=st.booleans())
    def lay(self, player, verdict, rest):
        slot = sum(pair.player == player for pair in self.pairs)
        self.pairs.append(RealPair(next(self.numbers) + 1, player, verdict, slot))
        if rest:
            self.frame()

    @rule(rest=st.booleans())
    def clear(self, rest):
        self.pairs, self.holder = [], None
        if rest:
            self.frame()

    @rule(player=players)
    def take_the_token(self, player):
        self.holder = player
        self.frame()

    @in_phase("playing")
    @rule(player=players)
    def grab(self, player):
        try:
            self.tell(Grab(player))
        except NotNow:
            assert self.live, "play must go on without the camera"
        self.frame()

    @in_phase("playing")
    @rule(player=players)
    def type_a_count(self, player):
        self.play(moves.lay(self.game, {player: typed_spread(Count(1))}))
        self.frame()

    @in_phase("playing")
    @rule()
    def take_back_the_grab(self):
        self.play(moves.clear_round(self.game))
        self.frame()

    @in_phase("playing")
    @rule(player=players)
    def score_by_hand(self, player):
        self.play(moves.score_counts(self.game, player, dict.fromkeys(NAMES, Count(1))))
        self.frame()

    @in_phase("decider")
    @rule(player=players, match=st.booleans())
    def decide_by_hand(self, player, match):
        waiting = self.game.unsure_try
        about = set() if waiting else {pair.number for pair in self.pairs if pair.player == player}
        self.play(moves.decide(self.game, waiting.player if waiting else player, match), about)
        self.frame()

    @precondition(lambda self: self.game.before)
    @rule()
    def undo(self):
        self.play(moves.undo(self.game, keep=False))
        self.frame()

    @precondition(lambda self: self.live)
    @rule(afresh=st.booleans())
    def check_now(self, afresh):
        self.tell(CheckNow(self.sight(), afresh))
        self.frame()

    @rule()
    def lose_or_regain_the_camera(self):
        self.live = not self.live
        self.frame()

    @rule()
    def bump_the_camera(self):
        self.shift = 0.05 - self.shift
        self.frame()

    @rule(restart=st.booleans())
    def change_the_camera(self, restart):
        if restart:
            self.referee = Referee(self.referee.turn, self.referee.cleared)
        self.shift, self.shown = 0.05 - self.shift, None
        self.tell(Gap())
        self.frame()

    def teardown(self):
        """Whatever went before, a cleared table is scored by the camera again."""
        if not hasattr(self, "referee") or self.game.phase == "finished" or self.game.unsure_try:
            return
        self.live = True
        if self.game.phase == "playing":
            self.take_back_the_grab()
        self.clear(rest=True)
        before = self.game
        self.lay("Ann", "match", rest=True)
        if before.phase == "playing":
            self.take_the_token("Ann")
        assert self.game.pegs["Ann"] == before.pegs["Ann"] + 1 or self.game.winner == "Ann"


TestFamily = Family.TestCase
TestFamily.settings = settings(seeded(200), stateful_step_count=40, suppress_health_check=list(HealthCheck))
