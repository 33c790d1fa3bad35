import json
import os
import time
from functools import cache
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from sockcheck.camera.address import parse_address
from sockcheck.game.events import SeatsTaken
from sockcheck.service.games import library
from sockcheck.service.live.memory import source_to_keep
from tests.camera.clocked import clocked, in_process, round_is
from tests.camera.tables import NARROW, lay, tabletop
from tests.camera.waiting import eventually
from tests.processes import sockcheck
from tests.service.photos import photo_of
from tests.service.running import pegs, problem, running, typed_round
from training.video.film import Film, Round, write_video
from training.video.sheet_views import Pinhole
from training.video.stream import MjpegCamera, as_jpeg
from training.video.webcam import Sensor


def link(service, game, **seating):
    reply = service.http.put("/camera/game", json={"game": game.rsplit("/", 1)[1], **seating})
    assert reply.status_code == 200, reply.text
    return reply.json()


def camera_when(service, holds):
    return eventually(lambda: holds(state := service.http.get("/camera").json()) and state)


def pairs(state):
    return [seat["pairs"] for seat in state["seats"]]


def test_a_whole_game_is_scored_from_a_video(tmp_path):
    film = Film(4, 2, NARROW, rate=5)
    rounds = [Round(("=====", "=="), 0, "away"), Round(("===", "==x=="), 1), Round(("=====", "===="), 0)]
    video = write_video(tmp_path / "game.avi", film.game(rounds, rest=1.0), film.rate)
    with clocked(tmp_path, str(video)) as service:
        game = service.new_game("Ann", "Bo")
        link(service, game)
        over = eventually(lambda: (now := service.http.get(game).json())["winner"] and now)
        assert service.http.get(over["rounds"][0]["spreads"][0]["photo"]["image"]).status_code == 200
    assert (over["winner"], pegs(over)) == ("Ann", {"Ann": 3, "Bo": 2})
    assert [one["grabber"] for one in over["rounds"]] == ["Ann", "Bo", "Ann"]


class Phone(MjpegCamera):
    def show(self, picture):
        sensor = Sensor(np.random.default_rng(0), picture.shape[1::-1], harshness=0.5)
        jpegs = [as_jpeg(sensor.see(picture, 0)) for _ in range(5)]
        self.frame_at = lambda number: jpegs[number % len(jpegs)]


@cache
def laid(*pairs, monster=None):
    return lay(tabletop(), *pairs, monster=monster)


def searched():
    return laid("=====", "==")


@cache
def sheet(**camera):
    return Pinhole(**camera).see_sheet()


@pytest.fixture
def phone():
    with Phone(lambda _: None, 10) as phone:
        phone.show(searched())
        yield phone


@pytest.fixture
def streamed(tmp_path, phone):
    """A service that watches the phone's stream."""
    with in_process(tmp_path) as service:
        assert service.http.put("/camera", json={"source": phone.url}).status_code == 200
        camera_when(service, lambda state: state["image"])
        yield service
        assert service.http.delete("/camera").json()["status"] == "off"


@pytest.fixture
def service(tmp_path):
    """A service that gets its frames, and its time, from the test."""
    with clocked(tmp_path) as service:
        service.http.put("/camera", json={"source": "browser"})
        service.film(searched(), lambda state: state["image"])
        yield service


def add_view(service, picture):
    service.film(picture, lambda _: service.http.post("/camera/calibration/views").status_code == 200)


