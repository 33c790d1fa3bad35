"""The one result type, from which the table, the JSON and the annotated picture are all made.

Coordinates are pixels of the full-size photo, turned upright.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

Pairing = Literal["laid", "best"]
PairVerdict = Literal["match", "odd", "unsure"]
PhotoVerdict = Literal["all_match", "odd_pair", "unsure", "no_pairs"]
Where = Literal["cuff", "leg", "heel", "foot", "toe", "whole"]
What = Literal["colour", "pattern", "shape"]
Code = Literal[
    "dark", "blurred", "small", "greyscale", "hand", "cut_off", "stacked", "unclear", "crowded",
    "tilted", "glare", "uneven_light", "coloured_light", "face_down", "covered", "missed",
    "single", "pairing_tie", "grouping", "heap", "unsettled", "stale_profile",
]  # fmt: skip
"""Of a warning."""

Point = tuple[int, int]
Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""
Ring = tuple[int, int, int]
"""Centre x, centre y, radius."""

REMARKS: frozenset[Code] = frozenset({"single", "pairing_tie", "grouping", "heap", "stale_profile"})
"""Warnings that do not mean that something went unjudged."""


@dataclass(frozen=True)
class ImageSize:
    """The upright photo's size in pixels."""

    width: int
    height: int


@dataclass(frozen=True)
class Sock:
    """One sock. `cuff`, `heel` and `toe` say which way it lies, and `known` is the id of its learnt pair."""

    id: int
    box: Box
    outline: tuple[Point, ...]
    cuff: Point
    heel: Point
    toe: Point
    known: str | None = None


@dataclass(frozen=True)
class Difference:
    """Where and how two socks differ. `rings` marks the place on each sock, in the pair's order.

    `colours` holds the two that `text` names, if it does.
    """

    where: Where
    what: What
    text: str
    rings: tuple[Ring, ...]
    colours: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pair:
    """Two socks, by id, and the verdict on them. `score` is the chance, 0 to 1, that they match."""

    socks: tuple[int, int]
    verdict: PairVerdict
    score: float
    differences: tuple[Difference, ...]


@dataclass(frozen=True)
class Group:
    """A cluster of pairs, as one player would lay them, by index into the report's pairs."""

    pairs: tuple[int, ...]
    box: Box


@dataclass(frozen=True)
class Hand:
    """A hand, with as much of its arm as is in the picture."""

    box: Box
    outline: tuple[Point, ...]


@dataclass(frozen=True)
class Notice:
    """A warning. `socks` holds the ids it is about, and is empty when it is about the whole photo."""

    code: Code
    text: str
    socks: tuple[int, ...] = ()


@dataclass(frozen=True)
class Report:
    """All that was seen in one photo. `stacks` are socks laid on top of each other, which hides one.

    In `doubtful_places` something lies that may be a laid sock, though it is not among the `socks`.
    """

    source: str
    image: ImageSize
    verdict: PhotoVerdict
    socks: tuple[Sock, ...]
    pairs: tuple[Pair, ...]
    unpaired: tuple[int, ...]
    groups: tuple[Group, ...]
    heaps: tuple[Box, ...]
    hands: tuple[Hand, ...]
    warnings: tuple[Notice, ...]
    stacks: tuple[Box, ...] = ()
    pairing: Pairing = "laid"
    doubtful_places: tuple[Box, ...] = ()

    @property
    def summary(self) -> str:
        """The result in one sentence, as the command prints it."""
        total, counts = len(self.pairs), Counter(pair.verdict for pair in self.pairs)
        if self.pairing == "best" and self.socks:
            return f"Pairs found: {total}. Socks left over: {len(self.unpaired)}."
        if self.verdict == "no_pairs":
            return "No pairs found." if self.socks or self.heaps else "No socks found."
        if self.verdict == "all_match":
            return {1: "The pair matches.", 2: "Both pairs match."}.get(total, f"All {total} pairs match.")
        if counts["match"] == total:
            return "Unsure, as not everything could be judged."
        verdict: PairVerdict = "odd" if counts["odd"] else "unsure"
        if total == 1:
            return f"The pair is {verdict}."
        return f"{counts[verdict]} of {total} pairs {'is' if counts[verdict] == 1 else 'are'} {verdict}."

    def to_dict(self) -> dict[str, Any]:
        """The report as plain values, ready for `json.dumps`."""
        return asdict(self)


def advice_in(report: Report) -> list[str]:
    """The warnings that a person needs. In a wash, socks that lie anyhow or are left over are no fault."""
    if report.pairing != "best":
        return [warning.text for warning in report.warnings]
    texts = [one.text for one in report.warnings[::-1] if one.code not in ("single", "stacked", "unclear")]
    likely = any(pair.verdict == "unsure" for pair in report.pairs)
    return texts + ["A number with a question mark is a likely pair. Look twice."] * likely


def photo_verdict(pairs: Sequence[Pair], unjudged: bool) -> PhotoVerdict:
    """The verdict on a photo with these pairs, in which something else may have gone `unjudged`."""
    verdicts = {pair.verdict for pair in pairs}
    if "odd" in verdicts:
        return "odd_pair"
    if not pairs:
        return "no_pairs"
    return "unsure" if "unsure" in verdicts or unjudged else "all_match"
