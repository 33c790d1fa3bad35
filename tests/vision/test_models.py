"""A folder of models, as each release has written one."""

import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from sockcheck import verify
from sockcheck.vision.compare.evidence import AsCloth, AsTiles
from sockcheck.vision.find.instances import Traits
from sockcheck.vision.find.material import Make
from sockcheck.vision.find.pieces import Kinship
from sockcheck.vision.known.odds import AsLearnt
from sockcheck.vision.models.folder import MANIFEST, SHIPPED, ModelError, models
from sockcheck.vision.pipeline import warm_up
from sockcheck.vision.verdict.mates import AsMates
from tests.vision.scenes import FABRIC, GREEN, TILE, pairs_of, photo_of, verdicts

JUDGE_OF_FORMAT_1 = Path(__file__).with_name("judge-format-1.onnx")
RELEASE_OF_FORMAT_1 = "ac05a26"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SOCKCHECK_MODELS", str(tmp_path))
    return tmp_path


@pytest.fixture
def networks(folder):
    for file in SHIPPED.glob("*.onnx"):
        shutil.copy(file, folder)
    return folder


def test_the_judge_weighs_every_measure_and_no_other():
    measures = {"one sock": Kinship, "sock": Traits, "intact": Traits, "cloth": Make}
    measures |= {"odd tiles": AsTiles, "odd cloth": AsCloth, "washed sock": Traits, "mates": AsMates}
    measures |= {"learnt cloth": AsLearnt}
    weighed = {question: tuple(fitted.weights) for question, fitted in models().judge.items()}
    assert weighed == {question: record._fields for question, record in measures.items()}


def test_a_missing_model_is_named(folder):
    with pytest.raises(ModelError, match=r"segmenter\.onnx is missing"):
        verify(photo_of([]))


def test_a_damaged_model_is_named(folder):
    (folder / "segmenter.onnx").write_bytes(b"no model")
    with pytest.raises(ModelError, match=r"segmenter\.onnx is damaged"):
        verify(photo_of([]))


def test_a_model_under_anothers_name_is_named(folder):
    shutil.copy(SHIPPED / "comparer.onnx", folder / "segmenter.onnx")
    with pytest.raises(ModelError, match=r"segmenter\.onnx is not a segmenter network"):
        verify(photo_of([]))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{", "is damaged"), ("[]", "is damaged"), ('{"format": 2}', "is damaged"), ('{"format": 3}', "later")],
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


@pytest.mark.parametrize("design", [TILE, FABRIC])
def test_a_folder_of_seven_models_and_no_manifest_still_works(networks, design):
    shutil.copy(JUDGE_OF_FORMAT_1, networks / "judge.onnx")
    (networks / "gist.onnx").unlink()
    warm_up()
    photo = photo_of(pairs_of((design, design), (design, replace(design, toe=GREEN)), seed=30))
    assert verdicts(verify(photo)) == ["match", "odd"]


@pytest.mark.parametrize("design", [TILE, FABRIC])
def test_the_released_folder_of_format_1_still_works(folder, design):
    for name in ("segmenter", "comparer", "knit", "knit-matcher", "yarn", "yarn-matcher", "judge"):
        command = ["git", "show", f"{RELEASE_OF_FORMAT_1}:vision/models/{name}.onnx"]
        shown = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True)
        if shown.returncode:
            pytest.skip("needs the repository's history")
        (folder / f"{name}.onnx").write_bytes(shown.stdout)
    photo = photo_of(pairs_of((design, design), (design, replace(design, toe=GREEN)), seed=30))
    assert verdicts(verify(photo)) == ["match", "odd"]


def test_a_folder_whose_yarn_networks_are_named_knit_still_works(tmp_path, monkeypatch):
    photo = photo_of(pairs_of((FABRIC, FABRIC), (FABRIC, FABRIC)))
    expected = verify(photo)
    for name in ("segmenter", "yarn", "yarn-matcher"):
        shutil.copy(SHIPPED / f"{name}.onnx", tmp_path / f"{name.replace('yarn', 'knit')}.onnx")
    monkeypatch.setenv("SOCKCHECK_MODELS", str(tmp_path))
    warm_up()
    assert (len(expected.pairs), verify(photo)) == (2, expected)
