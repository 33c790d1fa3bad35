"""The referee's state in the words of a round: how far that is, and what it waits for."""

from typing import Literal

from sockcheck.game.state import Game
from sockcheck.game.table.referee import Referee

Stage = Literal["searching", "checking", "asking", "clearing"]
Waiting = Literal[
    "camera", "stillness", "light", "same_table", "clearing", "doubting",
    "hands", "answer", "count", "first", "owner"
]  # fmt: skip


def stage_of(referee: Referee, game: Game) -> Stage:
    if referee.duty == "checking":
        return "checking"
    if referee.duty or game.unsure_try:
        return "asking"
    return "searching" if referee.socks.cleared and game.phase != "finished" else "clearing"


def waiting_for(referee: Referee, game: Game, *, has_picture: bool) -> Waiting | None:
    """What keeps the camera from scoring. It is None while people search, and once the game is over."""
    sight, tries = referee.sight, referee.tries
    reasons: dict[Waiting | None, object] = {
        None: game.phase == "finished",
        "answer": game.unsure_try or game.open_round.stage == "held",
        "count": referee.duty == "aside",
        "owner" if tries.of_one_pair else "first": tries.tied,
        "camera": not has_picture,
        "same_table": referee.is_elsewhere,
        "hands": referee.duty == "checking" or (sight and not sight.clear and referee.looking),
        "light": sight and sight.poor,
        "stillness": referee.looking,
        "clearing": referee.state == "clearing",
        "doubting": referee.state == "doubting",
    }
    return next((reason for reason, holds in reasons.items() if holds), None)
