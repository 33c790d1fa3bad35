"""The one thread that judges photos, and the short queue in front of it."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from sockcheck.runtime import naming_the_runtime
from sockcheck.service.http.problems import Problem
from sockcheck.service.known.drawer import Drawer
from sockcheck.vision.intake import Photo
from sockcheck.vision.report import Pairing, Report

PLACES = 8
"""Photos being received, waiting or judged: six players at once and two to spare. It bounds memory."""

T = TypeVar("T")
log = logging.getLogger(__name__)


def judge_photo(
    photo: Photo, drawer: Drawer, pairing: Pairing = "laid", *, players: int | None = None
) -> Report:
    """The pipeline's report; with `players`, on a whole table of so many."""
    from sockcheck.vision.pipeline import judge_photo  # Games can be scored while it is still loading.

    return judge_photo(photo, pairing, whole_table=players is not None, players=players, known=drawer.known)


class JudgingQueue:
    """One photo at a time, as the models already use every core. Use it from the event loop."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "judge")
        self._taken = 0
        self._loading: Future[None] = self._thread.submit(_load_models)

    def check_ready(self) -> None:
        """Raises a 503 `Problem` unless the models are loaded."""
        if not self._loading.done():
            raise Problem(503, "starting", "The models are still loading.")
        self._check_not_broken()

    @contextmanager
    def place(self) -> Iterator[None]:
        """Holds a place in the queue, or raises a 503 `Problem`. Take it before reading the upload."""
        self._check_not_broken()
        if self._taken >= PLACES:
            raise Problem(503, "busy", "Too many photos are waiting. Try again in a moment.")
        self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1

    async def run(self, work: Callable[[], T]) -> T:
        """Does the work in the judging thread when its turn comes."""

        def checked() -> T:
            self._check_not_broken()
            return work()

        return await asyncio.wrap_future(self._thread.submit(checked))

    def close(self) -> None:
        """Drops the photos that are waiting."""
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _check_not_broken(self) -> None:
        if self._loading.done() and (error := self._loading.exception()):
            raise Problem(503, "no_models", f"The models could not be loaded: {error}")


def _load_models() -> None:
    try:
        with naming_the_runtime():
            from sockcheck.vision.pipeline import warm_up

        warm_up()
    except Exception as error:
        log.error("The models could not be loaded, so only typed scores will work: %s", error)
        raise
