"""From the segmenter's maps to separate socks, hands and heaps, and the measures by which each is judged."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from skimage.measure import label

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.maps import HEAP, SOCK, Maps, at, members
from sockcheck.vision.find.outlines import covered_parts, traced
from sockcheck.vision.find.pieces import SURE, Piece, joined, kinship, pieces_in
from sockcheck.vision.find.scene import FoundSock, Region
from sockcheck.vision.models.folder import models
from sockcheck.vision.models.regression import Question, log_odds

LEAST_REGION = 120
"""Map pixels for a hand or a heap: about a third of a sock at the working size."""
RIM = 0.7
"""How much of the chance of a heap counts for a sock: a tile's blank rim looks a little like a second one."""
WIDER = 1.3
"""An outline that leaves the photo once it is so many times as large reaches the edge."""
MOST_CLOTH_ODDS = 8.0


class Traits(NamedTuple):
    """What the maps say of one would-be sock."""

    certainty: float
    """The log odds that its pixels are sock."""
    core: float
    """The logit of its deepest tenth being a core."""
    wholeness: float
    scatter: float
    hidden: float
    """The log odds that it is partly out of sight."""
    stump: float
    """Whether it lacks an end with nothing to hide it."""
    covered: float
    """The share of it that lies beneath other socks."""
    doubled: float
    """The share of it beneath which an unknown sock seems to lie."""
    piled: float
    """The log odds that its pixels are of a stack or a heap."""
    crumb: float
    """The logarithm of how much smaller its area is than that of the picture's usual sock."""
    small_tile: float
    """That, times the chance that the picture is of tiles, which have one size, and that all of it shows."""
    located: float
    """The locator's log odds of a sock there. It knows clothes from socks, which the segmenter does not."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A would-be sock, whose material is not decided yet."""

    sock: FoundSock
    traits: Traits


def _traits(piece: Piece, whole: Array, unclaimed: float, usual: float, tiles: float) -> Traits:
    maps, area, crumb = piece.maps, len(piece.points), max(float(np.log(usual / len(whole))), 0)
    return Traits(
        certainty=log_odds(float((at(maps.chances, piece.points)[:, [SOCK, HEAP]] @ (1, RIM)).mean()), SURE),
        core=float(np.clip(np.percentile(at(maps.core, piece.points), 90), -SURE, 2 * SURE)),
        wholeness=piece.wholeness,
        scatter=piece.scatter,
        hidden=log_odds(piece.hidden, SURE),
        stump=(1 - piece.wholeness) ** 2 * (1 - piece.hidden),
        covered=1 - area / len(whole),
        doubled=unclaimed / area,
        piled=log_odds(float(at(maps.chances, piece.points)[:, HEAP].mean()), SURE),
        crumb=crumb,
        small_tile=crumb * tiles * (1 - piece.hidden),
        located=float(np.clip(piece.mean(maps.located), -2 * SURE, SURE / 2)),
    )


class Instances:
    """The things in the maps of a photo of `size` (w, h), whose pixels are `scale` to the network's one."""

    def __init__(self, maps: Maps, scale: Array, size: Array, frame: Region, wash: bool) -> None:
        self._maps, self._scale, self._size, self._frame = maps, scale, size, frame
        self.one_sock: Question = "one washed sock" if wash else "one sock"
        self.sock: Question = "washed sock" if wash else "sock"

    def regions(self, kind: int) -> list[Region]:
        """The hands, or the heaps."""
        chance = self._maps.chances[..., kind]
        large = [points for points in members(label(chance > 0.5)) if len(points) >= LEAST_REGION]
        return [Region(self._in_photo(traced(points, chance))) for points in large]

    def candidates(self) -> list[Candidate]:
        """All that may be a sock, with the judge's belief in it."""
        maps, found = self._maps, []
        pieces = joined(pieces_in(maps), lambda *both: models().chance(self.one_sock, kinship(*both)))
        areas = np.sort([len(piece.points) for piece in pieces])
        usual = areas[np.searchsorted(areas.cumsum(), areas.sum() / 2)] if pieces else 0
        tiles = float(expit(-np.median(maps.cloth[maps.chances[..., SOCK] > 0.5]))) if pieces else 0
        for piece, blobs, unclaimed in zip(pieces, *covered_parts(maps, pieces), strict=True):
            whole, shares = np.concatenate([piece.points, *blobs]), at(maps.parts, piece.points) ** 2 + 1e-9
            sock = FoundSock(
                self._in_photo(traced(whole, maps.chances[..., SOCK])),
                parts=self._in_photo(shares.T @ piece.points / shares.sum(0)[:, None]),
                cloth=0.5,
                cloth_odds=float(np.clip(piece.mean(maps.cloth), -MOST_CLOTH_ODDS, MOST_CLOTH_ODDS)),
                covered=tuple(self._in_photo(traced(blob, maps.chances[..., SOCK])) for blob in blobs),
            )
            # What the photo's edge cuts may be a whole tile, however little of it shows.
            inside = all(map(self._frame.holds, sock.centre + (sock.outline[::4] - sock.centre) * WIDER))
            traits = _traits(piece, whole, unclaimed, usual, tiles * inside)
            chances = models().chance(self.sock, traits), models().chance("intact", traits)
            found.append(Candidate(replace(sock, belief=chances[0], intact=chances[1]), traits))
        return found

    def _in_photo(self, points: Array) -> Array:
        return np.asarray(np.clip((points * 2 + 0.5) * self._scale, 0, self._size), np.float32)
