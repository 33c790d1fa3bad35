"""The referee for `sockcheck watch`, which has no game and only tells whether the socks are old."""

from dataclasses import replace

from sockcheck.game import moves
from sockcheck.game.fold import fold
from sockcheck.game.rules.setup import FEWEST_PLAYERS, Player, Setup
from sockcheck.game.table.referee import Begin, Input, Referee, Settled, step


class Onlooker:
    """It shows the referee a game of numbered players, in which each grab ends a round with no pegs."""

    def __init__(self) -> None:
        self._referee, self._game = Referee(), fold(moves.start(_numbered(FEWEST_PLAYERS)))
        self.tell(Begin())

    def tell(self, happening: Input = None) -> bool:
        """Whether the referee takes the socks for those of an earlier round."""
        game = self._game
        if isinstance(happening, Settled):
            players = max(len(game.setup.players), len(happening.sight.division.seats))
            game = replace(game, setup=_numbered(players))
        self._referee, log = step(self._referee, game, ("", len(game.rounds)), happening)
        self._game = fold(log, game)
        if self._referee.duty in ("holding", "aside"):
            self._game = fold(moves.score_counts(game, None, {}), game)
            self.tell()
            return False
        return self._referee.state in ("clearing", "doubting")


def _numbered(players: int) -> Setup:
    return Setup(tuple(Player(str(number)) for number in range(1, players + 1)))
