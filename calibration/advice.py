"""Whether a camera is set up well enough, in plain words."""

from dataclasses import dataclass
from statistics import median
from typing import Literal

import cv2
import numpy as np

from sockcheck.vision.intake import Pixels
from sockcheck.vision.report import Report
from sockcheck.words import english

Code = Literal[
    "good",
    "socks_small",
    "low_resolution",
    "tilted",
    "dark",
    "glare",
    "blurred",
    "cut_off",
    "not_flat",
    "no_white_balance",
    "moved",
    "resized",
]

# Below this length a heel is about a dozen pixels across, and a stripe in it is lost in the JPEG blocks.
MIN_SOCK_PIXELS = 90
# The long side of 720p. With less, five pairs and a heap cannot be in view at a useful size.
MIN_PICTURE_PIXELS = 1280
# The table plane is measured up to this tilt; beyond it the far socks get few pixels.
MAX_TILT_DEGREES = 35
# Grey levels of 255. A dark tablecloth is fine, so it is the brightest things in view that must pass this.
DARK_LEVEL = 70
# The share of the picture that may be burnt out to white before socks in it lose their colours.
GLARE_SHARE = 0.15


@dataclass(frozen=True)
class Advice:
    """One finding. `value` is the number that `text` names: pixels, degrees or millimetres."""

    code: Code
    text: str
    value: int | None = None


def advised(code: Code, value: int | None = None) -> Advice:
    """The finding with that code, in the words that the page has for it."""
    return Advice(code, english(f"advice.{code}", value=value), value)


def on_sock_length(pixels: float) -> Advice:
    """Whether socks of this length in the picture are large enough to compare."""
    length = round(pixels)
    return advised("good" if length >= MIN_SOCK_PIXELS else "socks_small", length)


def on_tilt(degrees: float) -> list[Advice]:
    tilt = round(degrees)
    return [advised("tilted", tilt)] if tilt > MAX_TILT_DEGREES else []


def on_picture(pixels: Pixels) -> list[Advice]:
    """What is wrong with the size and light of a picture, (H, W, 3) in either channel order."""
    advice = []
    side = max(pixels.shape[:2])
    if side < MIN_PICTURE_PIXELS:
        advice.append(advised("low_resolution", side))
    sample = cv2.resize(pixels, (160, 90), interpolation=cv2.INTER_NEAREST)
    if np.percentile(sample.max(axis=2), 99) < DARK_LEVEL:
        advice.append(advised("dark"))
    if np.mean(sample.min(axis=2) >= 253) > GLARE_SHARE:
        advice.append(advised("glare"))
    return advice


def on_report(report: Report) -> list[Advice]:
    """What the socks that are in view say about the framing."""
    advice = []
    lengths = [2 * cv2.minEnclosingCircle(np.array(sock.outline, np.float32))[1] for sock in report.socks]
    if lengths and (size := on_sock_length(median(lengths))).code != "good":
        advice.append(size)
    codes = {doubt.code for doubt in report.doubts}
    return advice + [advised(code) for code in ("blurred", "cut_off") if code in codes]
