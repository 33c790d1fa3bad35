"""A browser as the camera, from the service's side."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from tests.camera.clocked import clocked, round_is
from tests.camera.tables import lay, tabletop
from tests.camera.waiting import eventually
from tests.service.running import pegs, problem
from training.video.stream import as_jpeg


@pytest.fixture
def service(tmp_path):
    with clocked(tmp_path) as service:
        yield service


def refereed_game(service):
    game = service.new_game("Ann", "Bo")
    service.http.put("/camera", json={"source": "browser", "sender": "phone"})
    service.http.put("/camera/game", json={"game": game.rpartition("/")[2]})
    return game


def test_only_jpegs_are_frames_and_only_from_the_one_sender(service):
    http, picture = service.http, np.full((8, 8, 3), 128, np.uint8)
    jpeg, png = as_jpeg(picture), cv2.imencode(".png", picture)[1].tobytes()
    assert problem(http.post("/camera/frames", content=jpeg)) == (409, "no_camera")
    assert http.put("/camera", json={"source": "browser"}).json()["status"] == "connecting"
    refused = [problem(http.post("/camera/frames", content=body))[0] for body in (b"", png, jpeg[:-40])]
    assert refused == [415, 415, 422]
    service.film(picture, lambda state: state["settled"])
    assert problem(http.post("/camera/frames?sender=tablet", content=jpeg)) == (409, "other_sender")
    http.put("/camera", json={"source": "browser", "sender": "tablet"})
    assert problem(http.post("/camera/frames?sender=phone", content=jpeg)) == (409, "other_sender")
    assert http.post("/camera/frames?sender=tablet", content=jpeg).status_code == 200


def test_the_first_frame_that_shows_motion_is_answered_with_a_quick_pace(service):
    table = np.full((360, 640, 3), 128, np.uint8)
    service.http.put("/camera", json={"source": "browser", "sender": "phone"})
    service.film(table, lambda state: state["interval"] == 1)
    table[100:, 300:380] = 20
    assert service.http.post("/camera/frames?sender=phone", content=as_jpeg(table)).json()["interval"] < 0.5


def test_a_picture_that_has_frozen_scores_nothing_even_by_check_now_and_is_named(service):
    http, game, picture = service.http, refereed_game(service), lay(tabletop(), "=====", "==")
    source = http.app.state.station.feed.source
    last = service.film(
        picture, lambda it: it["round"]["proposed"] and it["interval"] == 1 and source.is_noisy
    )
    service.send(last)
    http.post("/camera/grab", json={"player": "Ann"})
    with ThreadPoolExecutor() as meanwhile:
        check = meanwhile.submit(http.post, "/camera/check")
        eventually(lambda: service.send(last, 2) and check.done())
        assert problem(check.result()) == (409, "no_picture")
    eventually(lambda: service.send(last, 2) and service.camera()["round"]["state"] == "aside")
    assert service.camera()["status"] == "frozen" and http.get(game).json()["rounds"] == []
    assert problem(http.post("/camera/check?afresh=true")) == (409, "no_picture")
    last = service.film(picture, lambda state: state["status"] == "live")

    # A picture that only falters holds the count up until it moves again.
    service.send(last)
    with ThreadPoolExecutor() as meanwhile:
        check = meanwhile.submit(http.post, "/camera/check?afresh=true")
        service.film(picture, lambda _: check.done())
    assert pegs(http.get(game).json()) == {"Ann": 1, "Bo": 1}


def test_frames_score_a_round_and_neither_a_turn_nor_silence_nor_a_restart_scores_it_again(tmp_path):
    picture = lay(tabletop(), "=====", "==", monster=0)
    with clocked(tmp_path) as service:
        game = refereed_game(service)
        service.film(picture, round_is(state="clearing"))
        service.film(np.rot90(picture), round_is(state="doubting"))
        service.clock.seconds += 7
        assert service.camera()["status"] == "lost"
    with clocked(tmp_path) as service:
        service.film(picture, round_is(state="doubting"))
        assert pegs(service.http.get(game).json()) == {"Ann": 1, "Bo": 1}
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {path.name for path in files if path.stat().st_size} == {"games.sqlite3", "camera.json"}
    assert not any(b"JFIF" in path.read_bytes() for path in files)


def test_neither_a_card_nor_an_empty_table_renews_scored_socks_and_a_freeze_leaves_the_next_round(service):
    game, top = refereed_game(service), tabletop()
    scored = lay(top, "=====", "==", monster=0)
    service.film(scored, round_is(waiting="clearing"))
    card = cv2.putText(np.full_like(scored, (200, 0, 0)), "NO SIGNAL", (250, 450), 0, 3, (255, 255, 255), 6)
    service.film(card, lambda state: state["round"]["waiting"] in ("same_table", "light"))
    assert service.camera()["round"]["stage"] == "clearing"
    service.film(scored, round_is(waiting="clearing"))
    service.film(lay(top), round_is(stage="searching"))
    service.film(scored, round_is(waiting="doubting"))
    assert pegs(service.http.get(game).json()) == {"Ann": 1, "Bo": 1}

    last = service.film(lay(top), round_is(stage="searching"))
    eventually(lambda: service.send(last, 2) and service.camera()["status"] == "frozen")
    eventually(lambda: round_is(state="looking", stage="searching", waiting="camera")(service.camera()))


def test_a_pair_that_was_laid_while_the_laptop_slept_is_asked_about(service):
    game, top = refereed_game(service), tabletop()
    for _ in range(3):
        service.http.post(
            f"{game}/rounds", json={"grabber": "Ann", "pairs": {"Ann": {"correct": 5}, "Bo": {"correct": 1}}}
        )
    service.film(lay(top), round_is(state="searching"))
    service.clock.slept += 600
    service.film(lay(top, "="), round_is(waiting="answer"))
    assert service.http.get(game).json()["decider"]["waiting_for"] == "Ann"
