"""The command's exit statuses."""

from collections.abc import Iterable

ALL_MATCH, ODD_PAIR, FAILED, UNDECIDED = 0, 1, 2, 3
SOCK_MISSING = 1
# As a shell reports SIGINT and SIGPIPE.
INTERRUPTED, PIPE_CLOSED = 130, 141

BY_VERDICT = {"all_match": ALL_MATCH, "odd_pair": ODD_PAIR, "unsure": UNDECIDED, "no_pairs": UNDECIDED}


def worst(statuses: Iterable[int]) -> int:
    return min(statuses, key=(FAILED, ODD_PAIR, UNDECIDED, ALL_MATCH).index)
