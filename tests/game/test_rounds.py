"""The grabber's check, the count, and the sentence about them."""

import pytest

from sockcheck.game.rules.errors import InvalidMove
from sockcheck.game.rules.setup import Player
from sockcheck.game.sentences import round_sentence
from tests.game.tables import new_game, typed


@pytest.mark.parametrize(
    ("scoring", "grabber", "takers"),
    [
        ("standard", (5, 0), "AB"),
        ("standard", (4, 1), "B"),
        ("consolation", (5, 0), "A"),
        ("consolation", (4, 1), "B"),
        ("open-count", (5, 0), "AA"),
        ("open-count", (4, 1), "B"),
    ],
)
def test_the_three_readings(scoring, grabber, takers):
    game = typed(new_game(scoring=scoring), "A", A=grabber, B=3, C=2)
    assert "".join(game.pegs.elements()) == takers


def test_tied_players_take_one_peg_each():
    assert typed(new_game(), "A", A=5, B=3, C=3).pegs == {"A": 1, "B": 1, "C": 1}


def test_in_an_open_count_the_grabber_can_be_tied_or_beaten():
    game = new_game(scoring="open-count")
    assert typed(game, "A", A=5, B=5).pegs == {"A": 2, "B": 1}
    assert typed(game, "A", A=5, B=6).pegs == {"A": 1, "B": 1}


@pytest.mark.parametrize("scoring", ["standard", "consolation", "open-count"])
def test_a_short_grab_fails_and_the_grabber_is_out_of_the_count(scoring):
    assert typed(new_game(scoring=scoring), "A", A=4, B=1).pegs == {"B": 1}


def test_more_than_five_pairs_are_allowed_but_all_must_match():
    assert typed(new_game(), "A", A=6).pegs == {"A": 1}
    assert typed(new_game(), "A", A=(5, 1)).pegs == {}


def test_an_odd_pair_costs_another_player_nothing():
    assert typed(new_game(), "A", A=5, B=(2, 3), C=1).pegs == {"A": 1, "B": 1}


def test_a_best_count_of_zero_takes_no_peg():
    assert typed(new_game(), "A", A=5, B=(0, 2)).pegs == {"A": 1}


@pytest.mark.parametrize("scoring", ["standard", "consolation", "open-count"])
def test_when_nobody_can_grab_the_count_runs_among_all(scoring):
    game = typed(new_game(*"ABCDEF", scoring=scoring), None, **dict.fromkeys("ABCDEF", 4))
    assert game.pegs == dict.fromkeys("ABCDEF", 1)


def test_a_young_child_may_grab_with_fewer_pairs():
    game = new_game(Player("A", target=2), "B")
    assert typed(game, "A", A=2).pegs == {"A": 1}
    assert typed(game, "B", B=2).pegs == {}


@pytest.mark.parametrize("players", [["A", "A"], ["Zoë", "Zoe\u0308 "], ["A", " "]])
def test_names_that_cannot_be_told_apart_are_refused(players):
    with pytest.raises(InvalidMove):
        new_game(*players)


@pytest.mark.parametrize(("grabber", "pairs"), [("Z", {}), ("A", {"Z": 1})])
def test_strangers_are_refused(grabber, pairs):
    with pytest.raises(InvalidMove):
        typed(new_game(), grabber, **pairs)


@pytest.mark.parametrize(
    ("scoring", "grabber", "pairs", "sentence"),
    [
        (
            "standard",
            "A",
            {"A": (4, 1), "B": 1},
            "A grabbed the monster with 1 odd pair and takes no peg. "
            "B wins the count with 1 correct pair and takes a peg.",
        ),
        (
            "standard",
            "A",
            {"A": 4},
            "A grabbed the monster with 4 of the 5 correct pairs needed and takes no peg. "
            "Nobody else has a correct pair, so there is no peg for the count.",
        ),
        (
            "standard",
            None,
            {"A": 4, "B": 4, "C": 4},
            "Nobody grabbed the monster. "
            "A, B and C tie in the count with 4 correct pairs and take a peg each.",
        ),
        ("consolation", "A", {"A": 5, "B": 4}, "A grabbed the monster with 5 correct pairs and takes a peg."),
        (
            "open-count",
            "A",
            {"A": 5},
            "A grabbed the monster with 5 correct pairs and takes a peg. "
            "A wins the count with 5 correct pairs and takes a second peg.",
        ),
    ],
)
def test_a_round_says_who_got_a_peg_and_why(scoring, grabber, pairs, sentence):
    game = typed(new_game(scoring=scoring), grabber, **pairs)
    assert round_sentence(game.setup, game.rounds[0]) == sentence
