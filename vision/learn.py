"""Takes the pairs of a photo, as they are laid, for true pairs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sockcheck.vision.compare.evidence import Comparisons
from sockcheck.vision.describe.cutout import MOST_HIDDEN
from sockcheck.vision.doubt import Code
from sockcheck.vision.intake import Photo
from sockcheck.vision.known.matcher import Matcher
from sockcheck.vision.known.question import SockQuestion
from sockcheck.vision.known.socks import Known, KnownSock, box_for, boxes_in, by_pair, learnt, new_id
from sockcheck.vision.layout.pairing import Couple
from sockcheck.vision.pipeline import examine
from sockcheck.vision.report import Report
from sockcheck.vision.verdict.conclusion import conclude
from sockcheck.vision.verdict.judge import doubts_on, weigh
from sockcheck.vision.verdict.names import recognise
from sockcheck.vision.view.view import View

NEARLY_WHOLE = 0.25
"""The chance of being whole that a sock still has if little more than a corner is hidden."""
TWIN = 0.95
"""The chance of a match from which socks of two pairs are so alike that the pairs may be the same."""
NEIGHBOURS = 2
"""The pairs most like each, which are checked for being the same."""
FIRM, CONCEIVABLE = 1.4, -4.6
"""The log odds of a match at a chance of 80 %, and of 1 %."""
MOST_PICTURES = 6
"""Of one pair. Further lessons add no more, so that the file does not fill up."""


class Like(NamedTuple):
    """The pictures of a learnt pair that a laid one may be, and whether it certainly is."""

    pictures: Known
    certain: bool


@dataclass(frozen=True)
class Lesson:
    """The `socks` that need no question, and how many pairs were `familiar`.

    `laid` has the cut-outs of each pair of the report, and `unusable` the places of those that are spoilt.
    """

    report: Report
    laid: Sequence[Known]
    socks: Known
    familiar: int
    questions: tuple[SockQuestion, ...]
    unusable: Sequence[int]

    def answered(self, question: SockQuestion, yes: bool) -> "Lesson":
        """The lesson without that question."""
        return replace(self, questions=tuple(one for one in self.questions if one is not question))


def _likes(comparisons: Comparisons, laid: Mapping[Couple, Known], known: Known) -> dict[Couple, Like]:
    """The learnt pair that each couple may be. No pair is taken more often than its box has it."""
    matcher, pairs = Matcher(comparisons.socks, known), by_pair(known)
    places = Counter({pair: max(boxes_in(own).total(), 2) for pair, own in pairs.items()})
    names = matcher.assign([*places.elements()])
    # Where nearly all the socks are learnt ones, the rest are likely to be those that were not seen.
    unseen = [pair for pair in pairs if pair not in names] * (names.count(None) <= len(names) / 4)
    options = []
    for (a, b), socks in laid.items():
        named = {*filter(None, (names[a], names[b]))}
        repeated = {one.pair for one in known if one.png in (socks[0].png, socks[1].png)}
        for pair in repeated or named or unseen:
            low, high = sorted((matcher.score(a, pair), matcher.score(b, pair)))
            # Cloth that passes for a learnt pair may yet be a new one.
            firm = named == {pair} and low > 0 and (low + high) / 2 > FIRM and not pairs[pair][0].cloth
            options += [(bool(repeated), firm, high, (a, b), pair)] * (bool(repeated) or high > CONCEIVABLE)
    likes = dict[Couple, Like]()
    for same_photo, firm, _, couple, pair in sorted(options, reverse=True):
        if couple not in likes and places[pair] > 0:
            likes[couple] = Like(pairs[pair], same_photo or firm)
            places[pair] -= 2
    return likes


def _twin(comparisons: Comparisons, couple: Couple, others: Sequence[Couple]) -> Couple | None:
    """Another couple of the photo, whose socks are each a firm match for one of this one's."""
    for other in sorted(others, key=lambda one: comparisons.rough_distances[couple[0], one[0]])[:NEIGHBOURS]:
        if all(weigh(comparisons[both]).chance > TWIN for both in zip(couple, other, strict=True)):
            return other
    return None


