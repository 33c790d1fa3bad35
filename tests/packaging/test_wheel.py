import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.packaging.project import CHECKOUT, FOLDERS


def run(*command, **options):
    return subprocess.run([sys.executable, *command], capture_output=True, text=True, **options)


def files_to_ship():
    """Each file's name in the wheel, and where it lies in the checkout."""
    return {
        f"{package.replace('.', '/')}/{file.relative_to(CHECKOUT / folder).as_posix()}": file
        for package, folder in FOLDERS.items()
        for file in (CHECKOUT / folder).rglob("*")
        if file.is_file() and "__pycache__" not in file.parts and not file.name.startswith(".")
    }


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy, so that nothing left over from an earlier build can fill a gap."""
    copy = tmp_path_factory.mktemp("checkout")
    for folder in FOLDERS.values():
        shutil.copytree(CHECKOUT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, copy)
    built = run("-c", "import setuptools.build_meta as backend; backend.build_wheel('dist')", cwd=copy)
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next(copy.glob("dist/*.whl"))) as archive:
        yield archive


def test_the_wheel_holds_every_file_of_every_package_and_nothing_else(wheel):
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == set(files_to_ship())


@pytest.mark.parametrize(
    "pattern",
    [r"vision/models/.*\.onnx", r"samples/.*\.jpg", r"service/page/.*\.html", r"py\.typed", r".*LICENSE"],
)
def test_the_wheel_holds_all_that_a_first_run_needs(wheel, pattern):
    assert any(re.fullmatch(f"sockcheck.{pattern}", name) for name in wheel.namelist())


def test_the_models_stay_under_60_megabytes(wheel):
    assert sum(file.file_size for file in wheel.infolist() if "/models/" in file.filename) < 60_000_000


def test_the_wheel_judges_its_samples_away_from_the_checkout(wheel, tmp_path):
    wheel.extractall(tmp_path / "site")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    result = run("-m", "sockcheck", "--sample", cwd=tmp_path, env=environment)
    assert result.returncode == 1, result.stderr
    assert str(tmp_path / "site" / "sockcheck" / "samples" / "odd-pair.jpg") in result.stdout
