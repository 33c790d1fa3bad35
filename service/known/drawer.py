"""The known socks of a running service. Their file is the one truth, as `sockcheck learn` changes it too."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from sockcheck.service.http.problems import Problem
from sockcheck.service.settings import KNOWN_FILE, Settings, StartError

if TYPE_CHECKING:
    from sockcheck.vision.known.socks import Known, KnownSock
    from sockcheck.vision.learn import Question


class Drawer:
    """It may be used from any thread. `questions`, by id, `weighed` and `unusable` are of the last photo."""

    def __init__(self, settings: Settings) -> None:
        """Raises `StartError` for a file that cannot be read, or that was named and is not there."""
        self.questions: dict[str, Question] = {}
        self.weighed: set[str] = set()
        self.unusable: Known = ()
        self._path = settings.known or settings.data_dir / KNOWN_FILE
        if settings.known and not self._path.exists():
            raise StartError(
                f"There is no file {self._path}. Check the name, or make it with `sockcheck learn`."
            )
        try:
            self._known = self.read()
        except Problem as problem:
            raise StartError(problem.detail) from None

    @property
    def known(self) -> "Known":
        """For judging, which goes on with the socks last read if the file has become unreadable."""
        with suppress(Problem):
            self._known = self.read()
        return self._known

    def read(self) -> "Known":
        """What the file holds now. Raises a 409 `Problem` if it cannot be read."""
        if not self._path.exists():
            return ()
        from sockcheck.vision.known.file import KnownError, load_known  # It waits for ONNX Runtime.

        try:
            return load_known(self._path)
        except KnownError as error:
            raise Problem(409, "known_socks", str(error)) from None

    @contextmanager
    def changing(self) -> Iterator[list["KnownSock"]]:
        """As `changing_known`. A failure is a 409 `Problem`, and changes nothing."""
        from sockcheck.storage.known import changing_known
        from sockcheck.vision.known.file import KnownError

        try:
            with changing_known(self._path) as socks:
                yield socks
        except KnownError as error:
            raise Problem(409, "known_socks", str(error)) from None
