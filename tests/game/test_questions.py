"""A round is held exactly when an answer could change a peg."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from sockcheck.game import moves
from sockcheck.game.round.questions import open_questions
from sockcheck.game.round.spread import Laid
from sockcheck.game.rules.errors import NotNow
from sockcheck.game.rules.scoring import Count, score_round
from sockcheck.game.rules.setup import Player, Setup
from tests.game.tables import by_camera, make, new_game, seen

ANSWERS = {"unsure": ("match", "odd"), "stacked": ("match", "odd", "single"), "single": ("match", "single")}


@pytest.mark.parametrize(
    ("table", "asked"),
    [
        ({"A": "mmmm?", "B": "m"}, ["unsure_pair A"]),
        ({"A": "mmmmm?"}, ["unsure_pair A"]),
        ({"A": "mmmo?", "B": "m"}, []),
        ({"A": "mmmm"}, ["short_grab A"]),
        ({"A": "mmm?"}, ["short_grab A"]),
        ({"A": "mmo"}, []),
        ({"A": "mmmm1"}, ["single A"]),
        ({"A": "mmmmm1"}, []),
        ({"A": "mmmmm2"}, ["single A"]),
        ({"A": "mmmmm", "B": "mmm?", "C": "m?"}, []),
        ({"A": "mmmmm", "B": "mmm", "C": "mm?"}, ["unsure_pair C"]),
        ({"A": "mmmmm", "B": "mmm", "C": "mm2"}, ["single C"]),
        ({"A": "mmmmm", "B": "?"}, ["unsure_pair B"]),
    ],
)
def test_only_doubts_that_could_change_a_peg_hold_the_round(table, asked):
    game = by_camera(new_game(), "A", **table)
    assert [f"{question.kind} {question.player}" for question in game.questions] == asked
    assert len(game.rounds) == (not asked)


def test_the_last_answer_scores_a_held_round_and_may_make_other_questions_needless():
    game = by_camera(new_game(scoring="consolation"), "A", A="mmmm?", B="m?", C="mm")
    assert [question.player for question in game.questions] == ["A", "B"]
    assert make(game, moves.rule_pair, game.questions[0].pair, "match").pegs == {"A": 1}
    game = make(game, moves.rule_pair, game.questions[0].pair, "odd")
    assert game.open_round.stage == "held"
    assert make(game, moves.rule_pair, game.questions[0].pair, "match").pegs == {"B": 1, "C": 1}


def test_a_short_grab_is_confirmed_or_mended_or_retaken():
    game = by_camera(new_game(), "A", A="mmmm", B="m")
    assert make(game, moves.confirm_count, "A").pegs == {"B": 1}
    assert make(game, moves.add_pair, "A", Laid("missed", ruling="match")).pegs == {"A": 1, "B": 1}
    assert make(game, moves.lay, {"A": seen("mmmmm")}).pegs == {"A": 1, "B": 1}


def test_an_undone_round_can_take_several_corrections_before_it_is_scored_again():
    game = make(by_camera(new_game(), "A", A="mmoo?", B="m"), moves.undo)
    for laid in game.open_round.spreads["A"].laid[2:]:
        game = make(game, moves.rule_pair, laid.id, "match")
    assert not game.rounds
    assert make(game, moves.score).pegs == {"A": 1, "B": 1}


def test_a_ruling_can_be_handed_back_to_the_camera_and_does_not_outlive_a_retake():
    spread = seen("o")
    pair = spread.laid[0].id
    game = make(make(new_game(), moves.lay, {"A": spread}), moves.rule_pair, pair, "match")
    assert game.open_round.spreads["A"].count == Count(1, 0)
    assert make(game, moves.rule_pair, pair, None).open_round.spreads["A"] == spread
    with pytest.raises(NotNow):
        moves.rule_pair(make(game, moves.lay, {"A": seen("m")}), pair, "odd")


def test_a_number_that_is_set_uses_the_pairs_that_the_picture_shows_before_it_adds_any():
    game = make(new_game(), moves.lay, {"A": seen("mm?o")})
    for correct, verdicts in (
        (4, ["match", "match", "match", "odd", "match"]),
        (1, ["match", "ignored", "ignored", "odd"]),
        (2, ["match", "match", "ignored", "odd"]),
    ):
        game = make(game, moves.set_count, "A", correct, None)
        assert [laid.verdict for laid in game.open_round.spreads["A"].laid] == verdicts
    assert moves.set_count(game, "A", 2, 1) == []


def doubts_that_matter(setup, grabber, spreads):
    """By trying every combination of answers."""
    doubts = [(name, laid) for name, spread in spreads.items() for laid in spread.doubts]
    pegs = {}
    for answers in product(*(ANSWERS[laid.seen] for _, laid in doubts)):
        counts = {name: spread.count for name, spread in spreads.items()}
        for (name, _), answer in zip(doubts, answers, strict=True):
            counts[name] = Count(
                counts[name].correct + (answer == "match"), counts[name].odd + (answer == "odd")
            )
        pegs[answers] = score_round(setup, grabber, counts).pegs
    return {
        laid.id
        for at, (_, laid) in enumerate(doubts)
        for answers in pegs
        if pegs[answers] != pegs[(*answers[:at], "match", *answers[at + 1 :])]
    }


def test_the_questions_are_those_that_trying_every_answer_finds():
    random, held = Random(1), 0
    for _ in range(1500):
        names = "ABCD"[: random.randint(2, 4)]
        players = tuple(Player(name, target=random.randint(1, 3)) for name in names)
        setup = Setup(players, random.choice(["standard", "consolation", "open-count"]))
        grabber = random.choice([None, "A", "A", "A"])
        spreads = {
            name: seen(random.choices("mo?12", (9, 1, 2, 1, 1), k=random.randint(0, 4))) for name in names
        }
        asked = {question.pair for question in open_questions(setup, grabber, spreads)} - {None}
        assert asked == doubts_that_matter(setup, grabber, spreads), (setup, grabber, spreads)
        held += bool(asked)
    assert 300 < held < 1200


def mistrusted(letters, why):
    return replace(seen(letters), mistrust=why)


@pytest.mark.parametrize(("scoring", "asked"), [("standard", ["empty_photo"]), ("consolation", [])])
def test_a_mistrusted_photo_is_asked_about_only_if_there_is_a_count(scoring, asked):
    spreads = {"A": seen("mmmmm"), "B": mistrusted("", "empty_photo")}
    game = make(new_game(scoring=scoring), moves.end_round, "A", spreads)
    assert ([question.kind for question in game.questions], bool(game.rounds)) == (asked, not asked)


def test_one_answer_settles_the_grouping_for_everyone():
    spreads = {
        name: mistrusted(laid, "grouping") for name, laid in zip("ABC", ("mmmmm", "mm", ""), strict=True)
    }
    game = make(new_game(), moves.end_round, "A", spreads)
    assert not game.rounds
    assert dict(make(game, moves.confirm_count, game.questions[0].player).pegs) == {"A": 1, "B": 1}


def test_with_consolation_the_grabber_is_asked_first_and_after_a_good_grab_nobody_else():
    spreads = {"A": seen("mmmm?"), "B": replace(seen("mm"), mistrust="poor_photo")}
    game = make(new_game(scoring="consolation"), moves.end_round, "A", spreads)
    assert [question.player for question in game.questions] == ["A", "B"] and game.count_needed
    assert make(game, moves.rule_pair, game.questions[0].pair, "match").pegs == {"A": 1}


@pytest.mark.parametrize(
    ("scoring", "letters", "needed"),
    [
        ("consolation", "mmmmm", False),
        ("consolation", "mmmmm?", True),
        ("consolation", "mmmmo", True),
        ("standard", "mmmmm", True),
    ],
)
def test_the_others_need_no_counting_only_after_a_grab_that_is_surely_good(scoring, letters, needed):
    game = make(make(new_game(scoring=scoring), moves.grab, "A"), moves.lay, {"A": seen(letters)})
    assert game.count_needed is needed
