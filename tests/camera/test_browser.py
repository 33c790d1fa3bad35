"""A browser as the camera, from the service's side."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from tests.camera.tables import lay, tabletop
from tests.camera.waiting import eventually
from tests.service.running import pegs, problem, running
from training.video.stream import as_jpeg


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with running(tmp_path_factory.mktemp("data")) as service:
        yield service


def show_until(service, picture, holds, sender="phone"):
    """Films that picture until the camera's state and the reply are as wanted. Gives the last frame."""
    noise, sent = np.random.default_rng(0), []

    def send():
        sent[:] = [
            as_jpeg(cv2.add(np.ascontiguousarray(picture), noise.integers(6, size=picture.shape, dtype="u1")))
        ]
        pace = service.http.post("/camera/frames", params={"sender": sender}, content=sent[0]).json()
        return holds({**service.http.get("/camera").json(), "interval": pace["interval"]})

    eventually(send)
    return sent[0]


def test_only_jpegs_are_frames_and_only_from_the_one_sender(service):
    http, picture = service.http, np.full((8, 8, 3), 128, np.uint8)
    jpeg, png = as_jpeg(picture), cv2.imencode(".png", picture)[1].tobytes()
    assert problem(http.post("/camera/frames", content=jpeg)) == (409, "no_camera")
    assert http.put("/camera", json={"source": "browser"}).json()["status"] == "connecting"
    refused = [problem(http.post("/camera/frames", content=body))[0] for body in (b"", png, jpeg[:-40])]
    assert refused == [415, 415, 422]
    show_until(service, picture, lambda state: state["settled"])
    assert problem(http.post("/camera/frames?sender=tablet", content=jpeg)) == (409, "other_sender")
    http.put("/camera", json={"source": "browser", "sender": "tablet"})
    assert problem(http.post("/camera/frames?sender=phone", content=jpeg)) == (409, "other_sender")
    assert http.post("/camera/frames?sender=tablet", content=jpeg).status_code == 200


def test_the_first_frame_that_shows_motion_is_answered_with_a_quick_pace(service):
    table = np.full((360, 640, 3), 128, np.uint8)
    service.http.put("/camera", json={"source": "browser", "sender": "phone"})
    show_until(service, table, lambda state: state["interval"] == 1)
    table[100:, 300:380] = 20
    assert service.http.post("/camera/frames?sender=phone", content=as_jpeg(table)).json()["interval"] < 0.5


def test_a_picture_that_has_frozen_scores_nothing_even_by_check_now_and_is_named(service):
    http, game = service.http, service.new_game("Ann", "Bo")
    http.put("/camera", json={"source": "browser", "sender": "frozen"})
    http.put("/camera/game", json={"game": game.rpartition("/")[2]})
    picture = lay(tabletop(), "=====", "==")
    last = show_until(service, picture, lambda state: state["round"]["proposed"], "frozen")
    http.post("/camera/frames?sender=frozen", content=last)
    http.post("/camera/grab", json={"player": "Ann"})

    def repeat():
        http.post("/camera/frames?sender=frozen", content=last)
        state = http.get("/camera").json()
        return (state["status"], state["round"]["state"]) == ("frozen", "aside")

    with ThreadPoolExecutor() as meanwhile:
        check = meanwhile.submit(http.post, "/camera/check")
        eventually(repeat)
        assert problem(check.result()) == (409, "no_picture")
    assert http.get(game).json()["rounds"] == []
    assert problem(http.post("/camera/check?afresh=true")) == (409, "no_picture")
    last = show_until(service, picture, lambda state: state["status"] == "live", "frozen")

    # A picture that only falters holds the count up until it moves again.
    http.post("/camera/frames?sender=frozen", content=last)
    with ThreadPoolExecutor() as meanwhile:
        check = meanwhile.submit(http.post, "/camera/check?afresh=true")
        show_until(service, picture, lambda _: check.done(), "frozen")
    assert pegs(http.get(game).json()) == {"Ann": 1, "Bo": 1}


def test_frames_score_a_round_and_neither_a_turn_nor_silence_nor_a_restart_scores_it_again(tmp_path):
    picture = lay(tabletop(), "=====", "==", monster=0)
    with running(tmp_path) as service:
        http, game = service.http, service.new_game("Ann", "Bo")
        http.put("/camera", json={"source": "browser", "sender": "phone"})
        http.put("/camera/game", json={"game": game.rpartition("/")[2]})
        show_until(
            service, picture, lambda state: state["round"]["state"] == "clearing" and state["interval"] == 1
        )
        show_until(service, np.rot90(picture), lambda state: state["round"]["state"] == "doubting")
        eventually(lambda: http.get("/camera").json()["status"] == "lost")
    with running(tmp_path) as service:
        show_until(service, picture, lambda state: state["round"]["state"] == "doubting")
        assert pegs(service.http.get(game).json()) == {"Ann": 1, "Bo": 1}
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {path.name for path in files if path.stat().st_size} == {"games.sqlite3", "camera.json"}
    assert not any(b"JFIF" in path.read_bytes() for path in files)
