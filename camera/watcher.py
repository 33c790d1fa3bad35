"""Frames in, a judged table out each time it has settled into a new state."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from sockcheck.calibration.judging import judge_with_profile
from sockcheck.calibration.monster import find_monster
from sockcheck.calibration.profile import Profile
from sockcheck.camera.changes import hidden_spots, is_new, with_kept_verdicts
from sockcheck.camera.difference import Mask, Small, differing, grown, reduced
from sockcheck.camera.settle import PATIENCE_SECONDS, Calm, Rest, SettleDetector
from sockcheck.camera.sources import Frame
from sockcheck.camera.table import Table, cells_of, divide, with_covered
from sockcheck.vision.intake import Pixels, load
from sockcheck.vision.layout.spots import corners_of

# Seconds between looks: while things move it adds to the wait for a verdict, and while nothing does
# it only delays noticing that something has begun.
BUSY_INTERVAL = 0.1
IDLE_INTERVAL = 0.3
# While an arm fidgets, the models run no more often than this many seconds.
RETRY_SECONDS = 1.0
# Cells along the long side when telling socks apart: some 25 along a sock on a whole table.
DETAIL_CELLS = 480


@dataclass(frozen=True)
class _Seen:
    """A table, and its picture reduced for comparing."""

    table: Table
    detail: Small


class Watcher:
    """Watches one camera. It is not thread-safe."""

    def __init__(self, name: str, profile: Profile | None = None) -> None:
        self._name = name
        self._profile = profile
        self._detector: SettleDetector | None = None
        self._size: tuple[int, ...] = ()
        self._rest: Rest | None = None
        self._judged: _Seen | None = None
        self._told: _Seen | None = None
        self._waiting = False
        self._examined_at = -math.inf

    @property
    def interval(self) -> float:
        """Seconds until the next frame is wanted."""
        idle = self._rest is not None and self._rest.calm is Calm.STILL and not self._waiting
        return IDLE_INTERVAL if idle else BUSY_INTERVAL

    @property
    def moving(self) -> bool:
        return self._rest is not None and self._rest.calm is not Calm.STILL

    @property
    def latest(self) -> Table | None:
        """The table as last judged, even if it was held back because of a hand."""
        return self._judged.table if self._judged else None

    def look(self, frame: Frame, *, insist: bool = False) -> Table | None:
        """The table, if it has settled into a new state; with `insist`, as soon as no socks are covered."""
        detector, rest = self._advance(frame)
        if rest.calm is Calm.MOVING:
            return None
        still = rest.calm is Calm.STILL
        # A pair may have been laid within the motion, so an old judgment will not do for scoring.
        again = (insist and not still) or self._came_clear(detector, rest)
        if self._is_due(detector, rest) and (again or detector.has_news(rest)):
            self._examine(detector, rest, force=again)
        judged = self._judged
        if judged is None:
            return None
        if insist and judged.table.clear and (still or judged.table.seconds == frame.seconds):
            return self._tell(judged)
        if self._waiting and (judged.table.clear or self._waited_enough(judged.table, detector, rest)):
            self._waiting = False
            if self._is_news(judged):
                return self._tell(judged)
        return None

    def check_now(self, frame: Frame) -> Table:
        """Judge the table afresh, whatever moves. Only socks under a hand are left unjudged."""
        detector, rest = self._advance(frame)
        pixels = detector.examine(rest) if rest.calm is Calm.STILL else frame.pixels
        self._told = None
        nothing = np.zeros_like(rest.moving)
        return self._tell(self._judge(detector, pixels, reduced(pixels, DETAIL_CELLS), nothing))

    def _advance(self, frame: Frame) -> tuple[SettleDetector, Rest]:
        if self._detector is None or frame.pixels.shape != self._size:
            self._detector, self._size = SettleDetector(frame), frame.pixels.shape
            self._judged, self._told, self._waiting = None, None, False
            self._rest = Rest(Calm.MOVING, np.ones(self._detector.shape, bool))
            self._detector.watched = self._area(self._detector.shape, heap=True)
        else:
            self._rest = self._detector.look(frame)
        return self._detector, self._rest

    def _is_due(self, detector: SettleDetector, rest: Rest) -> bool:
        since = detector.now - self._examined_at
        if rest.calm is Calm.RESTLESS:
            # Hands that have just left must not find the models busy with half a table.
            return since >= PATIENCE_SECONDS and detector.is_moving_now
        return rest.calm is Calm.STILL or since >= RETRY_SECONDS

    def _waited_enough(self, table: Table, detector: SettleDetector, rest: Rest) -> bool:
        """Whether to stop waiting for the covered places, the others having been left alone for long."""
        if table.seconds == detector.now:
            return rest.calm is Calm.RESTLESS
        if detector.now - table.seconds < PATIENCE_SECONDS:
            return False
        if rest.calm is not Calm.STILL and not detector.is_moving_now:
            # The hands may have just left, and then the whole table is about to be judged.
            return False
        covered = table.covered_socks()
        free = [sock.outline for sock in table.report.socks if sock.id not in covered]
        return not (cells_of(free, table.report, rest.moving.shape) & rest.moving).any()

    def _came_clear(self, detector: SettleDetector, rest: Rest) -> bool:
        """Whether the motion that kept socks from being judged has ended, even with no cell changed."""
        covered = self._judged is not None and not self._judged.table.clear
        return covered and detector.has_news(rest) and not (rest.moving & detector.socks).any()

    def _examine(self, detector: SettleDetector, rest: Rest, *, force: bool) -> None:
        self._examined_at = detector.now
        pixels = detector.examine(rest)
        detail = reduced(pixels, DETAIL_CELLS)
        if self._judged and not force:
            elsewhere = _resized(~grown(rest.moving, 1), detail.shape) & self._area(detail.shape, heap=False)
            if not (differing(detail, self._judged.detail) & elsewhere).any():
                return
        self._judge(detector, pixels, detail, rest.moving)

    def _judge(self, detector: SettleDetector, bgr: Pixels, detail: Small, moving: Mask) -> _Seen:
        from sockcheck.vision.pipeline import judge_photo  # A service answers before the models load.

        pixels = Frame(bgr, detector.now).rgb()
        photo = load(pixels, name=self._name)
        if self._profile:
            report = judge_with_profile(photo, self._profile, whole_table=True)
        else:
            report = judge_photo(photo, whole_table=True)
        table = divide(report, pixels, detector.now, self._profile, find_monster(pixels), moving)
        hidden = hidden_spots(self._told.table, table) if self._told else []
        self._judged = seen = _Seen(with_covered(table, hidden), detail)
        self._waiting = True
        things = [sock.outline for sock in report.socks] + [*map(corners_of, report.heaps + report.stacks)]
        detector.socks = cells_of(things, report, detector.shape)
        detector.watched = self._area(detector.shape, heap=True)
        if table.seated:
            # Searching goes on in the heap area, where the pipeline was told not to look.
            detector.socks |= detector.watched & ~self._area(detector.shape, heap=False)
        return seen

    def _is_news(self, judged: _Seen) -> bool:
        if self._told is None:
            return judged.table.clear or any(p.pairs and not p.covered for p in judged.table.places)
        return is_new(self._told.table, judged.table, differing(judged.detail, self._told.detail))

    def _tell(self, judged: _Seen) -> Table:
        table = judged.table
        if self._told is judged:
            return table
        if self._told is not None:
            table = with_kept_verdicts(self._told.table, table, differing(judged.detail, self._told.detail))
        self._judged = self._told = _Seen(table, judged.detail)
        self._waiting = False
        return table

    def _area(self, shape: tuple[int, ...], *, heap: bool) -> Mask:
        """The seats, with or without the heap area; with no seats to trust, the whole picture."""
        profile = self._profile
        if profile is None or not profile.seats or not (self._judged and self._judged.table.seated):
            return np.ones(shape[:2], bool)
        area = np.zeros(shape[:2], np.uint8)
        for polygon in (*profile.seats, *([profile.heap] if heap and profile.heap else [])):
            cv2.fillPoly(area, [(np.array(polygon) * shape[1::-1]).round().astype(np.int32)], 1)
        return area > 0


def _resized(mask: Mask, shape: tuple[int, ...]) -> Mask:
    return cv2.resize(mask.view(np.uint8), shape[1::-1], interpolation=cv2.INTER_NEAREST) > 0
