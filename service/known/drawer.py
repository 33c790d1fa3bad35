"""The known socks of a running service. Their file is the one truth, as `sockcheck learn` changes it too."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from sockcheck.service.http.problems import Problem
from sockcheck.service.settings import KNOWN_FILE, Settings, StartError

if TYPE_CHECKING:
    from sockcheck.vision.box import BoxCheck
    from sockcheck.vision.known.file import Stored
    from sockcheck.vision.known.question import SockQuestion
    from sockcheck.vision.known.socks import Known, KnownSock
    from sockcheck.vision.learn import Lesson


class Drawer:
    """It may be used from any thread. `lesson` and `check` are the last of each, with their questions."""

    def __init__(self, settings: Settings) -> None:
        """Raises `StartError` for a file that was named and is not there."""
        self.lesson: Lesson | None = None
        self.check: BoxCheck | None = None
        self._known: Known = ()
        self._path = settings.known or settings.data_dir / KNOWN_FILE
        if settings.known and not self._path.exists():
            raise StartError(
                f"There is no file {self._path}. Check the name, or make it with `sockcheck learn`."
            )
        try:
            self._known = self.read().socks if self._path.exists() else ()
        except Problem as problem:
            logging.getLogger(__name__).warning("%s Games go on without learnt socks.", problem.detail)

    @property
    def known(self) -> "Known":
        """For judging, which goes on with the socks last read if the file has become unreadable."""
        with suppress(Problem):
            self._known = self.read().socks
        return self._known

    @property
    def questions(self) -> list["SockQuestion"]:
        """All that are open."""
        return [question for asker in (self.lesson, self.check) if asker for question in asker.questions]

    def read(self) -> "Stored":
        """What the file holds now. Raises a 409 `Problem` if it cannot be read."""
        from sockcheck.vision.known.file import Stored, read_known  # It waits for ONNX Runtime.

        with _as_a_problem():
            return read_known(self._path) if self._path.exists() else Stored()

    @contextmanager
    def changing(self) -> Iterator[list["KnownSock"]]:
        """As `changing_known`. A failure is a 409 `Problem`, and changes nothing."""
        from sockcheck.storage.known import changing_known

        with _as_a_problem(), changing_known(self._path) as socks:
            yield socks


@contextmanager
def _as_a_problem() -> Iterator[None]:
    from sockcheck.vision.known.file import KnownError

    try:
        yield
    except KnownError as error:
        raise Problem(409, "known_socks", str(error)) from None
