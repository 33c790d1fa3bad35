import io
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from sockcheck.cli import main
from sockcheck.cli.contact_sheet import CELL, SOCK
from sockcheck.vision.known.file import load_known
from tests.service import photos as deck_photos
from tests.vision.known.test_known import FORMAT_1, GREEN_HEEL, STRANGER, twice
from tests.vision.scenes import TILE, pairs_of, photo_of

COMPLETE = 'Box "1" has 4 socks. Every sock is there.'


@pytest.fixture
def sockcheck(tmp_path, monkeypatch, capsys):
    """Runs the command within this process, so that the models load once. Gives its status and lines."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["sockcheck", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main.main()
        return stop.value.code, "".join(capsys.readouterr()).splitlines()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(main, "leave", sys.exit)
    return run


def shown_in(cell):
    """The learnt pairs of which a sock stands in this part of a contact sheet."""
    pairs = set()
    for sock in load_known(FORMAT_1):
        cut_out = np.asarray(Image.open(io.BytesIO(sock.png)).resize(SOCK))
        colours, mask = cut_out[..., :3].copy(), (cut_out[..., 3] == 255).astype(np.uint8)
        misfit = cv2.matchTemplate(np.asarray(cell), colours, cv2.TM_SQDIFF, mask=mask) / mask.sum()
        if misfit.min() < 1:
            pairs.add(sock.pair)
    return pairs


def test_the_learnt_pairs_are_listed_and_drawn_in_the_same_order(sockcheck):
    status, lines = sockcheck("known", FORMAT_1, "--picture", "socks.png")
    assert (status, lines[1:]) == (0, ["  plain  2 socks", "  green-heel  2 socks", "Drawn in socks.png"])
    with Image.open("socks.png") as sheet:
        cells = [sheet.crop((left, 0, left + CELL[0], CELL[1])) for left in range(0, sheet.width, CELL[0])]
    assert [*map(shown_in, cells)] == [{"plain"}, {"green-heel"}]


def test_with_no_file_named_it_lists_the_socks_of_the_page(sockcheck, tmp_path):
    assert sockcheck("known", "--data-dir", tmp_path, "--json") == (0, ['{"socks": []}'])
    shutil.copy(FORMAT_1, "known-socks.json")
    (line,) = sockcheck("known", "--data-dir", tmp_path, "--json")[1]
    assert [sock["pair"] for sock in json.loads(line)["socks"]] == ["plain"] * 2 + ["green-heel"] * 2


def test_checking_the_box_asks_and_then_names_and_draws_the_missing_sock(sockcheck):
    shutil.copy(FORMAT_1, "ours.json")
    Image.fromarray(twice(TILE, GREEN_HEEL)).save("all.png")
    Image.fromarray(photo_of(pairs_of((TILE, TILE), (GREEN_HEEL, STRANGER)))).save("short.png")
    assert sockcheck("known", "ours.json", "--check", "all.png") == (0, [COMPLETE])
    check = "known", "ours.json", "--check", "short.png"
    status, (asked, left_open, *_) = sockcheck(*check)
    question = re.search(r"--yes (\w+)", left_open)[1]
    with Image.open(re.search(r"\S+\.png", asked)[0]) as sheet:
        assert status == 3 and shown_in(sheet) == {"green-heel"} and sheet.width == 2 * CELL[0]
    status, lines = sockcheck(*check, "--no", question, "--picture", "lost.png")
    assert (status, lines[:2]) == (1, ['Box "1" has 4 socks. Socks missing: 1.', "  green-heel  1 sock"])
    with Image.open("lost.png") as sheet:
        assert sheet.size == CELL and shown_in(sheet) == {"green-heel"}
    assert sockcheck(*check, "--yes", question) == sockcheck(*check) == (0, [COMPLETE])


def test_a_pairs_name_is_used_in_the_list_and_by_the_box_check(sockcheck):
    shutil.copy(FORMAT_1, "ours.json")
    Image.fromarray(twice(TILE)).save("short.png")
    name = "[red]Grüne {Dinos}"
    assert (
        f"  green-heel  {name}  2 socks" in sockcheck("known", "ours.json", "--name", "green-heel", name)[1]
    )
    assert sockcheck("known", "ours.json", "--check", "short.png")[1][1] == f"  {name}  2 socks"
    status, lines = sockcheck("known", "ours.json", "--name", "plain", "\x1b[2J")
    assert status == 2 and "one line of text" in lines[-1]


def test_the_socks_of_another_box_are_counted_and_not_called_missing(sockcheck):
    shutil.copy(FORMAT_1, "ours.json")
    Path("deck.jpg").write_bytes(deck_photos.photo_of("mmmmmm"))
    Image.fromarray(twice(TILE, GREEN_HEEL)).save("all.png")
    sockcheck("learn", "deck.jpg", "--into", "ours.json")
    status, lines = sockcheck("known", "ours.json", "--check", "all.png")
    assert (status, lines[0]) == (0, COMPLETE) and "not look for 12 learnt socks" in lines[1]
    assert (
        json.loads(sockcheck("known", "ours.json", "--check", "all.png", "--json")[1][0])["elsewhere"] == 12
    )


def test_a_photo_that_cannot_tell_never_reads_as_a_complete_box(sockcheck):
    Image.new("RGB", (640, 480)).save("dark.png")
    status, lines = sockcheck("known", FORMAT_1, "--check", "dark.png")
    assert (status, lines[0]) == (
        3,
        'Box "1" has 4 socks. This photo cannot tell what is missing.',
    ) and "too dark" in lines[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["typo.json"], "typo.json"),
        ([FORMAT_1, "--check", "typo.jpg"], "typo.jpg: There is no such file."),
        ([FORMAT_1, "--picture", "holiday.png"], "would be overwritten"),
        (["ours.json", "--name", "typo", "Blue"], "has no pair typo"),
        (["--data-dir", ".", "--check", "holiday.png"], "no box to check"),
    ],
)
def test_a_slip_gets_one_line(sockcheck, arguments, cause):
    Image.new("RGB", (64, 48)).save("holiday.png")
    status, (line,) = sockcheck("known", *arguments)
    assert status == 2 and cause in line


def test_learning_a_box_prints_a_summary(sockcheck):
    Image.fromarray(twice(TILE, GREEN_HEEL, STRANGER)).save("box.png")
    assert sockcheck("learn", "box.png", "--into", "ours.json", "--box", "Kids") == (
        0,
        [
            "box.png: Pairs learnt: 3.",
            'Box "Kids" has 6 socks.',
            "Pairs now known: 3. `sockcheck known ours.json` lists them.",
        ],
    )
