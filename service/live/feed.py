"""One camera in a running service: its frames, its profile, and the table as last judged."""

import logging
from pathlib import Path

from sockcheck.calibration import advice as advise
from sockcheck.calibration.advice import Advice
from sockcheck.calibration.calibrate import Calibration, with_seats
from sockcheck.calibration.judging import why_stale
from sockcheck.calibration.profile import Profile, ProfileError
from sockcheck.calibration.seats import Corners
from sockcheck.calibration.storage import load_profile, save_profile
from sockcheck.camera.address import Address
from sockcheck.camera.replay import Replay
from sockcheck.camera.sources import Frame, LiveCamera
from sockcheck.camera.table import Table
from sockcheck.camera.watcher import Watcher
from sockcheck.service.http.problems import Problem

log = logging.getLogger(__name__)


class Feed:
    """Its attributes may be read from any thread; its methods are for one thread at a time."""

    def __init__(self, address: Address, data_dir: Path, *, patient: bool = False) -> None:
        self.address = address
        self.source = Replay(address) if address.is_video else LiveCamera(address, patient=patient)
        self.frame: Frame | None = None
        self.table: Table | None = None
        self.stale: Advice | None = None
        self.calibration = Calibration()
        self.calibration_advice: list[Advice] = []
        self._profile_path = address.profile_path(data_dir)
        self.profile = self._saved_profile()
        self.watcher = Watcher(address.name, self.profile)

    def current_frame(self) -> Frame:
        """Raises a 409 `Problem` rather than give a picture from before the camera was lost or froze."""
        if self.frame is None or self.source.status not in ("live", "ended"):
            raise Problem(409, "no_picture", "The camera gives no picture at the moment.")
        return self.frame

    def take(self, table: Table) -> None:
        self.table = table
        self.stale = why_stale(self.profile, table.pixels) if self.profile and table.stale else None

    def advice(self) -> list[Advice]:
        frame, table = self.frame, self.table
        found = [self.stale] if self.stale else []
        found += advise.on_picture(frame.pixels) if frame else []
        return found + (advise.on_report(table.report) if table else [])

    def set_seats(self, seats: tuple[Corners, ...], heap: Corners | None) -> None:
        self._use(with_seats(self.profile, self.current_frame().rgb(), seats, heap, self.address.name))

    def add_view(self) -> None:
        pixels = self.current_frame().rgb()
        self.calibration.add(pixels)
        self.calibration_advice = advise.on_picture(pixels)

    def finish_calibration(self) -> None:
        # Views that cannot be finished are dropped too, or they would spoil every later try.
        calibration, self.calibration = self.calibration, Calibration()
        profile, advice = calibration.finish(self.profile, self.address.name)
        self._use(profile)
        self.calibration_advice = advice

    def forget_calibration(self) -> None:
        """Drop the views taken so far or, if there are none, what the profile has measured."""
        if self.profile and not self.calibration.views:
            self._use(self.profile.model_copy(update=dict.fromkeys(("table", "lens", "white_balance"))))
        self.calibration, self.calibration_advice = Calibration(), []

    def _use(self, profile: Profile) -> None:
        save_profile(profile, self._profile_path)
        self.profile, self.table, self.stale = profile, None, None
        self.watcher = Watcher(self.address.name, profile)

    def _saved_profile(self) -> Profile | None:
        try:
            return load_profile(self._profile_path)
        except ProfileError as error:
            if error.code != "missing":
                log.warning("%s Players are found by their clusters of pairs instead.", error.text)
            return None
