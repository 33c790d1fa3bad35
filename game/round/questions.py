"""What a person must decide before a round is scored: only what could change a peg."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

from sockcheck.game.round.spread import NOTHING, Laid, Mistrust, Spread
from sockcheck.game.rules.scoring import Count, score_round
from sockcheck.game.rules.setup import Setup

QuestionKind = Literal["unsure_pair", "single", "short_grab", Mistrust]


@dataclass(frozen=True)
class Question:
    """A doubt about one player's socks. `pair` is the id of the pair or single in doubt."""

    kind: QuestionKind
    player: str
    pair: str | None = None


def open_questions(setup: Setup, grabber: str | None, spreads: Mapping[str, Spread]) -> tuple[Question, ...]:
    """The doubts whose answer could change a peg. Those that often settle the rest come first."""
    table = _Table(setup, grabber, {name: _widened(spreads.get(name, NOTHING)) for name in setup.names})
    questions = list(table.about_pictures())
    questions += table.about_grabber(grabber) if grabber is not None else []
    for name in setup.names:
        if name != grabber and table.sways_count(name):
            questions += [_ask(name, table.spreads[name], laid) for laid in table.spreads[name].doubts]
    questions = sorted(dict.fromkeys(questions), key=lambda it: it.kind not in get_args(Mistrust))
    if setup.scoring == "consolation":
        # If the grab turns out to be good, nobody else's pairs matter.
        questions.sort(key=lambda it: it.player != grabber)
    return tuple(questions)


def _widened(spread: Spread) -> Spread:
    """Whatever may or may not be this player's becomes a doubt, which could count or come to nothing."""
    if spread.confirmed:
        return replace(spread, laid=tuple(replace(it, disputed=False) for it in spread.laid), perhaps=())

    def as_doubt(laid: Laid) -> Laid:
        return replace(laid, seen="single" if laid.verdict in ("match", "single") else "stacked", ruling=None)

    own = (
        as_doubt(it) if it.disputed and it.ruling not in ("single", "ignored") else it for it in spread.laid
    )
    return replace(spread, laid=(*own, *map(as_doubt, spread.perhaps)))


def _ask(player: str, spread: Spread, laid: Laid) -> Question:
    if laid.disputed:
        return Question("grouping", player)
    if laid in spread.perhaps:
        return Question("missed_pair", player)
    return Question("unsure_pair" if laid.verdict == "unsure" else "single", player, laid.id)


def _could_be_odd(laid: Laid) -> bool:
    # A sock that plainly lies alone costs nothing; at most it hides its mate exactly.
    return laid.verdict != "single"


def _fewest_if_none_odd(spread: Spread) -> int:
    return spread.count.correct + sum(laid.verdict == "unsure" for laid in spread.doubts)


@dataclass(frozen=True)
class _Table:
    setup: Setup
    grabber: str | None
    spreads: Mapping[str, Spread]

    def about_pictures(self) -> Iterator[Question]:
        """Any number of pairs may hide behind a mistrusted picture, so it matters in any count."""
        counts = {name: spread.count for name, spread in self.spreads.items()}
        counting = score_round(self.setup, self.grabber, counts).count != "skipped"
        for name, spread in sorted(self.spreads.items(), key=lambda item: item[0] != self.grabber):
            if spread.in_question and (counting or name == self.grabber):
                yield Question(spread.in_question, name)

    def about_grabber(self, name: str) -> Iterator[Question]:
        spread, target = self.spreads[name], self.setup.player(name).target
        if spread.count.odd:
            return
        if spread.count.correct + len(spread.doubts) < target:
            if not spread.confirmed:
                yield Question("short_grab", name)
            return
        every_pair_counts = _fewest_if_none_odd(spread) < target or self.sways_count(name)
        for laid in spread.doubts:
            if every_pair_counts or _could_be_odd(laid):
                yield _ask(name, spread, laid)

    def sways_count(self, name: str) -> bool:
        """Whether it can matter how many of this player's doubts turn out to be correct pairs.

        It can exactly when the best rival can end within this player's range. So rather than try
        every combination of answers, bring each rival as near to that range as their doubts allow.
        """
        spread = self.spreads[name]
        fewest = _fewest_if_none_odd(spread) if name == self.grabber else spread.count.correct
        most = spread.count.correct + len(spread.doubts)
        if fewest == most:
            return False
        return any(
            self._pegs({**rivals, name: Count(fewest)}) != self._pegs({**rivals, name: Count(most)})
            for rivals in self._rivals_near(fewest)
        )

    def _rivals_near(self, pairs: int) -> Iterator[dict[str, Count]]:
        counts = {name: _nearest(spread, pairs) for name, spread in self.spreads.items()}
        if self.grabber is None:
            yield counts
            return
        spread, target = self.spreads[self.grabber], self.setup.player(self.grabber).target
        yield {**counts, self.grabber: _nearest(spread, max(pairs, target, _fewest_if_none_odd(spread)))}
        worst = Count(spread.count.correct, spread.count.odd + sum(map(_could_be_odd, spread.doubts)))
        yield {**counts, self.grabber: worst}

    def _pegs(self, counts: Mapping[str, Count]) -> Counter[str]:
        return score_round(self.setup, self.grabber, counts).pegs


def _nearest(spread: Spread, pairs: int) -> Count:
    firm = spread.count
    return Count(min(max(pairs, firm.correct), firm.correct + len(spread.doubts)), firm.odd)
