"""Turns doubts into warnings that say what to do. A cause comes first, and stands for its symptoms."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from sockcheck.vision.report import REMARKS, Code, Notice, Pair
from sockcheck.vision.verdict.judge import SETTLED_BY_NAMES, WHOLE_PHOTO
from sockcheck.words import english

SYMPTOMS: dict[Code, set[Code]] = {
    "blurred": {"glare", "covered", "face_down"},
    "coloured_light": {"greyscale", "unclear", "missed", "uneven_light"},
    "face_down": {"unclear", "stacked"},
    "glare": {"unclear", "stacked", "hand", "missed"},
    "covered": {"unclear", "stacked"},
    "tilted": {"unclear", "stacked", "small", "missed", "pairing_tie"},
    "uneven_light": {"unclear"},
}
"""The causes, in the order in which they are said, and the warnings that each makes needless."""
ON_ONE_SOCK = {"face_down", "covered"}
"""Causes that explain nothing elsewhere on the table."""
OWN_CAUSES = {"face_down", "glare", "covered", "hand", "cut_off", "unsettled"}
"""Warnings that say by themselves why a sock was not judged."""


def notice(code: Code, socks: Iterable[int] = ()) -> Notice:
    """The warning with that code."""
    return Notice(code, english(f"warning.{code}"), tuple(sorted(socks)))


def warnings_for(
    notices: Sequence[Notice], hindrances: Sequence[Notice], pairs: Sequence[Pair]
) -> list[Notice]:
    """The warnings on a photo with these doubts and remarks, once its pairs are judged.

    `hindrances` were corrected for or only suspected, so they are named only where a doubt is left.
    """
    firm = {sock for pair in pairs if pair.verdict != "unsure" for sock in pair.socks}
    matched = {sock for pair in pairs if pair.verdict == "match" for sock in pair.socks}
    unsure = [{*pair.socks} for pair in pairs if pair.verdict == "unsure"]
    left = _without(_without(notices, {*SYMPTOMS}, firm), SETTLED_BY_NAMES, matched)
    said = {one.code for one in left if one.socks}
    left = [one for one in left if one.socks or one.code not in said]
    for cause in [one for one in left if one.code in SYMPTOMS]:
        left = _explained(left, cause)
    explained = {sock for one in left for sock in one.socks if one.code in OWN_CAUSES}
    for hindrance in hindrances:
        symptoms = [one for one in left if one.code in SYMPTOMS.get(hindrance.code, set()) - REMARKS]
        suspects = {*hindrance.socks} - explained
        touched = {sock for one in symptoms for sock in one.socks} & suspects - firm
        touched.update(*(socks for socks in unsure if socks <= suspects))
        if touched or any(not one.socks for one in symptoms):
            same = [one for one in left if one.code == hindrance.code]
            cause = notice(hindrance.code, touched.union(*(one.socks for one in same)))
            left = [*(one for one in _explained(left, cause) if one not in same), cause]
    for cause in [one for one in left if one.code in WHOLE_PHOTO]:
        left = _explained(left, cause)
    order = [*SYMPTOMS]
    return sorted(left, key=lambda one: order.index(one.code) if one.code in order else len(order))


def _without(notices: Sequence[Notice], codes: Collection[Code], socks: set[int]) -> list[Notice]:
    """The notices, where those with these codes no longer name these socks. One that named only them goes."""
    left = []
    for one in notices:
        others = tuple(sock for sock in one.socks if one.code not in codes or sock not in socks)
        if others or not one.socks:
            left.append(replace(one, socks=others))
    return left


def _explained(notices: Sequence[Notice], cause: Notice) -> list[Notice]:
    """The notices less the symptoms of that cause: those on its own socks, and those that it may reach."""
    symptoms = SYMPTOMS.get(cause.code, set())

    def reached(one: Notice) -> bool:
        return cause.code in WHOLE_PHOTO or not (one.socks or cause.code in ON_ONE_SOCK)

    left = [one for one in notices if not (one.code in symptoms and reached(one))]
    return _without(left, symptoms, {*cause.socks})
