from collections import Counter

import numpy as np
import pypdfium2
import pytest
from scipy import ndimage

from sockcheck.calibration.monster import find_monster
from sockcheck.deck.pdf import PAPER_SIZES, deck_pdf, sheets
from sockcheck.deck.style import Style
from tests.processes import sockcheck
from training.deck_pictures import picture

PIXELS_PER_MM = 2


def rendered(pdf):
    scale = PIXELS_PER_MM * 25.4 / 72
    return [np.asarray(page.render(scale).to_pil().convert("RGB")) for page in pypdfium2.PdfDocument(pdf)]


def print_deck(*arguments):
    return sockcheck("print", "deck", *arguments)


@pytest.fixture(scope="module", params=PAPER_SIZES)
def printed(request):
    return request.param, rendered(deck_pdf(5, "hard", request.param))


@pytest.mark.parametrize(("small", "pairs", "paper"), [(False, 24, 6), (True, 12, 3)])
def test_the_sheets_hold_the_pairs_and_one_monster(small, pairs, paper):
    laid = sheets(5, "hard", "a4", Style(small=small))
    copies = Counter(placed.tile for sheet in laid for placed in sheet)
    assert (sorted(copies.values()), len(laid)) == ([1] + [2] * pairs, paper)


def test_the_camera_knows_the_monster_from_either_side(printed):
    _, pages = printed
    assert [find_monster(page) is not None for page in pages] == [False] * 10 + [True] * 2


def test_cards_are_parted_by_cuts_across_the_whole_sheet():
    corners = np.vstack([one.tile.outline + one.at for one in sheets(5, "easy", "a4", Style("cards"))[0]])
    assert [len(np.unique(axis.round(3))) for axis in corners.T] == [4, 4]


def test_light_ink_saves_a_third():
    full, light = (
        255 - np.mean(rendered(deck_pdf(5, "easy", "a4", Style("cards", ink)))) for ink in ("full", "light")
    )
    assert 0 < light < full * 2 / 3


def test_tiles_lie_apart_and_clear_of_the_margins(printed):
    paper, pages = printed
    assert np.allclose(pages[0].shape[1::-1], np.multiply(PAPER_SIZES[paper], PIXELS_PER_MM), atol=1)
    margin = 10 * PIXELS_PER_MM
    inked = [page.min(axis=2) < 240 for page in pages[1::2]]
    # The token is a marker and a monster.
    assert [ndimage.label(ndimage.binary_fill_holes(ink))[1] for ink in inked] == [9, 9, 9, 9, 9, 5]
    assert all(ink.sum() == ink[margin:-margin, margin:-margin].sum() for ink in inked)


def test_each_back_is_the_mirror_image_of_its_front(printed):
    _, pages = printed
    for front, back in zip(pages[0::2], pages[1::2], strict=True):
        assert np.abs(front.astype(int) - back[:, ::-1]).mean() < 5


def test_the_print_shows_the_same_socks_as_the_pictures(printed):
    paper, pages = printed
    for placed in sheets(5, "hard", paper)[0]:
        expected = picture(placed.tile, round(placed.tile.outline[:, 1].max() * PIXELS_PER_MM))
        left, top = (round(length * PIXELS_PER_MM) for length in placed.at)
        seen = pages[0][top:, left:][: expected.shape[0], : expected.shape[1]]
        error = ndimage.median_filter(np.abs(seen.astype(int) - expected[..., :3]).max(axis=2), 3)
        within_the_cut_line = ndimage.binary_erosion(expected[..., 3] == 255, iterations=2)
        assert (error[within_the_cut_line] > 90).mean() < 0.02


def test_the_command_writes_the_deck_that_was_asked_for(tmp_path):
    out = tmp_path / "söcke.pdf"
    assert print_deck(out, "--level", "hard", "--seed", 9, "--paper", "Letter", "--no-backs").returncode == 0
    assert out.read_bytes() == deck_pdf(9, "hard", "letter", Style(backs=False))
    assert len(pypdfium2.PdfDocument(out.read_bytes())) == 6
    assert print_deck(out, "--cut", "cards", "--ink", "light", "--small", "--language", "de").returncode == 0
    assert out.read_bytes() == deck_pdf(1, "easy", "a4", Style("cards", "light", small=True, language="de"))
    assert "Blatt 1 von 3" in pypdfium2.PdfDocument(out.read_bytes())[0].get_textpage().get_text_range()


def test_a_missing_folder_gets_one_line(tmp_path):
    result = print_deck(tmp_path / "nowhere" / "deck.pdf")
    assert result.returncode == 2
    assert result.stderr.count("\n") == 1
    assert "No such file" in result.stderr
