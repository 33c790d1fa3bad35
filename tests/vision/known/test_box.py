"""The box check, and learning the same box twice."""

from dataclasses import replace
from itertools import permutations
from pathlib import Path

import cv2
import numpy as np
import pytest

from benchmarks import box as benchmark
from sockcheck import verify
from sockcheck.storage.known import save_known
from sockcheck.vision.box import check_box
from sockcheck.vision.describe.description import Description
from sockcheck.vision.find.scene import PARTS
from sockcheck.vision.intake import load
from sockcheck.vision.known.file import load_known
from sockcheck.vision.known.matcher import Matcher
from sockcheck.vision.known.socks import boxes_in, by_pair
from sockcheck.vision.learn import lesson_from
from sockcheck.vision.pipeline import examine
from sockcheck.vision.view.view import View
from tests.service import photos as deck_photos
from tests.vision.known.test_known import FORMAT_1, GREEN_HEEL, RED_CUFF, STRANGER, all_true, twice
from tests.vision.scenes import FABRIC, TILE, pairs_of, photo_of, sprite
from training.scenes.sprite import Placed
from training.shop import resized

SHARED = Path(__file__).parents[4] / "shared"
outside = pytest.mark.skipif(not (SHARED / "photos").is_dir(), reason="needs the photos in ../shared")


def pairs_in(socks):
    return [sock.pair for sock in socks]


def test_the_missing_sock_is_named():
    overruled = replace(load_known(FORMAT_1)[0], id="alone", pair="alone", box=None)
    photo = photo_of(pairs_of((TILE, TILE), (GREEN_HEEL, GREEN_HEEL))[:3])
    check = check_box(load(photo), (overruled, *load_known(FORMAT_1)))
    assert (pairs_in(check.missing), check.strangers, check.boxes) == (["green-heel"], 0, {"1": 4})


def test_socks_that_are_left_on_both_sides_are_asked_about_until_nothing_can_be_the_missing_one():
    photo, known = (
        load(photo_of(pairs_of((TILE, GREEN_HEEL), (STRANGER, STRANGER))[:3])),
        load_known(FORMAT_1),
    )
    check = check_box(photo, known)
    (first,) = check.questions
    assert (check.missing, check.warnings) == ((), ("left_over",))
    (second,) = (check := check.answered(first, False)).questions
    assert (pairs_in(first.like + second.like), check.missing) == (["plain", "green-heel"], ())
    assert pairs_in(check.answered(second, False).missing) == ["plain", "green-heel"]
    assert pairs_in(check.answered(second, True).missing) == ["plain"]
    again = check_box(photo, known + second.taught(True, known))
    assert (pairs_in(again.missing), again.strangers, again.boxes) == (["plain"], 0, {"1": 4})


def test_a_sock_as_wide_as_two_may_be_the_pair_whose_other_sock_seems_to_be_missing():
    thin = Placed(resized(sprite(FABRIC), 0.6, 1), 200, 220)
    known = all_true(photo_of([thin, thin.moved(110, 0)], 520))
    alone, wide = (
        check_box(load(photo_of([one], 520)), known) for one in (thin, replace(thin, sprite=sprite(FABRIC)))
    )
    assert (len(alone.missing), wide.missing, wide.warnings) == (1, (), ("stacked",))


def test_a_box_with_two_identical_pairs_is_not_complete_with_one_of_them_missing():
    lesson = lesson_from(load(twice(TILE, TILE, GREEN_HEEL)), ())
    known = lesson.socks + lesson.questions[0].taught(True, lesson.socks)
    assert (len(known), len(by_pair(known))) == (6, 2)
    assert check_box(load(twice(TILE, TILE, GREEN_HEEL)), known).unseen == ()
    assert len(check_box(load(twice(TILE, GREEN_HEEL)), known).missing) == 2


def test_a_second_deck_is_a_box_of_its_own_unless_it_is_added_to_the_first():
    ours, deck = load_known(FORMAT_1), load(deck_photos.photo_of("mmmmmm"))
    check = check_box(load(twice(TILE, GREEN_HEEL)), ours + lesson_from(deck, ours).socks)
    assert (check.boxes, check.unseen, check.elsewhere) == ({"1": 4}, (), 12)
    check = check_box(load(twice(TILE, GREEN_HEEL)), ours + lesson_from(deck, ours, "1").socks)
    assert (check.boxes, len(check.missing), check.elsewhere) == ({"1": 16}, 12, 0)


