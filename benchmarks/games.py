"""Plays generated whole games from photos, and counts the true rounds and the questions to the table.

python -m benchmarks.games [--games 10] [--decks KIND...] [--mishaps] [--seed 1000] [--textures DIR]

Each player's pairs are photographed and judged, and the rules score the round. The table answers
truthfully, but only when asked: it never corrects a verdict of its own accord.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.accuracy_tally import identify
from benchmarks.seeds import FIRST_UNSEEN_SEED
from sockcheck import verify
from sockcheck.game import moves
from sockcheck.game.events import Event
from sockcheck.game.fold import fold
from sockcheck.game.round.picture import own_spread
from sockcheck.game.round.spread import Spread, typed_spread
from sockcheck.game.rules.errors import InvalidMove
from sockcheck.game.rules.scoring import Count, score_round
from sockcheck.game.rules.setup import FEWEST_PLAYERS, MOST_PLAYERS, PAIRS_TO_GRAB, Player, Setup
from sockcheck.game.state import Game
from sockcheck.service.games.pictures import picture_of
from training.deck_pictures import sock_pictures
from training.living_room import MISHAPS, Mishap, room_with
from training.scenes.lookalike import CHANGES
from training.scenes.noise import Array, Rng, pick
from training.scenes.photos import LaidPair, Shot, new_pair, shot_of
from training.scenes.sprite import cut_out
from training.stock import textures_kept_aside

DECKS = ("tiles", "fabric", "printed")
ODD_SHARE = 0.1
"""Of all pairs laid. Four grabs in ten then fail, so both sides of the grabber's check are tried."""
PACE = 0.65
"""The chance that a player who did not grab has laid each of four pairs."""
SOCK_PIXELS = (160, 260)
"""A sock's length, in a photo of one seat that a messenger has reduced."""

Deal = Callable[[bool], LaidPair]
"""Gives an odd pair, or a matching one."""


def dealer(rng: Rng, deck: str, seed: int, length: float) -> Deal:
    """An odd pair differs in one detail; in the printed deck, which is the hard one, they are near twins."""
    if deck != "printed":
        return lambda odd: new_pair(rng, deck == "fabric", length, pick(rng, CHANGES) if odd else None)
    socks = [cut_out(picture) for picture in sock_pictures(seed, "hard", round(length))]

    def deal(odd: bool) -> LaidPair:
        design = int(rng.integers(len(socks)))
        other = design ^ pick(rng, (1, 2, 4)) if odd else design
        return LaidPair((socks[design], socks[other]), "twin" if odd else None)

    return deal


@dataclass(frozen=True)
class Seat:
    """One player's photo and what the camera made of it. `truths` has the pairs that were grouped as laid."""

    shot: Shot
    spread: Spread
    truths: Mapping[str, bool]

    @property
    def count(self) -> Count:
        """What really lies there."""
        odd = sum(pair.change is not None for pair in self.shot.pairs)
        return Count(len(self.shot.pairs) - odd, odd)


def judged(shot: Shot, known: Path | None = None) -> Seat:
    report = verify(shot.picture, known=known)
    spread, laid_as = own_spread(picture_of(report)), identify(np.array(shot.boxes), report)
    truths = {
        laid.id: pair.change is None
        for laid in spread.laid
        for index, pair in enumerate(shot.pairs)
        if {laid_as.get(sock) for sock in laid.socks} == {2 * index, 2 * index + 1}
    }
    return Seat(shot, spread, truths)


def spoilt_shot(
    rng: Rng, mishap: Mishap, pairs: Sequence[LaidPair], length: float, textures: Sequence[Array]
) -> Shot:
    """A photo of tiles with that mishap."""
    laid = [(pair.sprites, pair.change) for pair in pairs]
    truth = room_with(rng, mishap, laid, [length] * len(pairs), False, textures)
    return Shot(truth.picture, pairs, [tuple(box) for box in truth.boxes.round().astype(int)])


def play_round(game: Game, grabber: str, seats: Mapping[str, Seat], tally: Counter[str]) -> Game:
    game = fold(moves.end_round(game, grabber, {name: seat.spread for name, seat in seats.items()}), game)
    while game.questions:
        question = game.questions[0]
        seat = seats[question.player]
        tally.update(["questions", question.kind])
        if question.pair is not None and question.pair in seat.truths:
            answer = moves.rule_pair(game, question.pair, "match" if seat.truths[question.pair] else "odd")
        else:
            # The count as a whole is in doubt, so the table types this player's count.
            tally["typed"] += 1
            answer = moves.lay(game, {question.player: typed_spread(seat.count)})
        game = fold(answer, game)
    return game


