"""A folder of models: the shipped one, or the one that SOCKCHECK_MODELS names."""

import json
import os
import threading
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np
import onnxruntime

from sockcheck.vision.arrays import Array
from sockcheck.vision.models.regression import Question, Regression
from sockcheck.vision.refusal import Refusal

Network = Literal["segmenter", "gist", "comparer", "knit", "knit-matcher", "yarn", "yarn-matcher"]

SHIPPED = Path(__file__).parent
MANIFEST = "manifest.json"
FORMAT = 2
"""Of the manifest. Format 1 is a folder without one."""


class ModelError(Refusal, RuntimeError):
    """A model is missing or cannot be loaded."""


@dataclass(frozen=True)
class Models:
    """Each network's file, which is loaded on first use, and the fitted judge."""

    files: dict[str, Path]
    judge: dict[Question, Regression]
    _sessions: dict[str, onnxruntime.InferenceSession] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def session(self, name: str) -> onnxruntime.InferenceSession:
        """The loaded network of that name."""
        with self._lock:
            if name not in self._sessions:
                self._sessions[name] = open_model(self.files[name])
            return self._sessions[name]

    def takes(self, name: str) -> set[str]:
        """The inputs of the network of that name. A segmenter of format 1 takes only the photo."""
        return {expected.name for expected in self.session(name).get_inputs()}

    def run(self, name: str, **inputs: Array) -> list[Array]:
        """The outputs of the network of that name."""
        if self.takes(name) != inputs.keys():
            raise ModelError(f"The model {self.files[name]} is not a {name} network: it takes other inputs.")
        return list(self.session(name).run(None, inputs))

    def chance(self, question: Question, measures: NamedTuple) -> float:
        """The judge's chance that the answer is yes."""
        return self.judge[question].chance(measures)

    def calibrated(self, name: Literal["comparer", "knit-matcher"], odds: float) -> float:
        """A network's log odds, through the judge.onnx with which a folder of format 1 calibrates them."""
        if "judge" not in self.files:
            return odds
        return float(self.run("judge", evidence=np.array([[name != "comparer", odds]], np.float32))[0][0])


def models() -> Models:
    """The models in use."""
    return _opened(Path(os.environ.get("SOCKCHECK_MODELS") or SHIPPED))


@cache
def _opened(folder: Path) -> Models:
    if folder != SHIPPED and not (folder / MANIFEST).exists():
        return _of_format_1(folder)
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise ModelError(f"The models in {folder} were made for a later sockcheck.")
        files = {name: folder / manifest["networks"][name] for name in get_args(Network)}
        return Models(files, {name: Regression(**manifest["judge"][name]) for name in get_args(Question)})
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"The manifest {folder / MANIFEST} is damaged: {error!r}.") from error


def _of_format_1(folder: Path) -> Models:
    shipped = _opened(SHIPPED)
    if (folder / "knit.onnx").exists() and not (folder / "yarn.onnx").exists():
        # Of a folder of five models only the segmenter fits, and the two named knit, as the yarn networks.
        own = {
            name: folder / f"{name.replace('yarn', 'knit')}.onnx"
            for name in ("segmenter", "yarn", "yarn-matcher")
        }
        return Models(shipped.files | own, shipped.judge)
    own = {name: folder / f"{name}.onnx" for name in (*get_args(Network), "judge") if name != "gist"}
    return Models(shipped.files | own, shipped.judge)


def open_model(path: Path) -> onnxruntime.InferenceSession:
    """Load an ONNX file. OMP_NUM_THREADS, if set, limits its threads."""
    if not path.is_file():
        raise ModelError(f"The model {path} is missing.")
    # ORT_DISABLE_TELEMETRY comes too late where a program imported ONNX Runtime before sockcheck.
    onnxruntime.disable_telemetry_events()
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
