"""Loads each ONNX model once, from the package or from the folder in SOCKCHECK_MODELS."""

import os
import threading
from pathlib import Path

import onnxruntime

from sockcheck.vision.arrays import Array

_SHIPPED = Path(__file__).parent
_lock = threading.Lock()
_sessions: dict[Path, onnxruntime.InferenceSession] = {}


class ModelError(RuntimeError):
    """A model is missing or cannot be loaded."""


def _path(name: str) -> Path:
    own = os.environ.get("SOCKCHECK_MODELS")
    folder = Path(own) if own else _SHIPPED
    if own and (folder / "knit.onnx").exists() and not (folder / "yarn.onnx").exists():
        # In a folder of five models, only the segmenter fits, and the two named knit, as the yarn networks.
        if name in ("comparer", "knit", "knit-matcher", "judge"):
            folder = _SHIPPED
        else:
            name = name.replace("yarn", "knit")
    return folder / f"{name}.onnx"


def session(name: str) -> onnxruntime.InferenceSession:
    """The loaded model of that name."""
    path = _path(name)
    with _lock:
        if path not in _sessions:
            _sessions[path] = open_model(path)
        return _sessions[path]


def run(name: str, **inputs: Array) -> list[Array]:
    """The outputs of the model of that name."""
    model = session(name)
    if {expected.name for expected in model.get_inputs()} != inputs.keys():
        raise ModelError(f"The model {_path(name)} is not a {name} network: it takes other inputs.")
    return list(model.run(None, inputs))


def open_model(path: Path) -> onnxruntime.InferenceSession:
    """Load an ONNX file. OMP_NUM_THREADS, if set, limits its threads."""
    if not path.is_file():
        raise ModelError(f"The model {path} is missing.")
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # A plan of memory is kept for every input size ever seen, and photos come in all sizes.
    options.enable_mem_pattern = False
    # Threads that spin after a run would take the cores from OpenCV and from the next model.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no base class.
        raise ModelError(f"The model {path} is damaged, or is not an ONNX file.") from error
