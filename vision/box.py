"""Whether the box is complete."""

from collections import Counter
from dataclasses import dataclass

from sockcheck.vision.compare.cutout import describe
from sockcheck.vision.find.search import find
from sockcheck.vision.intake import Photo
from sockcheck.vision.known.recognise import recognise
from sockcheck.vision.known.socks import Known
from sockcheck.vision.report import Notice


@dataclass(frozen=True)
class BoxCheck:
    """The learnt socks that a photo lacks, and how many it shows that are unknown.

    With `warnings`, the photo cannot tell, and nothing is called missing.
    """

    missing: Known
    strangers: int
    warnings: tuple[Notice, ...] = ()


def missing_from(photo: Photo, known: Known) -> BoxCheck:
    """Check a photo of everything against the learnt socks."""
    # A sock that was learnt alone, from an overrule, is no part of the box.
    sizes, scene = Counter(sock.pair for sock in known), find(photo)
    known = tuple(sock for sock in known if sizes[sock.pair] > 1)
    found = recognise(describe(photo, scene, scene.socks), known).pairs
    seen, counted, missing = Counter(found), Counter[str](), []
    for sock in known:
        counted[sock.pair] += 1
        if seen[sock.pair] < counted[sock.pair] <= 2:
            missing.append(sock)
    return BoxCheck(tuple(missing), found.count(None))
