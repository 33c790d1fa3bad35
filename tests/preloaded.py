"""What the process that `processes.py` forks has done beforehand."""

import gc

import sockcheck.camera.web
import sockcheck.cli.batch
import sockcheck.service.server  # noqa: F401
from sockcheck.vision.pipeline import warm_up

warm_up()
gc.freeze()
