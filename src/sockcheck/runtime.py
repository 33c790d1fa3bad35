"""Windows comes without the Visual C++ runtime that ONNX Runtime needs, and its error does not name it."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingRuntimeError(ImportError):
    """The message is one line that says what to install."""


@contextmanager
def naming_the_runtime() -> Iterator[None]:
    """Around the first import of the compiled libraries."""
    try:
        yield
    except ImportError as error:
        if "DLL load failed" not in str(error):
            raise
        raise MissingRuntimeError(
            "Windows cannot load a library that sockcheck needs. Install the latest Microsoft Visual C++ "
            "Redistributable from Microsoft, then start sockcheck again."
        ) from error
