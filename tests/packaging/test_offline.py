"""ONNX Runtime reports to its maker unless told not to, and starts by writing a device id into the cache."""

import os
import subprocess
import sys

import pytest

from sockcheck import samples
from sockcheck.vision.models import folder
from tests.camera.tables import SIZE, lay
from training.video.film import write_video
from training.video.tabletop import Tabletop

PHOTO = str(samples.photos()[0])
WAYS_IN = {
    "python": ["-c", f"import sockcheck; print(sockcheck.verify({PHOTO!r}).verdict)"],
    "command": ["-m", "sockcheck", "--json", PHOTO],
    "camera": ["-m", "sockcheck", "watch", "--json", "--camera", "table.avi"],
}


@pytest.mark.parametrize("way", WAYS_IN)
def test_judging_leaves_nothing_in_an_empty_home_folder(way, tmp_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("film")
    write_video(folder / "table.avi", [lay(Tabletop(6, 2, SIZE), "==", "=x")] * 12, 5)
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))}
    home = dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(tmp_path))
    command = [sys.executable, *WAYS_IN[way]]
    done = subprocess.run(command, cwd=folder, env=kept | home, capture_output=True, text=True)
    assert "all_match" in done.stdout or "odd_pair" in done.stdout, done.stderr
    assert list(tmp_path.rglob("*")) == []


def test_onnx_runtime_is_told_before_any_model_loads_as_it_may_have_been_imported_first(monkeypatch):
    calls = []
    for name in ("disable_telemetry_events", "InferenceSession"):
        monkeypatch.setattr(folder.onnxruntime, name, lambda *_, name=name, **__: calls.append(name))
    folder.open_model(next(folder.SHIPPED.glob("*.onnx")))
    assert calls == ["disable_telemetry_events", "InferenceSession"]
