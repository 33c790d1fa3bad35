"""The pure referee, against a table that knows which socks are which."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import count

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from sockcheck.calibration.seats import preset
from sockcheck.game import moves
from sockcheck.game.round.picture import JudgedPicture
from sockcheck.game.round.spread import Laid, new_id, typed_spread
from sockcheck.game.rules.errors import NotNow
from sockcheck.game.rules.scoring import Count, score_round
from sockcheck.game.rules.setup import Player, Setup
from sockcheck.game.table.division import Division, Seat
from sockcheck.game.table.referee import Begin, Gap, GrabberNamed, Referee, Settled, step
from sockcheck.game.table.sight import Sight
from sockcheck.game.table.waiting import stage_of, waiting_for
from sockcheck.service.games.saved import begun
from tests.game.tables import seeded

NAMES = ("Ann", "Bo")
SEATS = {name: Seat(polygon, "drawn") for name, polygon in zip(NAMES, preset(2)[0], strict=True)}
ROWS = {"Ann": 800, "Bo": 100}
"""How far down their pairs lie, in a picture of 1600 by 900."""
SURFACES = {"wood": (170, 130, 90), "a bare floor": (120, 120, 120), "no signal": (0, 0, 200)}
SLOTS = 5
players = st.sampled_from(NAMES)
verdicts = st.sampled_from(["match", "match", "match", "odd", "unsure"])


@dataclass(frozen=True)
class RealPair:
    number: int
    player: str
    verdict: str
    x: int
    y: int
    turns: int = 0


@cache
def design_of(number):
    return np.random.default_rng(number).uniform(0, 255, (12, 12, 3))


class Room:
    """After most things that happen the camera gets a frame, or notices that it has none."""

    def __init__(self, rounds=0, target=1):
        self.saved, self.numbers = None, count(1)
        self.save(moves.start(Setup(tuple(Player(name, target=target) for name in NAMES))))
        self.pairs, self.holder, self.shift = [], None, 0
        self.live, self.scene, self.hand, self.shown = True, None, False, None
        self.scored = []
        """For each verdict that stands, in any game, the pairs that it was about."""
        self.known = set()
        """The pairs that lay there at a score or an undo, or that have been tried."""
        self.referee = Referee()
        self.tell(Begin())
        for _ in range(rounds):
            self.score_by_hand("Ann")
        self.frame()

    @property
    def game(self):
        return self.saved.game

    @property
    def waiting(self):
        return waiting_for(self.referee, self.game, has_picture=self.live)

    @property
    def stage(self):
        return stage_of(self.referee, self.game)

    def save(self, log):
        self.saved = self.saved.after(log, 0) if self.saved else begun(new_id(), log, 0)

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
        """A pair's socks have its number and the negative of that. A hand hides the last pair."""
        socks, groups, looks = {}, {name: [] for name in NAMES}, {}
        for pair in [] if self.scene else self.pairs[: -1 if self.hand else None]:
            x = pair.x + self.shift
            socks[pair.number] = x - 60, pair.y - 45, x, pair.y + 45
            socks[-pair.number] = x, pair.y - 45, x + 60, pair.y + 45
            groups[pair.player].append(
                laid := Laid(new_id(), pair.verdict, socks=(pair.number, -pair.number))
            )
            looks[laid.id] = np.rot90(design_of(pair.number), pair.turns), design_of(pair.number)
        token = complex(1500, ROWS[self.holder]) if self.holder and not self.scene else None
        picture = JudgedPicture(
            (1600, 900), socks, tuple(tuple(it) for it in groups.values() if it), token=token
        )
        surface, hand = np.full((12, 12, 3), SURFACES[self.scene or "wood"]), self.hand and not self.scene
        return Sight(Division(picture, SEATS), "photo", surface, looks, clear=not hand, hands=hand)

    def tell(self, happening=None):
        before, used = self.game, set().union(*self.scored)
        self.referee, log = step(self.referee, before, (self.saved.id, self.saved.turn), happening)
        agreed = getattr(happening, "afresh", False)
        for event in log:
            if event.kind in ("pairs_laid", "round_cleared"):
                spreads = before.open_round.spreads.values()
                assert agreed or all(spread.untouched for spread in spreads), "a person's count was replaced"
                assert agreed or not spreads or before.open_round.stage == "held", "an undone round was wiped"
            if event.kind == "round_scored" and not agreed:
                assert self.live and not {it.number for it in self.pairs} & used, "a pair scored twice"
                self.check_pegs(event)
            if event.kind == "decider_tried":
                hopeful = {laid.socks[0] for laid in event.spread.laid if laid.verdict != "odd"}
                assert event.verdict != "match" or not hopeful & used, "a used pair won unasked"
                self.play([event], hopeful)
                self.known |= hopeful
                rivals = {it.number for it in self.pairs if it.player != event.player and it.verdict != "odd"}
                assert not self.game.winner or rivals <= self.known, "a pair that may have been first lost"
        if log and log[0].kind != "decider_tried":
            self.play(log)
        if log:
            self.tell()

    def check_pegs(self, scored):
        """An unsure pair may be either, so the pegs must be those of both."""
        for unsure in ("match", "odd"):
            truth = {}
            for name in NAMES:
                own = [it.verdict.replace("unsure", unsure) for it in self.pairs if it.player == name]
                truth[name] = Count(own.count("match"), own.count("odd"))
            given, due = (
                score_round(self.game.setup, scored.grabber, it).pegs for it in (scored.counts, truth)
            )
            assert given == due, "a peg differs from the truth"

    def frame(self):
        """As the watcher does, it shows a table only if that is new or wanted."""
        if not self.live:
            self.shown = None
            return self.tell(Gap())
        self.tell()
        now = [*self.pairs], self.holder, self.shift, self.scene, self.hand
        if now != self.shown or self.referee.state in ("looking", "checking"):
            self.shown = now
            self.tell(Settled(self.sight()))
        return None

    def lay(self, player, verdict="match", rest=True):
        if (slot := sum(pair.player == player for pair in self.pairs)) < SLOTS:
            self.pairs.append(RealPair(next(self.numbers), player, verdict, 400 + 160 * slot, ROWS[player]))
        if rest:
            self.frame()

    def clear(self, rest=True):
        self.pairs, self.holder = [], None
        if rest:
            self.frame()

    def take_the_token(self, player):
        self.holder = player
        self.frame()

    def score_by_hand(self, player):
        self.play(moves.score_counts(self.game, player, dict.fromkeys(NAMES, Count(1))))
        self.frame()

    def show(self, scene):
        """Another scene than the table, or with None the table again."""
        self.scene = scene
        self.frame()

    def interrupt(self, stale=False):
        """The stream freezes or the laptop sleeps, and no frame comes until it is over."""
        self.shown = None
        self.tell(Gap(stale))

    def restart(self, showing=None):
        """The first picture may be of another scene."""
        self.referee = Referee()
        self.interrupt()
        scene = self.scene
        self.show(showing or scene)
        self.show(scene)

    def rematch(self):
        log, self.saved = moves.start_again(self.game), None
        self.save(log)
        self.frame()


