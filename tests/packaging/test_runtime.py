"""Windows without the Visual C++ runtime, played by a package that fails as ONNX Runtime does there."""

import os
import subprocess
import sys

import pytest

from tests.service.running import problem, running

NAMED = "Microsoft Visual C++ Redistributable"


@pytest.fixture
def environment(tmp_path):
    (package := tmp_path / "onnxruntime").mkdir()
    (package / "__init__.py").write_text("from . import capi")
    (package / "capi.py").write_text(
        "import warnings\n"
        "warnings.warn('Please install the 2019 runtime and then try again.')\n"
        "raise ImportError('DLL load failed while importing onnxruntime_pybind11_state: not found.')"
    )
    return os.environ | {"PYTHONPATH": str(tmp_path)}


def python(*arguments, environment):
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("arguments", [["--sample"], ["watch", "--camera", "sample"]], ids=" ".join)
def test_a_command_names_it_in_one_line(environment, arguments):
    done = python("-m", "sockcheck", *arguments, environment=environment)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2 and NAMED in line


def test_python_names_it(environment):
    done = python("-c", "from sockcheck import verify", environment=environment)
    assert NAMED in done.stderr.splitlines()[-1]


def test_the_service_names_it_and_still_keeps_score(environment, tmp_path):
    with running(tmp_path / "data", env=environment) as service:
        assert NAMED in service.process.stderr.readline()
        service.new_game()
        reply = service.http.post("/verify", content=b"a photo")
        assert problem(reply) == (503, "no_models") and NAMED in reply.json()["detail"]
