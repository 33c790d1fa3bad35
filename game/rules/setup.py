"""Who plays, and by which options. All of it is fixed when the game is created."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

from sockcheck.game.rules.errors import InvalidMove

Scoring = Literal["standard", "consolation", "open-count"]

FEWEST_PLAYERS = 2
MOST_PLAYERS = 6
PAIRS_TO_GRAB = 5
PEGS_TO_WIN = 3

_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
"""Hangul's fillers and the empty Braille cell, which count as letters and symbols yet show nothing."""


@dataclass(frozen=True)
class Player:
    """`target` is the pairs they need to grab. `age_rank` 1 is the oldest, so no birthday is stored."""

    name: str
    picture: str | None = None
    target: int = PAIRS_TO_GRAB
    age_rank: int | None = None
    matching_socks: bool = False
    foot_size: float | None = None


@dataclass(frozen=True)
class Setup:
    """The players and options. `starter` overrides the matching-socks rule for the first round."""

    players: tuple[Player, ...]
    scoring: Scoring = "standard"
    one_sock_less: bool = False
    starter: str | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """The players' names, in the order given."""
        return tuple(player.name for player in self.players)

    def player(self, name: str) -> Player:
        """The player of that name; refuses anyone else."""
        for player in self.players:
            if player.name == name:
                return player
        raise InvalidMove("unknown_player", f"Nobody called {name!r} plays in this game.")

    def check(self) -> None:
        """Refuses names that cannot be told apart, and a starter who does not play."""
        taken = set()
        for player in self.players:
            look = _look(player.name)
            if not look:
                raise InvalidMove("blank_name", "Every player needs a name.")
            if look in taken:
                raise InvalidMove("duplicate_name", f"Two players are called {player.name!r}.")
            taken.add(look)
        if self.starter is not None:
            self.player(self.starter)


def _look(name: str) -> str:
    """What a page shows of a name, whatever its spacing, control characters and encoding of accents."""
    shown = (" " if char.isspace() or char in _BLANK_LETTERS else char for char in name)
    text = "".join(char for char in shown if unicodedata.category(char) not in ("Cc", "Cf"))
    # Marks, such as variation selectors, need something to sit on.
    if all(unicodedata.category(char)[0] in "MZ" for char in text):
        return ""
    return " ".join(unicodedata.normalize("NFC", text).split())
