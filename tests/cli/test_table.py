import io
import sys
from dataclasses import replace

import pytest

from sockcheck.cli.table import describe
from sockcheck.vision.report import Notice
from tests.cli.drawn_table import drawn_table, side_by_side


def lines_for(places, verdicts, **changes):
    report = replace(drawn_table(places, verdicts)[1], **changes)
    return describe(report).splitlines()


@pytest.mark.parametrize(
    ("verdicts", "headline"),
    [
        ([], "No socks found."),
        (["match"], "The pair matches."),
        (["odd"], "The pair is odd."),
        (["match", "match"], "Both pairs match."),
        (["match", "match", "match"], "All 3 pairs match."),
        (["match", "unsure", "odd"], "1 of 3 pairs is odd."),
        (["unsure", "unsure", "match"], "2 of 3 pairs are unsure."),
    ],
)
def test_the_first_line_gives_the_answer(verdicts, headline):
    places = side_by_side((300, 200), (800, 600), (1300, 1000))[: 2 * len(verdicts)]
    assert lines_for(places, verdicts)[0] == f"table.jpg: {headline}"
    assert drawn_table(places, verdicts)[1].summary == headline


def test_each_row_says_where_its_pair_lies_and_how_it_differs():
    places = [*side_by_side((300, 200), (1300, 1000)), (800, 600, 0, False)]
    assert lines_for(places, ["match", "odd"])[1:] == [
        "  pair  where         verdict   score",
        "     1  top left      ✓ match    0.98",
        "     2  bottom right  ✗ odd      0.03  The heels differ: red and green.",
        "     o  centre        a single sock",
    ]


def test_socks_that_lie_apart_are_each_given_their_place():
    assert (
        "top left and bottom right" in lines_for([(200, 200, 0, False), (1400, 1000, 0, False)], ["match"])[2]
    )


def test_a_sketch_tells_apart_pairs_that_the_words_cannot():
    lines = lines_for(side_by_side((130, 130), (430, 130), (1300, 1000)), ["match", "odd", "match"])
    sketch = [line.strip(" │").split() for line in lines if "│" in line]
    assert [row for row in sketch if row] == [["1✓", "2✗"], ["3✓"]]


def test_no_pair_is_hidden_in_a_crowded_sketch():
    lines = lines_for(side_by_side(*[(1500, 600)] * 12), ["odd"] * 12)
    sketch = [line for line in lines if "│" in line]
    assert "".join(sketch).count("✗") == 12
    assert len({len(line) for line in sketch}) == 1


def test_a_wash_gets_a_summary_and_a_few_socks_their_rows():
    places = side_by_side(*[(200 + 100 * number, 600) for number in range(12)])
    wash = lines_for(places, ["match"] * 3 + ["unsure"] * 5, pairing="best")
    assert wash[:3] == [
        "table.jpg: Pairs found: 8. Socks left over: 8.",
        "  Sure pairs: 3. Likely pairs: 5.",
        "  To see each sock's mate, add --annotate mates.jpg.",
    ]
    assert all(line.startswith("  ! ") for line in wash[3:])
    assert "✓ match" in lines_for(places[:4], ["match"] * 2, pairing="best")[2]


def test_warnings_are_shown():
    lines = lines_for(
        side_by_side((300, 200)), ["match"], verdict="unsure", warnings=[Notice("dark", "Too dark.")]
    )
    assert lines[0] == "table.jpg: Unsure, as not everything could be judged."
    assert lines[-1] == "  ! Too dark."


def test_a_name_cannot_steer_the_terminal():
    assert lines_for([], [], source="a\n\x1b[2Jö.jpg") == ["a\\n\\x1b[2Jö.jpg: No socks found."]


def test_a_terminal_without_unicode_gets_plain_symbols(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    text = "\n".join(lines_for(side_by_side((130, 130), (430, 130)), ["match", "odd"]))
    assert text.isascii()
    assert "= match" in text and "x odd" in text
