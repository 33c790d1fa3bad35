"""One camera in a running service: its frames, its profile, and the table as last judged."""

import logging
import time
from collections.abc import Callable
from pathlib import Path

from sockcheck.calibration import advice as advise
from sockcheck.calibration.advice import Advice
from sockcheck.calibration.calibrate import MEASURED, Calibration, refuse_loss, with_seats
from sockcheck.calibration.judging import stale_advice
from sockcheck.calibration.profile import Profile, ProfileError
from sockcheck.calibration.seats import Corners
from sockcheck.calibration.storage import change_profile, load_profile
from sockcheck.camera.address import Address
from sockcheck.camera.capture import Frame, Status
from sockcheck.camera.replay import Replay
from sockcheck.camera.sources import LiveCamera, status_text
from sockcheck.camera.watcher import BUSY_INTERVAL, Watcher
from sockcheck.service.http.problems import Problem
from sockcheck.service.live.browser import STILL_INTERVAL, TEXTS, BrowserCamera
from sockcheck.service.live.schema import CameraAdvice
from sockcheck.vision.doubt import CAUSES
from sockcheck.words import english

FRESH_SECONDS = 2 * STILL_INTERVAL
"""The oldest that a working camera's newest frame can be."""

log = logging.getLogger(__name__)


def _open(address: Address, patient: bool) -> Replay | BrowserCamera | LiveCamera:
    if address.kind == "browser":
        return BrowserCamera(address)
    return Replay(address) if address.is_video else LiveCamera(address, patient=patient)


class Feed:
    """Its attributes may be read from any thread; its methods are for one thread at a time."""

    def __init__(self, address: Address, data_dir: Path, *, patient: bool = False) -> None:
        self.address = address
        self.source = _open(address.kept_in(data_dir), patient)
        self.frame: Frame | None = None
        self.calibration = Calibration()
        self.calibration_advice: list[Advice] = []
        self._profile_path = address.profile_path(data_dir)
        self.watcher = Watcher(address.name, self._saved_profile())

    def text(self, status: Status) -> str:
        if status == "live" and self.watcher.flickering:
            return english("advice.flicker")
        return TEXTS[status] if self.address.kind == "browser" else status_text(self.address, status)

    def current_frame(self) -> Frame:
        """Raises a 409 `Problem` rather than give a picture from before the camera was lost or froze."""
        if self.frame is None or self.source.status not in ("live", "ended"):
            raise Problem(409, "no_picture", "The camera gives no picture at the moment.")
        return self.frame

    def await_fresh_frame(self) -> None:
        """Waits for a frame that shows the table as it is now, or until the camera is frozen or lost."""
        source, oldest = self.source, time.monotonic() - FRESH_SECONDS
        while not isinstance(source, Replay) and source.status == "live":
            if self.frame is not None and self.frame.seconds >= oldest and not source.repeating:
                return
            time.sleep(BUSY_INTERVAL)

    @property
    def profile(self) -> Profile | None:
        return self.watcher.profile

    @property
    def stale(self) -> Advice | None:
        """Why the profile does not fit the table as last judged."""
        latest, profile = self.watcher.latest, self.profile
        return stale_advice(profile, latest.report.image) if profile and latest and latest.stale else None

    def advice(self) -> list[CameraAdvice]:
        """From the last judging, told or not, as a picture can grow worse with no sock moved."""
        frame, latest, stale = self.frame, self.watcher.latest, self.stale
        framing = [stale] if stale else []
        framing += advise.on_picture(frame.pixels) if frame else []
        framing += advise.on_report(latest.report) if latest else []
        found = [CameraAdvice(code="flicker", text=english("advice.flicker"))] * self.watcher.flickering
        found += [CameraAdvice(**vars(each)) for each in framing]
        for warning in latest.report.warnings if latest else ():
            if CAUSES[warning.code].lasting and all(each.code != warning.code for each in found):
                found.append(CameraAdvice(code=warning.code, text=warning.text))
        return found

    def set_seats(self, seats: tuple[Corners, ...], heap: Corners | None, *, keep: bool) -> None:
        """With `keep`, it refuses rather than drop measurements that the view no longer fits."""
        pixels = self.current_frame().rgb()

        def seated(before: Profile | None) -> Profile:
            profile = with_seats(before, pixels, seats, heap, self.address.name)
            if keep:
                refuse_loss(before, profile, "calibration")
            return profile

        self._change(seated)

    def add_view(self) -> None:
        pixels = self.current_frame().rgb()
        self.calibration.add(pixels)
        self.calibration_advice = advise.on_picture(pixels)

    def finish_calibration(self, *, keep: bool) -> None:
        """With `keep`, it refuses rather than drop seats that the view no longer fits."""
        # Views that cannot be finished are dropped too, or they would spoil every later try.
        calibration, self.calibration = self.calibration, Calibration()

        def measured(before: Profile | None) -> Profile:
            profile, advice = calibration.finish(before, self.address.name)
            self.calibration = calibration
            if keep:
                refuse_loss(before, profile, "seats")
            self.calibration_advice = advice
            return profile

        self._change(measured)
        self.calibration = Calibration()

    def forget_calibration(self, *, keep: bool) -> None:
        """Drop the views taken so far or, if there are none, the measurements, unless told to `keep` them."""
        if not self.calibration.views and (saved := self._saved_profile()):
            if keep and saved.table:
                raise Problem(409, "would_forget", "This drops the camera's calibration.")
            self._change(lambda before: (before or saved).model_copy(update=dict.fromkeys(MEASURED)))
        self.calibration, self.calibration_advice = Calibration(), []

    def _change(self, change: Callable[[Profile | None], Profile]) -> None:
        """It starts from the file, which `sockcheck calibrate` may have changed."""
        self.watcher.profile = change_profile(self._profile_path, change)
        self.watcher.forget()

    def _saved_profile(self) -> Profile | None:
        try:
            return load_profile(self._profile_path)
        except ProfileError as error:
            if error.code != "missing":
                log.warning("%s Players are found by their clusters of pairs instead.", error.text)
            return None
