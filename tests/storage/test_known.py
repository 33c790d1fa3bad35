"""The command and the service share one file of known socks, and neither loses anything."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from PIL import Image

from sockcheck.service.known.drawer import Drawer
from sockcheck.vision.intake import load
from sockcheck.vision.known.file import load_known
from sockcheck.vision.known.socks import learnt
from sockcheck.vision.pipeline import examine
from sockcheck.vision.view.view import View
from tests.processes import sockcheck
from tests.service.running import problem, running
from tests.vision.known.test_file import damaged_copy
from tests.vision.known.test_known import FORMAT_1, GREEN_HEEL, RED_CUFF, STRANGER, twice
from tests.vision.scenes import TILE, pairs_of, photo_of


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    designs = {"plain": TILE, "heel": GREEN_HEEL, "cuff": RED_CUFF}
    pixels = {name: twice(design) for name, design in designs.items()}
    pixels["odd"] = photo_of(pairs_of((STRANGER, RED_CUFF)))
    pixels["short"] = photo_of(pairs_of((TILE, TILE), (GREEN_HEEL, STRANGER)))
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
    assert box == {
        "boxes": {"1": 2},
        "missing": [],
        "strangers": 0,
        "warnings": [],
        "questions": [],
        "elsewhere": 0,
    }


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal")
def test_a_question_at_the_terminal_holds_nobody_up_and_its_answer_costs_nothing(
    service, file, photos, tmp_path
):
    keyboard, terminal = os.openpty()
    command = [sys.executable, "-m", "sockcheck", "learn", photos["odd"], "--into", file]
    with subprocess.Popen(
        command, stdin=terminal, stdout=subprocess.PIPE, env=os.environ | {"TMPDIR": str(tmp_path)}
    ) as asking:
        asked = b""
        while b"Enter to leave it" not in asked:
            asked += asking.stdout.read1() or pytest.fail(asked.decode())
        assert service.http.post("/known", content=photos["plain"].read_bytes()).json()["added"]
        os.write(keyboard, b"y\n")
        assert asking.wait() == 0
    os.close(keyboard), os.close(terminal)
    assert len(pairs_in(file)) == 2


@pytest.mark.parametrize(("meanwhile", "added"), [("odd", 0), ("heel", 2)])
def test_an_answer_adds_only_what_nobody_has_learnt_while_its_question_was_open(
    service, file, photos, meanwhile, added
):
    (question,) = service.http.post("/known", content=photos["odd"].read_bytes()).json()["questions"]
    assert sockcheck("learn", photos[meanwhile], "--into", file, "--yes", "all").returncode == 0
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


def test_the_service_starts_with_a_damaged_sock_and_names_it(tmp_path, photos):
    damaged_copy(tmp_path / "known-socks.json")
    with running(tmp_path) as started:
        started.new_game()
        known = started.http.get("/known").json()
    assert (len(known["socks"]), known["damaged"]) == (3, ["'70d22134' ('plain')"])


def test_a_file_that_cannot_be_read_at_all_holds_no_game_up(tmp_path, caplog):
    (tmp_path / "known-socks.json").write_text("{")
    assert Drawer(SimpleNamespace(known=None, data_dir=tmp_path)).known == ()
    assert "damaged at line 1" in caplog.text


def test_a_pair_is_named_and_a_question_on_the_box_is_answered_over_http(service, file, photos):
    shutil.copy(FORMAT_1, file)
    assert service.http.put("/known/pairs/green-heel", json={"name": " <b>Grün</b> "}).status_code == 200
    assert problem(service.http.put("/known/pairs/typo", json={"name": "A"})) == (404, "not_found")
    for name in ("two\nlines", "long" * 16):
        assert problem(service.http.put("/known/pairs/plain", json={"name": name})) == (422, "invalid")
    box = service.http.post("/known/missing", content=photos["short"].read_bytes()).json()
    (question,) = box["questions"]
    assert (box["missing"], box["warnings"][0]["code"]) == ([], "left_over")
    assert [service.http.get(sock["picture"]).status_code for sock in question["socks"]] == [200, 200]
    check = service.http.put(f"/known/questions/{question['id']}", json={"yes": False}).json()["check"]
    assert ([sock["name"] for sock in check["missing"]], check["warnings"]) == (["<b>Grün</b>"], [])


def test_a_ruling_learns_exactly_the_two_socks_that_were_judged(service, file, photos):
    game, photo = service.new_game(), photos["short"].read_bytes()
    spread = service.http.post(f"{game}/round/players/0/photo", content=photo).json()["open_round"][
        "spreads"
    ][0]
    ruling = {"game": game.rpartition("/")[2], "photo": spread["photo"]["id"], "socks": [2, 3], "match": True}
    assert problem(service.http.post("/known/rulings", json=ruling | {"socks": [2, 4]})) == (
        404,
        "photo_gone",
    )
    assert len(service.http.post("/known/rulings", json=ruling).json()["added"]) == 2
    judged = examine(View(load(photo))).comparisons.cutouts[2:]
    assert [sock.png for sock in load_known(file)] == [learnt(cutout, "").png for cutout in judged]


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
