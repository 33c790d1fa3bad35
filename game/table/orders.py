"""What the camera's referee can order, and the moves that carry it out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sockcheck.game import moves
from sockcheck.game.events import Event
from sockcheck.game.fold import fold
from sockcheck.game.round.owners import Division
from sockcheck.game.state import Game
from sockcheck.game.table.tries import Try


@dataclass(frozen=True)
class Name:
    """Name the grabber; with `anew`, in an emptied round."""

    grabber: str | None
    anew: bool = False


@dataclass(frozen=True)
class Count:
    """Take everyone's pairs from the newest picture, and score or hold the round."""

    grabber: str | None


Order = Name | Count | Try


def carry_out(
    game: Game, orders: Sequence[Order], division: Division | None, photo: str | None
) -> list[Event]:
    """All the orders of a step, as one move. Only a `Name` needs no picture."""
    log: list[Event] = []
    for order in orders:
        now = fold(log, game)
        if isinstance(order, Name):
            log += moves.clear_round(now) if order.anew else []
            log += moves.grab(now, order.grabber)
            continue
        assert division is not None, "only a picture is counted or tried"
        if isinstance(order, Count):
            # The camera's count takes the place of a photo of the table.
            log += moves.clear_round(now) if now.open_round.overview else []
            spreads = {name: division.spread_of(name, photo) for name in game.setup.names}
            log += moves.end_round(fold(log, game), order.grabber, spreads)
        else:
            spread = division.picture.spread("camera", photo, [pair.laid for pair in order.pairs])
            spread = replace(spread, mistrust="grouping" if order.unwatched else None)
            log += moves.decide_by_camera(now, order.player, spread)
    return log
