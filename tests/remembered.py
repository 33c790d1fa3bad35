"""Spares the real models from judging one picture again and again. Each result is still their own."""

from collections import deque
from hashlib import blake2b

import numpy as np

from sockcheck.calibration.judging import examine_with_profile
from sockcheck.camera.difference import differing, reduced
from sockcheck.camera.table import DETAIL_CELLS
from sockcheck.vision.models.folder import Models

MOST_BYTES = 200_000_000
GLANCE_CELLS = 80
SAME_LIGHT_SHARE = 0.1
"""By so much the mean of a channel may differ. `differing` takes out any exposure, but the models do not."""

_run, _outputs, _scenes = Models.run, {}, deque(maxlen=20)


def run(models, name, **inputs):
    """In place of `Models.run`, which always gives the same outputs for the same inputs."""
    digests = [(it.shape, blake2b(np.ascontiguousarray(it)).digest()) for it in inputs.values()]
    key = models.files[name], *inputs, *digests
    outputs = _outputs.pop(key, None) or _run(models, name, **inputs)
    while sum(output.nbytes for kept in [*_outputs.values()] for output in kept) > MOST_BYTES:
        _outputs.pop(next(iter(_outputs)), None)
    _outputs[key] = outputs
    return [output.copy() for output in outputs]


def examine(photo, profile, **options):
    """In place of the watcher's call. A frame that differs from an earlier one only by noise is that one."""
    size = photo.width, photo.height
    # A glance tells most scenes apart, at a fraction of the cost.
    looks = [reduced(photo.pixels(max(size)), cells) for cells in (GLANCE_CELLS, DETAIL_CELLS)]
    alike = (it for it in _scenes if it[0] == size and all(map(_is_same, looks, it[1])))
    if (scene := next(alike, None)) is None:
        _scenes.append(scene := (size, looks, photo, {}))
    *_, first, found = scene
    key = profile and profile.model_dump_json(), *options.values()
    if key not in found:
        found[key] = examine_with_profile(first, profile, **options)
    return found[key]


def _is_same(now, before):
    is_lit_alike = np.allclose(now.mean(axis=(0, 1)), before.mean(axis=(0, 1)), rtol=SAME_LIGHT_SHARE)
    return is_lit_alike and not differing(now, before).any()
