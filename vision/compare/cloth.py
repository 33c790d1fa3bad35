"""The one comparison of two fabric socks: laid as a pair, crumpled in a wash, or in two photos."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from scipy.special import expit
from skimage.color import deltaE_ciede2000

from sockcheck.vision.arrays import Array
from sockcheck.vision.compare.align import overlay
from sockcheck.vision.compare.tiles import MOST_NETWORK_ODDS, Comparison
from sockcheck.vision.describe.cloth import Cloth
from sockcheck.vision.describe.description import Description
from sockcheck.vision.describe.palette import Contrast, contrasts
from sockcheck.vision.describe.patches import distance
from sockcheck.vision.find.scene import FoundSock
from sockcheck.vision.models.folder import models

LEAST_PATTERN_ODDS = -2.5
"""The matcher's log odds below which it says no more. Real look-alikes can seem a perfect match to it."""
SUSPECT_PATTERN_ODDS = -1.0
"""Those that three true pairs in four stay under."""
LEAST_DINO = -1.6
"""The first quartile of DINOv2's distance, for true pairs as they were photographed.

To be more alike than that says nothing for a match, as two dyes of one design are just so alike."""
LEAST_GRAIN = 0.18
"""The same first quartile for the contrast in grain."""
PLAIN = -3.6, -2.6
"""The coarser detail of a palette, between which a sock goes from plain to patterned."""
CHROMA_SLACK, MOST_CHROMA = 3.0, 8.0
"""In CIEDE2000 with lightness at a quarter: what true pairs seldom pass, and how far beyond that counts."""
HUE_SLACK = 0.3
"""The contrast in hue that two flat socks of a pair seldom pass, in one light."""
MOTLEY_SLACKS = 0.2, 0.003
"""More of both for each unit by which its hues stray, as a sock of many colours changes with its side."""
AREA_SLACK, LENGTH_SLACK = 0.12, 0.08
"""The logarithms of the ratios in area and in length that two socks of a pair often have."""
LEG_SLACK = 0.04
"""The same for the share of a sock that lies above its heel, which tells an ankle sock from a crew sock."""
MOST_STEP = 0.5
BENT = 0.55, 0.7
"""The shares of its convex hull that a sock fills when it is laid as a V, and when it lies straight."""


class AsCloth(NamedTuple):
    """What tells two fabric socks apart, and how they lay. Socks lie flat if whole and in one photo."""

    pattern: float
    """The matcher's log odds that they differ."""
    artwork: float
    """Those odds again, as far as it blames the print. A difference in colour may be the light's doing."""
    dino: float
    """DINOv2's distance between them."""
    chroma: float
    """How far their usual colours differ beyond the slack."""
    hue: float
    shade: float
    grain: float
    """Those three are from the `Contrast` of their palettes."""
    flat_hue: float
    flat_size: float
    flat_length: float
    flat_leg: float
    """How far the hue, the area, the length and the leg's share of flat socks differ beyond the slack."""
    flat_grain: float
    plain_grain: float
    """The grain counts for more if the socks lie flat, and again if they have no pattern to change it."""
    unlike_light: float
    """The logarithm of the ratio of light that was corrected for."""
    crumpled: float
    """The chance that a sock is folded or partly hidden."""
    two_photos: float
    two_photos_pattern: float
    """The matcher counts for less if each sock has a photo of its own, as it was trained on one light."""


def _opinion(first: Array, second: Array) -> tuple[float, float, Array]:
    """From two socks' features to oddness, colourness, and the heat in the cells of each."""
    verdicts, heats = models().run("cloth-matcher", cells=np.stack([first, second]))
    return float(verdicts[0, 0]), float(verdicts[0, 1]), expit(heats)


def _beyond_slack(step: float, slack: float) -> float:
    return min(max(abs(step) - slack, 0), MOST_STEP)


def _straightness(sock: FoundSock) -> float:
    """A sharp bend narrows and stretches a sock, so that its size says little."""
    hull = cv2.contourArea(cv2.convexHull(sock.outline))
    return float(np.interp(sock.area / (hull + 1), BENT, (0, 1)))


def _leg_step(one: FoundSock, other: FoundSock) -> float:
    """Between the shares of two socks that lie above the heel. Either's cuff may have passed for its toe."""
    shares = []
    for cuff, _, heel, _, toe in (one.parts, other.parts):
        leg, foot = math.dist(cuff, heel), math.dist(heel, toe)
        shares.append(leg / (leg + foot + 1e-6))
    return min(abs(shares[0] - shares[1]), abs(1 - sum(shares)) + LEG_SLACK * 0.75)


def as_cloth(
    first: Description, second: Description, unlike_light: float = 0, two_photos: bool = False
) -> AsCloth:
    """Every measure of two fabric socks. Either may lie mirrored, so the matcher sees each both ways."""
    one, other = first.cloth, second.cloth
    opinions = [_opinion(own, others)[:2] for own in one.features for others in other.features]
    oddness, colourness = np.mean(opinions, 0)
    pattern = float(np.clip(oddness, LEAST_PATTERN_ODDS, MOST_NETWORK_ODDS))
    palettes = Contrast(*contrasts([first.palette], [second.palette])[0, 0].tolist())
    crumpled = 1 - min(first.cutout.intact, second.cutout.intact)
    flat = 0 if two_photos else 1 - crumpled
    straight = flat * min(_straightness(first.cutout.sock), _straightness(second.cutout.sock))
    areas = math.log((first.cutout.sock.area + 1) / (second.cutout.sock.area + 1))
    chroma = float(deltaE_ciede2000(first.palette.lab, second.palette.lab, kL=4))
    motley = max(first.palette.motley, second.palette.motley)
    chroma, hue = chroma - MOTLEY_SLACKS[0] * motley, palettes.hue - MOTLEY_SLACKS[1] * motley
    grain = max(palettes.grain, LEAST_GRAIN)
    busy = min(it.palette.detail[1:].mean() for it in (first, second))
    return AsCloth(
        pattern,
        max(pattern - SUSPECT_PATTERN_ODDS, 0) * float(expit(-colourness)),
        max(distance(first.patches, second.patches), LEAST_DINO),
        min(max(chroma - CHROMA_SLACK, 0), MOST_CHROMA),
        palettes.hue,
        palettes.shade,
        grain,
        flat_hue=0 if unlike_light else flat * max(hue - HUE_SLACK, 0),
        flat_size=straight * _beyond_slack(areas, AREA_SLACK),
        flat_length=straight * _beyond_slack(math.log(one.strip.length / other.strip.length), LENGTH_SLACK),
        flat_leg=straight * _beyond_slack(_leg_step(first.cutout.sock, second.cutout.sock), LEG_SLACK),
        flat_grain=flat * grain,
        plain_grain=flat * grain * float(np.interp(busy, PLAIN, (1, 0))),
        unlike_light=min(unlike_light, MOST_STEP),
        crumpled=crumpled,
        two_photos=two_photos,
        two_photos_pattern=two_photos * pattern,
    )


def compare_cloth(first: Cloth, second: Cloth) -> Comparison:
    """Where two fabric socks differ. A difference may show on either, so both have a say."""
    oddness, colourness, heats = _opinion(first.features[0], second.features[0])
    laid_over = overlay(first.cutout, second.cutout)
    other = cv2.remap(second.in_cut_out(heats[1]), laid_over.source, None, cv2.INTER_LINEAR)
    heat = (first.in_cut_out(heats[0]) + other) / 2
    return Comparison(first.cutout, second.cutout, laid_over, oddness, colourness, heat)
