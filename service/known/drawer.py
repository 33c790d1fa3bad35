"""Holds the known socks while the service runs, and saves each change."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from sockcheck.service.http.problems import Problem
from sockcheck.service.settings import Settings, StartError

if TYPE_CHECKING:
    from sockcheck.vision.known.socks import Known
    from sockcheck.vision.learn import Question

FILE_NAME = "known-socks.json"


class Drawer:
    """`known` may be read from any thread. `questions`, by id, and `unusable` are of the last photo."""

    def __init__(self, settings: Settings) -> None:
        """Raises `StartError` for a file that cannot be read. One that is not there yet holds nothing."""
        self.known: Known = ()
        self.questions: dict[str, Question] = {}
        self.unusable: Known = ()
        self._path = settings.known or settings.data_dir / FILE_NAME
        self._lock = threading.Lock()
        if self._path.exists():
            from sockcheck.vision.known.file import KnownError, load_known  # It waits for ONNX Runtime.

            try:
                self.known = load_known(self._path)
            except KnownError as error:
                raise StartError(str(error)) from None

    def change(self, changed: Callable[["Known"], "Known"]) -> None:
        """Starts from the file, to which `sockcheck learn` may have added. A failure changes nothing."""
        from sockcheck.storage.known import change_known
        from sockcheck.vision.known.file import KnownError

        with self._lock:
            try:
                after = change_known(self._path, changed)
            except KnownError as error:
                raise Problem(409, "known_socks", str(error)) from None
            self.known = after
