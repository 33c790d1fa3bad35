"""From the first starter to the winner."""

import pytest

from sockcheck.game import moves
from sockcheck.game.fold import fold
from sockcheck.game.rules.errors import InvalidMove, NotNow
from sockcheck.game.rules.setup import Player
from tests.game.tables import by_camera, make, new_game, seen, typed


def tied_at_three(**options):
    game = new_game(**options)
    for _ in range(3):
        game = typed(game, "A", A=5, B=3)
    return game


def test_the_wearer_of_matching_socks_with_the_biggest_feet_starts():
    small, big = (
        Player("A", matching_socks=True, foot_size=28),
        Player("B", matching_socks=True, foot_size=31),
    )
    giant = Player("C", foot_size=45)
    assert new_game(small, giant).starters == ("A",)
    assert new_game(small, big, giant).starters == ("B",)
    assert new_game(small, Player("D", matching_socks=True), giant).starters == ("A", "D")
    assert new_game(small, big, starter="A").starters == ("A",)


def test_the_oldest_of_those_who_took_a_peg_starts_the_next_round():
    game = new_game(Player("A", age_rank=3), Player("B", age_rank=2), Player("C", age_rank=1))
    assert typed(game, "A", A=5, B=1).starters == ("B",)


@pytest.mark.parametrize(
    ("ranks", "starters"),
    [((None, 1, None), "B"), ((None, 2, 1), "B"), ((None, 2, None), "AB"), ((None, None, 1), "AB")],
)
def test_nobody_is_asked_who_is_the_oldest_if_the_ranks_that_were_given_tell(ranks, starters):
    game = new_game(*(Player(name, age_rank=rank) for name, rank in zip("ABC", ranks, strict=True)))
    assert typed(game, "A", A=5, B=1).starters == tuple(starters)


def test_with_ages_unknown_the_table_chooses_and_a_round_without_pegs_keeps_the_starter():
    game = typed(new_game(), "A", A=5, B=1)
    assert game.starters == ("A", "B")
    game = make(game, moves.choose_starter, "B")
    assert typed(game, "C", C=(4, 1)).starters == ("B",)


def test_four_pegs_and_three_in_the_same_round_both_play_the_decider():
    game = typed(new_game(scoring="open-count"), "A", A=5)
    game = typed(typed(game, "B", B=5), "A", A=5, B=5)
    assert (game.pegs, game.phase, game.finalists) == ({"A": 4, "B": 3}, "decider", ("A", "B"))


def test_scoring_goes_on_past_the_thirteen_pegs_in_the_box():
    game = new_game(*"ABCDEF")
    for _ in range(3):
        game = typed(game, None, **dict.fromkeys("ABCDEF", 4))
    assert (game.pegs.total(), len(game.finalists)) == (18, 6)


def test_only_finalists_play_the_decider_and_a_wrong_pair_does_not_end_it():
    game = make(tied_at_three(), moves.decide, "A", False)
    assert (game.phase, game.round) == ("decider", 3)
    with pytest.raises(InvalidMove):
        moves.decide(game, "C", True)
    with pytest.raises(NotNow):
        typed(game, "A", A=5)
    game = make(game, moves.decide, "A", True)
    assert (game.phase, game.winner, game.pegs) == ("finished", "A", {"A": 3, "B": 3})


@pytest.mark.parametrize(
    ("letters", "verdict"),
    [("m", "match"), ("om", "match"), ("o1", "odd"), ("o?", "unsure"), ("2", "unsure")],
)
def test_a_photo_settles_the_decider_unless_it_is_unsure(letters, verdict):
    game = make(tied_at_three(), moves.decide_by_camera, "B", seen(letters))
    assert game.tries[-1].verdict == verdict
    assert game.winner == ("B" if verdict == "match" else None)


@pytest.mark.parametrize("letters", ["", "1"])
def test_a_photo_without_a_pair_is_no_try(letters):
    with pytest.raises(InvalidMove):
        moves.decide_by_camera(tied_at_three(), "B", seen(letters))


def test_an_unsure_pair_in_the_decider_keeps_its_place_until_a_person_answers():
    spread = seen("?")
    game = make(tied_at_three(), moves.decide_by_camera, "A", spread)
    with pytest.raises(NotNow):
        moves.decide_by_camera(game, "B", seen("m"))
    game = make(game, moves.decide, "B", False)
    assert game.unsure_try.player == "A"
    game = make(game, moves.decide, "A", True)
    assert (game.winner, game.unsure_try, game.tries[-1].spread) == ("A", None, spread)


def test_the_variation_takes_a_sock_out_each_round_and_all_come_back_for_the_decider():
    game = tied_at_three(one_sock_less=True)
    assert (game.socks_out, make(game, moves.undo).socks_out) == (0, 2)
    assert make(tied_at_three(), moves.undo).socks_out == 0


def test_undo_leaves_people_in_their_seats():
    game = make(typed(new_game(), "A", A=5), moves.take_seats, {"A": 1, "B": 0})
    assert make(game, moves.undo).seats == {"A": 1, "B": 0}
    with pytest.raises(InvalidMove):
        moves.take_seats(game, {"A": 1, "B": 1})


@pytest.mark.parametrize("name", ["\0", "\u200b\u200d", " \ufeff ", "\u3164", "\ufe0f", "\u2800"])
def test_a_name_must_show_something(name):
    with pytest.raises(InvalidMove, match="needs a name"):
        new_game("A", name)
    with pytest.raises(InvalidMove, match="Two players"):
        new_game("A", "A\u200b")
    assert new_game("A", f"B{name}").setup.names == ("A", f"B{name}")


def test_the_table_is_asked_only_once_who_is_older():
    game = make(new_game(), moves.choose_starter, "C")
    game = make(typed(game, "A", A=5, B=1), moves.choose_starter, "A")
    game = make(typed(game, "B", B=5, C=1), moves.choose_starter, "B")
    assert typed(game, "C", C=5, A=1).starters == ("A",)
    assert typed(fold(moves.start_again(game)), "C", C=5, B=1).starters == ("B",)


def test_a_scored_pair_is_overruled_in_one_move_that_keeps_the_chosen_starter():
    game = make(by_camera(new_game(), "A", A="mmmmm", B="mmo", C="m"), moves.choose_starter, "B")
    spreads = game.rounds[0].spreads
    same_pegs = make(game, moves.overrule_scored, spreads["B"].laid[2].id, "match")
    assert (same_pegs.rounds[0].counts["B"].correct, same_pegs.starters) == (3, ("B",))
    other_pegs = make(game, moves.overrule_scored, spreads["A"].laid[0].id, "odd")
    assert (dict(other_pegs.pegs), other_pegs.round) == ({"B": 1}, 2)
    with pytest.raises(NotNow, match="Play has gone on"):
        moves.overrule_scored(make(game, moves.grab, "C"), spreads["A"].laid[0].id, "odd")


def test_a_pair_that_is_not_counted_can_be_counted_again():
    game = by_camera(new_game(), "A", A="mmmmm", B="m")
    pair = game.rounds[0].spreads["B"].laid[0].id
    without = make(game, moves.overrule_scored, pair, "ignored")
    assert dict(without.pegs) == {"A": 1}
    assert make(without, moves.overrule_scored, pair, None).pegs == game.pegs
