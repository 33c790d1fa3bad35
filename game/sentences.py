"""Rounds and questions in English for the API, from the sentences that the page says too."""

from collections.abc import Sequence

from sockcheck.game.round.geometry import Box, centre
from sockcheck.game.round.questions import Question
from sockcheck.game.round.spread import NOTHING, Laid, Spread
from sockcheck.game.rules.scoring import Count
from sockcheck.game.rules.setup import Setup
from sockcheck.game.state import Game, ScoredRound
from sockcheck.words import english


def round_sentence(setup: Setup, scored: ScoredRound) -> str:
    """Who got a peg, and why."""
    grabber, outcome = scored.grabber, scored.outcome
    laid, target = scored.counts.get(grabber or "", Count()), grabber and setup.player(grabber).target
    pairs = {"good": laid.correct, "odd": laid.odd, "short": target}.get(outcome.grab)
    of_grab = english(f"reason.{outcome.grab}", name=grabber, count=pairs, correct=laid.correct)
    if outcome.count == "skipped":
        return of_grab
    if outcome.count == "zero":
        return f"{of_grab} {english('reason.zero' if grabber is None else 'reason.zero_others')}"
    leaders = [award for award in outcome.awards if award.reason == "count"]
    names = [award.player for award in leaders]
    key = "won_too" if names == [grabber] else outcome.count
    return f"{of_grab} {english(f'reason.{key}', names=_listed(names), count=leaders[0].pairs)}"


def question_sentence(game: Game, question: Question) -> str:
    """The page's question, after a sentence that says what the page would show."""
    name, spreads = question.player, game.open_round.spreads
    spread, target = spreads.get(name, NOTHING), game.setup.player(name).target
    asked = english(f"question.{question.kind}", name=name, count=len(spread.pairs), target=target)
    if question.pair is not None:
        laid = next(each for each in spread.laid if each.id == question.pair)
        why = f" {laid.reason.text}" if laid.reason else ""
        return f"Look at {name}'s {_which(laid, spread)}.{why} {asked}"
    if question.kind in ("short_grab", "empty_photo"):
        return f"Look at what {name} laid. {asked}"
    names = game.setup.names if question.kind == "grouping" else [name]
    counts = [f"{english('target', count=len(spreads.get(it, NOTHING).pairs))} for {it}" for it in names]
    return f"I count {_listed(counts)}. {asked}"


def _which(laid: Laid, spread: Spread) -> str:
    """Such as "2nd pair from the left", which is the left of the photo."""
    noun = "pair" if _is_pair(laid) else "single sock"
    alike = [
        each for each in spread.laid if _is_pair(each) == _is_pair(laid) and (each.seen or not laid.seen)
    ]
    boxes = [each.box for each in alike if each.box]
    if len(alike) == 1:
        return noun
    if laid.box is None:
        return f"{_ordinal(alike.index(laid))} {noun}"
    rows = _rows(boxes)
    number, row = next((number, row) for number, row in enumerate(rows) if laid.box in row)
    if len(rows) == len(boxes):
        return f"{_ordinal(number)} {noun} from the top"
    in_row = f" in the {_ordinal(number)} row from the top" if len(rows) > 1 else ""
    return f"{_ordinal(row.index(laid.box))} {noun} from the left{in_row}"


def _is_pair(laid: Laid) -> bool:
    return len(laid.socks) == 2 or laid.seen is None


def _rows(boxes: Sequence[Box]) -> list[list[Box]]:
    """A box begins a new row if its middle is below the first box of the last one."""
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: centre(box).imag):
        if not rows or centre(box).imag > rows[-1][0][3]:
            rows.append([])
        rows[-1].append(box)
    return [sorted(row, key=lambda box: centre(box).real) for row in rows]


def _ordinal(index: int) -> str:
    number = index + 1
    ending = "th" if 11 <= number <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
