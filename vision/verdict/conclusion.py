"""From the findings on a photo to its report. Verdicts are given here and nowhere else, and are final."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from scipy.special import expit

from sockcheck.vision.doubt import CAUSES, Code, Doubt
from sockcheck.vision.findings import Findings
from sockcheck.vision.layout.pairing import Couple
from sockcheck.vision.report import Pair, Reason, Report
from sockcheck.vision.verdict.advice import warnings_for
from sockcheck.vision.verdict.doubts import slanted_socks
from sockcheck.vision.verdict.explain import differences, to_compare
from sockcheck.vision.verdict.judge import decide, doubts_on, weigh
from sockcheck.vision.verdict.mates import mate_odds
from sockcheck.vision.verdict.rings import whole_rings


def _excuse(findings: Findings, couple: Couple) -> Code | None:
    """What may have made two socks seem less alike than they are."""
    evidence = findings.comparisons[couple]
    weighed = weigh(evidence)
    if weighed.chance < 0.5 and evidence.excuse:
        return evidence.excuse
    # With one hue, nothing tells a shadow from a darker ink.
    one_hue = doubts_on(couple, findings.doubts) & {"coloured_light", "greyscale"}
    return "uneven_light" if (weighed.verdict == "unsure" or one_hue) and evidence.in_unlike_light else None


def _pair(findings: Findings, couple: Couple) -> Pair:
    evidence, doubts = findings.comparisons[couple], doubts_on(couple, findings.doubts)
    weighed = weigh(evidence)
    if weighed.verdict == "odd" and _excuse(findings, couple):
        weighed = weighed._replace(chance=0.5, best_chance=0.5)
    if findings.pairing == "best":
        doubts.add("pairing_tie")
    verdict, score = decide(weighed, doubts, findings.recognised.couples.get(couple))
    if findings.pairing == "best" and verdict == "unsure":
        score = float(expit(mate_odds(evidence)))  # So that the likely pairs can be ranked.
    found = differences(evidence, findings.white) if verdict == "odd" else ()
    return findings.in_photo(Pair(couple, verdict, round(score, 3), found))


def _of_a_slant(findings: Findings, unsure: Sequence[Couple]) -> list[Doubt]:
    """A slant is corrected for, so it is a doubt only where it may be why something is left unjudged."""
    slanted, symptoms = slanted_socks(findings.view, findings.in_play), {*CAUSES["tilted"].symptoms}
    explained = [one for one in findings.doubts if one.code in symptoms and not CAUSES[one.code].is_remark]
    firm = {sock for couple in findings.grouped.couples if couple not in unsure for sock in couple}
    socks = {sock for one in explained for sock in one.socks if sock in slanted - firm}
    for couple in unsure:
        if slanted >= {*couple} and doubts_on(couple, findings.doubts) <= symptoms:
            socks.update(couple)
    of_a_place = slanted and any(not one.socks for one in explained)
    return [Doubt("tilted", tuple(sorted(socks)))] if socks or of_a_place else []


def _with_reason(findings: Findings, pair: Pair, doubts: Sequence[Doubt]) -> Pair:
    """An unsure pair with the first warning that bears on it, or else with what to compare by eye."""
    if pair.verdict != "unsure":
        return pair
    evidence = findings.comparisons[pair.socks]
    own = [one for one in doubts if doubts_on(pair.socks, [one]) and len(CAUSES[one.code].allows) < 2]
    if warnings := warnings_for(own):
        reason = Reason(warnings[0].code, warnings[0].text, whole_rings(evidence.seen))
    else:
        reason = to_compare(evidence)
    return findings.in_photo(replace(pair, reason=reason))


def conclude(findings: Findings, earlier: Mapping[Couple, Pair] | None = None) -> Report:
    """The report. `earlier` holds the verdicts on pairs that nobody has touched since they were given."""
    pairs = [(earlier or {}).get(couple) or _pair(findings, couple) for couple in findings.grouped.couples]
    unsure = [pair.socks for pair in pairs if pair.verdict == "unsure"]
    doubts = findings.doubts
    if findings.pairing == "laid":
        excuses = [Doubt(code, couple) for couple in unsure if (code := _excuse(findings, couple))]
        doubts = *doubts, *excuses, *_of_a_slant(findings, unsure)
    return findings.report([_with_reason(findings, pair, doubts) for pair in pairs], doubts)
