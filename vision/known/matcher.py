"""Matches all the socks of a photo to the learnt ones at once, as an assignment problem."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from sockcheck.vision.compare.evidence import Evidence
from sockcheck.vision.describe.cutout import Cutout
from sockcheck.vision.describe.description import Description
from sockcheck.vision.find.scene import FoundSock
from sockcheck.vision.known.odds import in_the_learnt_light, log_odds_of, nearest
from sockcheck.vision.known.socks import Known, KnownSock

SETTLED = 3.5
"""The log odds of a match from which a tile is compared no further. Fabric has closer look-alikes."""
FIRM_TILE = 1.4
"""The log odds from which a tile counts as a learnt one. Below them it may as well be a look-alike."""
LEAD = 1.4
"""The log odds by which a sock must be more like one pair than another, which is four to one."""
FURTHER_TRIES = 2
"""A sock that is left over is compared with this many of the pairs that still lack one."""
PIECE = 0.1
"""The chance of being whole below which a fabric sock is only a piece of one."""
UNTRIED = -100.0


def _least_odds(sock: FoundSock) -> float:
    """From which it counts as a learnt one. A piece of cloth never does, as it may be one end of its mate."""
    return FIRM_TILE if sock.cloth < 0.5 else 0 if sock.intact > PIECE else -UNTRIED


class Matcher:
    """Each sock is compared in full with only the few learnt pairs that are most like it."""

    def __init__(self, socks: Sequence[Description], known: Known) -> None:
        self._known, self._as_seen = known, socks
        self._relit = in_the_learnt_light(socks, known) if socks and known else socks
        self._scores = [dict[str, float]() for _ in socks]
        self._tried = set[tuple[Cutout, KnownSock]]()
        for at, sock in enumerate(self._relit):
            self._compare(at, sock, nearest(sock, known))

    def score(self, at: int, pair: str) -> float:
        """The log odds that a sock is of a learnt pair."""
        return self._scores[at].get(pair, UNTRIED)

    def assign(self, places: Sequence[str]) -> list[str | None]:
        """Each sock's pair, if it has one. `places` has a pair's id once for each sock that it may take."""
        pairs = self._solve(places)
        free = Counter(places) - Counter(filter(None, pairs))
        left = tuple(sock for sock in self._known if sock.pair in free)
        for at in (at for at, pair in enumerate(pairs) if pair is None):
            # Among many strangers the light is misjudged, so a sock is also tried as it was seen.
            for sock in (self._relit[at], self._as_seen[at]):
                self._compare(at, sock, nearest(sock, left, FURTHER_TRIES))
        return self._solve(places)

    def settled(self, at: int, pair: str, rivals: Container[str]) -> bool:
        """Whether a sock is plainly of its pair, and not as well of one of the `rivals` that look like it."""
        tries = {it: sock for it, sock in nearest(self._relit[at], self._known).items() if it in rivals}
        self._compare(at, self._relit[at], {it: sock for it, sock in tries.items() if it != pair})
        return all(self.score(at, it) < self.score(at, pair) - LEAD for it in tries if it != pair)

    def _compare(self, at: int, seen: Description, tries: Mapping[str, KnownSock]) -> None:
        for pair, sock in tries.items():
            if (seen.cutout, sock) not in self._tried:
                self._tried.add((seen.cutout, sock))
                score = log_odds_of(Evidence(sock.description, seen, two_photos=True))
                self._scores[at][pair] = max(score, self.score(at, pair))
            if self.score(at, pair) > SETTLED and not sock.cloth:
                return

    def _solve(self, places: Sequence[str]) -> list[str | None]:
        socks = range(len(self._scores))
        scores = np.reshape(
            [self.score(at, pair) for at in socks for pair in places], (len(socks), len(places))
        )
        scores = scores - np.reshape([_least_odds(it.cutout.sock) for it in self._as_seen], (-1, 1))
        chosen = zip(*linear_sum_assignment(scores.clip(0), maximize=True), strict=True)
        pairs = {int(at): places[int(place)] for at, place in chosen if scores[at, place] > 0}
        return [*map(pairs.get, socks)]
