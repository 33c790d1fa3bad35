"""Frames in, a judged table out each time it has settled into a new state. `Settling` says when."""

from dataclasses import replace
from typing import TYPE_CHECKING

import cv2
import numpy as np

from sockcheck.calibration.judging import examine_with_profile
from sockcheck.calibration.profile import Profile
from sockcheck.camera.capture import Frame, swapped
from sockcheck.camera.changes import hidden_spots, is_new, untouched
from sockcheck.camera.difference import Mask, grown, resized
from sockcheck.camera.settle import Finding, Need, Settling, State
from sockcheck.camera.table import Table, cells_of, filled, table_of, with_covered
from sockcheck.camera.things import things_since
from sockcheck.vision.doubt import Doubt
from sockcheck.vision.intake import Pixels, load
from sockcheck.vision.layout.spots import corners_of

if TYPE_CHECKING:
    from sockcheck.vision.known.socks import Known

# Seconds between looks: while things move it adds to the wait for a verdict, and while nothing does
# it only delays noticing that something has begun.
BUSY_INTERVAL = 0.1
IDLE_INTERVAL = 0.3
# Children cannot see the seats' lines, and may lay pairs this share of the long side beyond them.
OVERSTEP_SHARE = 0.12


class Watcher:
    """Watches one camera. Its methods are for one thread at a time, and any may read its attributes."""

    def __init__(self, name: str, profile: Profile | None = None) -> None:
        self.players: int | None = None
        """How many are playing, if that is known."""
        self.known: Known = ()
        self.profile, self._name = profile, name
        self.forget()

    def forget(self) -> None:
        """After a gap, or with another profile, nothing is compared with what was seen before."""
        self._settling: Settling | None = None
        self._size: tuple[int, ...] = ()
        self.latest: Table | None = None
        """The table as last judged, even if it was held back because of a hand."""
        self.told: Table | None = None
        """The table that was last given out."""
        self._bare: Table | None = None

    @property
    def interval(self) -> float:
        """Seconds until the next frame is wanted."""
        return IDLE_INTERVAL if (now := self._settling) and now.state is State.IDLE else BUSY_INTERVAL

    @property
    def moving(self) -> bool:
        return (now := self._settling) is not None and not now.state.still

    @property
    def flickering(self) -> bool:
        return (now := self._settling) is not None and now.flickering

    def look(self, frame: Frame, *, insist: bool = False) -> Table | None:
        """The table, if it has settled into a new state; with `insist`, as soon as no socks are covered."""
        settling = self._advance(frame)
        if (need := settling.need(insist=insist)) is not Need.NOTHING:
            pixels = swapped(settling.examine())
            if need is Need.JUDGING or self._has_changed(pixels, settling.moving):
                self._judge(settling, pixels, settling.moving, self.told)
        if (table := self.latest) is None or settling.state is State.MOVING:
            return None
        if (settling.release() and is_new(self.told, table)) or (insist and settling.is_current):
            self.told = table
            return table
        return None

    def check_now(self, frame: Frame) -> Table:
        """Judge the table afresh, whatever moves. Only socks under a hand are left unjudged."""
        settling = self._advance(frame)
        pixels = swapped(settling.examine() if settling.state.still else frame.pixels)
        self.told = self._judge(settling, pixels, np.zeros_like(settling.moving), None)
        settling.release(anyway=True)
        return self.told

    def _advance(self, frame: Frame) -> Settling:
        if self._settling is None or frame.pixels.shape != self._size:
            self.forget()
            self._settling, self._size = Settling(frame), frame.pixels.shape
        else:
            self._settling.look(frame)
        return self._settling

    def _has_changed(self, pixels: Pixels, moving: Mask) -> bool:
        if self.latest is None:
            return True
        changed = self.latest.differing_from(pixels)
        elsewhere = resized(~grown(moving, 1), changed.shape) & self._watched(self.latest, changed.shape)
        return bool((changed & elsewhere).any())

    def _judge(self, settling: Settling, pixels: Pixels, moving: Mask, told: Table | None) -> Table:
        # A service answers before the models load.
        from sockcheck.vision.verdict.conclusion import conclude

        photo = load(pixels, name=self._name)
        findings = examine_with_profile(
            photo, self.profile, whole_table=True, players=self.players, known=self.known
        )
        table = table_of(findings, pixels, self.profile, moving)
        table = with_covered(table, hidden_spots(told, table) if told else [])
        doubts = [Doubt("unsettled", tuple(sorted(table.covered)))] if table.covered else []
        if table.report.pairs and self._bare:
            doubts += [Doubt("missed", box=box) for box in things_since(self._bare, table)]
        elif table.clear and not table.report.pairs:
            self._bare = table
        findings = replace(findings, doubts=(*findings.doubts, *doubts))
        self.latest = replace(table, report=conclude(findings, untouched(told, table) if told else {}))
        settling.found(self._finding(table, moving.shape))
        return self.latest

    def _finding(self, table: Table, shape: tuple[int, ...]) -> Finding:
        report, heap = table.report, self.profile.heap if self.profile and table.seats else None
        things = [sock.outline for sock in report.socks] + [*map(corners_of, report.heaps + report.stacks)]
        # Searching goes on all over the heap area.
        socks = cells_of(things, report, shape) | filled([heap] if heap else [], shape)
        free = [sock.outline for sock in report.socks if sock.id not in table.covered]
        return Finding(
            self._watched(table, shape), socks, None if table.clear else cells_of(free, report, shape)
        )

    def _watched(self, table: Table, shape: tuple[int, ...]) -> Mask:
        """The seats with all between and just round them; with no seats to trust, the whole picture."""
        if not table.seats:
            return np.ones(shape[:2], bool)
        corners = np.array([corner for seat in table.seats for corner in seat], np.float32)
        return grown(
            filled([cv2.convexHull(corners)[:, 0].tolist()], shape), round(OVERSTEP_SHARE * max(shape))
        )
