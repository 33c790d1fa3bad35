"""The photos that lie beside the checkout, held to what docs/accuracy.md and the README report."""

import re
from itertools import islice

import pytest

from benchmarks.accuracy_photos import from_folder, messenger, mirrored, turned
from benchmarks.accuracy_tally import tally
from sockcheck import verify
from tests.packaging.project import CHECKOUT
from training import stock, validation

ROUNDING = 0.03
"""The share of pairs by which another processor may fall short, as it rounds borderline ones differently."""


def reported(name):
    """Pairs right, pairs, false matches and false odds, from the set's first row on the accuracy page."""
    page = (CHECKOUT / "docs" / "accuracy.md").read_text(encoding="utf-8")
    cells = re.search(rf"^\| `{name}`.*", page, re.MULTILINE)[0].split("|")
    right, pairs = map(int, cells[4].split(" of "))
    return right, pairs, *(int(cell.split()[0]) if cell.strip() else 0 for cell in cells[5:7])


@pytest.mark.parametrize("name", ["real", "pairs", "shop", "look-alikes", "tiles"])
def test_the_readme_repeats_the_accuracy_page(name):
    right, pairs, matches, odds = reported(name)
    rest = pairs - right - matches - odds
    row = rf"\| {pairs} \| {right} \| ({matches} of \d+ )?\| {odds} of \d+ \| {rest} \|"
    assert re.search(row, (CHECKOUT / "README.md").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("name", "found", "phantoms"),
    [
        ("real", 0.98, 0),
        ("pairs", 0.8, 1),
        ("shop", 0.99, 1),
        ("look-alikes", 0.98, 3),
        ("twins", 0.97, 1),
        ("tiles", 0.995, 1),
        ("overlapped-fabric", 0.78, 4),
        ("overlapped-tiles", 0.95, 4),
    ],
)
def test_a_set_is_judged_as_the_accuracy_page_says(shared, name, found, phantoms):
    counts = tally(from_folder(shared / "photos" / name)).counts
    right, pairs, false_matches, false_odds = reported(name)
    assert counts["found"] >= found * counts["socks"] > 0
    assert counts["phantoms"] <= phantoms
    assert counts["pairs"] == pairs and counts["right"] >= right - max(ROUNDING * pairs, 1)
    assert counts["wrong"] + counts["unlaid"] <= false_matches + false_odds


def test_whole_tables_are_found_and_judged(shared):
    counts = tally(islice(from_folder(shared / "photos" / "tables"), 2)).counts
    assert counts["found"] == counts["socks"] and counts["right"] >= 0.96 * counts["pairs"] > 0
    assert counts["phantoms"] + counts["wrong"] + counts["unlaid"] == 0


def test_close_ups_of_single_socks_are_found(shared):
    counts = tally(from_folder(shared / "photos" / "singles")).counts
    assert counts["found"] >= 0.85 * counts["socks"] > 0
    assert counts["phantoms"] <= 2 and counts["unlaid"] == 0


def test_real_photos_survive_a_mirror_and_a_messenger(shared):
    counts = tally(messenger(mirrored(one)) for one in from_folder(shared / "photos" / "real")).counts
    assert counts["right"] >= 0.85 * counts["pairs"] > 0
    assert counts["wrong"] + counts["unlaid"] == 0


@pytest.mark.parametrize("spoil", [turned, mirrored])
def test_tables_without_socks_give_no_pair(shared, spoil):
    pairs = [verify(spoil(one).photo).pairs for one in from_folder(shared / "photos" / "empty")]
    assert pairs == [()] * 20


def test_a_real_fist_is_a_hand_though_only_open_ones_were_trained_on(shared):
    scenes = validation.scenes(stock.load_stock(shared, "kept aside"), "kept aside", "hand")
    assert sum(bool(verify(truth.picture).hands) for truth in islice(scenes, 10)) >= 9
