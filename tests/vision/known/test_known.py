"""Learning socks and recognising them, with the real models and the real command."""

import io
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from sockcheck import verify
from sockcheck.cli.contact_sheet import CELL
from sockcheck.storage.known import save_known
from sockcheck.vision.compare.align import overlay
from sockcheck.vision.compare.evidence import Comparisons
from sockcheck.vision.describe.description import Description
from sockcheck.vision.doubt import Doubt
from sockcheck.vision.find.scene import PARTS
from sockcheck.vision.intake import load
from sockcheck.vision.known.file import load_known
from sockcheck.vision.known.look_alikes import MOST_LEAD, leads
from sockcheck.vision.known.socks import by_pair, learnt
from sockcheck.vision.learn import lesson_from, ruling_on
from sockcheck.vision.pipeline import examine
from sockcheck.vision.report import Pair
from sockcheck.vision.verdict.advice import warnings_for
from sockcheck.vision.verdict.names import _was_ruled_on, recognise
from sockcheck.vision.view.view import View
from tests.processes import sockcheck
from tests.service import photos as deck_photos
from tests.vision.scenes import FABRIC, GREEN, PRINT_LIKE, RED, TILE, pairs_of, photo_of, slapped, verdicts

GREEN_HEEL, RED_CUFF, STRANGER = replace(TILE, heel=GREEN), replace(TILE, cuff=RED), replace(TILE, toe=RED)
FORMAT_1 = Path(__file__).with_name("format-1.json")
"""TILE as the pair `plain`, and GREEN_HEEL as `green-heel`."""


@cache
def twice(*designs):
    return photo_of(pairs_of(*((design, design) for design in designs)))


def all_true(photo):
    """The socks that the photo teaches, once any pair that looks odd is said to be a true one."""
    lesson = lesson_from(load(photo), ())
    return lesson.socks + tuple(sock for asked in lesson.questions for sock in asked.taught(True, ()))


def names(report):
    return [sock.known for sock in report.socks]


def learn(*arguments):
    return sockcheck("learn", *arguments)


def test_socks_are_recognised_in_another_light_and_a_look_alike_is_not_forced_on_them():
    photo = photo_of(pairs_of((TILE, TILE), (GREEN_HEEL, TILE), (STRANGER, STRANGER)))
    report = verify((photo * (0.85, 0.75, 0.65)).astype(np.uint8), known=FORMAT_1)
    assert names(report) == ["plain", "plain", "green-heel", "plain", None, None]
    assert verdicts(report) == ["match", "odd", "match"]
    assert report.pairs[1].differences[0].where == "heel"


@pytest.mark.parametrize("photo", [deck_photos.photo_of("mom"), twice(FABRIC)], ids=["deck", "cloth"])
def test_other_socks_are_judged_as_if_none_were_known(photo):
    assert verify(photo, known=FORMAT_1) == verify(photo) and verify(photo).pairs


def test_a_hidden_tile_is_a_firm_match_only_if_what_shows_settles_which_it_is(tmp_path):
    photo = photo_of([*slapped(TILE, TILE), *pairs_of(*[(TILE, TILE)] * 3)[2:]])
    plain = tuple(sock for sock in load_known(FORMAT_1) if sock.pair == "plain")
    save_known(alone := tmp_path / "alone.json", plain)
    save_known(twins := tmp_path / "twins.json", (*plain, replace(plain[0], id="twin", pair="twin")))
    assert [verdicts(verify(photo, known=known))[0] for known in (None, alone, twins)] == [
        "unsure",
        "match",
        "unsure",
    ]


@pytest.mark.parametrize(("covered", "lead"), [(None, 1), ("toe", 1), ("heel", 0)])
def test_look_alikes_are_told_apart_only_where_they_differ(covered, lead):
    seen, tile, _, rival = examine(View(load(twice(TILE, GREEN_HEEL)))).comparisons.cutouts
    if covered:
        spot = cv2.invertAffineTransform(seen.to_view) @ (*seen.sock.parts[PARTS.index(covered)], 1)
        seen = replace(seen, mask=cv2.circle(seen.mask.copy(), spot.astype(int).tolist(), 32, 0, -1))
    found = (*leads(tile, overlay(tile, seen), [rival]), *leads(rival, overlay(rival, seen), [tile]))
    assert found == pytest.approx((lead * MOST_LEAD, -lead * MOST_LEAD), abs=0.5)


def test_fabric_is_recognised_however_it_is_rolled(tmp_path):
    designs = FABRIC, PRINT_LIKE, replace(FABRIC, base=RED)
    known = tuple(sock for design in designs for sock in all_true(twice(design)))
    save_known(path := tmp_path / "known.json", known)
    photo = photo_of(pairs_of(*((design, design) for design in designs), seed=50))
    assert names(verify(photo, known=path)) == [sock.pair for sock in known] and len(known) == 6