def in_phase(*phases):
    return precondition(lambda self: self.room.game.phase in phases)


class Family(RuleBasedStateMachine):
    @initialize(rounds=st.integers(0, 3))
    def sit_down(self, rounds):
        self.room = Room(rounds)

    @rule(player=players, verdict=verdicts, rest=st.booleans())
    def lay(self, player, verdict, rest):
        self.room.lay(player, verdict, rest)

    @rule(rest=st.booleans())
    def clear(self, rest):
        self.room.clear(rest)

    @rule(player=players)
    def take_the_token(self, player):
        self.room.take_the_token(player)

    @in_phase("playing")
    @rule(player=players)
    def grab(self, player):
        try:
            self.room.tell(GrabberNamed(player))
        except NotNow:
            assert self.room.live, "play must go on without the camera"
        self.room.frame()

    @in_phase("playing")
    @rule(player=players, take_back=st.booleans())
    def type_a_count_or_take_back_the_grab(self, player, take_back):
        game = self.room.game
        self.room.play(
            moves.clear_round(game) if take_back else moves.lay(game, {player: typed_spread(Count(1))})
        )
        self.room.frame()

    @in_phase("playing")
    @rule(player=players)
    def score_by_hand(self, player):
        self.room.score_by_hand(player)

    @in_phase("decider")
    @rule(player=players, match=st.booleans())
    def decide_by_hand(self, player, match):
        room, waiting = self.room, self.room.game.unsure_try
        about = set() if waiting else {pair.number for pair in room.pairs if pair.player == player}
        room.play(moves.decide(room.game, waiting.player if waiting else player, match), about)
        room.frame()

    @precondition(lambda self: self.room.game.before)
    @rule()
    def undo(self):
        self.room.play(moves.undo(self.room.game, keep=False))
        self.room.frame()

    @rule()
    def rematch(self):
        self.room.rematch()

    @precondition(lambda self: self.room.live and not self.room.hand)
    @rule(afresh=st.booleans())
    def check_now(self, afresh):
        self.room.tell(Settled(self.room.sight(), asked=True, afresh=afresh))
        if afresh and self.room.referee.socks.vouched:
            # People have said that these socks are this round's.
            self.room.scored = [it - {pair.number for pair in self.room.pairs} for it in self.room.scored]
        self.room.frame()

    @rule(what=st.sampled_from(["live", "hand"]))
    def begin_or_end_a_drop_or_a_hand(self, what):
        setattr(self.room, what, not getattr(self.room, what))
        self.room.frame()

    @rule(scene=st.sampled_from([None, None, "a bare floor", "no signal"]))
    def show_another_scene(self, scene):
        self.room.show(scene)

    @precondition(lambda self: self.room.pairs)
    @rule(by=st.integers(-20, 20))
    def nudge_a_pair(self, by):
        first, *others = self.room.pairs
        self.room.pairs = [*others, replace(first, y=ROWS[first.player] + by)]
        self.room.frame()

    @rule()
    def bump_the_camera(self):
        self.room.shift = 80 - self.room.shift
        self.room.frame()

    @rule(stale=st.booleans())
    def freeze_or_sleep(self, stale):
        self.room.interrupt(stale)

    @rule()
    def restart(self):
        self.room.restart()

    @rule()
    def restart_while_the_camera_sees_an_empty_part_of_the_table(self):
        self.room.restart(showing="wood")

    @invariant()
    def a_page_that_waits_says_for_what(self):
        room = self.room
        is_searching = room.live and room.referee.state == "searching" and not room.referee.tries.tied
        assert room.waiting or room.game.phase == "finished" or (is_searching and room.stage == "searching")

    def teardown(self):
        """Whatever went before, a cleared table is scored by the camera again."""
        room = getattr(self, "room", None)
        if room is None or room.game.phase == "finished" or room.game.unsure_try:
            return
        room.live, room.scene, room.hand = True, None, False
        if room.game.phase == "playing":
            room.play(moves.clear_round(room.game))
        room.clear()
        before, asks_once = room.game, room.referee.socks.unknown
        room.lay("Ann")
        if before.phase == "playing":
            room.take_the_token("Ann")
        if asks_once:
            assert room.waiting == "answer"
            is_round = before.phase == "playing"
            room.play(
                moves.confirm_count(room.game, "Ann") if is_round else moves.decide(room.game, "Ann", True)
            )
        assert room.game.pegs["Ann"] == before.pegs["Ann"] + 1 or room.game.winner == "Ann"


