"""Whether the box is complete."""

from collections import Counter
from dataclasses import dataclass, replace

from sockcheck.vision.describe.description import Description, describe
from sockcheck.vision.doubt import CAUSES, Code, Doubt
from sockcheck.vision.intake import Photo
from sockcheck.vision.known.matcher import Matcher
from sockcheck.vision.known.question import SockQuestion
from sockcheck.vision.known.socks import Known, KnownSock, boxes_in, by_pair, learnt, new_id
from sockcheck.vision.layout.in_play import sort_out
from sockcheck.vision.pipeline import look_at
from sockcheck.vision.verdict.advice import warnings_for
from sockcheck.vision.verdict.doubts import doubts_in
from sockcheck.vision.verdict.missed import POSSIBLE_SOCK
from sockcheck.vision.view.light import light_in
from sockcheck.vision.view.view import View

PRESENT = 0.2
"""The share of a box's socks that a photo must show for that box to be checked."""
MOST_WIDER = 0.35
"""The logarithm of how much wider than its mate a sock can lie, which is halfway to twice as wide."""
STILL_COUNTED: frozenset[Code] = frozenset({"stacked", "unclear", "cut_off", "hand", "covered", "glare"})
"""Doubts that do not matter for a sock that is recognised all the same."""


@dataclass(frozen=True)
class BoxCheck:
    """The `boxes` that were checked, their socks that are `unseen`, and how many in the photo are left over.

    `candidates` sets each sock that is left over beside each pair that lacks one, the likeliest first.
    `hindrances` are the codes of the reasons why the photo may not show every sock, and `elsewhere`
    counts the socks of the other boxes.
    """

    boxes: Counter[str]
    unseen: Known
    strangers: int
    candidates: tuple[SockQuestion, ...]
    hindrances: tuple[str, ...]
    elsewhere: int

    @property
    def questions(self) -> list[SockQuestion]:
        """One for each sock that is left over."""
        likeliest = {question.socks: question for question in reversed(self.candidates)}
        return [question for question in self.candidates if likeliest[question.socks] is question]

    @property
    def warnings(self) -> tuple[str, ...]:
        """The codes of the reasons why the check cannot tell."""
        if not self.boxes:
            return ("no_box",)
        return (*self.hindrances, *["left_over"] * bool(self.candidates)) if self.unseen else ()

    @property
    def missing(self) -> Known:
        """The socks that nothing in the photo can be."""
        return () if self.warnings else self.unseen

    def answered(self, question: SockQuestion, yes: bool) -> "BoxCheck":
        """The check once a person has said whether those are the same."""
        if not yes:
            return replace(self, candidates=tuple(one for one in self.candidates if one is not question))
        unseen = _without(self.unseen, [question.like[0].pair])
        others = (one for one in self.candidates if one.socks != question.socks)
        candidates = tuple(one for one in others if one.like[0].pair in by_pair(unseen))
        return replace(self, unseen=unseen, strangers=self.strangers - 1, candidates=candidates)


def _without(socks: Known, pairs: list[str | None]) -> Known:
    """The socks, less one of a pair for each time that it is listed."""
    seen, left = Counter(pairs), list[KnownSock]()
    for sock in socks:
        seen[sock.pair] -= 1
        left += [sock] * (seen[sock.pair] < 0)
    return tuple(left)


def _shown(matcher: Matcher, counted: Known) -> Known:
    """The socks of the boxes that the photo shows. If it shows none, those of the likeliest."""
    unseen = boxes_in(_without(counted, matcher.assign([sock.pair for sock in counted])))
    shares = {box: 1 - unseen[box] / size for box, size in boxes_in(counted).items()}
    boxes = [box for box in shares if shares[box] > PRESENT or box == max(shares, key=shares.__getitem__)]
    return tuple(sock for sock in counted if sock.box in boxes)


def _may_be_two(seen: Description, mate: KnownSock) -> bool:
    """Two thin fabric socks that lie close together can pass for one wide sock of their design."""
    return mate.cloth and mate.description.cloth.strip.slenderness - seen.cloth.strip.slenderness > MOST_WIDER


def check_box(photo: Photo, known: Known) -> BoxCheck:
    """Check a photo of everything, laid out in any order, against the learnt socks."""
    view, scene = look_at(View(photo))
    in_play = sort_out(scene, wash=True)
    seen = describe(view, scene, in_play.socks, light_in(view, scene))
    matcher, cutouts = Matcher(seen, known), [sock.cutout for sock in seen]
    expected = _shown(matcher, tuple(sock for sock in known if sock.box))
    pairs = matcher.assign([sock.pair for sock in expected])
    short = by_pair(_without(expected, pairs))
    pairs = [pair if pair and matcher.settled(at, pair, short) else None for at, pair in enumerate(pairs)]
    unseen, strangers = _without(expected, pairs), [at for at, pair in enumerate(pairs) if pair is None]

    lacking = by_pair(unseen)
    doubled = any(_may_be_two(seen[at], lacking[pair][0]) for at, pair in enumerate(pairs) if pair in lacking)
    doubts, beyond_asking = [Doubt("stacked")] * bool(in_play.heaps or doubled), set[int]()
    doubts += [Doubt("missed")] * any(scrap.belief > POSSIBLE_SOCK for scrap in scene.scraps)
    for one in doubts_in(view, scene, in_play, cutouts, ()):
        if one.code not in STILL_COUNTED:
            beyond_asking.update(strangers if CAUSES[one.code].everywhere else one.socks)
        if one.code not in STILL_COUNTED or not one.socks or {*one.socks} & {*strangers}:
            doubts.append(one)
    hindrances = *(one.code for one in warnings_for(doubts)), *["no_socks"] * (not seen)

    lesson, candidates = new_id(), dict[SockQuestion, float]()
    for at in (at for at in strangers if at not in beyond_asking):
        sock = learnt(cutouts[at], new_id(), lesson)
        for pair, (like, *_) in lacking.items():
            # A part of a sock would pass for its look-alikes too, so only a whole one is learnt.
            look = (sock.joining(like),) * (cutouts[at].intact > 0.5)
            question = SockQuestion("same", (sock,), (like,), look, (), known)
            candidates[question] = matcher.score(at, pair)
    likeliest_first = tuple(sorted(candidates, key=candidates.__getitem__, reverse=True))
    elsewhere = boxes_in(known).total() - len(expected)
    return BoxCheck(boxes_in(expected), unseen, len(strangers), likeliest_first, hindrances, elsewhere)
