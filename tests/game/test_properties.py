"""What holds for every whole game."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from sockcheck.game import moves
from sockcheck.game.fold import fold
from sockcheck.game.rules.scoring import Count, score_round
from sockcheck.game.rules.setup import Player, Setup
from sockcheck.game.sentences import round_sentence
from tests.game.tables import make, seeded, seen

NAMES = ("Fox", "Owl", "Bear", "Frog", "Hare", "Mole")


@st.composite
def whole_games(draw):
    """A set-up, and the moves of a game that runs to its winner."""
    random = draw(st.randoms(use_true_random=True))
    players = tuple(
        Player(
            name,
            target=random.choice([2, 5, 5]),
            age_rank=random.choice([None, 1, 2, 3]),
            matching_socks=random.random() < 0.5,
            foot_size=random.choice([None, 28, 35]),
        )
        for name in NAMES[: draw(st.integers(2, 6))]
    )
    setup = Setup(
        players, draw(st.sampled_from(["standard", "consolation", "open-count"])), draw(st.booleans())
    )
    game, script = fold(moves.start(setup)), []
    while game.phase != "finished":
        script.append(next_move(game, random))
        game = make(game, *script[-1])
    return setup, script


def next_move(game, random):
    names, playing = game.setup.names, game.open_round
    if game.phase == "decider":
        return moves.decide, random.choice(game.finalists), random.random() < 0.5
    if game.questions:
        question = game.questions[0]
        if question.pair is None:
            return moves.confirm_count, question.player
        return moves.rule_pair, question.pair, random.choice(["match", "odd", "single"])
    if playing.stage == "checking":
        return (moves.score,)
    if playing.spreads:
        return moves.grab, random.choice([None, *names])
    if random.random() < 0.5:
        counts = {name: Count(random.randint(0, 6), int(random.random() < 0.2)) for name in names}
        return moves.score_counts, random.choice([None, *names]), counts
    letters = {name: random.choices("mo?12", (20, 1, 2, 1, 1), k=random.randint(0, 6)) for name in names}
    return moves.lay, {name: seen(each) for name, each in letters.items()}


def course(setup, script):
    games = [fold(moves.start(setup))]
    for move in script:
        games.append(make(games[-1], *move))
    return games


@seeded(150)
@given(whole_games())
def test_pegs_equal_the_sum_of_the_rounds_and_the_game_ends_at_three(played):
    for game in course(*played):
        rounds = [score_round(game.setup, scored.grabber, scored.counts).pegs for scored in game.rounds]
        assert game.pegs == sum(rounds, Counter())
        assert (game.phase == "playing") == all(pegs < 3 for pegs in game.pegs.values())
    assert game.pegs[game.winner] >= 3
    assert all(pegs < 3 for pegs in sum(rounds[:-1], Counter()).values())


@seeded(150)
@given(whole_games())
def test_undo_restores_the_state_exactly_all_the_way_back(played):
    games = course(*played)
    game = games[-1]
    for before, after in reversed(list(pairwise(games))):
        if (len(before.rounds), before.tries) != (len(after.rounds), after.tries):
            game = make(game, moves.undo)
            assert game == before
    assert game.before is None and not game.rounds


@seeded(150)
@given(whole_games(), st.randoms(use_true_random=True))
def test_the_order_of_players_changes_nothing(played, random):
    setup, script = played
    shuffled = replace(setup, players=tuple(random.sample(setup.players, len(setup.players))))
    for one, other in zip(course(setup, script), course(shuffled, script), strict=True):
        assert (one.pegs, one.phase, one.round, one.winner) == (
            other.pegs,
            other.phase,
            other.round,
            other.winner,
        )
        assert (set(one.starters), set(one.questions)) == (set(other.starters), set(other.questions))


@seeded(50)
@given(whole_games())
def test_the_sentence_names_the_grabber_and_whoever_took_a_peg_and_nobody_else(played):
    game = course(*played)[-1]
    for scored in game.rounds:
        named = {name for name in NAMES if name in round_sentence(game.setup, scored)}
        assert named == {*scored.outcome.pegs, scored.grabber} - {None}
