"""Judges a photo for a game."""

from sockcheck.game.state import Game
from sockcheck.service.games.album import Snapshot
from sockcheck.service.http.uploads import Upload
from sockcheck.service.known.drawer import Drawer
from sockcheck.service.photos.exports import PREVIEW_SIDE_PX, preview_jpeg
from sockcheck.service.photos.queue import judge_photo

TABLE_PREVIEW_SIDE_PX = 2 * PREVIEW_SIDE_PX
"""A whole table is some twice as wide as one player's pairs."""


def snapshot_of(upload: Upload, drawer: Drawer, table_of: Game | None = None) -> Snapshot:
    """Of one player's pairs, or of the whole table of a game. Raises `PhotoError`."""
    photo, players = upload.photo(), len(table_of.setup.players) if table_of else None
    preview = preview_jpeg(photo, TABLE_PREVIEW_SIDE_PX if players else PREVIEW_SIDE_PX)
    return Snapshot(judge_photo(photo, drawer, players=players), preview, upload.data)
