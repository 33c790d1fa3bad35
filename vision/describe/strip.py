"""Straightens a fabric sock into a strip, so that two socks line up however each was bent."""

from dataclasses import dataclass

import cv2
import numpy as np
from skimage.graph import route_through_array

from sockcheck.vision.arrays import Array
from sockcheck.vision.describe.cutout import DETAIL, Cutout

ACROSS, ALONG = 64, 176
"""Pixels of a strip."""
END_MARGIN = 0.07
"""Sock lengths shown beyond each end, where a cuff or toe may lie that the outline left out."""
HALF_WIDTH = 2.5
"""Half a strip's width, in standard deviations of the sock about its middle line. The edge is near 1.7."""
CORE_DEPTH = 0.35
"""The middle line ends where the sock is this share of its greatest width, so that it runs into no corner."""
MOST_CURVATURE = 0.55
"""Of that at which the inner edge of the strip would fold over itself."""


@dataclass(frozen=True)
class Strip:
    """`layers` is uint8 (ALONG, ACROSS, 5): RGB, mask and what is unseen.

    `source` gives each pixel's (x, y) in the cut-out, and `slenderness` the logarithm of the
    strip's true length over its true width. `length` is in pixels of the view.
    """

    layers: Array
    source: Array
    slenderness: float
    length: float


def _middle_line(inside: Array) -> tuple[Array, Array]:
    """The (x, y) along a sock's ridge from its top to its bottom, and how deep inside the sock each lies."""
    depth = cv2.distanceTransform(np.pad(inside, 1).view(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
    core = np.argwhere(depth >= depth.max() * CORE_DEPTH)
    ends = (core[core[:, 0] == row].mean(0).astype(int) for row in core[[0, -1], 0])
    route = np.array(route_through_array(1 / (depth + 0.3) ** 2, *ends)[0])
    return route[:, ::-1], depth[tuple(route.T)]


def _frame(mask: Array) -> tuple[Array, float, float]:
    """The strip's `source`, length and width. It follows a parabola through the sock's middle line."""
    inside = mask[::2, ::2] >= min(0.5, mask[::2, ::2].max())
    y, x = (axis * 2.0 for axis in np.nonzero(inside))
    middle = y.mean()
    y = y - middle
    line, depths = _middle_line(inside)
    powers, ridge = np.vander(y, 3), np.vander(line[:, 1] * 2.0 - middle, 3) * depths[:, None]
    curve = np.linalg.solve(ridge.T @ ridge + np.eye(3) * 1e-3, ridge.T @ (line[:, 0] * 2.0 * depths))
    most = MOST_CURVATURE / (2 * HALF_WIDTH * (x - powers @ curve).std() + 1)
    # Clipping the bend must not move the line off the sock.
    clipped = np.clip(curve[0], -most, most)
    curve += (clipped - curve[0]) * np.array([1, 0, -y.var()])

    slope, aside = 2 * curve[0] * y + curve[1], x - powers @ curve
    feet = y + aside * slope / (1 + slope**2)
    width = 2 * HALF_WIDTH * max(float((aside / np.hypot(1, slope)).std()), 1)
    margin = np.ptp(feet) * END_MARGIN + 1
    rows = np.linspace(feet.min() - margin, feet.max() + margin, ALONG)
    arc = np.cumsum(np.hypot(1, 2 * curve[0] * rows + curve[1])) * (rows[1] - rows[0])
    rows = np.interp(np.linspace(arc[0], arc[-1], ALONG), arc, rows)[:, None]
    slope = 2 * curve[0] * rows + curve[1]
    offsets = np.linspace(-width / 2, width / 2, ACROSS) / np.hypot(1, slope)
    source = np.dstack([np.polyval(curve, rows) + offsets, middle + rows - offsets * slope])
    return source.astype(np.float32), float(arc[-1]), width


def straightened(layer: Array, source: Array) -> Array:
    """A layer of a cut-out, as it lies in the strip."""
    return cv2.remap(layer, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def strip_of(cutout: Cutout) -> Strip:
    """The sock, straightened and stretched to fill a strip."""
    source, length, width = _frame(cutout.whole)
    pixels = straightened(cutout.detail, source * np.float32(DETAIL) + np.float32((DETAIL - 1) / 2))
    masks = [(straightened(layer, source) * 255).astype(np.uint8) for layer in (cutout.mask, cutout.unseen)]
    return Strip(
        np.dstack([pixels, *masks]),
        source,
        float(np.log(length / width)),
        length * float(np.hypot(*cutout.to_view[0, :2])),
    )