def test_no_verdict_is_shown_before_the_grab_and_a_tap_scores_the_round(service):
    http, game = service.http, service.new_game("Ann", "Bo")
    assert len(http.post("/camera/check").json()["report"]["pairs"]) == 7
    http.put("/camera/seats", json={"players": 2})
    link(service, game, players=["Bo", "Ann"])
    service.film(searched(), lambda state: pairs(state) == [5, 2])
    state = service.camera()
    assert [seat["player"] for seat in state["seats"]] == ["Bo", "Ann"] and state["round"]["proposed"] == "Bo"
    assert http.post("/camera/check").json()["report"] is None is http.get("/camera/table").json()["report"]
    assert problem(http.post("/camera/grab", json={"player": "Bo", "round": 2})) == (409, "moved_on")
    http.post("/camera/grab", json={"player": "Bo", "round": 1})
    service.film(searched(), round_is(stage="clearing"))
    assert pegs(http.get(game).json()) == {"Ann": 1, "Bo": 1}
    assert len(http.get("/camera/table").json()["report"]["pairs"]) == 7


def test_every_player_needs_one_seat(service):
    game = service.new_game("Ann", "Bo", "Cy").rsplit("/", 1)[1]
    put = service.http.put
    put("/camera/seats", json={"players": 2})
    assert problem(put("/camera/game", json={"game": game})) == (409, "too_few_seats")
    assert problem(put("/camera/game", json={"game": game, "players": ["Ann", "Ann"]})) == (
        422,
        "bad_seating",
    )
    assert problem(put("/camera/game", json={"game": "nothing"})) == (404, "unknown_game")
    assert problem(put("/camera/seats", json={"seats": [[[0, 0], [1, 1], [0.5, 0.5]]]})) == (422, "invalid")
    service.http.delete("/camera/seats")
    assert len(put("/camera/game", json={"game": game}).json()["seats"]) == 3


def test_a_request_cannot_name_a_file_and_a_failed_choice_keeps_the_camera(streamed, phone, tmp_path):
    service, video = streamed, write_video(tmp_path / "private.avi", [searched()], 1)
    for source in (str(video), video.as_uri()):
        assert problem(service.http.put("/camera", json={"source": source})) == (422, "bad_camera")
    with MjpegCamera(lambda _: None, 1, "ann:secret") as locked:
        refusal = service.http.put("/camera", json={"source": locked.url.replace("//", "//ann:hunter2@")})
    assert problem(refusal) == (409, "wrong_password") and "hunter2" not in refusal.text
    assert service.http.get("/camera").json()["source"] == phone.url


def test_a_lost_camera_says_so_and_shows_no_old_picture(streamed, phone):
    service = streamed
    jpeg = service.http.get("/camera/picture.jpg", params={"width": 320}).content
    assert cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR).shape == (288, 320, 3)
    phone.plugged = False
    assert "reconnecting" in camera_when(service, lambda state: state["status"] == "lost")["text"]
    for reply in (service.http.get("/camera/picture.jpg"), service.http.post("/camera/check")):
        assert problem(reply) == (409, "no_picture")


def test_calibration_goes_step_by_step(service):
    http = service.http
    assert problem(http.post("/camera/calibration/views")) == (422, "sheet_not_found")
    assert problem(http.post("/camera/calibration")) == (409, "no_views")
    add_view(service, sheet(distance=1500))
    calibration = http.post("/camera/calibration").json()["calibration"]
    assert calibration["measured"] and calibration["advice"][0]["code"] == "socks_small"
    assert not http.delete("/camera/calibration").json()["calibration"]["measured"]
    assert http.get("/camera/sheet.pdf", params={"paper": "letter"}).content.startswith(b"%PDF")


def test_a_restarted_service_takes_up_its_camera_and_scores_no_round_twice(tmp_path, phone):
    phone.show(laid("=====", "==", monster=0))
    with in_process(tmp_path) as service:
        game = service.new_game("Ann", "Bo")
        service.http.put("/camera", json={"source": phone.url})
        link(service, game)
        service.http.post("/camera/grab", json={"player": "Ann"})
        camera_when(service, lambda state: state["round"]["stage"] == "clearing")
    with running(tmp_path) as service:
        assert camera_when(service, lambda state: pairs(state) == [5, 2])["round"]["stage"] == "clearing"
        assert service.http.get(game).json()["round"] == 2
        assert service.interrupt() == (0, "")


