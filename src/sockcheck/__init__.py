"""A camera referee for Lucky Sock Dip: `verify(photo)` says which pairs of socks are odd."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from sockcheck.runtime import naming_the_runtime

if TYPE_CHECKING:
    from sockcheck.vision.annotate import annotate
    from sockcheck.vision.intake import PhotoError
    from sockcheck.vision.pipeline import verify
    from sockcheck.vision.report import Report

__all__ = ["PhotoError", "Report", "annotate", "verify"]

# ONNX Runtime reads this as it is imported. Otherwise it stores a device id and reports to its maker.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

_HOMES = {"PhotoError": "intake", "Report": "report", "annotate": "annotate", "verify": "pipeline"}

if not TYPE_CHECKING:
    # Imported on first use, so that `sockcheck --help` does not wait for OpenCV and ONNX Runtime.
    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        with naming_the_runtime():
            return getattr(import_module(f"sockcheck.vision.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
