"""The one state machine that decides when the table is examined, and when what was found is let out.

Its inputs are `look`, `examine`, `found` and `release`.
"""

import math
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from sockcheck.camera.capture import Frame
from sockcheck.camera.difference import Mask, grown
from sockcheck.camera.motion import MARGIN_CELLS, Motion
from sockcheck.vision.intake import Pixels

# Longer than the turn of an arm between heap and seat, and short enough to feel immediate.
STILL_SECONDS = 0.6
# How long a seat must be still while other socks, or the heap, are being handled...
PATIENCE_SECONDS = 2.5
# ... and while arms are all over the table. A child who is searching lays or checks a pair more often.
LONG_PATIENCE_SECONDS = 6.0
# Shares of the picture that one fidgeting arm sweeps, and that one or two busy ones do.
FIDGET_SHARE = 0.12
RESTLESS_SHARE = 0.25
# While an arm fidgets, the table is examined no more often than this many seconds.
RETRY_SECONDS = 1.0
# How often a table that seems still is compared with how it was examined, to catch what creeps.
CREEP_SECONDS = 2.0
# A lamp flickers if the light changed in all but one of so many seconds, and made this share of all changes.
FLICKER_SECONDS, FLICKER_SHARE = 5, 0.7


class State(Enum):
    MOVING = auto()
    """Nothing is examined."""
    RESTLESS = auto()
    """Socks are being handled, but for long enough in one place that the rest can be examined."""
    FIDGETING = auto()
    """A little moves, clear of all socks."""
    SETTLED = auto()
    """Still, and not examined since."""
    HOLDING = auto()
    """Still and examined, but what was found is held back, as a hand lies on some socks."""
    IDLE = auto()
    """Still, with nothing left to do."""

    @property
    def still(self) -> bool:
        return self in (State.SETTLED, State.HOLDING, State.IDLE)


class Need(Enum):
    NOTHING = auto()
    COMPARING = auto()
    """Examine the table, and judge it if it differs from the one last judged."""
    JUDGING = auto()


@dataclass(frozen=True)
class Finding:
    """What judging the table showed, as cells."""

    watched: Mask
    """Motion elsewhere, such as on the floor beside the table, is ignored."""
    socks: Mask
    """Where socks and the heap lie."""
    free: Mask | None = None
    """If a hand or motion covers some socks, the others."""