TestFamily = Family.TestCase
TestFamily.settings = settings(seeded(150), stateful_step_count=40, suppress_health_check=list(HealthCheck))


@pytest.fixture
def scored():
    """The camera has scored the first round, whose socks and token still lie there."""
    room = Room()
    for name in (*NAMES, "Ann"):
        room.lay(name)
    room.take_the_token("Ann")
    assert (room.game.round, room.waiting) == (2, "clearing")
    return room


@pytest.mark.parametrize("scene", SURFACES)
def test_scored_socks_that_come_back_after_any_other_scene_score_nothing(scored, scene):
    scored.show(scene)
    assert scene == "wood" or (scored.stage, scored.waiting) == ("clearing", "same_table")
    scored.show(None)
    scored.take_the_token("Bo")
    assert (scored.game.round, scored.game.open_round.stage, scored.stage) == (2, "searching", "clearing")


def test_after_a_restart_socks_that_follow_a_card_are_not_trusted(scored):
    scored.show("no signal")
    scored.restart()
    scored.show(None)
    assert scored.waiting == "doubting"


def test_scored_socks_that_come_back_after_a_restart_and_an_empty_picture_are_asked_about(scored):
    scored.restart(showing="wood")
    scored.frame()
    assert (scored.game.round, scored.waiting) == (2, "answer")
    assert [(it.kind, it.player) for it in scored.game.questions] == [("left_over", "Ann")]


def test_the_last_rounds_pair_wins_no_decider_after_a_restart_and_an_empty_picture():
    room = Room(rounds=2)
    room.lay("Ann")
    room.score_by_hand("Ann")
    room.restart(showing="wood")
    assert (room.game.winner, room.waiting) == (None, "answer")


