"""Under the camera every pair has an owner or a doubt, and a doubt is asked about if a peg hangs on it."""

from dataclasses import replace
from itertools import count

import pytest

from benchmarks.grouping_owners import tally_of
from sockcheck.calibration.seats import preset
from sockcheck.game import moves
from sockcheck.game.round.clusters import overview_of
from sockcheck.game.round.geometry import distance
from sockcheck.game.round.picture import JudgedPicture, own_spread
from sockcheck.game.round.spread import Laid, stack_at, typed_spread
from sockcheck.game.rules.scoring import Count
from sockcheck.game.table.division import ANYWHERE, Division, Seat
from tests.game.tables import SEEN, make, new_game, typed

BOTTOM, LEFT, RIGHT = (480, 800, 160), (120, 130, 160j), (1480, 130, 160j)
"""Where a row begins, and the step from pair to pair, on a table of 1600 by 900 with socks 90 long."""
HEAP = 700, 350, 900, 550


def picture(*rows, **more):
    """Each row is a place and its letters, and is one cluster."""
    socks, groups, ids = {}, [], count()
    for (x, y, step), letters in rows:
        groups.append([])
        for at, letter in enumerate(letters):
            middle = complex(x, y) + at * step
            pair = next(ids), next(ids)
            for sock, side in zip(pair, (-0.2, 0.2), strict=True):
                spot = middle + side * step
                socks[sock] = tuple(
                    round(it) for it in (spot.real - 30, spot.imag - 45, spot.real + 30, spot.imag + 45)
                )
            groups[-1].append(Laid(str(pair), SEEN[letter], socks=pair))
    return JudgedPicture((1600, 900), socks, tuple(map(tuple, groups)), **{"heaps": (HEAP,), **more})


def three_seats(basis="drawn"):
    """A sits at the bottom, B on the left and C on the right."""
    return {name: Seat(polygon, basis) for name, polygon in zip("ABC", preset(3)[0], strict=True)}


def counted(seen, seats=None, **options):
    division = Division(seen, seats or three_seats())
    return make(new_game(**options), moves.end_round, "A", {it: division.spread_of(it, None) for it in "ABC"})


def asked(game):
    return [f"{question.kind} {question.player}" for question in game.questions]


def test_a_distance_is_nothing_within_a_polygon_and_to_its_nearest_side_or_corner_outside():
    hook = [0, 4, 4 + 4j, 3 + 4j, 3 + 1j, 1j]
    assert [distance(point, hook) for point in (1 + 0.5j, 3.5 + 3j, 1 + 2j, 7 + 8j, -2)] == [0, 0, 1, 5, 2]


@pytest.mark.parametrize("basis", ["drawn", "guessed"])
def test_pairs_beyond_the_line_of_their_seat_go_to_it_all_the_same(basis):
    game = counted(picture((BOTTOM, "mmmmm"), ((470, 100, 160j), "mm"), (RIGHT, "m")), three_seats(basis))
    assert game.pegs == {"A": 1, "B": 1}


@pytest.mark.parametrize(("left", "right", "questions"), [("m", "mmm", []), ("mm", "mmm", ["grouping B"])])
def test_a_row_that_reaches_into_another_seat_stays_whole_and_is_asked_about_if_that_matters(
    left, right, questions
):
    seen = picture(((330, 800, 160), "mmmmmm"), (LEFT, left), (RIGHT, right))
    assert len(Division(seen, three_seats()).pairs_of("A")) == 6
    game = counted(seen)
    assert asked(game) == questions
    assert (make(game, moves.confirm_count, "B") if questions else game).pegs == {"A": 1, "C": 1}


def test_two_rows_that_pass_for_one_cluster_are_parted_along_the_line():
    division = Division(picture(((120, 800, 160), "mmmmmmm")), three_seats())
    assert [len(division.pairs_of(name)) for name in "ABC"] == [5, 2, 0]


def test_a_pair_by_the_heap_is_nobodys_but_is_asked_about_if_it_could_change_a_peg():
    stray = (640, 450, 160j), "m"
    assert counted(picture((BOTTOM, "mmmmm"), (LEFT, "mmm"), (RIGHT, "m"), stray)).pegs == {"A": 1, "B": 1}
    game = counted(picture((BOTTOM, "mmmmm"), (LEFT, "mm"), (RIGHT, "m"), stray))
    assert asked(game) == ["grouping B", "grouping C"]