class Settling:
    """It serves frames of one size, and knows of socks only what `found` tells it."""

    def __init__(self, first: Frame) -> None:
        self._motion = motion = Motion(first)
        everywhere = np.ones(motion.changed_at.shape, bool)
        self._in_motion_as: State | None = State.MOVING
        self.moving = everywhere
        self._finding, self._found_at, self._held = Finding(everywhere, ~everywhere), -math.inf, False
        self._examined, self._examined_at = motion.newest, np.full(everywhere.shape, -math.inf)
        self._last_examined = self._creep_checked = -math.inf
        self._slight_since = math.inf
        self.flickering = False
        """Whether it is the light, and no arm, that keeps the table from settling."""

    @property
    def state(self) -> State:
        at_rest = State.SETTLED if self._unexamined.any() else State.HOLDING if self._held else State.IDLE
        return self._in_motion_as or at_rest

    def look(self, frame: Frame) -> State:
        motion, watched = self._motion, self._finding.watched
        motion.add(frame, watched)
        if self._is_still and self._unexamined.any():
            # A slow arm changes too little from one look to the next.
            motion.compare(motion.oldest_within(STILL_SECONDS), watched)
        elif self._is_still and motion.now - self._creep_checked >= CREEP_SECONDS:
            self._creep_checked = motion.now
            motion.compare(self._examined, watched)
        if self._is_still:
            self._slight_since, self._in_motion_as, self.moving = math.inf, None, np.zeros_like(watched)
        else:
            self._in_motion_as, self.moving = self._in_motion()
        self.flickering = self._is_flicker()
        return self.state

    def need(self, *, insist: bool = False) -> Need:
        """What the newest frame calls for. With `insist`, someone waits to score the table as it lies."""
        since = self._motion.now - self._last_examined
        match self.state:
            case State.SETTLED:
                due = True
            case State.FIDGETING:
                due = since >= RETRY_SECONDS
            case State.RESTLESS:
                # Hands that have just left must not find the models busy with half a table.
                due = since >= PATIENCE_SECONDS and self._is_moving_now
            case _:
                due = False
        # A pair may have been laid within the motion, so an old judgment will not do for scoring.
        if due and insist and not self.state.still:
            return Need.JUDGING
        if not due or not (self._unexamined & ~self.moving).any():
            return Need.NOTHING
        # Socks can come clear with no cell changed, when the motion beside them ends.
        came_clear = self._finding.free is not None and not (self.moving & self._finding.socks).any()
        return Need.JUDGING if came_clear else Need.COMPARING

    def examine(self) -> Pixels:
        """The table to judge, BGR: the mean of the last frames where it is still, else the newest."""
        motion = self._motion
        self._examined = motion.newest
        self._examined_at[~self.moving] = self._last_examined = self._creep_checked = motion.now
        return motion.mean_within(STILL_SECONDS, self.moving)

    def found(self, finding: Finding) -> None:
        """Takes what was made of the newest frame, and holds it until `release`."""
        self._finding, self._found_at, self._held = finding, self._motion.now, True

    def release(self, *, anyway: bool = False) -> bool:
        """Lets the finding out, once: when nothing is covered, or the rest has been left alone for long."""
        released = self._held and (anyway or self._finding.free is None or self._waited(self._finding.free))
        self._held = self._held and not released
        return released

    @property
    def is_current(self) -> bool:
        """Whether the finding shows every sock as it lies now."""
        return self._finding.free is None and (self.state.still or self._found_at == self._motion.now)

    @property
    def _is_still(self) -> bool:
        return not self._motion.is_within(STILL_SECONDS, self._motion.last_change)

    @property
    def _is_moving_now(self) -> bool:
        return self._motion.last_change == self._motion.now

    @property
    def _unexamined(self) -> Mask:
        return self._motion.changed_at > self._examined_at

    def _in_motion(self) -> tuple[State, Mask]:
        motion = self._motion
        moving = motion.moved_within(STILL_SECONDS)
        if moving.mean() <= FIDGET_SHARE and not (moving & self._finding.socks).any():
            self._slight_since = min(self._slight_since, motion.now)
            return State.MOVING if self._is_dying_down(moving) else State.FIDGETING, moving
        self._slight_since = math.inf
        if (lately := motion.moved_within(PATIENCE_SECONDS)).mean() <= RESTLESS_SHARE:
            return State.RESTLESS, lately
        if not (lately := motion.moved_within(LONG_PATIENCE_SECONDS)).all():
            return State.RESTLESS, lately
        return State.MOVING, moving

    def _is_flicker(self) -> bool:
        changes = self._motion.changes_within(FLICKER_SECONDS)
        of_light = [self._motion.now - seconds for seconds, is_light in changes if is_light]
        is_lasting = len(set(map(int, of_light))) >= FLICKER_SECONDS - 1
        return is_lasting and len(of_light) >= FLICKER_SHARE * len(changes)

    def _is_dying_down(self, moving: Mask) -> bool:
        """Whether an arm has just left part of `moving`. Judging now would miss the socks that it laid."""
        latest = grown(self._motion.moved_within(STILL_SECONDS / 2), MARGIN_CELLS)
        # An arm that wanders always leaves a trail, and is waited for only once.
        fresh = self._motion.is_within(STILL_SECONDS, self._slight_since)
        return not latest.any() or (fresh and bool((moving & ~latest).any()))

    def _waited(self, free: Mask) -> bool:
        if not (since := self._motion.now - self._found_at):
            return self.state is State.RESTLESS
        # If nothing moves just now, the hands may have left, and then the whole table is about to be judged.
        leaving = not self.state.still and not self._is_moving_now
        return since >= PATIENCE_SECONDS and not leaving and not (free & self.moving).any()
