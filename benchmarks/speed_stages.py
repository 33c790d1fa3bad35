"""Where the time of one `verify` goes, measured on the real pipeline rather than on a copy of it."""

import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from sockcheck.vision import pipeline
from sockcheck.vision.intake import Photo

STAGES = {
    "decode": [(pipeline, "load"), (Photo, "pixels")],
    "first look": [(pipeline, "overview_of")],
    "second look": [(pipeline, "Segmentation")],
    "tilt and light": [(pipeline, "levelled"), (pipeline, "light_in")],
    "describe": [(pipeline, "describe")],
    "pair": [(pipeline, "sort_out"), (pipeline, "pairing_scores"), (pipeline, "as_laid")],
    "judge": [(pipeline, "conclude")],
    "the rest": [(pipeline, "verify")],
}


def seconds_by_stage(photo: Path) -> dict[str, float]:
    """Judge `photo` once. A stage that calls another, as segmenting calls decoding, is not charged for it."""
    seconds: dict[str, float] = defaultdict(float)
    running = ["outside"]

    def timed(stage: str, function: Callable) -> Callable:
        def call(*arguments: object, **options: object) -> object:
            running.append(stage)
            start = time.perf_counter()
            result = function(*arguments, **options)
            elapsed = time.perf_counter() - start
            seconds[running.pop()] += elapsed
            seconds[running[-1]] -= elapsed
            return result

        return call

    with ExitStack() as patches:
        for stage, functions in STAGES.items():
            for owner, name in functions:
                patches.enter_context(patch.object(owner, name, timed(stage, getattr(owner, name))))
        pipeline.verify(photo)
    return {stage: seconds[stage] for stage in STAGES}
