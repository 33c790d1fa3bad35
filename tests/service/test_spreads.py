"""How a report becomes players' pairs, and how long its picture is kept."""

from collections import Counter
from dataclasses import replace

import pytest

from sockcheck.game import moves
from sockcheck.game.round.picture import own_spread
from sockcheck.game.round.spread import typed_spread
from sockcheck.game.rules.scoring import Count
from sockcheck.service.games.album import Album, Snapshot
from sockcheck.service.games.pictures import picture_of
from sockcheck.vision.report import Difference, Group, ImageSize, Notice, Pair, Report, Sock
from tests.game.tables import make, new_game


def place(number, down=0):
    """The box of a sock in a row, or of something that far below it."""
    return 200 * number, down, 200 * number + 60, down + 100


REPORT = Report(
    source="table",
    image=ImageSize(1400, 1000),
    verdict="odd_pair",
    socks=tuple(Sock(number, place(number), (), (0, 0), (0, 0), (0, 0)) for number in range(7)),
    pairs=(
        Pair((0, 1), "match", 0.99, ()),
        Pair((2, 3), "odd", 0.01, (Difference("toe", "colour", "The toes differ.", ()),)),
    ),
    unpaired=(4, 5, 6),
    groups=(Group((0, 1), (0, 0, 660, 100)),),
    heaps=(),
    hands=(),
    warnings=(
        Notice("dark", "Too dark."),
        Notice("single", "One is left over.", (4,)),
        Notice("stacked", "Spread them out.", (5,)),
        Notice("cut_off", "One is cut off.", (6,)),
    ),
)


def photo_spread(report):
    return own_spread(picture_of(report))


def test_a_single_is_suspect_only_if_something_may_hide_its_mate():
    spread = photo_spread(REPORT)
    assert [laid.seen for laid in spread.laid] == ["match", "odd", "single", "stacked", "stacked"]
    assert spread.laid[1].flaws[0].where == "toe"


def test_a_seat_gets_only_its_own_socks_and_warnings():
    picture = picture_of(REPORT)
    spread = picture.spread("camera", None, [picture.pairs[1], picture.singles[1]])
    assert [laid.socks for laid in spread.laid] == [(2, 3), (5,)]
    assert [remark.code for remark in spread.remarks] == ["dark", "stacked"]


def stacks_of(report):
    return [laid.box for laid in photo_spread(report).doubts if not laid.socks]


def test_every_stack_is_a_doubt_of_its_own_even_where_it_touches_a_pair():
    stacks = (place(0, down=100), place(2, down=300))
    report = replace(REPORT, stacks=stacks, warnings=(Notice("stacked", "Spread them out.", (0,)),))
    assert stacks_of(report) == list(stacks)


def test_a_stack_whose_top_sock_was_found_counts_once():
    assert stacks_of(replace(REPORT, stacks=(place(5, down=10),))) == []


def test_piles_in_a_player_s_photo_may_be_stacks_only_if_no_sock_shows_their_size():
    report = replace(REPORT, heaps=(place(0, down=300),), warnings=())
    assert stacks_of(report) == []
    report = replace(report, socks=(), pairs=(), groups=(), unpaired=())
    assert stacks_of(report) == list(report.heaps)


@pytest.mark.parametrize(("rival", "stacks", "held"), [(2, 1, True), (3, 1, False), (3, 2, True)])
def test_stacks_hold_the_round_only_if_they_could_change_a_peg(rival, stacks, held):
    report = replace(REPORT, unpaired=(), warnings=(), stacks=tuple(place(n, 300) for n in range(stacks)))
    spreads = {
        "A": typed_spread(Count(5)),
        "B": typed_spread(Count(rival)),
        "C": photo_spread(report),
    }
    game = make(new_game(), moves.end_round, "A", spreads)
    assert len(game.questions) == (stacks if held else 0)
    for question in game.questions:
        game = make(game, moves.rule_pair, question.pair, "match")
    assert game.pegs == Counter("ABC" if held else "AB")


def test_the_oldest_pictures_make_room():
    album = Album(capacity=250)
    ids = [album.keep("game", Snapshot(REPORT, bytes(40), bytes(60))) for _ in range(3)]
    assert [album.get("game", each) is not None for each in ids] == [False, True, True]
    assert album.get("another game", ids[2]) is None
