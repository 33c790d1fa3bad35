"""Counts the generated whole tables whose pairs are not grouped by player, and how many of those say so.

python -m benchmarks.grouping [--tables 200] [--seed 900000] [--crowded]

The socks are true outlines, which tests the geometry alone.
"""

import argparse
from collections import Counter
from collections.abc import Sequence

from benchmarks.grouping_tables import WholeTable, whole_table
from sockcheck.vision.layout.groups import in_groups
from sockcheck.vision.layout.in_play import sort_out
from sockcheck.vision.layout.pairing import as_laid, pairing_scores

MOST_MISGROUPED = 0.01
KEPT_ASIDE = 900_000
"""No threshold is tuned on tables from this seed on."""

Outcome = tuple[list[list[int]], bool]
"""Each group's socks, by their number on the table, and whether the grouping was said to be in doubt."""


def from_outlines(table: WholeTable) -> Outcome:
    scene = table.outlines()
    in_play = sort_out(scene)
    choices = as_laid(pairing_scores(in_play.socks, in_play.between))
    grouped = in_groups(in_play, sorted(couple for choice in choices for couple in choice.best))
    number = [scene.socks.index(sock) for sock in in_play.socks]
    groups = [[number[s] for pair in group.pairs for s in grouped.couples[pair]] for group in grouped.groups]
    return groups, grouped.doubt


def by_player(table: WholeTable, groups: Sequence[Sequence[int]]) -> bool:
    """Whether there is one group for each player, with nothing of another's or of the heap."""
    owners = [player for player, socks in enumerate(table.spreads) for _ in socks] + [-1] * len(table.loose)
    found = sorted(sorted({owners[sock] for sock in group}) for group in groups)
    return found == [[player] for player in range(len(table.spreads))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--seed", type=int, default=KEPT_ASIDE, help="the first table")
    parser.add_argument("--crowded", action="store_true", help="players close to the heap and to each other")
    asked, tally = parser.parse_args(), Counter[str]()
    for seed in range(asked.seed, asked.seed + asked.tables):
        groups, doubt = from_outlines(table := whole_table(seed, asked.crowded))
        wrong = not by_player(table, groups)
        short = not wrong and sum(map(len, groups)) < sum(map(len, table.spreads))
        tally.update(wrong=int(wrong), silent=int(wrong and not doubt), warned=int(doubt), short=int(short))
        if wrong:
            print(f"  {seed}: {len(table.spreads)} players, heap: {table.heap}, warned: {doubt}", flush=True)
    print(
        f"{tally['wrong']} of {asked.tables} tables misgrouped, {tally['silent']} without a warning;"
        f" {tally['warned']} warned in all; {tally['short']} more have a laid sock in no pair"
    )
    raise SystemExit(tally["silent"] > 0 or tally["wrong"] > MOST_MISGROUPED * asked.tables)


if __name__ == "__main__":
    main()
