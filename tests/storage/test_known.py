"""The command and the service share one file of known socks, and neither loses anything."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from sockcheck.vision.known.file import load_known
from tests.processes import sockcheck
from tests.service.running import problem, running
from tests.vision.known.test_known import FORMAT_1, GREEN_HEEL, RED_CUFF, STRANGER, twice
from tests.vision.scenes import TILE, pairs_of, photo_of


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    designs = {"plain": TILE, "heel": GREEN_HEEL, "cuff": RED_CUFF}
    pixels = {name: twice(design) for name, design in designs.items()}
    pixels["odd"] = photo_of(pairs_of((STRANGER, RED_CUFF)))
    pixels["same"] = twice(RED_CUFF, RED_CUFF)
    for name, picture in pixels.items():
        Image.fromarray(picture).save(folder / f"{name}.png")
    return {name: folder / f"{name}.png" for name in pixels}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with running(tmp_path_factory.mktemp("data")) as started:
        started.wait_for_models()
        yield started


@pytest.fixture
def file(service):
    (path := service.data_dir / "known-socks.json").unlink(missing_ok=True)
    return path


def pairs_in(path):
    return {sock.pair for sock in load_known(path)}


def test_commands_and_the_service_that_learn_at_once_keep_each_pair_once(service, file, photos):
    with ThreadPoolExecutor() as at_once:
        names = "plain", "heel", "heel"
        commands = at_once.map(lambda name: sockcheck("learn", photos[name], "--into", file), names)
        assert service.http.post("/known", content=photos["cuff"].read_bytes()).status_code == 200
    assert sorted(done.returncode for done in commands) == [0, 0, 3]
    assert len(pairs_in(file)) == 3


def test_the_service_knows_what_the_command_learnt_and_does_not_learn_it_again(service, file, photos):
    assert service.http.get("/known").json()["socks"] == []
    sockcheck("learn", photos["plain"], "--into", file)
    (pair,), photo = pairs_in(file), photos["plain"].read_bytes()
    assert [sock["known"] for sock in service.http.post("/verify", content=photo).json()["socks"]] == [
        pair
    ] * 2
    again = service.http.post("/known", content=photo).json()
    assert (again["added"], again["familiar"], len(again["socks"])) == ([], 1, 2)
    box = service.http.post("/known/missing", content=photo).json()
    assert box == {"missing": [], "strangers": 0, "warnings": [], "elsewhere": 0}


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal")
def test_a_question_at_the_terminal_holds_nobody_up_and_its_answer_costs_nothing(service, file, photos):
    keyboard, terminal = os.openpty()
    command = [sys.executable, "-m", "sockcheck", "learn", photos["odd"], "--into", file]
    with subprocess.Popen(command, stdin=terminal, stdout=subprocess.PIPE) as asking:
        asked = b""
        while b"true pair?" not in asked:
            asked += asking.stdout.read1() or pytest.fail(asked.decode())
        assert service.http.post("/known", content=photos["plain"].read_bytes()).json()["added"]
        os.write(keyboard, b"y\n")
        assert asking.wait() == 0
    os.close(keyboard), os.close(terminal)
    assert len(pairs_in(file)) == 2


@pytest.mark.parametrize(("meanwhile", "added"), [("cuff", 0), ("heel", 4)])
def test_an_answer_adds_only_what_nobody_has_learnt_while_its_question_was_open(
    service, file, photos, meanwhile, added
):
    (question,) = service.http.post("/known", content=photos["same"].read_bytes()).json()["questions"]
    assert sockcheck("learn", photos[meanwhile], "--into", file).returncode == 0
    answered = service.http.put(f"/known/questions/{question['id']}", json={"yes": True}).json()
    assert (len(answered["added"]), len(load_known(file))) == (added, 2 + added)


@pytest.mark.parametrize(
    "slip", [{"params": {"ids": "plain"}}, {"params": {"ID": "plain"}}, {"json": {"id": ["plain"]}}]
)
def test_a_slip_in_naming_a_pair_does_not_forget_them_all(service, file, slip):
    shutil.copy(FORMAT_1, file)
    assert problem(service.http.request("DELETE", "/known", **slip)) == (422, "invalid")
    assert len(service.http.delete("/known?id=").json()["socks"]) == 4
    service.http.delete("/known?id=plain")
    assert pairs_in(file) == {"green-heel"}


def test_a_file_that_is_damaged_meanwhile_is_named_and_left_as_it_is(service, file, photos):
    file.write_text("{")
    photo = photos["plain"].read_bytes()
    for reply in (service.http.get("/known"), service.http.post("/known", content=photo)):
        assert problem(reply) == (409, "known_socks")
    assert service.http.post("/verify", content=photo).json()["verdict"] == "all_match"
    assert file.read_text() == "{"


def test_nothing_is_forgotten_unless_every_photo_can_be_read(tmp_path, photos):
    shutil.copy(FORMAT_1, file := tmp_path / "ours.json")
    (cut := tmp_path / "cut.png").write_bytes(photos["cuff"].read_bytes()[:-5000])
    for bad in (tmp_path / "typo.jpg", cut):
        done = sockcheck("learn", "--forget", "all", photos["cuff"], bad, "--into", file)
        assert done.returncode == 2 and bad.name in done.stderr
        assert file.read_bytes() == FORMAT_1.read_bytes()
    assert sockcheck("learn", "--forget", "all", photos["plain"], "--into", file).returncode == 0
    assert len(pairs_in(file) - pairs_in(FORMAT_1)) == len(pairs_in(file)) == 1


def test_forgetting_all_leaves_no_cut_out_of_a_save_that_was_killed(service, file):
    killed = (
        "import os, sys\n"
        "from pathlib import Path\n"
        "from sockcheck.storage.files import write_whole\n"
        "os.fsync = lambda _: os._exit(9)\n"
        "write_whole(Path(sys.argv[1]), Path(sys.argv[2]).read_bytes())"
    )

    def with_cut_outs():
        return [one for one in file.parent.iterdir() if one.is_file() and b'"png"' in one.read_bytes()]

    subprocess.run([sys.executable, "-c", killed, file, FORMAT_1])
    assert len(with_cut_outs()) == 1
    service.http.delete("/known")
    assert with_cut_outs() == []
