"""Whether the box is complete."""

from collections import Counter

from sockcheck.vision.compare.cutout import describe
from sockcheck.vision.find.search import find
from sockcheck.vision.intake import Photo
from sockcheck.vision.known.recognise import recognise
from sockcheck.vision.known.socks import Known


def missing_from(photo: Photo, known: Known) -> tuple[Known, int]:
    """The learnt socks that the photo lacks, of two for each pair, and how many it shows that are unknown."""
    scene = find(photo)
    found = recognise(describe(photo, scene, scene.socks), known).pairs
    seen, counted, missing = Counter(found), Counter[str](), []
    for sock in known:
        counted[sock.pair] += 1
        if seen[sock.pair] < counted[sock.pair] <= 2:
            missing.append(sock)
    return tuple(missing), found.count(None)
