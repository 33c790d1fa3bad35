import shutil
from pathlib import Path

import pytest

from sockcheck import verify
from sockcheck.vision.models import loader
from sockcheck.vision.models.loader import ModelError, session
from sockcheck.vision.pipeline import warm_up
from tests.vision.scenes import FABRIC, pairs_of, photo_of

SHIPPED = Path(loader.__file__).parent


def test_a_missing_model_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SOCKCHECK_MODELS", str(tmp_path))
    with pytest.raises(ModelError, match=r"segmenter\.onnx is missing"):
        session("segmenter")


def test_a_damaged_model_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SOCKCHECK_MODELS", str(tmp_path))
    (tmp_path / "judge.onnx").write_bytes(b"no model")
    with pytest.raises(ModelError, match=r"judge\.onnx is damaged"):
        session("judge")


def test_a_model_under_anothers_name_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SOCKCHECK_MODELS", str(tmp_path))
    shutil.copy(SHIPPED / "judge.onnx", tmp_path / "segmenter.onnx")
    with pytest.raises(ModelError, match=r"segmenter\.onnx is not a segmenter network"):
        verify(photo_of([]))


def test_a_folder_whose_yarn_networks_are_named_knit_still_works(tmp_path, monkeypatch):
    photo = photo_of(pairs_of((FABRIC, FABRIC), (FABRIC, FABRIC)))
    expected = verify(photo)
    for name in ("segmenter", "yarn", "yarn-matcher"):
        shutil.copy(SHIPPED / f"{name}.onnx", tmp_path / f"{name.replace('yarn', 'knit')}.onnx")
    monkeypatch.setenv("SOCKCHECK_MODELS", str(tmp_path))
    warm_up()
    assert verify(photo) == expected
