"""Finding mates among crumpled socks."""

from collections import Counter
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from benchmarks.known import sort_wash
from sockcheck import verify
from tests.vision.scenes import FABRIC, GREEN, PRINT_LIKE, RED, codes, photo_of, sprite
from training import stock, validation
from training.scenes.crumple import crumpled
from training.scenes.sprite import Placed

DESIGNS = {
    "black with cubs": [(720, 360), (925, 1020)],
    "cream with cubs": [(925, 1340), (1100, 150), (1030, 450)],
    "navy with pigs": [(775, 520), (1140, 1470), (1150, 1230)],
    "black with a W": [(1440, 990), (1890, 840)],
    "plain pink": [(1460, 130), (1660, 900)],
    "leopard": [(280, 1180), (820, 240)],
}
"""Model-labelled points on some socks of photos/wash."""


def test_crumpled_mates_are_put_together_and_a_single_is_left_over():
    red, green = replace(FABRIC, base=RED), replace(FABRIC, base=GREEN)
    rng, designs = np.random.default_rng(1000), (FABRIC, PRINT_LIKE, red, green, FABRIC, PRINT_LIKE, red)
    things = [
        Placed(crumpled(rng, sprite(design, at)), 150 + 260 * at, 220, rng.uniform(0, 6))
        for at, design in enumerate(designs)
    ]
    report = verify(photo_of(things, width=1860), "best")
    assert (sorted(pair.socks for pair in report.pairs), report.unpaired) == ([(0, 4), (1, 5), (2, 6)], (3,))
    assert "heap" not in codes(report)


@pytest.mark.photos
def test_generated_washes_are_sorted(shared):
    washes = validation.washes(stock.load_stock(shared, "kept aside"), "kept aside")
    counts = sum(map(sort_wash, islice(washes, 6)), Counter())
    assert counts["of them found"] >= 0.85 * counts["free socks"] > 0
    assert counts["true"] >= 0.55 * counts["pairs"] and counts["false"] <= 0.2 * counts["true"]


def test_a_real_wash_gives_pairs_and_the_advice_to_photograph_again(shared):
    report = verify(shared / "photos" / "wash" / "wash.jpg", "best")
    design = {
        sock.id: name
        for sock in report.socks
        for name, points in DESIGNS.items()
        if any(cv2.pointPolygonTest(np.int32(sock.outline), point, False) > 0 for point in points)
    }
    named = [{design.get(sock) for sock in pair.socks} for pair in report.pairs if design.keys() & pair.socks]
    assert sum(len(names) == 1 for names in named) >= 3
    assert not [names for names in named if len(names - {None}) > 1]
    assert len(report.socks) >= 30 and len(report.pairs) >= 5 and "heap" in codes(report)
    assert len({pair.score for pair in report.pairs}) > len(report.pairs) / 2
