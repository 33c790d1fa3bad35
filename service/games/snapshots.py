"""Makes a game's snapshots. The imports within wait, as a service answers before the models load."""

from sockcheck.camera.table import Table
from sockcheck.game.state import Game
from sockcheck.service.games.album import Snapshot
from sockcheck.service.http.uploads import Upload
from sockcheck.service.known.drawer import Drawer
from sockcheck.service.photos.exports import PREVIEW_SIDE_PX, full_jpeg, preview_jpeg
from sockcheck.vision.intake import load
from sockcheck.vision.view.view import View

TABLE_PREVIEW_SIDE_PX = 2 * PREVIEW_SIDE_PX
"""A whole table is some twice as wide as one player's pairs."""


def snapshot_of(upload: Upload, drawer: Drawer, table_of: Game | None = None) -> Snapshot:
    """Of one player's pairs, or of the whole table of a game. Raises `PhotoError`."""
    from sockcheck.vision.known.socks import learnt
    from sockcheck.vision.pipeline import examine
    from sockcheck.vision.verdict.conclusion import conclude

    photo, players = upload.photo(), len(table_of.setup.players) if table_of else None
    preview = preview_jpeg(photo, TABLE_PREVIEW_SIDE_PX if players else PREVIEW_SIDE_PX)
    findings = examine(View(photo), whole_table=players is not None, players=players, known=drawer.known)
    socks = tuple(learnt(cutout, "") for cutout in findings.comparisons.cutouts)
    return Snapshot(conclude(findings), preview, upload.data, socks)


def table_snapshot(table: Table, photo_id: str) -> Snapshot:
    """Of what a camera has judged."""
    from sockcheck.vision.known.socks import learnt

    socks = tuple(learnt(cutout, "") for cutout in table.cutouts)
    return Snapshot(table.report, full_jpeg(load(table.pixels)), None, socks, photo_id)
