"""From the segmenter's maps to socks, on maps that are drawn here."""

import numpy as np
import pytest
from scipy.ndimage import distance_transform_edt

from sockcheck.vision.find.instances import Instances
from sockcheck.vision.find.maps import HAND, Maps
from sockcheck.vision.find.pieces import pieces_in
from sockcheck.vision.find.scene import Region

SIDE = 100
Y, X = np.mgrid[:SIDE, :SIDE]


def bar(left, top, right, bottom):
    return (left <= X) & (right > X) & (top <= Y) & (bottom > Y)


def found_in(*socks, hand=False):
    """The instances in a faultless answer about these socks, each of which lies on those before it."""
    owners = sum(np.int32(sock & ~np.any(socks[n:], 0)) * n for n, sock in enumerate(socks, 1))
    core, hidden, votes, parts = np.full(X.shape, -6.0), X * 0.0, np.zeros((SIDE, SIDE, 2)), X * 0
    for n, sock in enumerate(socks, 1):
        own = owners == n
        core[distance_transform_edt(own) > 2] = 6
        hidden[own] = own.sum() < sock.sum() * 0.9
        votes[own] = np.column_stack([X[own].mean() - X[own], Y[own].mean() - Y[own]])
        along = (max(X, Y, key=lambda axis: np.ptp(axis[sock])))[sock]
        parts[sock] = (along - along.min()) * 5 // (np.ptp(along) + 1)
    chances = np.eye(4)[np.where(hand, HAND, owners > 0)]
    maps = Maps(chances, core, np.sum(socks, 0) > 1.0, hidden, votes, np.eye(5)[parts], X * 0.0, X * 0 + 4.0)
    frame = Region(np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * 2 * SIDE)
    return Instances(maps, np.ones(2), np.full(2, 2 * SIDE), frame, wash=False)


def socks_in(*socks):
    return sorted((one.sock for one in found_in(*socks).candidates()), key=lambda sock: sock.box)


def test_socks_that_touch_are_two_whole_socks():
    left, right = socks_in(bar(20, 20, 34, 66), bar(34, 20, 48, 66))
    assert (*left.box, *right.box) == pytest.approx((40, 40, 68, 132, 68, 40, 96, 132), abs=2)
    assert min(left.belief, right.belief, left.intact, right.intact) > 0.8


def test_a_sock_that_another_cuts_in_two_is_one_sock_whose_outline_goes_on_beneath():
    lower, upper = socks_in(bar(20, 40, 66, 54), bar(36, 24, 50, 70))
    assert lower.box == pytest.approx((40, 80, 132, 108), abs=2)
    assert (len(lower.covered), len(upper.covered)) == (1, 0)
    assert lower.intact < 0.5 < upper.intact


def test_a_sock_whose_core_crumbles_keeps_all_its_pixels():
    sock = bar(20, 20, 34, 76)
    maps = found_in(sock)._maps
    maps.core[42:54, 22:32] = np.where((X % 2 + Y % 2 == 0)[42:54, 22:32], 2, 1)
    assert sum(len(piece.points) for piece in pieces_in(maps)) == sock.sum()


def test_a_hand_is_a_region_and_a_speck_of_one_is_not():
    instances = found_in(bar(5, 5, 19, 51), hand=bar(50, 50, 80, 90) | bar(90, 5, 94, 9))
    (hand,) = instances.regions(HAND)
    assert hand.box == pytest.approx((100, 100, 160, 180), abs=2)
