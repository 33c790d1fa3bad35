"""The photos that lie beside the checkout. The marks leave a margin, as processors round differently."""

from collections import Counter
from itertools import islice

import pytest

from benchmarks.accuracy_photos import from_folder, messenger, mirrored, shrunk, turned
from benchmarks.accuracy_tally import tally
from sockcheck import verify
from training import stock, validation

pytestmark = pytest.mark.photos


@pytest.mark.parametrize(
    ("name", "tag", "found", "phantoms", "right", "wrong"),
    [
        ("homes", "flat", 47, 1, 20, 0),
        ("real", None, 69, 0, 32, 0),
        ("pairs", None, 27, 1, 12, 0),
        ("shop", None, 297, 3, 135, 3),
        ("look-alikes", None, 236, 6, 108, 2),
        ("twins", None, 117, 1, 43, 1),
        ("tiles", None, 807, 2, 388, 0),
        ("overlapped-fabric", None, 86, 7, 17, 0),
        ("overlapped-tiles", None, 167, 4, 14, 0),
    ],
)
def test_a_set_keeps_its_marks(shared, name, tag, found, phantoms, right, wrong):
    counts = tally(from_folder(shared / "photos" / name, tag)).counts
    assert counts["found"] >= found and counts["phantoms"] <= phantoms
    assert counts["right"] >= right and counts["wrong"] + counts["unlaid"] <= wrong


def test_flat_pairs_are_found_when_the_photo_is_turned_or_small(shared):
    photos = list(from_folder(shared / "photos" / "homes", "flat"))
    counts = sum(
        (tally(map(spoil, photos)).counts for spoil in (turned, lambda one: shrunk(one, 120))), Counter()
    )
    assert counts["found"] >= counts["socks"] - 2 > 0


def test_overlapping_pairs_are_found_or_said_to_be_stacked(shared):
    reports = [verify(one.photo) for one in from_folder(shared / "photos" / "homes", "overlapping")]
    assert sum(bool(one.pairs) or "stacked" in [it.code for it in one.warnings] for one in reports) >= 8


def test_a_messengers_copy_of_the_sample_has_only_its_one_odd_pair(shared):
    verdicts = [pair.verdict for pair in verify(shared / "inputs" / "small-fabric.jpg").pairs]
    assert [verdict == "odd" for verdict in verdicts] == [False, True, False, False, False]


def test_whole_tables_are_found_and_judged(shared):
    counts = tally(from_folder(shared / "photos" / "tables")).counts
    assert counts["found"] >= counts["socks"] - 3 and counts["right"] >= 0.96 * counts["pairs"] > 0
    assert counts["phantoms"] <= 2 and counts["wrong"] + counts["unlaid"] == 0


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
