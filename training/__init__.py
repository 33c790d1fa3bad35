"""Generated scenes, and the training and export of the models. Not installed."""

import sockcheck  # noqa: F401  It turns off ONNX Runtime's telemetry, so it must come first.