def test_rounds_go_on_by_hand_without_the_camera_and_their_socks_win_no_decider(service):
    http, game = service.http, service.new_game("Ann", "Bo")
    link(service, game)
    service.film(searched(), lambda state: sorted(pairs(state)) == [2, 5])
    service.clock.seconds += 7
    camera_when(service, lambda state: state["status"] == "lost" and state["round"]["state"] == "looking")
    for _ in range(3):
        assert http.post("/camera/grab", json={"player": "Ann"}).status_code == 200
        http.post(f"{game}/rounds", json=typed_round("Ann", Ann=5, Bo=2))
    service.film(searched(), round_is(stage="clearing", state="doubting"))
    assert http.get(game).json()["decider"]["tries"] == []
    service.film(laid(), round_is(stage="searching"))
    service.film(laid("", "  ="), lambda _: http.get(game).json()["winner"])
    assert http.get(game).json()["winner"] == "Bo"


def test_neither_switching_off_nor_a_rematch_nor_the_sample_scores_socks_again(service):
    http, game = service.http, service.new_game("Ann", "Bo")
    link(service, game)
    http.post("/camera/grab", json={"player": "Ann"})
    service.film(searched(), round_is(stage="clearing"))
    http.delete("/camera")
    http.put("/camera", json={"source": "browser"})
    for path in (game, http.post(f"{game}/rematch").headers["location"]):
        link(service, path)
        service.film(searched(), round_is(stage="clearing", state="doubting"))
        assert http.post("/camera/grab", json={"player": "Ann"}).json()["round"]["state"] == "aside"
        assert not http.post("/camera/check").json()["counted"]
    assert http.put("/camera", json={"source": "sample"}).json()["round"] is None
    assert problem(http.put("/camera/game", json={"game": game.rsplit("/", 1)[1]})) == (409, "game_under_way")
    assert http.get(game).json()["round"] == 2


def test_saved_work_is_dropped_only_on_request_and_crossed_seats_are_refused(service):
    http = service.http
    add_view(service, sheet())
    http.post("/camera/calibration")
    crossed = {"seats": [[[0, 0], [1, 0.2], [1, 0], [0, 0.9]]]}
    assert problem(http.put("/camera/seats", json=crossed)) == (422, "crossed_corners")
    assert http.put("/camera/seats", json={"players": 2}).json()["calibration"]["measured"]
    service.film(laid(), lambda state: state["calibration"]["stale"])
    for refusal in (
        http.put("/camera/seats", json={"players": 3}),
        http.delete("/camera/seats"),
        http.delete("/camera/calibration?keep=true"),
    ):
        assert problem(refusal) == (409, "would_forget")
    state = http.get("/camera").json()
    assert state["calibration"]["measured"] and len(state["saved_seats"]) == 2
    assert not http.put("/camera/seats?keep=false", json={"players": 2}).json()["calibration"]["measured"]
    add_view(service, sheet())
    assert problem(http.post("/camera/calibration")) == (409, "would_forget")
    state = http.post("/camera/calibration?keep=false").json()
    assert state["calibration"]["measured"] and not state["saved_seats"]


def test_the_advice_follows_a_picture_that_grows_worse_with_no_sock_moved(service):
    picture = cv2.imdecode(np.frombuffer(photo_of("mm"), np.uint8), cv2.IMREAD_COLOR)
    service.film(picture, lambda state: state["image"]["width"] == picture.shape[1] and state["settled"])
    assert service.camera()["advice"] == []
    blurred = cv2.GaussianBlur(picture, (0, 0), 12)
    service.film(blurred, lambda state: "blurred" in [advice["code"] for advice in state["advice"]])


def test_the_camera_and_the_seating_outlast_a_restart_between_games(tmp_path, phone):
    with in_process(tmp_path) as service:
        service.http.put("/camera", json={"source": f"{phone.url}?action=stream"})
        service.http.put("/camera/sitters", json={"sitters": ["owl", None, "fox"]})
    with in_process(tmp_path) as service:
        assert camera_when(service, lambda state: state["image"])["sitters"] == ["owl", None, "fox"]


