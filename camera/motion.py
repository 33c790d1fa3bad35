"""A record of where and when a camera's picture changed. It decides nothing."""

from collections import deque

import cv2
import numpy as np

from sockcheck.camera.capture import Frame
from sockcheck.camera.difference import Mask, Small, differing, grown, is_only_light, reduced, resized
from sockcheck.vision.intake import Pixels

# Cells along the long side. On a table of a metre a cell is 6 mm, half a child's finger.
CELLS = 160
# Cells around any motion that count as moving too, since only an arm's edges show as change.
MARGIN_CELLS = 2
# Frames averaged for a verdict, which halves the sensor's noise.
AVERAGED_FRAMES = 4
# Changes that are remembered as being of the light or not: more than five seconds hold.
KEPT_CHANGES = 100
# Frame times such as 0.1 do not add up exactly, and a clock's are a little uneven.
GRACE_SECONDS = 0.02


class Motion:
    """When each cell last changed, and the last few frames. They must all be of one size."""

    def __init__(self, first: Frame) -> None:
        self._looks = deque([(first, reduced(first.pixels, CELLS))], maxlen=AVERAGED_FRAMES)
        self.now = self.last_change = first.seconds
        # Nothing is known of the time before the first frame, so everything moved then.
        self.changed_at = np.full(self.newest.shape[:2], first.seconds)
        self._changes: deque[tuple[float, bool]] = deque(maxlen=KEPT_CHANGES)

    @property
    def newest(self) -> Small:
        return self._looks[-1][1]

    def add(self, frame: Frame, watched: Mask) -> None:
        before, self.now = self.newest, frame.seconds
        self._looks.append((frame, reduced(frame.pixels, CELLS)))
        self.compare(before, watched)

    def compare(self, earlier: Small, watched: Mask) -> None:
        """Notes the watched cells in which the newest frame differs from an earlier one as changed now."""
        if (changed := differing(self.newest, earlier) & watched).any():
            self.changed_at[changed] = self.last_change = self.now
            self._changes.append((self.now, is_only_light(self.newest, earlier, changed)))

    def changes_within(self, seconds: float) -> list[tuple[float, bool]]:
        """When the picture changed, and whether nothing moved then but the light."""
        return [change for change in self._changes if self.is_within(seconds, change[0])]

    def is_within(self, seconds: float, then: float) -> bool:
        return self.now - then < seconds - GRACE_SECONDS

    def moved_within(self, seconds: float) -> Mask:
        return grown(self.now - self.changed_at < seconds - GRACE_SECONDS, MARGIN_CELLS)

    def oldest_within(self, seconds: float) -> Small:
        return next(small for frame, small in self._looks if self.now - frame.seconds <= seconds)

    def mean_within(self, seconds: float, moving: Mask) -> Pixels:
        """BGR: the mean of the last frames, but the newest alone where it is `moving`."""
        recent = (frame.pixels for frame, _ in reversed(self._looks) if self.now - frame.seconds <= seconds)
        newest, *older = recent
        mean: cv2.typing.MatLike = newest
        for count, pixels in enumerate(older, 2):
            mean = cv2.addWeighted(mean, 1 - 1 / count, pixels, 1 / count, 0)
        if older and moving.any():
            cv2.copyTo(newest, resized(moving, newest.shape).view(np.uint8), mean)
        return np.asarray(mean, np.uint8)
