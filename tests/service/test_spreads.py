"""How a report becomes players' pairs, and how long its picture is kept."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from sockcheck.game import moves
from sockcheck.game.round.picture import own_spread
from sockcheck.game.round.spread import typed_spread
from sockcheck.game.rules.scoring import Count
from sockcheck.game.sentences import question_sentence
from sockcheck.service.games.album import Album, Snapshot
from sockcheck.service.games.pictures import picture_of
from sockcheck.vision.doubt import Doubt
from sockcheck.vision.report import Difference, Group, ImageSize, Notice, Pair, Reason, Report, Sock
from tests.game.tables import make, new_game
from tests.service.running import pegs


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
    doubts=(Doubt("dark"), Doubt("single", (4,)), Doubt("stacked", (5,)), Doubt("cut_off", (6,))),
)


def photo_spread(report):
    return own_spread(picture_of(report))


def test_a_single_is_suspect_only_if_something_may_hide_its_mate():
    spread = photo_spread(REPORT)
    assert [laid.seen for laid in spread.laid] == ["match", "odd", "single", "stacked", "stacked"]
    assert spread.laid[1].flaws[0].where == "toe"


@pytest.mark.parametrize("cause", ["tilted", "glare", "covered"])
def test_a_warning_that_stands_for_a_stack_does_not_hide_it_from_the_game(cause):
    report = replace(REPORT, warnings=(Notice(cause, "", (4,)),), doubts=(Doubt("stacked", (4,)),))
    assert [laid.seen for laid in photo_spread(report).laid[2:]] == ["stacked", "single", "single"]


@pytest.mark.parametrize(
    ("doubt", "mistrust"),
    [
        (Doubt("dark"), "poor_photo"),
        (Doubt("blurred"), "poor_photo"),
        (Doubt("crowded"), "missed_pair"),
        (Doubt("missed"), "missed_pair"),
        (Doubt("missed", box=place(0, 300)), None),
        (Doubt("unclear", (0,)), None),
        (Doubt("greyscale"), None),
    ],
)
def test_a_whole_picture_is_mistrusted_only_for_a_doubt_that_may_hide_socks_anywhere(doubt, mistrust):
    assert photo_spread(replace(REPORT, doubts=(doubt,))).mistrust == mistrust


@pytest.mark.parametrize(
    ("cause", "rival", "held"), [("stacked", 2, True), ("stacked", 3, False), ("glare", 2, False)]
)
def test_a_sock_of_an_unsure_pair_that_lies_on_others_may_be_one_more_pair(cause, rival, held):
    pairs = Pair((0, 1), "unsure", 0.5, ()), REPORT.pairs[1]
    spread = photo_spread(replace(REPORT, pairs=pairs, unpaired=(), doubts=(Doubt(cause, (0,)),)))
    game = make(new_game(), moves.end_round, None, {"A": spread, "B": typed_spread(Count(rival))})
    assert bool(game.questions) == held


def test_a_question_says_why_the_pair_is_unsure_and_a_difference_keeps_its_kind():
    unsure = Pair((0, 1), "unsure", 0.5, (), Reason("look_alike", "Compare the heels.", (), "heel"))
    spread = photo_spread(replace(REPORT, pairs=(unsure, REPORT.pairs[1]), unpaired=(), doubts=()))
    game = make(new_game(), moves.end_round, None, {"A": spread})
    assert question_sentence(game, game.questions[0]).endswith("left. Compare the heels. Do these match?")
    assert (spread.laid[0].reason.where, spread.laid[1].flaws[0].kind) == ("heel", "pattern")


@pytest.mark.parametrize(
    "photo", ["overlapped-fabric/laid-008", "overlapped-fabric/laid-009", "drawer/laid-013"]
)
def test_a_hard_photo_gives_the_true_pegs_or_a_question(judging, shared, photo):
    file = shared / "photos" / f"{photo}.jpg"
    [label] = [
        it
        for it in json.loads(file.with_name("labels.json").read_text())["photos"]
        if it["file"] == file.name
    ]
    designs = [sock["design"] for sock in label["socks"]]
    true_count = sum(designs[one] == designs[other] for one, other in label["laid"])
    reply = judging.http.post(
        f"{judging.new_game()}/rounds", data={"correct1": true_count}, files={"photo0": file.read_bytes()}
    )
    assert true_count and (reply.status_code == 202 or pegs(reply.json()) == {"A": 1, "B": 1})


def test_a_seat_gets_only_its_own_socks_and_warnings():
    picture = picture_of(REPORT)
    spread = picture.spread("camera", None, [picture.pairs[1], picture.singles[1]])
    assert [laid.socks for laid in spread.laid] == [(2, 3), (5,)]
    assert [remark.code for remark in spread.remarks] == ["dark", "stacked"]


def stacks_of(report):
    return [laid.box for laid in photo_spread(report).doubts if not laid.socks]


def test_every_stack_is_a_doubt_of_its_own_even_where_it_touches_a_pair():
    stacks = (place(0, down=100), place(2, down=300))
    report = replace(REPORT, stacks=stacks, doubts=(Doubt("stacked", (0,)),))
    assert stacks_of(report) == list(stacks)


def test_a_stack_whose_top_sock_was_found_counts_once():
    assert stacks_of(replace(REPORT, stacks=(place(5, down=10),))) == []


def test_piles_in_a_player_s_photo_may_be_stacks_only_if_no_sock_shows_their_size():
    report = replace(REPORT, heaps=(place(0, down=300),), doubts=())
    assert stacks_of(report) == []
    report = replace(report, socks=(), pairs=(), groups=(), unpaired=())
    assert stacks_of(report) == list(report.heaps)


@pytest.mark.parametrize(("rival", "stacks", "held"), [(2, 1, True), (3, 1, False), (3, 2, True)])
def test_stacks_hold_the_round_only_if_they_could_change_a_peg(rival, stacks, held):
    report = replace(REPORT, unpaired=(), doubts=(), stacks=tuple(place(n, 300) for n in range(stacks)))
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
    snapshots = [Snapshot(REPORT, bytes(40), bytes(60)) for _ in range(3)]
    for snapshot in snapshots:
        album.keep("game", snapshot)
    assert [album.get("game", each.id) is not None for each in snapshots] == [False, True, True]
    assert album.get("another game", snapshots[2].id) is None
