"""Floors on the labelled photos that lie beside the checkout."""

from itertools import islice

import pytest

from benchmarks.accuracy_photos import from_folder, messenger, mirrored, turned
from benchmarks.accuracy_tally import tally
from sockcheck import verify


@pytest.mark.parametrize(
    ("name", "photos", "found", "phantoms", "right", "wrong"),
    [
        ("real", 7, 0.98, 0, 0.9, 0),
        ("look-alikes", 24, 0.98, 3, 0.93, 2),
        ("tiles", 24, 0.995, 1, 0.98, 0),
        ("tables", 2, 0.995, 0, 0.96, 0),
    ],
)
def test_socks_are_found_and_judged(shared, name, photos, found, phantoms, right, wrong):
    counts = tally(islice(from_folder(shared / "photos" / name), photos)).counts
    assert counts["found"] >= found * counts["socks"]
    assert counts["phantoms"] <= phantoms
    assert counts["right"] >= right * counts["pairs"]
    assert counts["wrong"] <= wrong


def test_real_photos_survive_a_mirror_and_a_messenger(shared):
    counts = tally(messenger(mirrored(one)) for one in from_folder(shared / "photos" / "real")).counts
    assert counts["right"] >= 0.85 * counts["pairs"]
    assert counts["wrong"] <= 1


@pytest.mark.parametrize("spoil", [turned, mirrored])
def test_tables_without_socks_give_no_pair(shared, spoil):
    for one in from_folder(shared / "photos" / "empty"):
        assert verify(spoil(one).photo).pairs == (), one.photo
