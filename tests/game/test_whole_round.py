"""A round as one move, and the sentences that say which pair a question means."""

import cmath
import math

import pytest

from sockcheck.game import moves
from sockcheck.game.round.picture import own_spread
from sockcheck.game.round.spread import typed_spread
from sockcheck.game.rules.errors import InvalidMove
from sockcheck.game.rules.scoring import Count
from sockcheck.game.sentences import question_sentence
from sockcheck.game.whole_round import TablePhoto, play_round
from tests.game.tables import make, new_game, seen
from tests.game.test_owners import picture


def table(*places, **more):
    """The Nth cluster has N pairs, and lies so many degrees clockwise from the bottom."""
    middles = [800 + 450j + cmath.rect(380, math.radians(degrees)) * 1j for degrees in places]
    return picture(*(((at.real, at.imag, 1), "m" * pairs) for pairs, at in enumerate(middles, 1)), **more)


def played(game, shown, seats="", **own):
    return make(game, play_round, None, own, TablePhoto(shown, f"photo {game.round}", tuple(seats)))


def counts(game):
    """Of the round that is held, or else of the last one."""
    spreads = game.open_round.spreads or game.rounds[-1].spreads
    return [spreads[name].count.correct for name in game.setup.names]


def is_held(game):
    return [question.kind for question in game.questions][:1] == ["grouping"]


@pytest.mark.parametrize(
    "places",
    [(0, 180), (10, 100), (0, 90, 180), (-5, 90, 270), (20, 140, 260), (0, 90, 180, 270), range(0, 360, 60)],
)
def test_clusters_go_to_the_seats_clockwise_from_the_bottom_however_the_table_is_taken(places):
    names = "ABCDEF"[: len(places)]
    game = played(new_game(*names), table(*places), names[1:] + names[0])
    assert game.round == 2 and counts(game) == [len(places), *range(1, len(places))]


@pytest.mark.parametrize(
    "shown",
    [
        pytest.param(table(0, 180), id="a seat is empty"),
        pytest.param(table(0, 90, 180, 270), id="a cluster is spare"),
        pytest.param(table(90, 180, 270), id="nobody is at the bottom"),
        pytest.param(table(-30, 30, 180), id="two are at the bottom"),
        pytest.param(table(15, 180, 310, heaps=((1000, 350, 1100, 550),)), id="the heap is off centre"),
        pytest.param(table(0, 170, 200), id="two may be one player's"),
        pytest.param(table(0, 90, 270, is_ungrouped=True), id="the clusters are unclear"),
        pytest.param(picture(((800, 830, 1), "m" * 7), ((100, 450, 1), "m"), ((1500, 450, 1), "m")), id="7"),
        pytest.param(
            picture(((800, 830, 1), "m"), ((100, 450, 1), "m"), ((950, 450, 1), "m")), id="by the heap"
        ),
    ],
)
def test_clusters_that_do_not_fit_the_seats_are_asked_about_and_one_yes_scores_the_round(shown):
    game = played(new_game(), shown, "ABC")
    assert is_held(game) and sum(counts(game)) == len(shown.pairs)
    assert make(game, moves.confirm_count, game.questions[0].player).round == 2


def test_with_nobody_at_the_bottom_the_guess_goes_on_clockwise_from_there():
    assert counts(played(new_game(), table(95, 180, 275), "ABC")) == [1, 2, 3]


@pytest.mark.parametrize("seats", ["", "ABC"])
def test_a_table_that_was_confirmed_once_is_not_asked_about_again_even_with_a_seat_empty(seats):
    game = played(new_game(), table(-30, 30, 180), "ABC")
    game = make(game, moves.confirm_count, "A")
    assert counts(game) == [1, 2, 3]
    game = played(game, table(25, 175, -35), seats)
    assert (game.round, counts(game)) == (3, [3, 1, 2])
    game = played(game, table(180, 30))
    assert (game.round, counts(game)) == (4, [0, 2, 1])


def test_a_camera_that_has_moved_is_asked_about_unless_the_seats_are_given_afresh():
    game = played(new_game(), table(0, 90, 270), "ABC")
    assert is_held(played(game, table(0, 45, 225)))
    turned = played(game, table(0, 180, 270), "BCA")
    assert turned.round == 3 and counts(turned) == [3, 1, 2]


def test_new_seats_hold_even_if_their_round_was_then_typed():
    game = played(played(new_game(), table(0, 120, 240), "ABC"), table(0, 120), "BCA")
    game = make(game, moves.score_counts, None, {})
    assert counts(played(game, table(0, 120, 240))) == [3, 1, 2]


def test_a_players_own_count_takes_the_place_of_their_cluster():
    assert counts(played(new_game(), table(0, 90, 270), "ABC", B=typed_spread(Count(4)))) == [1, 4, 3]


@pytest.mark.parametrize("seats", ["", "AB", "ABB", "ABD", "ABCA"])
def test_the_first_table_needs_a_seat_for_each_player(seats):
    with pytest.raises(InvalidMove, match="seat"):
        played(new_game(), table(0, 90, 270), seats)


def test_a_table_with_no_pairs_is_asked_about():
    assert {it.kind for it in played(new_game(), table(), "ABC").questions} == {"empty_photo"}


def test_a_round_takes_the_place_of_all_that_was_laid_and_a_player_left_out_has_no_pairs():
    game = make(new_game(), moves.lay, {"B": seen("mmm")})
    assert make(game, play_round, "A", {"C": seen("m")}).pegs == {"C": 1}


@pytest.mark.parametrize(
    ("rows", "which"),
    [
        ([((300, 400, 160), "?")], "A's pair."),
        ([((1000, 400, -160), "?mm")], "A's 3rd pair from the left."),
        ([((300, 100, 5 + 160j), "m?m")], "A's 2nd pair from the top."),
        (
            [((300, 100, 160), "mmm"), ((310, 300, 160), "?m")],
            "1st pair from the left in the 2nd row from the top.",
        ),
    ],
)
def test_a_question_says_which_pair_it_means(rows, which):
    own = {"A": own_spread(picture(*rows, heaps=())), "B": seen("m" * sum(it.count("m") for _, it in rows))}
    game = make(new_game(), play_round, None, own)
    assert question_sentence(game, game.questions[0]).endswith(f"{which} Do these match?")


def test_a_question_about_the_clusters_says_what_was_counted_for_whom():
    game = played(new_game(), table(0, 110), "ABC")
    assert question_sentence(game, game.questions[0]) == (
        "I count one pair for A, 2 pairs for B and 0 pairs for C. Has everyone got their own pairs?"
    )
