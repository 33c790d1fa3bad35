"""A round in one request, and the manual's script, through the real models and a real server."""

import io
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from sockcheck.words import english
from tests.camera.tables import table_photo
from tests.packaging.project import CHECKOUT
from tests.service.photos import photo_of
from tests.service.running import PATIENCE_S, pegs, problem
from tests.vision.test_living_room import dazzled

SCRIPT = CHECKOUT / "examples" / "play_from_photos.py"


def send(http, path, headers=None, **fields):
    """Always as a multipart form, with bytes as files."""
    parts = [
        (name, ("photo.jpg", value) if isinstance(value, bytes) else (None, str(value)))
        for name, values in fields.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    return http.post(f"{path}/rounds", files=parts, headers=headers)


def picture_of(http, question):
    reply = http.get(question["picture"])
    assert reply.headers["content-type"] == "image/jpeg"
    return Image.open(io.BytesIO(reply.content))


def test_photos_and_counts_score_a_round_once_however_often_they_are_sent(judging, http):
    path, key = judging.new_game("Bär", "Bo", "Cy"), {"Idempotency-Key": "one"}
    fields = {"grabber": "Bär", "photo0": photo_of("mmmmm"), "correct1": 2, "odd1": 1, "round": 1}
    reply = send(http, path, key, **fields)
    assert (reply.status_code, pegs(reply.json())) == (201, {"Bär": 1, "Bo": 1, "Cy": 0})
    spreads = reply.json()["rounds"][0]["spreads"]
    assert [(it["correct"], it["odd"]) for it in spreads] == [(5, 0), (2, 1), (0, 0)]
    assert http.get(spreads[0]["photo"]["image"]).status_code == 200
    assert send(http, path, key, **fields).json() == reply.json()
    assert problem(send(http, path, grabber="Bo", round=1)) == (409, "moved_on")
    assert http.get(path).json() == reply.json()


def test_a_form_of_counts_needs_no_files_and_a_blank_field_is_left_out(service, http):
    path = service.new_game()
    assert pegs(http.post(f"{path}/rounds", data={"grabber": "A", "correct0": 5}).json()) == {"A": 1, "B": 0}
    blank = {"grabber": (None, ""), "photo1": ("", b""), "correct1": ("a file", b"1"), "odd0": (None, "")}
    game = http.post(f"{path}/rounds", files=blank).json()
    assert (pegs(game), game["rounds"][1]["grabber"]) == ({"A": 1, "B": 1}, None)


def test_a_held_round_is_202_and_its_question_says_and_shows_which_pair(judging, http):
    path = judging.new_game()
    reply = send(http, path, photo0=photo_of("mm", grey=True), correct1=1)
    assert (reply.status_code, reply.json()["rounds"]) == (202, [])
    questions = reply.json()["open_round"]["questions"]
    why = english("warning.greyscale")
    assert [it["text"] for it in questions] == [
        f"Look at A's {which} pair from the left. {why} Do these match?" for which in ("1st", "2nd")
    ]
    first, second = (np.asarray(picture_of(http, it).resize((64, 64)), float) for it in questions)
    assert np.abs(first - second).mean() > 5
    for question in questions:
        game = http.put(f"{path}/round/pairs/{question['pair']}", json={"ruling": "match"}).json()
    assert pegs(game) == {"A": 1, "B": 0}
    assert problem(http.get(f"{questions[0]['picture']}0")) == (404, "photo_gone")


def test_a_pair_that_glare_wipes_out_holds_a_round_only_if_it_could_take_a_peg(judging, http):
    pixels, photo = np.asarray(Image.open(io.BytesIO(photo_of("mm")))), io.BytesIO()
    Image.fromarray(dazzled(pixels, 940, 260, 240)).save(photo, "JPEG")
    reply = send(http, judging.new_game(), photo0=photo.getvalue(), correct1=2)
    (question,) = reply.json()["open_round"]["questions"]
    assert (reply.status_code, question["kind"], question["player"]) == (202, "missed_pair", "A")
    assert picture_of(http, question).width > 0
    assert send(http, judging.new_game(), photo0=photo.getvalue(), correct1=0).status_code == 201


def test_one_photo_of_the_table_scores_a_round_and_the_next_needs_no_seats(judging, http):
    path, photo = judging.new_game("Ann", "Bo", "Cy"), table_photo("=====", "==", "=")
    reply = send(http, path, grabber="Cy", table=photo, seats=["Cy", "Ann", "Bo"])
    assert (reply.status_code, pegs(reply.json())) == (201, {"Ann": 1, "Bo": 0, "Cy": 1})
    reply = send(http, path, grabber="Cy", table=photo, correct1=3)
    assert (reply.status_code, pegs(reply.json())) == (201, {"Ann": 1, "Bo": 1, "Cy": 2})


def test_clusters_that_do_not_fit_the_seats_are_a_question_and_a_second_request_replaces_it(judging, http):
    path = judging.new_game()
    reply = send(http, path, grabber="A", table=table_photo("=====", "==", "="), seats=["A", "B"])
    question = reply.json()["open_round"]["questions"][0]
    assert (reply.status_code, question["kind"]) == (202, "grouping")
    assert picture_of(http, question).size == (1600, 900)
    assert send(http, path, grabber="A", correct0=5).status_code == 201


@pytest.mark.parametrize(
    ("fields", "refusal", "cause"),
    [
        ({"photo0": photo_of("m"), "photo1": b"dear diary"}, (415, "not_an_image"), "photo1: "),
        ({"table": photo_of("m")[:-999], "seats": ["B", "A"]}, (422, "truncated"), "table: "),
        ({"photo0": b""}, (422, "empty"), "photo0: "),
        ({"grabber": "Z", "photo0": photo_of("m")}, (422, "unknown_player"), "Nobody called 'Z'"),
        ({"photo2": photo_of("m")}, (422, "invalid"), "photo2: "),
        ({"grabbr": "A"}, (422, "invalid"), "grabbr: "),
        ({"correct0": -1}, (422, "invalid"), "correct0: "),
        ({"odd1": 100}, (422, "invalid"), "odd1: "),
        ({"round": "one"}, (422, "invalid"), "round: "),
        ({"correct0": [1, 2]}, (422, "bad_form"), "correct0: "),
        ({"photo0": photo_of("m"), "odd0": 0}, (422, "bad_form"), "photo0: "),
        ({"seats": ["A", "B"]}, (422, "no_file"), "table: "),
        ({"table": photo_of("m")}, (422, "bad_seating"), "Say who sits where"),
        ({"table": photo_of("m"), "seats": ["A", "A"]}, (422, "bad_seating"), "Give each"),
        ({"table": photo_of("m"), "seats": ["A", "B"], "round": 2}, (409, "moved_on"), "The game is at"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, dict) else "",
)
def test_after_an_error_that_names_its_cause_the_game_is_unchanged(judging, http, fields, refusal, cause):
    path = judging.new_game()
    before = http.put(f"{path}/round/players/1/count", json={"correct": 2}).json()
    reply = send(http, path, **fields)
    assert problem(reply) == refusal and reply.json()["detail"].startswith(cause)
    assert http.get(path).json() == before


@pytest.mark.parametrize("body", ["", '{"grabber": "A", "pairs": {}}'])
def test_a_body_that_only_passes_for_a_form_scores_nothing(service, http, body):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = http.post(f"{service.new_game()}/rounds", content=body, headers=headers)
    assert problem(reply) == (422, "invalid") and "application/json" in reply.json()["detail"]


def test_an_optional_body_may_be_empty_braces(service, http):
    path = service.new_game()
    assert problem(http.post(f"{path}/round/score", json={})) == (409, "no_grabber")
    http.put(f"{path}/round/grabber", json={"grabber": "A"})
    http.put(f"{path}/round/players/0/count", json={"correct": 5})
    assert http.post(f"{path}/round/players/0/confirm", json={}).status_code == 200
    assert http.post(f"{path}/round/score", json={}).json()["rounds"][0]["grabber"] == "A"
    assert http.post(f"{path}/undo", json={}).json()["rounds"] == []
    assert http.post(f"{path}/round/score", json={"grabber": None}).json()["rounds"][0]["grabber"] is None


def test_the_script_that_opens_the_manuals_page_plays_a_game_and_puts_its_questions(judging, tmp_path):
    manual = (CHECKOUT / "docs" / "http.md").read_text("utf-8")
    assert manual.split("```")[1] == f"python\n{SCRIPT.read_text('utf-8')}"
    grey = io.BytesIO()
    Image.open(io.BytesIO(table_photo("=", "="))).convert("L").save(grey, "JPEG")
    photos = [
        table_photo("=====", "=="),
        table_photo("====", "=="),
        table_photo("=====", "x"),
        grey.getvalue(),
    ]
    for number, jpeg in enumerate(photos):
        (tmp_path / f"round-{number}.jpg").write_bytes(jpeg)
    answers = ["Foxx", "Fox", "Fox", "y", "Fox", "Fox", "n", "5", "0", "match", "Owl"]
    command = [sys.executable, SCRIPT, judging.url, tmp_path, "Fox", "Owl"]
    played = subprocess.run(
        command, input="\n".join(answers), capture_output=True, text=True, timeout=PATIENCE_S, check=False
    )
    assert played.returncode == 0, played.stdout + played.stderr
    assert "Look at what Fox laid. I see only 4 of 5 pairs. Is that all?" in played.stdout
    assert re.search(r"Look at Owl's pair\. The photo has no colour.* Do these match\?", played.stdout)
    assert played.stdout.count("grabbed the monster with") == 4 and played.stdout.endswith("Owl wins!\n")
