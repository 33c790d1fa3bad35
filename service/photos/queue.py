"""Where photos wait to be judged."""

import logging
from concurrent.futures import ThreadPoolExecutor

from sockcheck.runtime import naming_the_runtime
from sockcheck.service.http.lanes import Lane
from sockcheck.service.http.problems import Problem

log = logging.getLogger(__name__)


class JudgingQueue(Lane):
    """The lane for a game's photos. All others go `aside`, so that none of a game's waits behind a wash."""

    def __init__(self) -> None:
        super().__init__(ThreadPoolExecutor(1, "load").submit(_load_models))
        self.aside = Lane(self._loading)

    def check_ready(self) -> None:
        """Raises a 503 `Problem` unless the models are loaded."""
        if not self._loading.done():
            raise Problem(503, "starting", "The models are still loading.")
        self._check_not_broken()

    def close(self) -> None:
        super().close()
        self.aside.close()


def _load_models() -> None:
    try:
        with naming_the_runtime():
            from sockcheck.vision.pipeline import warm_up

        warm_up()
    except Exception as error:
        log.error("The models could not be loaded, so only typed scores will work: %s", error)
        raise