def test_the_command_saves_what_is_sure_and_a_flag_answers_what_it_left_out(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    pairs = (TILE, TILE), (GREEN_HEEL, STRANGER), (RED_CUFF, RED_CUFF), (RED_CUFF, RED_CUFF)
    Image.fromarray(photo_of(pairs_of(*pairs), width=1400)).save(photo := tmp_path / "box.png")
    done = learn(photo, "--into", into := tmp_path / "known.json")
    assert done.returncode == 0
    odd, same = re.search(r"(?s)looks odd.*?--yes (\w+).*all the same.*?--yes (\w+)", done.stdout).groups()
    pictures = [Path(name) for name in re.findall(r"\S+\.png(?= [al])", done.stdout)]
    assert [Image.open(picture).width for picture in pictures] == [CELL[0], 2 * CELL[0]]
    first, second, _, _ = load_known(into)
    assert names(verify(twice(TILE), known=into)) == [first.pair, second.pair]
    again = learn(photo, "--into", into, "--no", odd)
    assert again.returncode == 3 and "Pairs known already: 2." in again.stdout and odd not in again.stdout
    assert learn(photo, "--into", into, "--no", odd, "--yes", same).returncode == 0
    assert [*map(len, by_pair(load_known(into)).values())] == [2, 4]
    assert learn("--forget", first.pair, "--into", into).returncode == 0
    assert len(load_known(into)) == 4 and first not in load_known(into)


def test_a_photo_that_fails_costs_neither_the_other_photos_nor_what_was_known(tmp_path):
    Image.fromarray(twice(TILE)).save(good := tmp_path / "good.png")
    (bad := tmp_path / "bad.jpg").touch()
    done = learn(bad, good, "--into", into := tmp_path / "known.json")
    assert done.returncode == 0 and "bad.jpg" in done.stderr
    assert learn(bad, "--forget", "all", "--into", into).returncode == 2
    assert len(load_known(into)) == 2


def test_an_answer_keeps_joins_or_drops_the_socks_in_question():
    known = tuple(replace(sock, pair="plain") for sock in all_true(twice(FABRIC)))
    red = replace(FABRIC, base=RED)
    lesson = lesson_from(load(photo_of(pairs_of((FABRIC, FABRIC), (red, PRINT_LIKE), seed=50))), known)
    same, odd = lesson.questions
    assert (lesson.socks, len(odd.taught(True, known)), odd.taught(False, known)) == ((), 2, ())
    assert [[sock.pair == "plain" for sock in same.taught(yes, known)] for yes in (True, False)] == [
        [True] * 2,
        [False] * 2,
    ]


def test_a_pair_that_is_spared_the_verdict_odd_is_not_learnt_unasked():
    first, second = pairs_of((FABRIC, replace(FABRIC, base=RED)))
    single = replace(first, x=second.x + 50)
    lesson = lesson_from(load(photo_of([first, second.moved(-55, 0), single])), ())
    assert verdicts(lesson.report) == ["unsure"]
    assert (lesson.socks, [question.kind for question in lesson.questions]) == ((), ["odd"])


def test_a_recognised_sock_that_is_partly_hidden_does_not_silence_a_stack():
    doubts, pair = (Doubt("stacked", (0,)), Doubt("stacked")), Pair((0, 1), "match", 0.99, ())
    assert [one.socks for one in warnings_for(doubts, [pair])] == [()]
    assert [one.socks for one in warnings_for(doubts, [replace(pair, verdict="unsure")])] == [(0,)]


def test_a_cut_out_holds_nothing_of_the_room():
    for sock in (socks := lesson_from(load(twice(TILE)), ()).socks):
        picture = np.asarray(Image.open(io.BytesIO(sock.png)))
        assert np.median(picture[picture[..., 3] == 0], axis=0).tolist() == [128, 128, 128, 0]
        assert (picture[picture[..., 3] == 0, :3] != 128).any(1).mean() < 0.1
    assert len(socks) == 2


def test_a_remembered_overrule_decides_the_next_time(tmp_path):
    photo = photo_of(pairs_of((TILE, STRANGER)))
    report = verify(photo)
    one, other = (learnt(cutout, "") for cutout in examine(View(load(photo))).comparisons.cutouts)
    save_known(path := tmp_path / "known.json", ruling_on(one, other, True, ()))
    assert (verdicts(report), verdicts(verify(photo, known=path))) == (["odd"], ["match"])


def test_a_remembered_difference_is_looked_for_though_the_two_pass_for_a_match():
    cutouts = examine(View(load(twice(TILE)))).comparisons.cutouts
    marked = replace(
        cutouts[1], pixels=cv2.circle(cutouts[1].pixels.copy(), (52, 40), 4, (250, 250, 250), -1)
    )
    marked = replace(marked, detail=cv2.resize(marked.pixels, cutouts[1].detail.shape[1::-1]))
    known = learnt(cutouts[0], "plain"), learnt(marked, "marked")
    pairs, couples, _ = recognise(Comparisons([*map(Description, (cutouts[0], marked))]), known, [(0, 1)])
    assert pairs == ["plain", "marked"] and couples[0, 1].chance < 0.2


def test_a_ruling_may_overturn_a_match_but_a_lessons_near_twins_may_not():
    cutouts = examine(View(load(twice(TILE)))).comparisons.cutouts
    same = Comparisons([Description(cutouts[0]), Description(cutouts[1])])
    near_twins = learnt(cutouts[0], "plain"), learnt(cutouts[1], "marked")
    assert _was_ruled_on(same, (0, 1), ("plain", "marked"), near_twins)
    assert not _was_ruled_on(
        same, (0, 1), ("plain", "marked"), tuple(replace(one, lesson="box") for one in near_twins)
    )


def test_learning_replaces_no_other_file(tmp_path):
    (other := tmp_path / "diary.json").write_text("{}")
    done = learn("--forget", "all", "--into", other)
    assert (done.returncode, other.read_text()) == (2, "{}") and "no file of known socks" in done.stderr
