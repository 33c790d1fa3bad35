"""What all live cameras share: only the newest frame counts, and a silence, a freeze or a gap is noticed."""

import math
import threading
import time

import numpy as np

from sockcheck.camera.address import Address
from sockcheck.camera.capture import Frame, Status
from sockcheck.vision.intake import Pixels

# How long `read` waits for a frame, so that its caller can do other things.
WAIT_SECONDS = 0.25
# A `read` that takes this long has slept with the computer.
SLEEP_SECONDS = 5.0
# A sensor's noise makes every frame differ, but H.264 can repeat a still picture between key frames,
# which come every few seconds.
FROZEN_SECONDS = 8.0
# A sensor's noise changes at least this share of the pixels, and nearly all of them by at most these levels.
NOISY_SHARE, NOISE_LEVELS = 0.1, 40
# So many such frames in a row are noise, and no change in the light.
NOISY_FRAMES = 3


class Incoming:
    """One thread brings frames in, and another reads them. It is lost after `silence` seconds without any."""

    def __init__(self, address: Address, silence: float) -> None:
        self.address, self._silence = address, silence
        self.gap = False
        """Whether something may have been missed at the last `read`."""
        self.repeating = False
        """Whether the last frame was refused as a repeat."""
        self._status: Status = "connecting"
        self._heard = self._differed = time.monotonic()
        self._read_at = time.time(), time.monotonic()
        self._interval, self._noisy_frames = 0.0, 0
        self._shape: tuple[int, ...] = ()
        self._sample: Pixels | None = None
        self._newest: Frame | None = None
        self._arrived = threading.Condition()

    @property
    def status(self) -> Status:
        return "lost" if time.monotonic() - self._heard > self._silence else self._status

    @property
    def is_noisy(self) -> bool:
        """Whether the camera has shown a sensor's noise, so that none of its repeats is given out."""
        return self._noisy_frames >= NOISY_FRAMES

    def read(self, interval: float = 0) -> Frame | None:
        """The newest frame not yet given, or None if none comes soon. They come `interval` seconds apart."""
        # On most systems the monotonic clock stands still while the computer sleeps.
        self._interval, judging = interval, time.monotonic() - self._read_at[1]
        with self._arrived:
            self._arrived.wait_for(lambda: self._newest, WAIT_SECONDS)
            frame, self._newest = self._newest, None
        has_slept = time.time() - self._read_at[0] - judging > SLEEP_SECONDS
        self._read_at = time.time(), time.monotonic()
        was, self._shape = self._shape, frame.pixels.shape if frame else self._shape
        self.gap = has_slept or was not in ((), self._shape) or self.status in ("lost", "frozen")
        return frame

    def close(self) -> None:
        """A browser learns of it from the reply to its next frame."""

    def _lose(self) -> None:
        self._status, self._heard = "lost", -math.inf

    def _bring_in(self, pixels: Pixels | None, seconds: float) -> None:
        """`pixels` is None for a damaged frame. An unplugged camera may go on with those, or with its last.

        A camera that has shown noise cannot take the same picture twice, so nothing is ever judged from its
        repeats, even before they count as frozen.
        """
        if seconds - self._heard > self._silence and self._status != "frozen":
            # A camera that comes back after a silence gets the whole time again, unless it had frozen.
            self._differed = seconds
        if pixels is not None and self._differs(pixels[::16, ::16].copy()):
            self._differed, self.repeating = seconds, False
        else:
            self.repeating = self.is_noisy or seconds - self._differed > FROZEN_SECONDS
        if seconds - self._differed > FROZEN_SECONDS:
            self._status = "frozen"
        self._heard = seconds
        if pixels is not None and not self.repeating:
            with self._arrived:
                self._status, self._newest = "live", Frame(pixels, seconds)
                self._arrived.notify()

    def _differs(self, sample: Pixels) -> bool:
        last, self._sample = self._sample, sample
        if last is None or last.shape != sample.shape:
            return True
        steps = np.abs(sample.astype(np.int16) - last)
        if steps.any() and not self.is_noisy:
            is_noise = (steps > 0).mean() >= NOISY_SHARE and np.percentile(steps, 99) <= NOISE_LEVELS
            self._noisy_frames = self._noisy_frames + 1 if is_noise else 0
        return bool(steps.any())
