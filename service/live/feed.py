"""One camera in a running service: its frames, its profile, and the table as last judged."""

import logging
from pathlib import Path

from sockcheck.calibration import advice as advise
from sockcheck.calibration.advice import Advice
from sockcheck.calibration.calibrate import Calibration, with_seats
from sockcheck.calibration.judging import stale_advice
from sockcheck.calibration.profile import Profile, ProfileError
from sockcheck.calibration.seats import Corners
from sockcheck.calibration.storage import load_profile, save_profile
from sockcheck.camera.address import Address
from sockcheck.camera.replay import Replay
from sockcheck.camera.sources import Frame, LiveCamera, Status, status_text
from sockcheck.camera.table import Table
from sockcheck.camera.watcher import Watcher
from sockcheck.service.http.problems import Problem
from sockcheck.service.live.browser import TEXTS, BrowserCamera

log = logging.getLogger(__name__)


def _open(address: Address, patient: bool) -> Replay | BrowserCamera | LiveCamera:
    if address.kind == "browser":
        return BrowserCamera(address)
    return Replay(address) if address.is_video else LiveCamera(address, patient=patient)


class Feed:
    """Its attributes may be read from any thread; its methods are for one thread at a time."""

    def __init__(self, address: Address, data_dir: Path, *, patient: bool = False) -> None:
        self.address = address
        self.source = _open(address, patient)
        self.frame: Frame | None = None
        self.table: Table | None = None
        self.calibration = Calibration()
        self.calibration_advice: list[Advice] = []
        self._profile_path = address.profile_path(data_dir)
        self.profile = self._saved_profile()
        self.watcher = Watcher(address.name, self.profile)

    def text(self, status: Status) -> str:
        return TEXTS[status] if self.address.kind == "browser" else status_text(self.address, status)

    def current_frame(self) -> Frame:
        """Raises a 409 `Problem` rather than give a picture from before the camera was lost or froze."""
        if self.frame is None or self.source.status not in ("live", "ended"):
            raise Problem(409, "no_picture", "The camera gives no picture at the moment.")
        return self.frame

    def forget_pictures(self) -> None:
        """After a gap, or with another profile, nothing is compared with what was seen before."""
        self.table, self.watcher = None, Watcher(self.address.name, self.profile)

    @property
    def stale(self) -> Advice | None:
        """Why the profile does not fit the table as last judged."""
        latest, profile = self.watcher.latest, self.profile
        return stale_advice(profile, latest.report.image) if profile and latest and latest.stale else None

    def advice(self) -> list[Advice]:
        """From the last judging, told or not, as a picture can grow worse with no sock moved."""
        frame, latest, stale = self.frame, self.watcher.latest, self.stale
        found = [stale] if stale else []
        found += advise.on_picture(frame.pixels) if frame else []
        return found + (advise.on_report(latest.report) if latest else [])

    def set_seats(self, seats: tuple[Corners, ...], heap: Corners | None, *, keep: bool) -> None:
        """With `keep`, it refuses rather than drop measurements that the view no longer fits."""
        profile = with_seats(self.profile, self.current_frame().rgb(), seats, heap, self.address.name)
        if keep and self.profile and self.profile.table and not profile.table:
            raise Problem(409, "would_forget", "The camera has moved, so this drops its calibration.")
        self._use(profile)

    def add_view(self) -> None:
        pixels = self.current_frame().rgb()
        self.calibration.add(pixels)
        self.calibration_advice = advise.on_picture(pixels)

    def finish_calibration(self, *, keep: bool) -> None:
        """With `keep`, it refuses rather than drop seats that the view no longer fits."""
        # Views that cannot be finished are dropped too, or they would spoil every later try.
        calibration, self.calibration = self.calibration, Calibration()
        profile, advice = calibration.finish(self.profile, self.address.name)
        if keep and self.profile and self.profile.seats and not profile.seats:
            self.calibration = calibration
            raise Problem(409, "would_forget", "The camera has moved, so this drops its seats.")
        self._use(profile)
        self.calibration_advice = advice

    def forget_calibration(self, *, keep: bool) -> None:
        """Drop the views taken so far or, if there are none, the measurements, unless told to `keep` them."""
        if self.profile and self.profile.table and keep and not self.calibration.views:
            raise Problem(409, "would_forget", "This drops the camera's calibration.")
        if self.profile and not self.calibration.views:
            self._use(self.profile.model_copy(update=dict.fromkeys(("table", "lens", "white_balance"))))
        self.calibration, self.calibration_advice = Calibration(), []

    def _use(self, profile: Profile) -> None:
        save_profile(profile, self._profile_path)
        self.profile = profile
        self.forget_pictures()

    def _saved_profile(self) -> Profile | None:
        try:
            return load_profile(self._profile_path)
        except ProfileError as error:
            if error.code != "missing":
                log.warning("%s Players are found by their clusters of pairs instead.", error.text)
            return None
