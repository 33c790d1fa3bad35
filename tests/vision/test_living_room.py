"""Mishaps of a living room: right where the picture allows it, and otherwise unsure, with the cause named."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.accuracy_photos import labelled
from benchmarks.accuracy_tally import tally
from sockcheck import verify
from sockcheck.vision.doubt import Doubt
from sockcheck.vision.find import segmentation
from sockcheck.vision.intake import load
from sockcheck.vision.pipeline import judge_photo
from sockcheck.vision.report import ImageSize
from sockcheck.vision.verdict.advice import warnings_for
from sockcheck.vision.view.tilt import Tilt, tilt_of
from tests.vision.outlines import row_at, sock_at
from tests.vision.scenes import (
    BLUE,
    FABRIC,
    GREEN,
    LENGTH,
    RED,
    TILE,
    WHITE,
    codes,
    pairs_of,
    photo_of,
    sprite,
    verdicts,
)
from training import stock
from training.living_room import rooms
from training.scenes import mishaps, things
from training.scenes.clutter import card
from training.scenes.crumple import doubled
from training.scenes.layout import heap
from training.scenes.motifs import PLAIN_SHAPES, stamp_motif
from training.scenes.shape import FOOT
from training.scenes.sprite import Placed
from training.scenes.stage import Stage

GREEN_HEEL, RED_TOE = replace(TILE, heel=GREEN), replace(TILE, toe=RED)
ROW = (TILE, TILE), (TILE, GREEN_HEEL), (RED_TOE, RED_TOE)


@pytest.fixture(scope="module")
def validation_stock(shared):
    return stock.load_stock(shared, "validation")


def from_a_chair(photo, bearing, degrees=45):
    """The photo as a tilted camera sees it, and the homography to that."""
    size = ImageSize(round(photo.shape[1] * 1.5), round(photo.shape[0] * 1.5))
    view = Tilt(degrees, bearing, 0.8).plane(size).homography
    view = view @ [(1, 0, -photo.shape[1] / 2), (0, 1, -photo.shape[0] / 2), (0, 0, 1)]
    return cv2.warpPerspective(photo, view, (size.width, size.height), borderMode=cv2.BORDER_REPLICATE), view


def dazzled(photo, x, y, radius):
    rows, columns = np.indices(photo.shape[:2])
    veil = np.minimum(2.5 * np.exp(-((np.hypot(columns - x, rows - y) / radius) ** 2)), 1)[..., None]
    return (photo * (1 - veil) + 255 * veil).astype(np.uint8)


def turned_over(thing):
    return replace(thing, sprite=mishaps.face_down(np.random.default_rng(2), thing.sprite))


@pytest.mark.parametrize("bearing", [0, 135, 270])
def test_a_tilt_about_any_axis_is_measured_from_the_outlines(bearing):
    size, socks = ImageSize(1200, 900), [*row_at(0, -150, 3), *row_at(0, 0, 3), *row_at(0, 150, 3)]
    plane = Tilt(40, bearing, 0.8).plane(size)
    tilt, odds = tilt_of([plane.to_pixels(sock.outline).astype(np.float32) for sock in socks], size)
    assert (tilt.degrees, tilt.bearing) == pytest.approx((40, bearing), abs=5) and odds > 5


def test_a_babys_socks_beside_a_fathers_are_no_tilt():
    places = [(300, 0.5), (330, 0.5), (500, 0.8), (540, 0.8), (760, 1.3), (830, 1.3)]
    outlines = [sock_at(0, 0).outline * size + np.float32((x, 450)) for x, size in places]
    assert tilt_of(outlines, ImageSize(1200, 900))[0].degrees < 25


@pytest.mark.parametrize("bearing", [200, 270])
def test_a_photo_from_a_chair_is_judged_with_no_warning_and_in_its_own_coordinates(bearing):
    laid = [*pairs_of(*ROW), *(one.moved(0, 380) for one in pairs_of(*ROW))]
    photo, view = from_a_chair(photo_of(laid, height=820), bearing)
    report = verify(photo)
    assert (sorted(verdicts(report)), codes(report)) == (["match"] * 4 + ["odd"] * 2, set())
    for thing in laid:
        outline = cv2.perspectiveTransform(thing.outline[None], view)[0]
        box = (*outline.min(0), *outline.max(0))
        assert any(sock.box == pytest.approx(box, abs=14) for sock in report.socks)
    for pair in (one for one in report.pairs if one.differences):
        heel, (x, y, radius) = report.socks[pair.socks[0]].heel, pair.differences[0].rings[0]
        assert np.hypot(x - heel[0], y - heel[1]) < radius


def test_far_socks_that_are_too_small_to_judge_blame_the_tilt_and_nothing_else():
    photo = from_a_chair(photo_of(pairs_of(*ROW)), 0, 50)[0]
    report = verify(cv2.resize(photo, None, fx=0.33, fy=0.33, interpolation=cv2.INTER_AREA))
    assert "unsure" in verdicts(report) and codes(report) == {"tilted"}


def test_small_socks_are_found_beside_large_ones():
    large = [
        replace(one, scale=1.5, x=one.x * 1.5, y=300) for one in pairs_of((FABRIC, FABRIC), (FABRIC, FABRIC))
    ]
    red = replace(FABRIC, base=RED)
    small = [Placed(sprite(red, 7), 1120 + 65 * side, 300, scale=0.6) for side in (0, 1)]
    assert verdicts(verify(photo_of([*large, *small], 1350, 600)))[2:] == ["match"]


def test_a_lamp_on_one_sock_and_a_window_on_its_mate_make_no_odd_pair():
    socks = (FABRIC, FABRIC), (FABRIC, replace(FABRIC, toe=GREEN))
    photos = [photo_of(pairs_of(*socks, seed=seed)) for seed in range(0, 50, 10)]
    lamp = np.clip((np.arange(photos[0].shape[1]) - 195) / 30 + 0.5, 0, 1)[:, None]
    light = lamp * (1, 0.88, 0.68) + (1 - lamp) * (0.5, 0.56, 0.65)
    twins, changed = zip(*(verdicts(verify(np.uint8(photo * light))) for photo in photos), strict=True)
    assert "odd" not in twins and "match" in twins
    assert set(changed) == {"odd"}


def test_colours_are_named_as_in_white_light():
    body = replace(TILE, base=WHITE, stripes=())
    photo = photo_of(pairs_of((replace(body, cuff=(0.3, 0.5, 0.8)), replace(body, cuff=RED))))
    (pair,) = verify((photo * (1, 0.8, 0.52)).astype(np.uint8)).pairs
    assert pair.differences[0].text == "The cuffs differ: blue and red."


def test_light_of_one_colour_can_show_an_odd_pattern_but_cannot_prove_a_match():
    photo = photo_of(pairs_of((TILE, TILE), (TILE, replace(TILE, stripes=()))))
    report = verify((photo * (1, 0.2, 0.15)).astype(np.uint8))
    assert (verdicts(report), codes(report)) == (["unsure", "odd"], {"coloured_light"})


def test_glare_is_no_difference_and_hides_none_that_shows():
    photo = photo_of(pairs_of((TILE, TILE), (TILE, replace(TILE, base=GREEN)), (TILE, TILE)))
    report = verify(dazzled(dazzled(photo, 115, 160, 36), 445, 160, 36))
    assert verdicts(report) == ["unsure", "odd", "match"]
    assert [(warning.code, warning.socks) for warning in report.warnings] == [("glare", (0,))]


def test_a_pair_that_glare_wipes_out_is_not_overlooked():
    report = verify(dazzled(photo_of(pairs_of((TILE, TILE), (TILE, TILE)), height=700), 540, 220, 150))
    assert report.verdict == "unsure" and report.warnings[0].code == "glare"


def test_on_a_whole_table_glare_may_hide_a_players_only_pair_far_from_the_rest():
    photo = load(dazzled(photo_of(pairs_of((TILE, TILE)), 1500, 800), 1150, 500, 150))
    assert judge_photo(photo).verdict == "all_match"
    report = judge_photo(photo, whole_table=True)
    assert (report.verdict, codes(report), len(report.doubtful_places)) == ("unsure", {"glare"}, 1)


@pytest.mark.parametrize("draw", [things.coin, things.peg])
def test_a_thing_on_a_sock_is_no_difference(draw):
    thing = Placed(draw(np.random.default_rng(1003), LENGTH), 120, 190, 1.0)
    report = verify(photo_of([*pairs_of(*ROW), thing]))
    assert (verdicts(report), codes(report)) == (["unsure", "odd", "match"], {"covered"})


def test_a_creature_that_is_printed_on_a_tile_is_no_thing_that_lies_on_it():
    laid = pairs_of(*[(TILE, TILE)] * 3)
    for at, thing in enumerate(laid):
        colours, foot = thing.sprite.colours.copy(), np.argwhere(thing.sprite.parts == FOOT).mean(0)[::-1]
        stamp_motif(colours, PLAIN_SHAPES + 3 * (at // 2), (0.6, 0.2, 0.7), tuple(foot), 60)
        laid[at] = replace(thing, sprite=replace(thing.sprite, colours=colours))
    report = verify(photo_of(laid))
    assert (verdicts(report), codes(report)) == (["match"] * 3, set())


def test_pegs_beside_the_tiles_are_no_socks():
    rng = np.random.default_rng(1000)
    pegs = [Placed(things.peg(rng, LENGTH * 1.3), 90 + 150 * at, 520, at) for at in range(7)]
    assert len(verify(photo_of([*pairs_of(*ROW), *pegs], height=680)).socks) == 6


def test_a_blank_back_shows_nothing_beside_a_printed_tile_or_another_back():
    laid = pairs_of((TILE, TILE), (TILE, TILE), (TILE, GREEN_HEEL))
    report = verify(photo_of([*laid[:3], *map(turned_over, laid[3:])]))
    assert verdicts(report) == ["match", "unsure", "unsure"]
    assert [(warning.code, warning.socks) for warning in report.warnings] == [("face_down", (3, 4, 5))]


def test_two_blank_backs_alone_are_no_match():
    backs = verify(photo_of([*map(turned_over, pairs_of((TILE, TILE)))]))
    assert (verdicts(backs), codes(backs)) == (["unsure"], {"face_down"})


def test_plain_fabric_socks_are_judged_and_not_taken_for_blank_backs():
    blue, red = (replace(FABRIC, base=colour, heel=None, toe=None) for colour in (BLUE, RED))
    reports = [verify(photo_of(pairs_of((blue, blue), (blue, red), seed=seed))) for seed in range(0, 40, 10)]
    twins, changed = zip(*map(verdicts, reports), strict=True)
    assert not any(map(codes, reports))
    assert "match" in twins and "odd" not in twins and set(changed) == {"odd"}


def test_a_thing_on_one_sock_does_not_silence_a_stack_elsewhere():
    doubts = Doubt("stacked"), Doubt("covered", (0,))
    assert [one.code for one in warnings_for(doubts)] == ["covered", "stacked"]


def test_a_pair_with_the_tablecloths_pattern_is_found():
    rows, columns = np.indices((440, 1080)) % 62 - 31
    dotted = np.where((np.hypot(rows, columns) < 10)[..., None], (0.15, 0.82, 0.9), 0.96).astype(np.float32)
    height, width = sprite(TILE).alpha.shape
    pale = replace(sprite(TILE), colours=dotted[:height, :width] * np.float32(0.58))
    stage = Stage(np.random.default_rng(0), dotted.copy())
    for at, thing in enumerate(pairs_of(*[(TILE, TILE)] * 3)):
        stage.lay(replace(thing, sprite=pale) if at in (2, 3) else thing)
    assert verdicts(verify(np.uint8(stage.picture.clip(0, 1) * 255))) == ["match"] * 3


def test_pairs_that_may_have_been_counted_to_the_heap_keep_a_photo_from_being_all_a_match():
    pile = heap(np.random.default_rng(1000), [sprite(TILE), sprite(RED_TOE)], 20, 1.0)
    laid = [*pairs_of((TILE, TILE)), *(one.moved(820, 0) for one in pairs_of((TILE, GREEN_HEEL)))]
    report = verify(photo_of([*laid, *(thing.moved(1050, 560) for thing in pile)], 1600, 950))
    assert report.verdict in ("unsure", "odd_pair") and "match" in verdicts(report)


@pytest.mark.parametrize("seed", range(3))
def test_a_knee_sock_laid_as_a_v_is_one_sock(seed):
    knee = sprite(replace(FABRIC, shape=replace(FABRIC.shape, leg=4.5, foot=2.6)), seed)
    bent = doubled(np.random.default_rng(seed), knee)
    report = verify(
        photo_of([Placed(knee, 200, 260, scale=1.5), Placed(bent, 380, 260, scale=1.5)], 700, 520)
    )
    assert len(report.socks) == 2 and "odd" not in verdicts(report)


def test_two_touching_socks_beside_a_single_are_not_called_odd_as_they_may_be_one():
    red, green = (replace(FABRIC, base=colour) for colour in (RED, GREEN))
    first, second, *_ = laid = pairs_of((FABRIC, red), (FABRIC, green))
    trio = [first, second.moved(-55, 0), Placed(sprite(FABRIC, 9), second.x + 50, second.y)]
    report = verify(photo_of([*trio, *(one.moved(250, 0) for one in laid[2:])]))
    assert (verdicts(report), len(report.unpaired)) == (["unsure", "odd"], 1)


@pytest.mark.parametrize("seed", range(3))
def test_the_cards_of_another_game_are_no_socks(seed):
    rng = np.random.default_rng([1000, seed])
    cards = [card(rng, 170) for _ in range(3)]
    laid = [Placed(cards[rng.integers(3)], 130 + at % 6 * 165, 140 + at // 6 * 240) for at in range(18)]
    assert verify(photo_of(laid, height=760)).pairs == ()


def test_a_table_with_no_pairs_is_outlined_once_as_a_full_one_is(monkeypatch):
    """Passes are counted and not seconds, which the benchmark of speed compares."""
    passes, maps_of = [], segmentation.maps_of

    def counted(picture, *more):
        passes.append(picture)
        return maps_of(picture, *more)

    def cost(things):
        passes.clear()
        verify(photo_of([replace(one, x=one.x / 2, y=one.y / 2, scale=0.5) for one in things], 1600, 900))
        return len(passes)

    monkeypatch.setattr(segmentation, "maps_of", counted)
    pile = [
        one.moved(1600, 900)
        for one in heap(np.random.default_rng(1), [sprite(TILE), sprite(RED_TOE)], 30, 1.0)
    ]
    rows = [one.moved(800, y) for y in (0, 1350) for one in pairs_of(*ROW, *ROW[:2])]
    assert (cost([]), cost(pile), cost(pile + rows)) == (1, 1, 1)


RIGHT_SHARES = {
    "from a chair": 0.7,
    "two lights": 0.8,
    "coloured light": 0.1,
    "glare": 0.4,
    "face down": 0.4,
    "thing on top": 0.4,
}


@pytest.mark.photos
def test_generated_mishaps_cause_no_wrong_verdict_but_on_a_neighbouring_shade(validation_stock):
    """One pair differs only in the shade of its thinnest stripes, and passes for a match."""
    total, shades = Counter(), Counter()
    for mishap, right in RIGHT_SHARES.items():
        own = tally(map(labelled, rooms(validation_stock, "validation", mishap, "tiles", 3)))
        assert own.counts["right"] >= right * own.counts["pairs"] > 0, mishap
        total, shades = total + own.counts, shades + own.kinds["neighbour"]
    assert (total["pairs"], total["unlaid"], total["blind"]) == (90, 0, 0)
    assert total["wrong"] == shades["false match"] <= 1


def test_the_reported_files_are_no_longer_judged_wrongly(shared):
    glare, backs = (verify(shared / "inputs" / name) for name in ("glare.jpg", "face-down.jpg"))
    assert (verdicts(glare), codes(glare)) == (["unsure"], {"glare"})
    assert (verdicts(backs), codes(backs)) == (["unsure"], {"face_down"})