def test_a_guess_is_in_doubt_if_two_clusters_share_a_seat_or_a_player_has_none():
    seen = picture((BOTTOM, "mmmmm"), (LEFT, "m"), ((120, 600, 160j), "m"), (RIGHT, "mm"))
    assert counted(seen).pegs == {"A": 1, "B": 1, "C": 1}
    assert "grouping B" in asked(counted(seen, three_seats("guessed")))
    assert not counted(picture((BOTTOM, "mmmmm"), (LEFT, "m")), three_seats() | {"C": ANYWHERE}).rounds


@pytest.mark.parametrize(
    ("token", "holder"), [(800 + 680j, "A"), (420 + 200j, "B"), (800 + 450j, None), (1000 + 200j, None)]
)
def test_the_token_is_held_by_whoever_has_it_in_their_seat_or_beside_their_pairs(token, holder):
    assert (
        Division(picture((BOTTOM, "mm"), ((300, 130, 160j), "mm"), token=token), three_seats()).holder
        == holder
    )


@pytest.mark.parametrize("seed", range(4000, 4010))
def test_no_pair_of_a_generated_table_goes_to_the_wrong_player_without_a_doubt(seed):
    assert not tally_of(seed, crowded=True)["silent"]


def spot(x, y):
    return x - 30, y - 45, x + 30, y + 45


@pytest.mark.parametrize(
    ("place", "right", "questions"),
    [
        (spot(1480, 450), "mm", ["missed_pair C"]),
        (spot(1480, 290), "m", []),
        (spot(120, 610), "m", []),
        (spot(800, 690), "m", ["missed_pair A"]),
        (spot(800, 300), "mm", ["missed_pair A", "missed_pair B", "missed_pair C"]),
    ],
    ids=["could tie", "could not", "would only add to a lead", "could spoil the grab", "could be anyone's"],
)
def test_a_pair_that_may_have_been_missed_is_asked_about_only_if_a_peg_could_hang_on_it(
    place, right, questions
):
    rows = (BOTTOM, "mmmmm"), (LEFT, "mmm"), (RIGHT, right)
    game = counted(picture(*rows, missed=(stack_at(place),)))
    assert asked(game) == questions and bool(game.rounds) == (not questions)


def test_a_pair_that_may_have_been_missed_anywhere_is_asked_about_for_everyone():
    seen = picture((BOTTOM, "mmmmm"), (LEFT, "mmm"), mistrust="missed_pair")
    assert [it.player for it in counted(seen).questions] == [*"ABC"]


def test_a_fifth_pair_missed_in_a_players_own_photo_gives_nobody_a_tie_unasked():
    seen = picture((BOTTOM, "mmmm"), heaps=(), missed=(stack_at(spot(1120, 800)),))
    spreads = {"A": typed_spread(Count(5)), "B": own_spread(seen), "C": typed_spread(Count(4))}
    game = make(new_game(), moves.end_round, "A", spreads)
    assert asked(game) == ["missed_pair B"]
    assert make(game, moves.confirm_count, "B").pegs == {"A": 1, "B": 1, "C": 1}
    assert make(game, moves.lay, {"B": typed_spread(Count(5))}).pegs == {"A": 1, "B": 1}


def test_in_a_photo_of_the_table_a_player_with_no_cluster_is_asked_about_what_may_have_been_missed():
    overview = overview_of(
        picture((BOTTOM, "mmmmm"), (LEFT, "m"), missed=(stack_at(spot(120, 290)),)), "photo"
    )
    game = make(make(new_game(), moves.grab, "A"), moves.photograph_table, overview)
    game = make(
        game, moves.score_clusters, {it.id: name for it, name in zip(overview.clusters, "AB", strict=True)}
    )
    assert asked(game) == ["missed_pair B", "missed_pair C"]


def test_an_odd_pair_in_the_decider_is_no_last_word_if_another_may_have_been_missed():
    game = new_game(*"AB")
    for _ in range(3):
        game = typed(game, "A", A=5, B=1)
    seen = picture((BOTTOM, "o"), heaps=())
    assert not make(game, moves.decide_by_camera, "A", own_spread(seen)).unsure_try
    assert make(
        game, moves.decide_by_camera, "A", own_spread(replace(seen, missed=(stack_at(spot(9, 9)),)))
    ).unsure_try
