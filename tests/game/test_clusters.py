"""A round from one photo of the whole table."""

import cmath
import math
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sockcheck.game import moves
from sockcheck.game.round.overview import Cluster, WholeTable
from sockcheck.game.round.spread import Spread
from sockcheck.game.rules.errors import InvalidMove, NotNow
from sockcheck.game.rules.scoring import Count
from tests.game.tables import make, new_game, seeded, seen

_photos = count()


def photographed(game, grabber, *clusters, turn=0):
    """Each cluster is (degrees round the table, letters), and has its place in the list for an id."""
    photo, boxes, found = f"photo {next(_photos)}", {}, []
    for number, (degrees, letters) in enumerate(clusters):
        place, laid = 500 + 500j + cmath.rect(400, math.radians(degrees + turn)), seen(letters).laid
        boxes |= {each.id: (round(place.real), round(place.imag)) * 2 for each in laid}
        found.append(Cluster(str(number), Spread("photo", laid, photo=photo)))
    overview = WholeTable(photo, (1000, 1000), (500, 500), boxes, tuple(found))
    return make(make(game, moves.grab, grabber), moves.photograph_table, overview)


def owned(game, *names):
    return make(game, moves.give_clusters, {str(number): name for number, name in enumerate(names)})


def counts(game):
    return {name: spread.count.correct for name, spread in game.open_round.spreads.items()}


def proposed(game):
    return "".join(game.proposed_owners.get(each.id, "-") for each in game.open_round.overview.clusters)


def seated(*degrees):
    """A game after a round in which A, B and so on had their pairs at these places, and took no peg."""
    names = "ABCDEF"[: len(degrees)]
    game = photographed(new_game(*names), None, *((place, "o") for place in degrees))
    assert proposed(game) == "-" * len(names)
    return make(owned(game, *names), moves.score)


def test_a_guess_is_never_scored_until_someone_confirms_it():
    game = photographed(seated(90, 270), "A", (90, "mmmmm"), (270, "mm"))
    assert (proposed(game), counts(game)) == ("AB", {})
    with pytest.raises(NotNow, match="whose each cluster"):
        moves.score(game)
    assert not owned(game, "A", "B").pegs
    assert make(game, moves.score_clusters, game.proposed_owners).pegs == {"A": 1, "B": 1}


@seeded(100)
@given(st.integers(2, 6), st.integers(0, 359), st.data())
def test_a_full_count_among_low_ones_tells_from_which_side_the_photo_is_taken(players, turn, data):
    names, places = "ABCDEF"[:players], [360 * seat / players for seat in range(players)]
    grabber = data.draw(st.sampled_from(names))
    clusters = [
        (
            place + data.draw(st.integers(-15, 15)),
            "m" * (5 if name == grabber else data.draw(st.integers(1, 2))),
        )
        for name, place in zip(names, places, strict=True)
    ]
    assert proposed(photographed(seated(*places), grabber, *clusters, turn=turn)) == names


@seeded(100)
@given(st.integers(2, 6), st.integers(-10, 10), st.data())
def test_the_seating_stays_when_a_child_grabs_with_four_pairs(players, turn, data):
    names, places = "ABCDEF"[:players], [360 * seat / players for seat in range(players)]
    grabber = data.draw(st.sampled_from(names))
    clusters = [
        (
            place + data.draw(st.integers(-15, 15)),
            "m" * (4 if name == grabber else data.draw(st.integers(1, 6))),
        )
        for name, place in zip(names, places, strict=True)
    ]
    assert proposed(photographed(seated(*places), grabber, *clusters, turn=turn)) == names


def test_nothing_is_proposed_where_a_short_grab_and_another_side_are_as_likely():
    assert proposed(photographed(seated(0, 180), "A", (0, "mmm"), (180, "mmmmm"))) == "--"


def test_without_a_grabber_uneven_seats_tell_the_side_and_even_ones_keep_it():
    assert proposed(photographed(seated(0, 90, 180), None, (0, "m"), (90, "m"), (180, "m"), turn=90)) == "ABC"
    assert proposed(photographed(seated(0, 180), None, (170, "m"), (10, "m"))) == "BA"


def test_one_correction_turns_the_whole_proposal():
    game = photographed(seated(0, 120, 240), None, (0, "m"), (120, "m"), (240, "m"))
    assert proposed(owned(game, "B")) == "-CA"


def test_a_player_with_no_pairs_keeps_their_place_and_a_spare_cluster_gets_no_guess():
    game = photographed(seated(0, 90, 180, 270), "A", (0, "mmmmm"), (90, "m"), turn=180)
    game = make(game, moves.score_clusters, game.proposed_owners)
    assert proposed(photographed(game, "A", (0, "mmmmm"), (270, "m"), (180, "m"))) == "ADC"
    assert proposed(photographed(seated(0, 180), "A", (0, "mmmmm"), (90, "m"), (180, "mm"))) == "A-B"


def test_clusters_are_joined_moved_and_left_out_with_their_rulings():
    game = owned(photographed(new_game(), "A", (0, "mmo"), (40, "mm"), (180, "m")), "A", "A", "B")
    game = make(game, moves.rule_pair, game.open_round.spreads["A"].laid[2].id, "match")
    assert counts(game) == {"A": 5, "B": 1}
    assert counts(owned(game, "B")) == {"A": 2, "B": 4}
    game = owned(game, None, None)
    assert counts(game) == {"B": 1}
    assert counts(owned(game, "C")) == {"B": 1, "C": 3}


def test_a_split_leaves_the_rest_with_its_owner():
    game = owned(photographed(new_game(), "A", (0, "mmmmmmm")), "A")
    ids = [laid.id for laid in game.open_round.spreads["A"].laid]
    for pairs in ([], ids, ["another"]):
        with pytest.raises(InvalidMove, match="some of that cluster"):
            moves.split_cluster(game, "0", pairs, "new")
    game = make(game, moves.split_cluster, "0", ids[5:], "new")
    assert counts(game) == {"A": 5}
    assert make(game, moves.score_clusters, {"new": "B"}).rounds[0].counts == {"A": Count(5), "B": Count(2)}


def test_a_close_up_replaces_a_players_clusters_and_outlasts_a_retake_of_the_table():
    clusters = (0, "mmmmm"), (180, "m")
    game = make(owned(photographed(seated(0, 180), "A", *clusters), "A", "B"), moves.lay, {"B": seen("mmm")})
    assert counts(game) == {"A": 5, "B": 3}
    game = photographed(game, "A", *clusters)
    assert (counts(game), proposed(game)) == ({"B": 3}, "A-")
    assert counts(owned(game, "A", "B")) == {"A": 5, "B": 1}


def test_giving_a_cluster_scores_no_round_that_was_held():
    game = make(owned(photographed(new_game(), "A", (0, "mmm"), (40, "mm")), "A", "B"), moves.score)
    assert [question.kind for question in game.questions] == ["short_grab"]
    game = owned(game, "A", "A")
    assert (game.open_round.stage, game.questions, game.rounds) == ("checking", (), ())


def test_a_photo_of_an_empty_table_is_asked_about():
    game = make(photographed(new_game(*"AB"), None), moves.score)
    assert [question.kind for question in game.questions] == ["empty_photo"] * 2


def test_an_undone_round_comes_back_with_its_clusters():
    game = make(photographed(new_game(*"AB"), "A", (0, "mmmmm")), moves.score_clusters, {"0": "A"})
    assert counts(owned(make(game, moves.undo), "B")) == {"B": 5}
