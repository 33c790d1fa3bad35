"""Moves made from a judged picture. All of it blocks on the disk and may be called from any thread."""

from collections.abc import Callable, Collection, Mapping, Sequence

from sockcheck.game import moves
from sockcheck.game.events import Event
from sockcheck.game.state import Game
from sockcheck.service.context import Service
from sockcheck.service.games.album import Snapshot
from sockcheck.service.games.library import Move
from sockcheck.service.games.spreads import seat_spread
from sockcheck.vision.report import Box


def with_snapshot(
    service: Service, game_id: str, snapshot: Snapshot, move: Callable[[Game, str], Sequence[Event]]
) -> Move:
    """A move that puts its picture in the album and is given its id. If refused, it leaves none there."""

    def keeping(game: Game) -> Sequence[Event]:
        photo_id = service.album.keep(game_id, snapshot)
        try:
            return move(game, photo_id)
        except Exception:
            service.album.forget(game_id, photo_id)
            raise

    return keeping


def end_round_by_camera(
    service: Service,
    game_id: str,
    snapshot: Snapshot,
    socks: Mapping[str, Collection[int]],
    grabber: str | None,
    round: int,
    stacks: Mapping[str, Collection[Box]] | None = None,
) -> Game:
    """Names the grabber, lays each player's `socks` (by id) and `stacks`, and scores or holds the round."""

    def move(game: Game, photo_id: str) -> Sequence[Event]:
        spreads = {
            name: seat_spread(snapshot.report, photo_id, ids, (stacks or {}).get(name, ()))
            for name, ids in socks.items()
        }
        return moves.end_round(game, grabber, spreads)

    service.games.change(game_id, with_snapshot(service, game_id, snapshot, move), round=round)
    return service.games.get(game_id).game


def decide_by_camera(
    service: Service, game_id: str, snapshot: Snapshot, player: str, socks: Collection[int], round: int
) -> Game:
    """Takes the pair among `socks` as that player's try in the decider."""

    def move(game: Game, photo_id: str) -> Sequence[Event]:
        return moves.decide_by_camera(game, player, seat_spread(snapshot.report, photo_id, socks, ()))

    service.games.change(game_id, with_snapshot(service, game_id, snapshot, move), round=round)
    return service.games.get(game_id).game
