"""From the findings on a photo to its report. Verdicts are given here and nowhere else, and are final."""

from collections import defaultdict
from collections.abc import Mapping

from sockcheck.vision.findings import Findings
from sockcheck.vision.layout.pairing import Couple
from sockcheck.vision.report import Code, Notice, Pair, Report
from sockcheck.vision.verdict.advice import notice, warnings_for
from sockcheck.vision.verdict.doubts import tilt_in
from sockcheck.vision.verdict.explain import differences
from sockcheck.vision.verdict.judge import decide, doubts_on, weigh


def _pair(findings: Findings, couple: Couple) -> Pair:
    evidence, doubts = findings.comparisons[couple], doubts_on(couple, findings.doubts)
    weighed = weigh(evidence)
    if weighed.verdict == "odd" and evidence.excuse:
        weighed = weighed._replace(chance=0.5, kindest=0.5)
    if doubts & {"coloured_light", "greyscale"} and evidence.in_unlike_light:
        doubts.add("uneven_light")  # With one hue, nothing tells a shadow from a darker ink.
    verdict, score = decide(
        weighed, doubts, findings.unlaid >= {*couple}, findings.recognised.couples.get(couple)
    )
    found = differences(evidence.places, findings.white) if verdict == "odd" else ()
    return findings.in_photo(Pair(couple, verdict, round(score, 3), found))


def _hindrances(findings: Findings, pairs: list[Pair]) -> list[Notice]:
    """What was corrected for or only suspected, and may be why a sock is unsure."""
    if findings.pairing == "best":
        return []
    about: dict[Code, list[int]] = defaultdict(list)
    for pair in (one for one in pairs if one.verdict == "unsure"):
        evidence = findings.comparisons[pair.socks]
        if weigh(evidence).chance < 0.5 and evidence.excuse:
            about[evidence.excuse] += pair.socks
        elif evidence.in_unlike_light:
            about["uneven_light"] += pair.socks
    return [
        *(notice(code, socks) for code, socks in about.items()),
        *tilt_in(findings.view, findings.in_play),
    ]


def conclude(findings: Findings, earlier: Mapping[Couple, Pair] | None = None) -> Report:
    """The report. `earlier` holds the verdicts on pairs that nobody has touched since they were given."""
    pairs = [(earlier or {}).get(couple) or _pair(findings, couple) for couple in findings.grouped.couples]
    notices = *findings.doubts, *findings.remarks
    return findings.report(pairs, warnings_for(notices, _hindrances(findings, pairs), pairs))
