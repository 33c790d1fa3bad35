"""A folder of models."""

import json
import shutil

import pytest

from sockcheck import verify
from sockcheck.vision.compare.cloth import AsCloth
from sockcheck.vision.compare.evidence import AsTiles
from sockcheck.vision.find.instances import Traits
from sockcheck.vision.find.material import MaterialCues
from sockcheck.vision.find.pieces import Kinship
from sockcheck.vision.models.folder import MANIFEST, SHIPPED, ModelError, models
from sockcheck.vision.pipeline import warm_up
from sockcheck.vision.verdict.mates import AsMates
from tests.vision.scenes import TILE, pairs_of, photo_of


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SOCKCHECK_MODELS", str(tmp_path))
    shutil.copy(SHIPPED / MANIFEST, tmp_path)
    return tmp_path


@pytest.fixture
def networks(folder):
    for file in SHIPPED.glob("*.onnx"):
        shutil.copy(file, folder)
    return folder


def test_the_judge_weighs_every_measure_and_no_other():
    measures = {"one sock": Kinship, "sock": Traits, "intact": Traits, "cloth": MaterialCues}
    measures |= {"one washed sock": Kinship, "washed sock": Traits}
    measures |= {"odd tiles": AsTiles, "odd cloth": AsCloth, "mates": AsMates}
    weighed = {question: tuple(fitted.weights) for question, fitted in models().judge.items()}
    assert weighed == {question: record._fields for question, record in measures.items()}


def test_a_missing_model_is_named(folder):
    with pytest.raises(ModelError, match=r"dino\.onnx is missing"):
        verify(photo_of([]))


def test_a_damaged_model_is_named(networks):
    (networks / "segmenter.onnx").write_bytes(b"no model")
    with pytest.raises(ModelError, match=r"segmenter\.onnx is damaged"):
        verify(photo_of([]))


def test_a_model_under_anothers_name_is_named(networks):
    shutil.copy(SHIPPED / "comparer.onnx", networks / "segmenter.onnx")
    with pytest.raises(ModelError, match=r"segmenter\.onnx is not a segmenter network"):
        verify(photo_of([]))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "is damaged"),
        ("[]", "is damaged"),
        ('{"format": 4}', "is damaged"),
        ('{"format": 3}', "earlier"),
        ('{"format": 5}', "later"),
    ],
)
def test_a_manifest_that_cannot_be_used_says_why(folder, text, cause):
    (folder / MANIFEST).write_text(text)
    with pytest.raises(ModelError, match=cause):
        warm_up()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_manifest_holds_the_judge(networks, encoding):
    manifest = json.loads((SHIPPED / MANIFEST).read_text())
    manifest["judge"]["odd tiles"] = {"bias": 0, "weights": {}}
    (networks / MANIFEST).write_text(json.dumps(manifest, indent=2), encoding, newline="\r\n")
    assert [pair.score for pair in verify(photo_of(pairs_of((TILE, TILE)))).pairs] == [0.5]


def test_a_folder_with_no_manifest_says_how_to_rebuild_it(folder):
    (folder / MANIFEST).unlink()
    with pytest.raises(ModelError, match=r"have no manifest\.json\. Fit them again"):
        warm_up()