def test_a_photo_that_cannot_tell_calls_nothing_missing_and_asks_nothing():
    known = load_known(FORMAT_1)
    blurred = check_box(load(cv2.GaussianBlur(twice(TILE, GREEN_HEEL), (0, 0), 9)), known)
    assert (blurred.missing, blurred.questions, blurred.warnings[0]) == ((), [], "blurred")
    empty = check_box(load(twice()), known)
    assert (empty.missing, empty.warnings) == ((), ("no_socks",))


def test_an_empty_table_is_no_complete_box_where_only_rulings_are_known():
    rulings = tuple(replace(sock, box=None) for sock in load_known(FORMAT_1))
    assert check_box(load(twice()), rulings).warnings == ("no_box",)


def test_a_box_that_is_learnt_again_gains_pictures_and_only_its_new_pair():
    known = load_known(FORMAT_1)
    darker = (twice(GREEN_HEEL, RED_CUFF, TILE) * (0.85, 0.75, 0.65)).astype(np.uint8)
    lesson = lesson_from(load(darker), known)
    assert (lesson.familiar, lesson.questions, boxes_in(known + lesson.socks)) == (2, (), {"1": 6})
    assert [*map(len, by_pair(known + lesson.socks).values())] == [4, 4, 2]


def test_learning_a_pair_again_replaces_the_sock_that_it_lost():
    _, *known = load_known(FORMAT_1)
    assert boxes_in([*known, *lesson_from(load(twice(TILE)), tuple(known)).socks]) == {"1": 4}


@outside
@pytest.mark.photos
def test_each_photo_of_a_deck_finds_what_another_lacks():
    couples = [*permutations(benchmark.photographed(SHARED, "deck"), 2)]
    outcomes = [outcome for _, outcome in benchmark.outcomes(np.random.default_rng(0), couples)]
    # Here 16 are exact. In the others, a tile that blends with the tablecloth is asked about.
    assert len(outcomes) == 18 and "WRONG" not in outcomes and outcomes.count("exact") >= 14


def test_a_tile_whose_telling_part_is_out_of_sight_does_not_say_which_look_alike_is_missing():
    whole, _ = examine(View(load(twice(TILE)))).comparisons.cutouts
    heel = cv2.invertAffineTransform(whole.to_view) @ (*whole.sock.parts[PARTS.index("heel")], 1)
    mask = cv2.circle(whole.mask.copy(), heel.astype(int).tolist(), 32, 0, -1)
    without_heel = replace(whole, mask=mask, unseen=whole.mask - mask)
    matcher = Matcher([Description(whole), Description(without_heel)], load_known(FORMAT_1))
    assert [matcher.settled(at, "plain", {"green-heel"}) for at in (0, 1)] == [True, False]


def test_a_piece_of_a_fabric_sock_is_not_counted_as_its_mate():
    known = all_true(twice(FABRIC))
    whole, other = (sock.description for sock in known)
    piece = Description(replace(other.cutout, sock=replace(other.cutout.sock, intact=0)))
    places = pairs_in(known)
    assert Matcher([whole, other], known).assign(places) == places
    assert Matcher([whole, piece], known).assign(places) == [places[0], None]


@outside
@pytest.mark.photos
def test_white_socks_are_five_pairs_and_never_falsely_short():
    photos = [load(box.pixels) for box in benchmark.photographed(SHARED, "white")]
    known = lesson_from(photos[0], ()).socks
    assert len(by_pair(known)) == 5
    assert [check_box(photo, known).missing for photo in photos] == [()] * 3


@outside
@pytest.mark.photos
def test_a_deck_that_is_learnt_twice_is_24_pairs_each_better_known():
    known = ()
    for name in ("box-001.jpg", "box-003.jpg"):
        known += lesson_from(load(SHARED / "photos" / "box" / name), known).socks
    assert ([*map(len, by_pair(known).values())], boxes_in(known)) == ([4] * 24, {"1": 48})


@outside
@pytest.mark.photos
def test_real_socks_of_one_learnt_pair_are_not_left_single(tmp_path):
    known, folder = (), SHARED / "photos" / "real"
    for name in ("mixed-1.jpg", "white-1.jpg", "grey-touching.jpg"):
        known += lesson_from(load(folder / name), known).socks
    save_known(path := tmp_path / "known.json", known)
    report = verify(folder / "mixed-odd-1.jpg", "best", known=path)
    singles = [report.socks[at].known for at in report.unpaired if report.socks[at].known]
    assert len(singles) == len(set(singles)) and len(report.pairs) == 5
