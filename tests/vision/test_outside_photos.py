"""Floors on the photos that lie beside the checkout, a little under what docs/accuracy.md reports."""

from itertools import islice

import pytest

from benchmarks.accuracy_photos import from_folder, messenger, mirrored, turned
from benchmarks.accuracy_tally import tally
from sockcheck import verify
from training import stock, validation


@pytest.mark.parametrize(
    ("name", "photos", "found", "phantoms", "right", "wrong"),
    [
        ("real", 7, 0.98, 0, 0.9, 0),
        ("look-alikes", 24, 0.98, 3, 0.93, 2),
        ("tiles", 24, 0.995, 1, 0.98, 0),
        ("tables", 2, 0.995, 0, 0.96, 0),
        ("pairs", 14, 0.8, 1, 0.75, 0),
        ("singles", 15, 0.85, 2, 0, 0),
        ("twins", 12, 0.97, 1, 0.8, 2),
        ("overlapped-fabric", 10, 0.78, 4, 0.3, 1),
        ("overlapped-tiles", 16, 0.95, 4, 0.15, 2),
    ],
)
def test_socks_are_found_and_judged(shared, name, photos, found, phantoms, right, wrong):
    counts = tally(islice(from_folder(shared / "photos" / name), photos)).counts
    assert counts["found"] >= found * counts["socks"] > 0
    assert counts["phantoms"] <= phantoms
    assert counts["right"] >= right * counts["pairs"]
    assert counts["wrong"] + counts["unlaid"] <= wrong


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