def play_try(game: Game, player: str, seat: Seat, tally: Counter[str]) -> Game:
    match = seat.count.correct > 0
    try:
        log: list[Event] = moves.decide_by_camera(game, player, seat.spread)
    except InvalidMove:
        log = []
    if not log or fold(log, game).unsure_try:
        tally["tries asked"] += 1
        log += moves.decide(fold(log, game), player, match)
    game = fold(log, game)
    tally.update({"tries": 1, "true tries": int((game.winner == player) == match)})
    return game


def play_game(
    deck: str, seed: int, textures: Sequence[Array], failures: Path | None = None, *, mishaps: bool = False
) -> Counter[str]:
    """With `mishaps`, every photo has one of those of a living room."""
    rng = np.random.default_rng([seed, DECKS.index(deck)])
    length = rng.uniform(*SOCK_PIXELS)
    deal = dealer(rng, deck, seed, length)

    def lay(pairs: int) -> Seat:
        dealt = [deal(rng.random() < ODD_SHARE) for _ in range(pairs)]
        if mishaps:
            return judged(spoilt_shot(rng, pick(rng, MISHAPS[1:]), dealt, length, textures))
        return judged(shot_of(rng, dealt, length, textures))

    # Every size of table in turn, so that a few games cover them all.
    names = "ABCDEF"[: FEWEST_PLAYERS + seed % (MOST_PLAYERS - FEWEST_PLAYERS + 1)]
    game, tally = fold(moves.start(Setup(tuple(map(Player, names))))), Counter[str](games=1)
    while game.phase == "playing":
        grabber = pick(rng, names)
        laid = {name: int(rng.binomial(PAIRS_TO_GRAB - 1, PACE)) for name in names} | {grabber: PAIRS_TO_GRAB}
        seats = {name: lay(pairs) for name, pairs in laid.items() if pairs}
        game = play_round(game, grabber, seats, tally)
        truth = score_round(game.setup, grabber, {name: seat.count for name, seat in seats.items()})
        true = game.rounds[-1].outcome.pegs == truth.pegs
        tally.update({"rounds": 1, "true rounds": int(true), "photos": len(seats)})
        for name, seat in seats.items():
            if failures and not true and (counted := game.rounds[-1].counts[name]) != seat.count:
                file = failures / f"{deck}-{seed}-{len(game.rounds)}{name}.png"
                Image.fromarray(seat.shot.picture).save(file)
                print(f"  {file.name}: {seat.count} was taken for {counted}")
    while game.phase == "decider":
        game = play_try(game, pick(rng, game.finalists), lay(1), tally)
    return tally


def show(name: str, tally: Counter[str]) -> None:
    rounds = tally["rounds"]
    print(
        f"{name}: {tally['true rounds']} of {rounds} rounds give the true pegs"
        f" ({tally['true rounds'] / rounds:.1%}), with {tally['questions'] / rounds:.2f} questions a round\n"
        f"  {tally['games']} games, {tally['photos']} photos; asked about {tally['unsure_pair']} unsure"
        f" pairs, {tally['single']} singles and {tally['short_grab']} short grabs;"
        f" {tally['typed']} answers were a typed count\n"
        f"  deciders: {tally['true tries']} of {tally['tries']} tries true, {tally['tries asked']} asked",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=10, help="games with each kind of deck")
    parser.add_argument("--decks", nargs="+", choices=DECKS, default=DECKS, help="the kinds of deck")
    parser.add_argument("--mishaps", action="store_true", help="spoil every photo; for tiles and printed")
    parser.add_argument("--seed", type=int, default=FIRST_UNSEEN_SEED, help="the first game")
    parser.add_argument("--textures", type=Path, help="photos of surfaces; the held-back ones are used")
    parser.add_argument("--failures", type=Path, help="a folder for the miscounted photos of wrong rounds")
    asked = parser.parse_args()
    if asked.games < 1:
        parser.error("--games must be at least 1")
    textures = textures_kept_aside(asked.textures)
    if asked.failures:
        asked.failures.mkdir(parents=True, exist_ok=True)
    total, seeds = Counter[str](), range(asked.seed, asked.seed + asked.games)
    for deck in asked.decks:
        tally = sum(
            (play_game(deck, seed, textures, asked.failures, mishaps=asked.mishaps) for seed in seeds),
            Counter[str](),
        )
        show(deck, tally)
        total += tally
    show("all", total)


if __name__ == "__main__":
    main()
