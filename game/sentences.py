"""Rounds and questions in plain English. Other languages are built from the same structured reasons."""

from collections.abc import Sequence

from sockcheck.game.questions import Question
from sockcheck.game.scoring import Count
from sockcheck.game.setup import Setup
from sockcheck.game.state import ScoredRound


def round_sentence(setup: Setup, scored: ScoredRound) -> str:
    """Who got a peg, and why."""
    return " ".join(filter(None, (_grab(setup, scored), _count(scored))))


def question_sentence(setup: Setup, question: Question) -> str:
    """The question, as it would be put to the table."""
    name = question.player
    return {
        "unsure_pair": f"The camera is unsure of a pair in front of {name}. Do the two socks match?",
        "single": f"A sock lies alone in front of {name}. Is it one sock, or two on top of each other?",
        "short_grab": f"{name} seems to have fewer than {_pairs(setup.player(name).target)}. Is that right?",
        "empty_photo": f"The photo shows no pair. Has {name} really none?",
        "poor_photo": f"The picture is hard to make out. Were all the pairs in front of {name} found?",
        "missed_pair": f"A pair may have been missed. Were all the pairs in front of {name} found?",
        "whole_table": f"The photo seems to show the whole table. Did {name} lay all these pairs?",
        "grouping": "The camera is unsure whose pairs are whose. Has each player got their own?",
    }[question.kind]


def _grab(setup: Setup, scored: ScoredRound) -> str:
    name = scored.grabber
    if name is None:
        return "Nobody grabbed the monster."
    count = scored.counts.get(name, Count())
    if scored.outcome.grab == "good":
        return f"{name} grabbed the monster with {_pairs(count.correct, 'correct')} and takes a peg."
    if scored.outcome.grab == "odd":
        return f"{name} grabbed the monster with {_pairs(count.odd, 'odd')} and takes no peg."
    needed = _pairs(setup.player(name).target, "correct")
    return f"{name} grabbed the monster with {count.correct} of the {needed} needed and takes no peg."


def _count(scored: ScoredRound) -> str:
    if scored.outcome.count == "skipped":
        return ""
    if scored.outcome.count == "zero":
        who = "Nobody" if scored.grabber is None else "Nobody else"
        return f"{who} has a correct pair, so there is no peg for the count."
    awards = [award for award in scored.outcome.awards if award.reason == "count"]
    names, best = [award.player for award in awards], _pairs(awards[0].pairs, "correct")
    if len(names) > 1:
        return f"{_listed(names)} tie in the count with {best} and take a peg each."
    peg = "a second peg" if names[0] == scored.grabber else "a peg"
    return f"{names[0]} wins the count with {best} and takes {peg}."


def _pairs(number: int, kind: str = "") -> str:
    return " ".join(filter(None, (str(number), kind, "pair" if number == 1 else "pairs")))


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"
