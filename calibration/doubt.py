"""Changing verdicts that the pipeline gave without knowing what the camera knows."""

from collections.abc import Collection
from dataclasses import replace

from sockcheck.vision.report import Code, Notice, Pair, Report, photo_verdict


def doubted(report: Report, socks: Collection[int], code: Code, text: str) -> Report:
    """The report with a warning about these socks, and every pair that holds one of them unsure."""
    if not socks:
        return report
    pairs = tuple(
        replace(pair, verdict="unsure", score=0.5, differences=()) if set(pair.socks) & set(socks) else pair
        for pair in report.pairs
    )
    return with_pairs(
        replace(report, warnings=(*report.warnings, Notice(code, text, tuple(sorted(socks))))), pairs
    )


def with_pairs(report: Report, pairs: tuple[Pair, ...]) -> Report:
    """The report with other verdicts on its pairs, and the photo's verdict to go with them."""
    return replace(report, pairs=pairs, verdict=photo_verdict(pairs, report.warnings))
