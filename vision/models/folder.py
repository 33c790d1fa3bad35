"""A folder of models: the shipped one, or the one that SOCKCHECK_MODELS names."""

import json
import os
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import onnxruntime

from sockcheck.vision.arrays import Array
from sockcheck.vision.models.regression import Question, Regression
from sockcheck.vision.refusal import Refusal

Network = Literal[
    "dino", "locator", "digest", "segmenter", "visibility", "comparer", "cloth-describer", "cloth-matcher"
]
Material = Literal["tiles", "cloth"]

SHIPPED = Path(__file__).parent
MANIFEST = "manifest.json"
FORMAT = 4
"""Of the manifest."""


class ModelError(Refusal, RuntimeError):
    """A model is missing or cannot be loaded."""


class Bars(NamedTuple):
    """A pair is odd if its chance of a match is under the first, and a match if it is over the second."""

    odd: float
    match: float


@dataclass(frozen=True)
class Models:
    """Each network's file, which is loaded on first use, and the fitted judge."""

    files: dict[str, Path]
    judge: dict[Question, Regression]
    bars: dict[Material, Bars]
    _sessions: dict[str, onnxruntime.InferenceSession] = field(default_factory=dict)
    _locks: dict[str, threading.Lock] = field(default_factory=dict)

    def session(self, name: str) -> onnxruntime.InferenceSession:
        """The loaded network of that name."""
        with self._locks.setdefault(name, threading.Lock()):
            if name not in self._sessions:
                self._sessions[name] = open_model(self.files[name])
            return self._sessions[name]

    def load_all(self) -> None:
        """Load every network that is not loaded yet."""
        for name in self.files:
            self.session(name)

    def run(self, name: str, **inputs: Array) -> list[Array]:
        """The outputs of the network of that name."""
        if {expected.name for expected in self.session(name).get_inputs()} != inputs.keys():
            raise ModelError(f"The model {self.files[name]} is not a {name} network: it takes other inputs.")
        return list(self.session(name).run(None, inputs))

    def chance(self, question: Question, measures: NamedTuple) -> float:
        """The judge's chance that the answer is yes."""
        return self.judge[question].chance(measures)


def models() -> Models:
    """The models in use."""
    return _opened(Path(os.environ.get("SOCKCHECK_MODELS") or SHIPPED))


def load_in_background() -> None:
    """Begin to load every network. Whoever needs one waits for it, and is told if it cannot be loaded."""

    def load() -> None:
        with suppress(ModelError):
            in_use.load_all()

    in_use = models()
    threading.Thread(target=load).start()


@cache
def _opened(folder: Path) -> Models:
    rebuild = "Fit them again, as the model card says, or unset SOCKCHECK_MODELS."
    if not (folder / MANIFEST).exists():
        raise ModelError(f"The models in {folder} have no {MANIFEST}. {rebuild}")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT:
            other = "a later" if manifest["format"] > FORMAT else "an earlier"
            raise ModelError(f"The models in {folder} were made for {other} sockcheck. {rebuild}")
        return Models(
            {name: folder / manifest["networks"][name] for name in get_args(Network)},
            {name: Regression(**manifest["judge"][name]) for name in get_args(Question)},
            {name: Bars(**manifest["bars"][name]) for name in get_args(Material)},
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"The manifest {folder / MANIFEST} is damaged: {error!r}.") from error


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
    # An arena keeps all that the largest photo ever needed: 310 MB after 200 socks.
    options.enable_cpu_mem_arena = False
    # Threads that spin after a run would take the cores from OpenCV and from the next model.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no base class.
        raise ModelError(f"The model {path} is damaged, or is not an ONNX file.") from error
