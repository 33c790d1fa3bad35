"""The one check, for every source of live frames, that its picture has not frozen."""

import time

import numpy as np

from sockcheck.vision.intake import Pixels

# A sensor's noise makes every frame differ, but H.264 can repeat a still picture between key frames,
# which come every few seconds.
FROZEN_SECONDS = 8.0
# A sensor's noise changes at least this share of the pixels, and nearly all of them by at most these levels.
NOISY_SHARE, NOISE_LEVELS = 0.1, 40
# So many such frames in a row are noise, and no change in the light.
NOISY_FRAMES = 3


class Freezing:
    """Compares each frame with the last. `frozen` and `repeating` may be read from any thread."""

    def __init__(self) -> None:
        self._sample: Pixels | None = None
        self._differed = time.monotonic()
        self._noisy_frames = 0
        self.repeating = False
        """Whether the last frame was refused as a repeat."""

    @property
    def frozen(self) -> bool:
        """Whether no frame has differed for a long time."""
        return time.monotonic() - self._differed > FROZEN_SECONDS

    @property
    def is_noisy(self) -> bool:
        """Whether the camera has shown a sensor's noise, so that none of its repeats is given out."""
        return self._noisy_frames >= NOISY_FRAMES

    def wait_afresh(self) -> None:
        """A source that comes back after a silence gets the whole time again."""
        self._differed = time.monotonic()

    def is_new(self, pixels: Pixels) -> bool:
        """Whether a frame may show the table as it is now.

        A camera that has shown noise cannot take the same picture twice, so nothing is ever judged from its
        repeats, even before they count as frozen.
        """
        last, sample = self._sample, pixels[::16, ::16].copy()
        if last is not None and np.array_equal(sample, last):
            self.repeating = self.is_noisy or self.frozen
            return not self.repeating
        self._sample, self._differed, self.repeating = sample, time.monotonic(), False
        if not self.is_noisy:
            self._noisy_frames = self._noisy_frames + 1 if last is not None and _is_noise(sample, last) else 0
        return True


def _is_noise(one: Pixels, other: Pixels) -> bool:
    if one.shape != other.shape:
        return False
    steps = np.abs(one.astype(np.int16) - other)
    return bool((steps > 0).mean() >= NOISY_SHARE and np.percentile(steps, 99) <= NOISE_LEVELS)
