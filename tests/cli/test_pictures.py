from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from sockcheck import annotate, samples, verify
from sockcheck.vision.annotate import pair_picture
from sockcheck.vision.annotate.badges import BADGE_RADII
from sockcheck.vision.annotate.marks import COLOURS, MATES, PAPER, badge_for
from tests.cli.drawn_table import BODY, CUFF, HEELS, drawn_table, side_by_side


def where(pixels, colour):
    """The x and y of every pixel of that colour."""
    return np.argwhere(np.abs(np.asarray(pixels, int) - colour).max(axis=2) <= 3)[:, ::-1]


@pytest.mark.parametrize(("degrees", "mirrored"), [(0, False), (90, True), (200, False), (315, True)])
def test_a_close_up_turns_both_socks_the_same_way(degrees, mirrored):
    photo, report = drawn_table([(400, 600, 40, False), (900, 600, degrees, mirrored)], ["match"])
    first, second = np.hsplit(pair_picture(photo, report, 0), 2)
    for colour in (CUFF, BODY, HEELS["red"]):
        assert where(first, colour).mean(axis=0) == pytest.approx(where(second, colour).mean(axis=0), abs=5)
    assert where(first, CUFF)[:, 1].max() < where(first, HEELS["red"])[:, 1].min()


def test_the_ring_goes_round_the_difference_on_each_sock():
    photo, report = drawn_table([(400, 600, 40, False), (900, 600, 170, True)], ["odd"])
    for half, heel in zip(np.hsplit(pair_picture(photo, report, 0), 2), HEELS.values(), strict=True):
        assert where(half, COLOURS["odd"]).mean(axis=0) == pytest.approx(
            where(half, heel).mean(axis=0), abs=3
        )


def test_a_sock_at_the_edge_of_the_photo_still_has_a_close_up():
    photo, report = drawn_table([(20, 40, 30, False), (300, 200, 0, False)], ["unsure"])
    picture = pair_picture(photo, report, 0, height=200)
    assert picture.shape == (200, 300, 3)
    assert len(where(picture[:, :150], BODY)) > 1000


def test_a_stack_is_pointed_out():
    photo, report = drawn_table([], [], size=(1400, 1000))
    marked = where(annotate(photo, replace(report, stacks=((200, 300, 400, 600),))), PAPER)
    assert (*marked.min(axis=0), *marked.max(axis=0)) == pytest.approx((200, 300, 400, 600), abs=3)


def test_each_sock_is_outlined_in_the_colour_of_its_verdict():
    places = [*side_by_side((300, 200), (800, 200), (1300, 200)), (800, 900, 0, False)]
    picture = annotate(*drawn_table(places, ["match", "odd", "unsure"], size=(1600, 1200)))
    overview = np.asarray(picture)[:1050, :1400]
    for verdict, x in [("match", 300), ("odd", 800), ("unsure", 1300), ("single", 800)]:
        assert where(overview, COLOURS[verdict])[:, 0].mean() == pytest.approx(x * 1400 / 1600, abs=25)


def test_the_badge_of_a_small_pair_steps_aside_but_not_towards_its_neighbour():
    photo, report = drawn_table(side_by_side((2000, 1000), (1520, 1000)), ["unsure", "match"], (4200, 2100))
    overview = np.asarray(annotate(photo, report))[:700, :1400]
    yellow = cv2.inRange(overview, COLOURS["unsure"], COLOURS["unsure"])
    badge = 3 * np.argwhere(cv2.erode(yellow, np.ones((5, 5))))[:, ::-1]
    assert badge[:, 0].min() > 1850
    assert all(
        cv2.pointPolygonTest(np.array(sock.outline), badge.mean(0), False) < 0 for sock in report.socks
    )


def test_verdicts_differ_by_symbol_as_well_as_by_colour():
    symbols = []
    for verdict in ("match", "odd", "unsure"):
        badge = np.asarray(badge_for(verdict, "1", 24).convert("RGB"), int)[9:39, 9:39]
        symbols.append(np.abs(badge - COLOURS[verdict]).max(axis=2) > 60)
    for one, other in [(0, 1), (0, 2), (1, 2)]:
        assert (symbols[one] & symbols[other]).sum() < 0.5 * (symbols[one] | symbols[other]).sum()


@pytest.mark.parametrize("odd", [0, 1, 3, 9])
def test_every_odd_pair_is_shown_enlarged(odd):
    places = side_by_side(*[(x, y) for x in (300, 800, 1300) for y in (200, 600, 1000)])
    photo, report = drawn_table(places, ["odd"] * odd + ["match"] * (9 - odd))
    picture = np.array(annotate(photo, report))
    green = cv2.inRange(picture, np.subtract(HEELS["green"], 25), np.add(HEELS["green"], 25)) // 255
    in_the_photo = green[:1050, :1400].sum() / max(odd, 1)
    green[:1050, :1400] = 0
    heels = cv2.connectedComponentsWithStats(green)[2][1:, cv2.CC_STAT_AREA]
    assert len(heels) == odd
    assert (heels > 1.3 * in_the_photo).all()


def test_a_program_draws_on_whatever_it_had_judged_and_on_nothing_else():
    path = samples.FOLDER / "odd-pair.jpg"
    report = verify(path)
    with Image.open(path) as image, path.open("rb") as file:
        pictures = [annotate(source, report) for source in (path, path.read_bytes(), file, image)]
        with pytest.raises(ValueError, match="this one has 80 x 60"):
            annotate(image.resize((80, 60)), report)
    assert all(len(where(picture, COLOURS["odd"])) > 1000 for picture in pictures)
    assert len({picture.size for picture in pictures}) == 1


def test_in_a_wash_both_socks_of_a_pair_have_one_colour_wherever_they_lie():
    places = [(x, y, 0, False) for y in (300, 900) for x in (300, 1300)]
    photo, report = drawn_table(places, ["match", "match"], size=(1600, 1200))
    overview = np.asarray(annotate(photo, replace(report, pairing="best")))[:1050]
    for colour, y in zip(MATES, (300, 900), strict=False):
        marked = where(overview, colour) * 1600 / 1400
        assert marked.mean(axis=0) == pytest.approx((800, y), abs=60) and np.ptp(marked[:, 0]) > 1000


def test_in_a_wash_numbers_lie_beside_their_socks_and_only_likely_pairs_are_enlarged():
    places = [(x, y, 0, False) for y in (300, 900) for x in (300, 1300)]
    photo, report = drawn_table(places, ["match", "unsure"], size=(1400, 1200))
    picture = np.asarray(annotate(photo, replace(report, pairing="best")))
    for colour, pair in zip(MATES, report.pairs, strict=False):
        filled = cv2.erode(cv2.inRange(picture[:1200, :1400], colour, colour), np.ones((7, 7)))
        outlines = [np.array(report.socks[at].outline) for at in pair.socks]
        depths = [
            [cv2.pointPolygonTest(outline, (int(x), int(y)), True) for y, x in np.argwhere(filled)]
            for outline in outlines
        ]
        assert all(-max(BADGE_RADII) < max(own) < 0 for own in depths)
    beside = picture[:, 1400:]
    assert len(where(beside, BODY)) > 1000 and len(where(beside, MATES[1])) > 0 == len(
        where(beside, MATES[0])
    )
