"""Things that were put down among the laid pairs. One as large as a mug can hide a whole pair."""

from statistics import median

import cv2
import numpy as np

from sockcheck.camera.difference import differing, grown, is_only_light, reduced
from sockcheck.camera.motion import CELLS
from sockcheck.camera.table import Table, cells_of, spot_of
from sockcheck.vision.layout.spots import corners_of
from sockcheck.vision.report import Box

# The share of the picture beyond which a change is of the light, or of the whole scene.
LARGEST_SHARE = 0.1


def things_since(bare: Table, table: Table) -> list[Box]:
    """What is larger than a sock, lies in front of a player, and was not there when the table was `bare`."""
    report, now, before = table.report, reduced(table.pixels, CELLS), reduced(bare.pixels, CELLS)
    explained = table.blocked | bare.blocked
    for each in (report, bare.report):
        places = map(corners_of, each.heaps + each.stacks + each.doubtful_places)
        explained |= cells_of([*(sock.outline for sock in each.socks), *places], report, now.shape)
    changed, scale = differing(now, before) & ~grown(explained, 1), report.image.width / now.shape[1]
    least = median(np.ptp(sock.outline, axis=0).prod() for sock in report.socks) / scale**2
    tokens = [it.monster for it in (bare, table) if it.monster]
    things, surface = [], np.median(now, axis=(0, 1))
    for outline in cv2.findContours(changed.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if not least < cv2.contourArea(outline) < LARGEST_SHARE * changed.size:
            continue
        left, top, width, height = (round(side * scale) for side in cv2.boundingRect(outline))
        box = left, top, left + width, top + height
        cells = cells_of([corners_of(box)], report, now.shape)
        is_token = any(cells[int(y * len(cells)), int(x * len(cells[0]))] for x, y in tokens)
        # Where a thing was taken away, it is the earlier picture that is unlike the table.
        has_come = np.abs(now - surface)[cells].sum() > np.abs(before - surface)[cells].sum()
        is_thing = has_come and not is_token and not is_only_light(now, before, changed & cells)
        things += [box] if is_thing and table.is_laid_out(spot_of(box, report)) else []
    return things
