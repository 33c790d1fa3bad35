"""Frames in, a judged table out each time it has settled into a new state. `Settling` says when."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import cv2
import numpy as np

from sockcheck.calibration.judging import examine_with_profile
from sockcheck.calibration.monster import find_monster
from sockcheck.calibration.profile import Profile
from sockcheck.camera.capture import Frame
from sockcheck.camera.changes import hidden_spots, is_new, untouched
from sockcheck.camera.difference import Mask, Small, differing, grown, reduced, resized
from sockcheck.camera.settle import Finding, Need, Settling, State
from sockcheck.camera.table import Table, cells_of, filled, table_of, with_covered
from sockcheck.vision.doubt import Doubt
from sockcheck.vision.intake import load
from sockcheck.vision.layout.spots import corners_of

if TYPE_CHECKING:
    from sockcheck.vision.known.socks import Known

# Seconds between looks: while things move it adds to the wait for a verdict, and while nothing does
# it only delays noticing that something has begun.
BUSY_INTERVAL = 0.1
IDLE_INTERVAL = 0.3
# Cells along the long side when telling socks apart: some 25 along a sock on a whole table.
DETAIL_CELLS = 480
# Children cannot see the seats' lines, and may lay pairs this share of the long side beyond them.
OVERSTEP_SHARE = 0.12


@dataclass(frozen=True)
class _Seen:
    """A table, and its picture reduced for comparing."""

    table: Table
    detail: Small


class Watcher:
    """Watches one camera. It keeps the tables last judged and last told, and is not thread-safe."""

    def __init__(self, name: str, profile: Profile | None = None) -> None:
        self.players: int | None = None
        """How many are playing, if that is known."""
        self.known: Known = ()
        self._name = name
        self._profile = profile
        self._settling: Settling | None = None
        self._size: tuple[int, ...] = ()
        self._judged: _Seen | None = None
        self._told: _Seen | None = None

    @property
    def interval(self) -> float:
        """Seconds until the next frame is wanted."""
        return IDLE_INTERVAL if self._settling and self._settling.state is State.IDLE else BUSY_INTERVAL

    @property
    def moving(self) -> bool:
        return self._settling is not None and not self._settling.state.still

    @property
    def flickering(self) -> bool:
        return self._settling is not None and self._settling.flickering

    @property
    def latest(self) -> Table | None:
        """The table as last judged, even if it was held back because of a hand."""
        return self._judged.table if self._judged else None

    def look(self, frame: Frame, *, insist: bool = False) -> Table | None:
        """The table, if it has settled into a new state; with `insist`, as soon as no socks are covered."""
        settling = self._advance(frame)
        if (need := settling.need(insist=insist)) is not Need.NOTHING:
            pixels = settling.examine()
            detail = reduced(pixels, DETAIL_CELLS)
            if need is Need.JUDGING or self._has_changed(detail, settling.moving):
                self._judge(settling, Frame(pixels, frame.seconds), detail, settling.moving)
        if self._judged is None or settling.state is State.MOVING:
            return None
        news = settling.release() and self._is_news(self._judged)
        return self._tell(self._judged) if news or (insist and settling.is_current) else None

    def check_now(self, frame: Frame) -> Table:
        """Judge the table afresh, whatever moves. Only socks under a hand are left unjudged."""
        settling, self._told = self._advance(frame), None
        if settling.state.still:
            frame = Frame(settling.examine(), frame.seconds)
        seen = self._judge(
            settling, frame, reduced(frame.pixels, DETAIL_CELLS), np.zeros_like(settling.moving)
        )
        settling.release(anyway=True)
        return self._tell(seen)

    def forget(self) -> None:
        """After a gap, nothing is compared with what was seen before."""
        self._settling = self._judged = self._told = None

    def _advance(self, frame: Frame) -> Settling:
        if self._settling is None or frame.pixels.shape != self._size:
            self.forget()
            self._settling, self._size = Settling(frame), frame.pixels.shape
        else:
            self._settling.look(frame)
        return self._settling

    def _has_changed(self, detail: Small, moving: Mask) -> bool:
        if self._judged is None:
            return True
        watched = self._watched(self._judged.table, detail.shape)
        elsewhere = resized(~grown(moving, 1), detail.shape) & watched
        return bool((differing(detail, self._judged.detail) & elsewhere).any())

    def _judge(self, settling: Settling, frame: Frame, detail: Small, moving: Mask) -> _Seen:
        # A service answers before the models load.
        from sockcheck.vision.verdict.conclusion import conclude

        pixels, told = frame.rgb(), self._told
        findings = examine_with_profile(
            load(pixels, name=self._name),
            self._profile,
            whole_table=True,
            players=self.players,
            known=self.known,
        )
        table = table_of(
            findings.sketch(), pixels, frame.seconds, self._profile, find_monster(pixels), moving
        )
        table = with_covered(table, hidden_spots(told.table, table) if told else [])
        if table.covered:
            findings = replace(
                findings, doubts=(*findings.doubts, Doubt("unsettled", tuple(sorted(table.covered))))
            )
        earlier = untouched(told.table, table, differing(detail, told.detail)) if told else {}
        table = replace(table, report=conclude(findings, earlier), cutouts=findings.comparisons.cutouts)
        self._judged = seen = _Seen(table, detail)
        settling.found(self._finding(table, moving.shape))
        return seen

    def _finding(self, table: Table, shape: tuple[int, ...]) -> Finding:
        report, heap = table.report, self._profile.heap if self._profile and table.seats else None
        things = [sock.outline for sock in report.socks] + [*map(corners_of, report.heaps + report.stacks)]
        # Searching goes on all over the heap area.
        socks = cells_of(things, report, shape) | filled([heap] if heap else [], shape)
        free = [sock.outline for sock in report.socks if sock.id not in table.covered]
        return Finding(
            self._watched(table, shape), socks, None if table.clear else cells_of(free, report, shape)
        )

    def _is_news(self, judged: _Seen) -> bool:
        if self._told is None:
            table = judged.table
            return table.clear or any(table.covered.isdisjoint(pair.socks) for pair in table.report.pairs)
        return is_new(self._told.table, judged.table, differing(judged.detail, self._told.detail))

    def _tell(self, judged: _Seen) -> Table:
        self._told = judged
        return judged.table

    def _watched(self, table: Table, shape: tuple[int, ...]) -> Mask:
        """The seats with all between and just round them; with no seats to trust, the whole picture."""
        if not table.seats:
            return np.ones(shape[:2], bool)
        corners = np.array([corner for seat in table.seats for corner in seat], np.float32)
        return grown(
            filled([cv2.convexHull(corners)[:, 0].tolist()], shape), round(OVERSTEP_SHARE * max(shape))
        )
