"""The page's files, and the command that opens it. These need no browser."""

import os
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from typing import get_args

import httpx
import pytest

from sockcheck import words
from sockcheck.calibration.advice import MIN_SOCK_PIXELS, Code
from sockcheck.camera.address import Cause
from sockcheck.game.round.questions import QuestionKind
from sockcheck.game.round.spread import Verdict
from sockcheck.game.rules.scoring import CountResult, Grab
from sockcheck.game.rules.setup import PEGS_TO_WIN, Scoring
from sockcheck.service.live.schema import Status
from sockcheck.service.page.routes import STATIC
from sockcheck.vision.doubt import Code as WarningCode
from sockcheck.vision.report import Kind, PhotoVerdict, What, Where
from sockcheck.vision.verdict.doubts import MOST_SOCKS
from tests.service.codes import error_codes

STRINGS = {language: words.texts_in(language) for language in words.LANGUAGES}
SCRIPTS = "".join(file.read_text("utf-8") for file in STATIC.glob("js/**/*.js"))


def test_every_language_has_the_same_keys_with_the_same_places():
    def places(texts):
        return {key: set(re.findall(r"{\w+}", text)) for key, text in texts.items()}

    assert set(STRINGS) == {"en", "de"}
    assert places(STRINGS["de"]) == places(STRINGS["en"])


def test_every_text_that_a_script_names_exists():
    named = set(re.findall(r'\bt\(\s*"([^"]+)"', SCRIPTS))
    topics = re.findall(r'\baskFirst\(\s*"([^"]+)"', SCRIPTS)
    asked = {f"{topic}.{part}" for topic in topics for part in ("title", "yes")}
    assert named and asked and named | asked <= set(STRINGS["en"])


@pytest.mark.parametrize(
    ("prefix", "codes", "unsaid"),
    [
        ("advice", Code, ()),
        ("camera.status", Status, ("off", "live")),
        ("check", PhotoVerdict, ()),
        ("difference", What, ()),
        ("difference", Kind, ()),
        ("problem", Cause, ()),
        ("question", QuestionKind, ()),
        ("reason", CountResult, ("skipped",)),
        ("reason", Grab, ()),
        ("rules.count", Scoring, ()),
        ("scoring", Scoring, ()),
        ("verdict", Verdict, ()),
        ("warning", WarningCode, ()),
        ("where", Where, ()),
    ],
)
def test_every_code_that_the_service_sends_has_words(prefix, codes, unsaid):
    assert {f"{prefix}.{code}" for code in get_args(codes) if code not in unsaid} <= set(STRINGS["en"])


@pytest.mark.parametrize(
    ("key", "limit"), [("warning.crowded", MOST_SOCKS), ("advice.socks_small", MIN_SOCK_PIXELS)]
)
def test_a_text_that_names_a_limit_names_the_right_one_in_every_language(key, limit):
    assert all(f" {limit} " in texts[key] for texts in STRINGS.values())


def test_every_error_that_the_page_can_cause_has_words():
    of_other_programs = {
        *("foreign_host", "foreign_origin", "not_found", "method_not_allowed", "bad_range"),
        *("range_not_satisfiable", "no_file", "bad_form", "unknown_player", "seat_taken"),
    }
    said_as_filming = {"other_camera", "other_sender"}
    codes = error_codes() - of_other_programs - said_as_filming
    assert {f"problem.{code}" for code in codes} <= set(STRINGS["en"])


def test_the_scripts_take_the_games_numbers_from_the_program(service):
    served = service.http.get("/page/constants.js").text
    assert f"export const PEGS_TO_WIN = {PEGS_TO_WIN};" in served
    assert not [name for name in re.findall(r"const (\w+)", served) if f"const {name} " in SCRIPTS]


def test_no_scripts_import_each_other_in_a_circle():
    imports = {
        file: {
            (file.parent / name).resolve() for name in re.findall(r'from "(\..+)";', file.read_text("utf-8"))
        }
        for file in STATIC.resolve().glob("js/**/*.js")
    }
    assert any(imports.values()) and set(TopologicalSorter(imports).static_order()) == set(imports)


def test_nothing_is_parsed_as_html_and_only_filming_needs_https():
    assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write", SCRIPTS)
    others = SCRIPTS.replace((STATIC / "js/own-camera.js").read_text("utf-8"), "")
    assert not re.search(r"randomUUID\(|crypto\.subtle|navigator\.(clipboard|mediaDevices|wakeLock)", others)


def test_the_layout_rests_on_no_style_that_safari_14_lacks():
    styles = "".join(file.read_text("utf-8") for file in STATIC.glob("css/*.css"))
    lacking = r":has\(|aspect-ratio:|inset:|\b(?:cos|sin|color-mix)\(|-(?:inline|block):|@container"
    assert styles and not re.findall(lacking, styles)


def test_only_the_pages_own_files_are_served(service):
    assert service.http.get("/page/js/main.js").headers["content-type"].startswith("text/javascript")
    assert "default-src 'self'" in service.http.get("/").headers["content-security-policy"]
    for path in ("/page/routes.py", "/page/%2e%2e/routes.py", "/page/js", "/page/samples/__init__.py"):
        assert service.http.get(path).status_code == 404


@pytest.mark.skipif(os.name != "posix", reason="the stand-in browser is a POSIX command")
def test_play_opens_the_page_in_the_browser(tmp_path):
    command = [sys.executable, "-m", "sockcheck", "play", "--port", "0", "--data-dir", tmp_path]
    environment = {**os.environ, "BROWSER": "echo browser %s"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as playing:
        try:
            opened = next(line for line in playing.stdout if line.startswith("browser "))
            assert "<title>sockcheck</title>" in httpx.get(opened.split()[1], trust_env=False).text
        finally:
            playing.kill()