@pytest.mark.parametrize("saw_the_old_socks", [False, True])
def test_a_restart_costs_one_question_at_most(scored, saw_the_old_socks):
    if not saw_the_old_socks:
        scored.clear()
    scored.restart()
    asked = []
    for _ in range(2):
        scored.clear()
        scored.lay("Bo")
        scored.take_the_token("Bo")
        asked.append(scored.waiting == "answer")
        if asked[-1]:
            scored.play(moves.confirm_count(scored.game, "Bo"))
            scored.frame()
    assert (asked, scored.game.winner) == ([not saw_the_old_socks, False], "Bo")


def test_a_pair_left_over_from_the_last_round_is_asked_about():
    room = Room()
    for _ in range(SLOTS):
        room.lay("Ann")
    room.take_the_token("Ann")
    left_over = room.pairs[:1]
    room.clear()
    room.pairs = left_over
    room.take_the_token("Ann")
    assert [question.kind for question in room.game.questions] == ["left_over"]


@pytest.mark.parametrize("stale", [False, True])
def test_a_freeze_in_the_second_round_leaves_the_round_and_says_so(scored, stale):
    scored.clear()
    scored.interrupt(stale)
    scored.live = False
    assert (scored.stage, scored.waiting) == ("searching", "camera")
    scored.live = True
    scored.lay("Bo")
    scored.take_the_token("Bo")
    assert scored.game.pegs["Bo"] == 2


def test_an_empty_picture_that_had_frozen_before_a_typed_round_is_no_clearing():
    room = Room()
    room.score_by_hand("Ann")
    room.interrupt(stale=True)
    room.lay("Ann")
    assert room.waiting == "doubting"


def test_in_the_decider_a_match_wins_after_a_freeze_with_an_odd_pair_on_the_table():
    room = Room(rounds=3)
    room.lay("Ann", "odd")
    room.interrupt(stale=True)
    room.frame()
    room.lay("Bo")
    assert [(it.player, it.verdict) for it in room.game.tries] == [("Ann", "odd"), ("Bo", "match")]


def test_the_pair_that_won_the_decider_is_old_in_the_rematch():
    room = Room(rounds=3)
    room.lay("Bo")
    assert room.game.winner == "Bo"
    room.rematch()
    room.take_the_token("Bo")
    assert (room.game.round, room.game.open_round.stage, room.waiting) == (1, "searching", "doubting")


def test_one_pair_between_two_seats_is_asked_about_as_whose_it_is_and_two_pairs_as_who_was_first():
    room = Room(rounds=3)
    room.pairs = [RealPair(99, "Ann", "match", 200, 450)]
    room.frame()
    assert (room.waiting, room.referee.tries.tied) == ("owner", NAMES)
    room.clear()
    room.lay("Ann", rest=False)
    room.lay("Bo")
    assert room.waiting == "first"


def test_a_pair_that_was_scored_by_hand_while_the_camera_looked_elsewhere_wins_no_decider():
    room = Room(rounds=2)
    room.show("a bare floor")
    room.lay("Ann")
    room.score_by_hand("Ann")
    room.show(None)
    assert (room.game.winner, room.waiting) == (None, "answer")


@pytest.mark.parametrize("turns", [0, 1])
@pytest.mark.parametrize("left", [1, 3])
def test_scored_pairs_that_were_only_pushed_aside_win_no_decider(left, turns):
    room = Room(rounds=2)
    for name in (*NAMES, *NAMES, "Ann"):
        room.lay(name)
    room.take_the_token("Ann")
    assert room.game.phase == "decider"
    own = [pair for pair in room.pairs if pair.player == "Ann"][:left]
    room.pairs = [replace(pair, x=pair.x + 480, turns=turns) for pair in own]
    room.frame()
    assert (room.game.winner, room.waiting) == (None, "answer" if left == 1 else "clearing")


def test_a_scored_pair_that_was_only_pushed_aside_is_asked_about_in_the_next_round():
    room = Room(target=2)
    for name in (*NAMES, *NAMES, "Ann"):
        room.lay(name)
    room.take_the_token("Ann")
    room.pairs, room.holder = [replace(room.pairs[1], x=1200)], None
    room.frame()
    room.lay("Ann")
    room.lay("Ann")
    room.take_the_token("Ann")
    assert [(it.kind, it.player) for it in room.game.questions] == [("left_over", "Bo")]


def test_a_lamp_that_is_switched_on_in_the_middle_of_a_round_costs_nothing(scored, monkeypatch):
    scored.clear()
    scored.lay("Bo")
    monkeypatch.setitem(SURFACES, "wood", (250, 150, 50))
    scored.take_the_token("Bo")
    assert scored.game.pegs["Bo"] == 2
