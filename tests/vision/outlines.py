"""Socks as bare outlines, for the steps that go by position alone."""

import numpy as np

from sockcheck.vision.find.scene import FoundSock, Region

LENGTH = 100


def _oval(x, y, width, height, turn=0.0):
    around = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    points = (np.cos(around) * width + 1j * np.sin(around) * height) / 2 * np.exp(1j * turn) + x + 1j * y
    return np.column_stack([points.real, points.imag]).astype(np.float32)


def sock_at(x, y, turn=0.0):
    """Upright, 100 long and 36 wide."""
    along = np.array([-np.sin(turn), np.cos(turn)])
    parts = np.outer([-45, -22, 0, 22, 45], along) + np.array([x, y])
    return FoundSock(_oval(x, y, 36, LENGTH, turn), parts, cloth=0.0)


def pile_at(x, y, across):
    return Region(_oval(x, y, across, across))


def row_at(x, y, pairs=5):
    """Gaps of 4 within each pair and 34 between pairs, centred on (x, y)."""
    return [
        sock_at(x + (pair - (pairs - 1) / 2) * 110 + side, y) for pair in range(pairs) for side in (-20, 20)
    ]


def scatter_at(x, y, seed, side=5):
    rng = np.random.default_rng(seed)
    places = (np.array(list(np.ndindex(side, side))) - (side - 1) / 2) * 90 + rng.normal(0, 10, (side**2, 2))
    return [sock_at(x + dx, y + dy, rng.uniform(0, 2 * np.pi)) for dx, dy in places]
