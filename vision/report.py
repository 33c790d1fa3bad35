"""The one result type, from which the table, the JSON and the annotated picture are all made.

Coordinates are pixels of the full-size photo, turned upright.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from sockcheck.vision.doubt import CAUSES, Code, Doubt

Pairing = Literal["laid", "best"]
PairVerdict = Literal["match", "odd", "unsure"]
PhotoVerdict = Literal["all_match", "odd_pair", "unsure", "no_pairs"]
Where = Literal["cuff", "leg", "heel", "foot", "toe", "whole"]
What = Literal["colour", "pattern", "shape"]
Kind = Literal["colour", "colours", "main_colours", "pattern", "stripes", "print", "mark", "shape", "length"]
"""Which sentence tells of a difference."""

Point = tuple[int, int]
Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""
Ring = tuple[int, int, int]
"""Centre x, centre y, radius."""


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

    `kind` says which sentence `text` is, and `colours` holds the two that it names, if it does.
    """

    where: Where
    what: What
    text: str
    rings: tuple[Ring, ...]
    colours: tuple[str, ...] = ()
    kind: Kind = "pattern"


@dataclass(frozen=True)
class Reason:
    """Why a pair is unsure: a warning's code, or "look_alike" with the place `where` to compare them."""

    code: Code | Literal["look_alike"]
    text: str
    rings: tuple[Ring, ...]
    where: Where = "whole"


@dataclass(frozen=True)
class Pair:
    """Two socks, by id, and the verdict on them. `score` is the chance, 0 to 1, that they match."""

    socks: tuple[int, int]
    verdict: PairVerdict
    score: float
    differences: tuple[Difference, ...]
    reason: Reason | None = None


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
    Programs read the `doubts`, which are all there. The `warnings` are what people need to hear of them.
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
    doubts: tuple[Doubt, ...] = ()
    summary: str = ""
    """The result in one sentence, as the command prints it. It follows from the other fields."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "summary", self._summarised())

    def _summarised(self) -> str:
        total, counts = len(self.pairs), Counter(pair.verdict for pair in self.pairs)
        if self.pairing == "best" and self.socks:
            return f"Pairs found: {total}. Socks left over: {len(self.unpaired)}."
        if self.verdict == "no_pairs":
            return "No pairs found." if self.socks or self.heaps or self.stacks else "No socks found."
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


def photo_verdict(pairs: Sequence[Pair], doubts: Sequence[Doubt]) -> PhotoVerdict:
    """The verdict on a photo. A doubt about socks that were matched all the same no longer counts."""
    matched = {sock for pair in pairs if pair.verdict == "match" for sock in pair.socks}
    unjudged = any(
        not CAUSES[one.code].is_remark and not (one.socks and matched.issuperset(one.socks)) for one in doubts
    )
    verdicts = {pair.verdict for pair in pairs}
    if "odd" in verdicts:
        return "odd_pair"
    if not pairs:
        return "no_pairs"
    return "unsure" if "unsure" in verdicts or unjudged else "all_match"
