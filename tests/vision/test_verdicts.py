"""The whole pipeline, with the shipped models, on scenes that can be judged."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from sockcheck import verify
from tests.service import photos as deck_photos
from tests.vision.scenes import (
    FABRIC,
    GREEN,
    LENGTH,
    PRINT_LIKE,
    RED,
    STRIPES,
    TILE,
    WHITE,
    YELLOW,
    codes,
    pairs_of,
    photo_of,
    sprite,
    verdicts,
)
from training.scenes.clutter import card, monster, peg, round_thing
from training.scenes.layout import heap
from training.scenes.sprite import Placed

OTHER = replace(TILE, base=GREEN, stripes=())
CHANGES = {
    "cuff": (replace(TILE, cuff=RED), {"cuff"}),
    "heel": (replace(TILE, heel=GREEN), {"heel"}),
    "toe": (replace(TILE, toe=RED), {"toe"}),
    "swapped": (replace(TILE, heel=YELLOW, toe=RED), {"heel", "toe"}),
    "stripe count": (replace(TILE, stripes=(replace(STRIPES, count=4),)), {"leg"}),
    "stripe direction": (replace(TILE, stripes=(replace(STRIPES, style="along"),)), {"leg"}),
}


@pytest.fixture(scope="module")
def three_pairs():
    return photo_of(pairs_of((TILE, TILE), (TILE, replace(TILE, heel=GREEN)), (OTHER, OTHER)))


@pytest.mark.parametrize("change", CHANGES)
def test_one_changed_detail_is_found_and_named(change):
    other, parts = CHANGES[change]
    report = verify(photo_of(pairs_of((TILE, TILE), (TILE, other))))
    assert verdicts(report) == ["match", "odd"]
    assert report.pairs[1].differences[0].where in parts


def test_the_difference_is_worded_and_ringed_on_both_socks(three_pairs):
    report = verify(three_pairs)
    pair = report.pairs[1]
    assert pair.differences[0].text == "The heels differ: red and green."
    for sock, (x, y, _) in zip(pair.socks, pair.differences[0].rings, strict=True):
        assert math.dist((x, y), report.socks[sock].heel) < LENGTH * 0.12


def test_fabric_matches_though_no_two_socks_lie_alike():
    socks = (FABRIC, FABRIC), (FABRIC, replace(FABRIC, toe=GREEN))
    reports = [verify(photo_of(pairs_of(*socks, seed=seed))) for seed in range(0, 60, 10)]
    twins, changed = zip(*map(verdicts, reports), strict=True)
    # Twins that are rolled to show different sides may be unsure.
    assert "odd" not in twins and twins.count("match") >= 4
    assert set(changed) == {"odd"}


def test_smooth_cloth_in_bright_colours_is_not_judged_as_cardboard():
    socks = (PRINT_LIKE, PRINT_LIKE), (PRINT_LIKE, replace(PRINT_LIKE, toe=GREEN))
    reports = [verify(photo_of(pairs_of(*socks, seed=seed))) for seed in range(0, 40, 10)]
    twins, changed = zip(*map(verdicts, reports), strict=True)
    # As cardboard, the twins would be odd for their wrinkles. One is rolled until its heel hardly shows.
    assert "odd" not in twins and twins.count("match") >= 3
    assert set(changed) == {"odd"}
    assert {report.pairs[1].differences[0].where for report in reports} == {"toe"}


def test_stripes_all_along_a_sock_do_not_blame_the_whole_sock():
    stripes = replace(STRIPES, start=-1.6, end=1.2, count=6)
    designs = (replace(TILE, stripes=(replace(stripes, colours=(colour,)),)) for colour in (WHITE, RED))
    (pair,) = verify(photo_of(pairs_of(tuple(designs)))).pairs
    assert pair.verdict == "odd"
    assert pair.differences[0].where in {"leg", "foot"}


def test_a_messengers_jpeg_of_vivid_tiles_changes_no_verdict(three_pairs):
    vivid = cv2.transform(three_pairs, np.eye(3) * 1.4 - 0.4 / 3)
    small = cv2.resize(vivid, None, fx=0.45, fy=0.45, interpolation=cv2.INTER_AREA)
    _, jpeg = cv2.imencode(".jpg", small[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, 70))
    assert verdicts(verify(jpeg.tobytes())) == ["match", "odd", "match"]


@pytest.mark.parametrize("turn", [np.fliplr, np.flipud, np.rot90])
def test_turning_or_mirroring_the_photo_changes_no_verdict(three_pairs, turn):
    assert verdicts(verify(np.ascontiguousarray(turn(three_pairs)))) == ["match", "odd", "match"]


@pytest.mark.parametrize("pose", [{"flipped": True}, {"turn": np.pi}])
def test_a_sock_matches_its_mate_face_down_or_head_to_toe(pose):
    first, second = pairs_of((TILE, TILE))
    assert verdicts(verify(photo_of([first, replace(second, **pose).moved(25, 0)]))) == ["match"]


def test_socks_that_overlap_a_little_are_two_socks_and_match_while_well_under_a_tenth_is_hidden():
    first, second = pairs_of((TILE, TILE))
    brushing, near_a_tenth = (verify(photo_of([first, second.moved(x, -24)])) for x in (-48, -58))
    assert verdicts(brushing) == ["match"]
    assert verdicts(near_a_tenth) in (["match"], ["unsure"])


def test_a_close_up_of_one_pair_is_judged():
    photo = photo_of(pairs_of((TILE, replace(TILE, toe=RED))))[85:355, 40:350]
    assert verdicts(verify(cv2.resize(photo, None, fx=4, fy=4))) == ["odd"]


def test_one_pair_on_a_large_table_is_found():
    things = [thing.moved(1500, 900) for thing in pairs_of((TILE, TILE))]
    assert verdicts(verify(photo_of(things, 4000, 3000))) == ["match"]


def test_a_dim_photo_is_still_judged(three_pairs):
    assert verdicts(verify(three_pairs // 4)) == ["match", "odd", "match"]


def test_odd_pairs_are_never_quietly_paired_anew_unless_asked():
    photo = photo_of(pairs_of((TILE, OTHER), (OTHER, TILE)))
    assert verdicts(verify(photo)) == ["odd", "odd"]
    best = verify(photo, pairing="best")
    assert {pair.socks: pair.verdict for pair in best.pairs} == {(0, 3): "match", (1, 2): "match"}


def test_a_leftover_sock_is_named():
    report = verify(photo_of(pairs_of((TILE, TILE), (OTHER, OTHER))[:3]))
    assert (report.verdict, report.unpaired, codes(report)) == ("all_match", (2,), {"single"})


def test_pegs_mugs_cards_and_the_monster_are_no_socks():
    rng = np.random.default_rng(1000)
    things = [
        Placed(draw(rng, LENGTH), 150 + 260 * index, 220, index)
        for index, draw in enumerate((peg, round_thing, card, monster))
    ]
    report = verify(photo_of(things))
    assert (report.verdict, report.socks) == ("no_pairs", ())


@pytest.mark.parametrize("pairs", [0, 1])
def test_a_pile_is_a_heap_and_its_socks_do_not_count(pairs):
    pile = heap(np.random.default_rng(1000), [sprite(TILE), sprite(OTHER)], 20, 1.0)
    things = [*pairs_of(*[(TILE, TILE)] * pairs), *(thing.moved(1000, 450) for thing in pile)]
    report = verify(photo_of(things, 1600, 900))
    assert (len(report.socks), len(report.heaps), verdicts(report)) == (2 * pairs, 1, ["match"] * pairs)


def test_an_unknown_pairing_is_refused(three_pairs):
    with pytest.raises(ValueError, match="'laid' or 'best'"):
        verify(three_pairs, pairing="worst")


def test_fine_print_in_a_very_sharp_photo_is_a_plain_match():
    scores = [pair.score for pair in verify(deck_photos.photo_of("mmmmm")).pairs]
    assert len(scores) == 5
    assert min(scores) > 0.9
