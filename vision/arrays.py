"""The type of every array. A docstring gives each one's shape, dtype and colour space."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