@pytest.mark.parametrize("fields", [{"version": 1, "turn": 1}, {"version": 2, "cleared": 3}])
def test_a_camera_file_of_an_earlier_release_is_taken_up_and_its_socks_are_doubted(tmp_path, phone, fields):
    with in_process(tmp_path) as service:
        game = service.new_game("Ann", "Bo")
        service.http.put(f"{game}/seats", json={"seats": {"Ann": 0, "Bo": 1}})
        service.http.post(f"{game}/rounds", json=typed_round("Ann", Ann=5))
    old = {"source": phone.url, "game": game.rsplit("/", 1)[1], **fields}
    (tmp_path / "camera.json").write_text(json.dumps(old))
    with in_process(tmp_path) as service:
        assert camera_when(service, round_is(stage="clearing", waiting="doubting"))["source"] == phone.url


@pytest.mark.parametrize("played_lately", [True, False])
def test_a_restart_takes_up_a_game_by_when_it_was_last_played_and_not_by_when_it_began(
    tmp_path, played_lately
):
    yesterday = time.time() - 24 * 3600
    with clocked(tmp_path) as service:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(library, "time", SimpleNamespace(time=lambda: yesterday))
            game = service.new_game("Ann", "Bo")
            service.http.put("/camera", json={"source": "browser"})
            link(service, game)
        if played_lately:
            service.http.post(f"{game}/rounds", json=typed_round("Ann", Ann=5))
    os.utime(tmp_path / "camera.json", (yesterday, yesterday))
    with clocked(tmp_path) as service:
        assert (service.camera()["round"] is not None) == played_lately


def test_a_seventh_seat_is_refused_and_a_game_that_holds_one_still_opens(tmp_path):
    with clocked(tmp_path) as service:
        game = service.new_game()
        service.http.put("/camera", json={"source": "browser"})
        link(service, game)
        seats = {"A": 0, "B": 6}
        assert problem(service.http.put(f"{game}/seats", json={"seats": seats})) == (422, "invalid")
        service.http.app.state.service.games.change(game.rsplit("/", 1)[1], lambda _: [SeatsTaken(seats)])
        assert len(service.camera()["seats"]) == 6
    with clocked(tmp_path) as service:
        assert [player["seat"] for player in service.http.get(game).json()["players"]] == [0, 6]
        assert [seat["player"] for seat in link(service, game)["seats"]] == ["A", "B"]


@pytest.mark.parametrize(
    ("query", "kept"),
    [("action=stream&fps=15", True), ("action=stream&p=hunter2", False), ("mode=a:b@c", False)],
)
def test_an_address_is_kept_only_if_its_query_is_known_to_be_harmless(query, kept):
    url = f"http://cam.local/video?{query}"
    assert source_to_keep(parse_address(url)) == (url if kept else None)


def test_a_streams_password_is_neither_saved_nor_sent_back(tmp_path):
    with Phone(lambda _: None, 10, "ann:hunter2") as phone:
        phone.show(np.full((90, 160, 3), 128, np.uint8))
        with running(tmp_path, "--camera", phone.url.replace("//", "//ann:hunter2@")) as service:
            camera_when(service, lambda state: state["image"])
            service.http.put("/camera/seats", json={"players": 2})
            sent = str(link(service, service.new_game())) + service.interrupt()[1]
    saved = b"".join(path.name.encode() + path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert phone.url in sent and phone.url.encode() in saved
    assert "hunter2" not in sent and b"hunter2" not in saved


def test_serve_with_a_missing_video_gets_one_line(tmp_path):
    done = sockcheck("serve", "--port", 0, "--data-dir", tmp_path, "--camera", "nowhere.mp4")
    assert (done.returncode, done.stderr) == (2, "There is no video file nowhere.mp4.\n")
