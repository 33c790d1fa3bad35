"""The measurements behind the figures in the manual."""

import sockcheck  # noqa: F401  It turns off ONNX Runtime's telemetry, so it must come first.
