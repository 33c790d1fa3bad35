"""Turns doubts into warnings that say what to do. A cause comes first, and stands for its symptoms."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from sockcheck.vision.doubt import CAUSES, Code, Doubt
from sockcheck.vision.report import Notice, Pair
from sockcheck.words import english


def warnings_for(doubts: Sequence[Doubt], pairs: Sequence[Pair] = ()) -> list[Notice]:
    """One warning for each cause that left something unjudged among these pairs, or is worth a remark."""
    firm = {sock for pair in pairs if pair.verdict != "unsure" for sock in pair.socks}
    matched = {sock for pair in pairs if pair.verdict == "match" for sock in pair.socks}
    left = _without(doubts, [code for code, cause in CAUSES.items() if cause.symptoms], firm)
    left = _without(left, [code for code, cause in CAUSES.items() if cause.settled_by_names], matched)
    for code in CAUSES:
        for doubt in [one for one in left if one.code == code]:
            left = _explained(left, doubt)
    return [
        Notice(code, english(f"warning.{code}"), tuple(sorted({sock for one in own for sock in one.socks})))
        for code in CAUSES
        if (own := [one for one in left if one.code == code])
    ]


def _without(doubts: Sequence[Doubt], codes: Collection[Code], socks: Collection[int]) -> list[Doubt]:
    """The doubts, where those with these codes no longer name these socks. One that named only them goes."""
    left = []
    for one in doubts:
        others = tuple(sock for sock in one.socks if one.code not in codes or sock not in socks)
        if others or not one.socks:
            left.append(replace(one, socks=others))
    return left


def _explained(doubts: Sequence[Doubt], by: Doubt) -> list[Doubt]:
    """The doubts less the symptoms of that one: those on its own socks, and those that it may reach."""
    cause = CAUSES[by.code]

    def reached(one: Doubt) -> bool:
        # A blank back, or a thing on one sock, explains nothing elsewhere on the table.
        return cause.everywhere or not (one.socks or by.code in ("face_down", "covered"))

    left = [one for one in doubts if not (one.code in cause.symptoms and reached(one))]
    return _without(left, cause.symptoms, by.socks)