def _further_pictures(socks: Known, own: Known, box: str) -> Known:
    """What the socks add to the pictures of their `own` pair. They are counted only while that lacks two."""
    new = [sock for sock in socks if all(sock.png != one.png for one in own) and len(own) < MOST_PICTURES]
    boxes = [next(iter(boxes_in(own)), box)] * (2 - boxes_in(own).total()) + [None, None]
    return tuple(replace(sock.joining(own[0]), box=boxes[at]) for at, sock in enumerate(new))


def _can_be_learnt(comparisons: Comparisons, couple: Couple, doubts: set[Code]) -> bool:
    """A lesson is of true pairs, so a corner that is out of sight hides no difference."""
    nearly_whole = all(
        one.sock.intact > NEARLY_WHOLE and sum(one.hidden.values()) < MOST_HIDDEN
        for one in (comparisons.cutouts[at] for at in couple)
    )
    return doubts <= ({"pairing_tie", "stacked", "covered"} if nearly_whole else {"pairing_tie"})


def lesson_from(photo: Photo, known: Known, box: str | None = None) -> Lesson:
    """What the photo adds to what is known. The `box` is by default the one that most of its socks are in."""
    findings, lesson = examine(View(photo)), new_id()
    report, comparisons = conclude(findings), findings.comparisons
    names = {pair.socks: new_id() for pair in report.pairs}
    cut = {pair: tuple(learnt(comparisons.cutouts[at], names[pair], lesson) for at in pair) for pair in names}
    doubts = {couple: doubts_on(couple, findings.doubts) for couple in cut}
    laid = {couple: cut[couple] for couple in cut if _can_be_learnt(comparisons, couple, doubts[couple])}
    unusable = [at for at, couple in enumerate(cut) if couple not in laid]
    likes = _likes(comparisons, laid, known)
    votes = Counter(like.pictures[0].box for like in likes.values())
    box = box or next((name for name in votes if votes[name] > len(laid) / 2), None)
    box = box or box_for(sum(laid.values(), ()), known)

    sure, familiar, questions, settled = Known(), 0, [], dict[Couple, Known]()
    for couple in sorted(laid, key=lambda couple: couple not in likes):
        socks = tuple(replace(sock, box=box) for sock in laid[couple])
        # What spares a pair the verdict "odd" in a game is no reason to learn it unasked.
        weighed = weigh(comparisons[couple])
        odd = weighed.chance <= (weighed.bars.match if doubts[couple] else 0.5)
        if like := likes.get(couple):
            further, shown = _further_pictures(socks, like.pictures, box), like.pictures[:2]
            if like.certain:
                sure, familiar, settled[couple] = sure + further, familiar + 1, shown
            else:
                questions.append(SockQuestion("same", socks, shown, further, () if odd else socks, known))
        elif odd:
            questions.append(SockQuestion("odd", socks, (), socks, (), known))
        elif twin := _twin(comparisons, couple, [*settled]):
            joined = tuple(sock.joining(settled[twin][0]) for sock in socks)
            questions.append(SockQuestion("same", socks, settled[twin], joined, socks, known))
        else:
            sure, settled[couple] = sure + socks, socks
    return Lesson(report, [*cut.values()], sure, familiar, tuple(questions), unusable)


def ruling_on(one: KnownSock, other: KnownSock, match: bool, known: Known) -> Known:
    """The socks to add so that these two get that verdict from now on."""
    first, second = recognise(Comparisons([one.description, other.description]), known, [(0, 1)]).pairs
    if match:
        first = second = first or second or new_id()
    elif first == second:
        second = None
    return tuple(
        replace(sock, id=new_id(), pair=pair or new_id()) for sock, pair in ((one, first), (other, second))
    )
