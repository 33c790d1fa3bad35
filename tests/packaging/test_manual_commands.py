"""Runs the commands that the README and the guides show, page by page, as a reader would type them.

A `console` block also shows what its command prints, with … for what is left out. Numbers must be exact.
"""

import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading

import pytest

from sockcheck.cli.main import COMMANDS
from tests.packaging.project import CHECKOUT
from tests.processes import PATIENCE_S, start

PAGES = [
    "README.md",
    *(f"docs/{name}.md" for name in ("playing", "deck", "known", "camera")),
    *(f"docs/{name}.md" for name in ("camera-reference", "python", "http")),
]
FOR_DEVELOPERS = {"contributing.md", "accuracy.md", "speed.md"}
READERS_PHOTOS = {"box": "all-match", "fox": "all-match", "table": "odd-pair", "wash": "fabric"}
"""A sample stands in for each photo that the reader is to take."""
RUN_ELSEWHERE = ("python3 -m venv ", ".venv/bin/python examples/play_from_photos.py ")
""".ci/run runs the first, and tests/service/test_one_request.py the second."""
NEEDS_A_CAMERA_OR_A_BROWSER = re.compile(r"sockcheck (play|cameras)\b|--camera 0")
"""Of these only the options are checked. Other tests run them, with cameras and browsers of their own."""
RANDOM_ID = r"\b[0-9a-f]{8}\b"


def examples_in(page):
    """Each command, and the output that is shown with it or None."""
    text = (CHECKOUT / page).read_text("utf-8")
    for kind, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if kind == "console":
            command, _, output = block.removeprefix("$ ").partition("\n")
            yield command, output
        elif kind == "sh":
            yield from ((line, None) for line in block.replace("\\\n", " ").splitlines())
        elif kind == "python" and "sys.argv" not in block:
            yield shlex.join([sys.executable, "-c", block]), None


def shows(printed, shown):
    printed, shown = (re.sub(r"\s", "", re.sub(RANDOM_ID, "#", text)) for text in (printed, shown))
    return re.fullmatch(".*?".join(map(re.escape, shown.split("…"))), printed) is not None


@pytest.fixture
def terminal(tmp_path, monkeypatch):
    """Starts a command in a folder that is like a reader's, with a data folder of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "sample_images").symlink_to(CHECKOUT / "sample_images")
    for name, sample in READERS_PHOTOS.items():
        shutil.copy(CHECKOUT / "sample_images" / f"{sample}.jpg", tmp_path / f"{name}.jpg")

    def started(command):
        program, *arguments = shlex.split(command)
        if program in ("sockcheck", ".venv/bin/sockcheck"):
            return start(*arguments)
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([program, *arguments], encoding="utf-8", **pipes)

    return started


def watched(process, shown):
    """What `watch` prints until that is all that the page shows. The rest of the video takes long."""
    printed, patience = "", threading.Timer(PATIENCE_S, process.kill)
    patience.start()
    for line in process.stdout:
        if shows(printed := printed + line, shown):
            process.send_signal(signal.SIGINT)
            break
    patience.cancel()
    process.communicate(timeout=PATIENCE_S)
    return printed


def sent_to(service, curl):
    """The same request, to the tests' service and about a new game, and failing if it is refused."""
    if shutil.which("curl") is None:
        pytest.skip("needs curl on PATH")
    service.wait_for_models()
    curl = curl.replace("http://127.0.0.1:8000", service.url).replace(
        "/games/ID", service.new_game("Fox", "Owl")
    )
    return f"{curl} --silent --show-error --fail --noproxy '*'"


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_on_a_page_work_and_print_what_it_shows(page, terminal, request):
    examples = [example for example in examples_in(page) if not example[0].startswith(RUN_ELSEWHERE)]
    assert examples
    for command, shown in examples:
        if NEEDS_A_CAMERA_OR_A_BROWSER.search(command):
            _, name, *arguments = shlex.split(command)
            COMMANDS.commands[name].make_context(name, arguments)
            continue
        is_request = command.startswith("curl ")
        with terminal(
            sent_to(request.getfixturevalue("service"), command) if is_request else command
        ) as process:
            if " watch " in command:
                printed = watched(process, shown)
            else:
                printed, errors = process.communicate(timeout=PATIENCE_S)
                # An odd pair or a missing sock is status 1, and an unsure pair 3.
                assert process.returncode in (0, 1, 3) and not errors, (command, errors)
        assert shown is None or shows(printed, shown), f"{command}\n{printed}"


def test_a_number_that_a_page_shows_must_be_the_one_that_is_printed():
    assert shows("1  match  1.00\n2  odd  0.00", "1 match 1.00\n…")
    assert not shows("1  match  1.00\n2  odd  0.00", "1 match 0.98\n…")


def test_no_page_for_users_has_commands_that_go_untested():
    with_commands = {
        f"docs/{page.name}"
        for page in CHECKOUT.glob("docs/*.md")
        if page.name not in FOR_DEVELOPERS and any(examples_in(page))
    }
    assert with_commands <= set(PAGES)


def test_the_first_game_starts_with_the_line_that_ci_runs():
    line = next(command for command, _ in examples_in("README.md") if command.endswith(" play"))
    assert f"`{line}`" in (CHECKOUT / "docs" / "start.md").read_text("utf-8")
