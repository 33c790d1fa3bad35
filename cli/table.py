"""A report as text: a short table for people, or a line of JSON for programs."""

import json
import os
import sys
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from sockcheck.cli.output import printable
from sockcheck.vision.layout.spots import centre_of, spots_of, spots_of_singles
from sockcheck.vision.report import ImageSize, Pair, Report, advice_in

MAP_COLUMNS = 44
MAP_ROWS = 12
"""The most characters that the sketch of the photo takes up, across and down."""
CHARACTER_ASPECT = 2.2
"""A terminal's character is about this many times as high as it is wide."""
MOST_LISTED_MATES = 12
"""Socks. Among more, words cannot say which is whose mate, so a wash gets a summary."""

_SYMBOLS = {"match": "✓", "odd": "✗", "unsure": "?"}
# ANSI styles.
_BOLD, _DIM = 1, 2
_COLOURS = {"match": 32, "odd": 31, "unsure": 33}
_PLACES = (
    ("top left", "top middle", "top right"),
    ("middle left", "centre", "middle right"),
    ("bottom left", "bottom middle", "bottom right"),
)
_FANCY = "✓✗┌┐└┘─│"
_PLAIN = str.maketrans(_FANCY, "=x++++-|")


class _Mark(NamedTuple):
    x: float
    y: float
    label: str


def json_line(report: Report) -> str:
    """The report as one line of JSON, in ASCII whatever the file is called."""
    return json.dumps(report.to_dict())


def describe(report: Report, *, drawn: bool = False) -> str:
    """The report for a person, in the colours and symbols that standard output can show."""
    lines = [f"{printable(report.source)}: {_styled(report.summary, _BOLD)}"]
    if report.pairing == "best" and len(report.socks) > MOST_LISTED_MATES:
        sure = sum(pair.verdict == "match" for pair in report.pairs)
        lines.append(f"  Sure pairs: {sure}. Likely pairs: {len(report.pairs) - sure}.")
        lines += [] if drawn else ["  To see each sock's mate, add --annotate mates.jpg."]
    else:
        lines += [f"  {line}" for line in _rows(report)]
        lines += [sketch(report)] if _needs_sketch(report) else []
    lines += [f"  ! {text}" for text in advice_in(report)]
    return _showable("\n".join(lines))


def place_of(pair: Pair, report: Report) -> str:
    """In words, such as "top left"."""
    return " and ".join(dict.fromkeys(_place(x, y, report.image) for x, y in spots_of(pair, report)))


def _styled(text: str, style: int) -> str:
    # The old Windows console prints the codes instead of obeying them.
    able = os.environ.get("TERM") != "dumb" and (os.name != "nt" or "WT_SESSION" in os.environ)
    wanted = sys.stdout and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return f"\x1b[{style}m{text}\x1b[0m" if able and wanted else text


def _showable(text: str) -> str:
    encoding = getattr(sys.stdout, "encoding", None) or "ascii"
    return text if _FANCY.encode(encoding, "replace").decode(encoding) == _FANCY else text.translate(_PLAIN)


def _rows(report: Report) -> list[str]:
    places = [place_of(pair, report) for pair in report.pairs]
    singles = [_place(*spot, report.image) for spot in spots_of_singles(report)]
    width = max(map(len, ["where", *places, *singles]))
    rows = [_styled(f"pair  {'where':{width}}  verdict   score", _DIM)] if places or singles else []
    for number, (pair, place) in enumerate(zip(report.pairs, places, strict=True), 1):
        verdict = _styled(f"{_SYMBOLS[pair.verdict]} {pair.verdict:6}", _COLOURS[pair.verdict])
        differences = " ".join(one.text for one in (*pair.differences, pair.reason) if one)
        rows.append(f"{number:4}  {place:{width}}  {verdict}  {pair.score:5.2f}  {differences}".rstrip())
    return rows + [f"   o  {place:{width}}  a single sock" for place in singles]


def _cell(position: float, extent: int, cells: int) -> int:
    return min(max(int(position / extent * cells), 0), cells - 1)


def _place(x: float, y: float, image: ImageSize) -> str:
    return _PLACES[_cell(y, image.height, 3)][_cell(x, image.width, 3)]


def _marks(report: Report) -> list[_Mark]:
    marks = [
        _Mark(x, y, f"{number}{_SYMBOLS[pair.verdict]}")
        for number, pair in enumerate(report.pairs, 1)
        for x, y in spots_of(pair, report)
    ]
    marks += [_Mark(*spot, "o") for spot in spots_of_singles(report)]
    marks += [_Mark(*centre_of(stack), "stacked") for stack in report.stacks]
    return marks + [_Mark(*centre_of(heap), "heap") for heap in report.heaps]


def _needs_sketch(report: Report) -> bool:
    """Words will do unless a sock that must be found shares its ninth of the photo with others."""
    marks = _marks(report)
    crowds = Counter(_place(mark.x, mark.y, report.image) for mark in marks)
    labels = Counter(mark.label for mark in marks)
    wanted = (mark for mark in marks if not mark.label.endswith(("✓", "heap")) or labels[mark.label] > 1)
    return any(crowds[_place(mark.x, mark.y, report.image)] > 1 for mark in wanted)


def sketch(report: Report) -> str:
    """A sketch of the photo with each pair's number where it lies."""
    image = report.image
    aspect = CHARACTER_ASPECT * image.width / image.height
    rows = min(max(round(MAP_COLUMNS / aspect), 3), MAP_ROWS)
    columns = min(max(round(rows * aspect), MAP_COLUMNS // 2), MAP_COLUMNS)
    lines = [""] * rows
    for mark in sorted(_marks(report)):
        row = _cell(mark.y, image.height, rows)
        column = _cell(mark.x, image.width, columns - len(mark.label) + 1)
        # A label whose place is taken moves right rather than hide another.
        lines[row] = f"{lines[row]} ".ljust(column + 1) + mark.label
    # One empty row says as much as several.
    lines = [line for above, line in pairwise(["top edge", *lines]) if above or line]
    width = max(columns + 1, *map(len, lines)) + 1
    framed = [f"┌{'─' * width}┐", *(f"│{line:{width}}│" for line in lines), f"└{'─' * width}┘"]
    return _showable("\n".join(f"  {line}" for line in framed))
