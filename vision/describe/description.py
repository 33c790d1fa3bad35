"""All that is measured of one sock, each part when it is first asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.describe.cloth import Cloth, cloth_of
from sockcheck.vision.describe.cutout import HEIGHT, WIDTH, Cutout, cut_outs
from sockcheck.vision.describe.palette import Palette, palette_of
from sockcheck.vision.describe.patches import Patches, patches_of
from sockcheck.vision.describe.thumbnails import thumbnail_of
from sockcheck.vision.describe.visibility import with_hidden_parts
from sockcheck.vision.find.scene import FoundSock, Scene
from sockcheck.vision.view.light import Light
from sockcheck.vision.view.view import View

MOST_CORRECTION = 0.8
"""The logarithm of the greatest factor by which a channel is corrected for the light."""


@dataclass(frozen=True)
class Description:
    """`light` is the logarithm of the light on each pixel of the cut-out, if the table shows it."""

    cutout: Cutout
    light: Array | None = None

    @cached_property
    def evenly_lit(self) -> "Description":
        """The sock as it would look in the light that the other socks have."""
        if self.light is None:
            return self
        cutout, gain = self.cutout, np.exp(-self.light.clip(-MOST_CORRECTION, MOST_CORRECTION))
        pixels, detail = (
            cv2.multiply(one, cv2.resize(gain, one.shape[1::-1]), dtype=cv2.CV_8U)
            for one in (cutout.pixels, cutout.detail)
        )
        return Description(replace(cutout, pixels=pixels, detail=detail))

    @cached_property
    def thumbnail(self) -> Array:
        return thumbnail_of(self.cutout)

    @cached_property
    def palette(self) -> Palette:
        return palette_of(self.cutout)

    @cached_property
    def cloth(self) -> Cloth:
        return cloth_of(self.cutout)

    @cached_property
    def patches(self) -> Patches:
        return patches_of(self.cutout)


def describe(view: View, scene: Scene, socks: Sequence[FoundSock], light: Light) -> list[Description]:
    """A description of each of these socks of the scene."""
    cutouts = with_hidden_parts(cut_outs(view, scene, socks))
    return [Description(cutout, light.on(cutout.sock, cutout.to_view, (WIDTH, HEIGHT))) for cutout in cutouts]
