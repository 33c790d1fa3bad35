"""From photo to peg, through the real models and a real server."""

import io
import json
import zipfile

import cv2
import pytest
from PIL import ExifTags, Image, ImageChops, ImageFilter, ImageStat

from sockcheck import annotate, verify
from tests.camera.tables import lay, tabletop
from tests.service.photos import letter_at, photo_of
from tests.service.running import pegs, problem, running, typed_round

TRUTH = {"m": "match", "o": "odd", "1": "single"}


def send(http, path, index, letters, **options):
    reply = http.post(f"{path}/round/players/{index}/photo", files={"file": photo_of(letters)}, **options)
    assert reply.status_code == 200, reply.text
    return reply.json()


def play_from_photos(http, path, grabber, **laid):
    """Plays a round. Should the camera ask about a pair, the table answers truthfully."""
    http.put(f"{path}/round/grabber", json={"grabber": grabber})
    for index, letters in enumerate(laid.values()):
        send(http, path, index, letters)
    game = http.post(f"{path}/round/score").json()
    while game["open_round"] and game["open_round"]["stage"] == "held":
        question = game["open_round"]["questions"][0]
        assert question["kind"] != "short_grab", "the camera missed a pair"
        spread = game["open_round"]["spreads"][list(laid).index(question["player"])]
        (doubt,) = [each for each in spread["pairs"] + spread["singles"] if each["id"] == question["pair"]]
        boxes = {sock["id"]: sock["box"] for sock in http.get(spread["photo"]["report"]).json()["socks"]}
        truth = TRUTH[letter_at(laid[question["player"]], boxes[doubt["socks"][0]])]
        game = http.put(f"{path}/round/pairs/{doubt['id']}", json={"ruling": truth}).json()
    return game


def test_three_players_play_to_a_winner_from_photos(judging, http):
    path = judging.new_game("Fox", "Owl", "Bear")
    game = play_from_photos(http, path, "Fox", Fox="mmmmm", Owl="mmm", Bear="mo")
    assert pegs(game) == {"Fox": 1, "Owl": 1, "Bear": 0}
    game = play_from_photos(http, path, "Bear", Fox="mmm", Owl="mo", Bear="mmomm")
    assert pegs(game) == {"Fox": 2, "Owl": 1, "Bear": 0}
    assert game["rounds"][-1]["grab"] == "odd"
    game = play_from_photos(http, path, "Owl", Fox="m1", Owl="mmmmm", Bear="mmm")
    assert pegs(game) == {"Fox": 2, "Owl": 2, "Bear": 1}
    game = play_from_photos(http, path, "Owl", Fox="mmm", Owl="mmmmm", Bear="mo")
    assert (game["phase"], game["decider"]["players"]) == ("decider", ["Fox", "Owl"])

    for index, player, letter in ((0, "Fox", "o"), (1, "Owl", "m")):
        game = http.post(f"{path}/decider/players/{index}/photo", content=photo_of(letter)).json()
        if game["decider"]["waiting_for"]:
            game = http.post(f"{path}/decider", json={"player": player, "match": letter == "m"}).json()
    assert (game["phase"], game["winner"]) == ("finished", "Owl")
    assert [each["verdict"] for each in game["decider"]["tries"]] == ["odd", "match"]

    judged = [pair for each in game["rounds"] for spread in each["spreads"] for pair in spread["pairs"]]
    assert sum(pair["seen"] == "unsure" for pair in judged) < len(judged) / 4


def test_verify_gives_the_same_report_as_the_python_call(judging, http):
    photo = photo_of("mo")
    for pairing in ("laid", "best"):
        expected = json.loads(json.dumps(verify(photo, pairing).to_dict()))
        as_form = http.post("/verify", params={"pairing": pairing}, files={"file": ("sö.jpg", photo)})
        assert as_form.json() == {**expected, "source": "sö.jpg"}
    assert http.post("/verify?pairing=best", content=photo).json() == {**expected, "source": "upload"}
    assert len(expected["socks"]) == 4 and expected["summary"].startswith("Pairs found: ")


def test_pairing_may_be_a_form_field(judging, http):
    photo = photo_of("mom")

    def sent(pairing):
        return http.post("/verify", files={"file": photo}, data={"pairing": pairing})

    assert (sent("laid").json()["unpaired"], len(sent("best").json()["unpaired"])) == ([], 2)
    assert problem(sent("worst")) == (422, "invalid")
    assert (
        problem(http.post("/verify?pairing=laid", files={"file": photo}, data={"pairing": "best"}))[0] == 422
    )


def test_annotate_gives_the_picture_of_the_python_call(judging, http):
    photo = photo_of("mom")
    served = Image.open(io.BytesIO(http.post("/annotate", files={"file": photo}).content))
    drawn = annotate(photo, verify(photo))
    assert (served.format, served.size) == ("JPEG", drawn.size)
    assert max(ImageStat.Stat(ImageChops.difference(served, drawn)).mean) < 3


def test_a_retake_replaces_the_pairs_but_a_retry_or_a_bad_photo_does_not(judging, http):
    path, key = judging.new_game(), {"Idempotency-Key": "one"}
    first = send(http, path, 0, "mmm", headers=key)
    assert send(http, path, 0, "mmm", headers=key) == first
    assert problem(http.post(f"{path}/round/players/0/photo", content=b"dear diary"))[0] == 415
    assert http.get(path).json() == first
    assert len(send(http, path, 0, "m")["open_round"]["spreads"][0]["pairs"]) == 1


def test_a_photo_still_on_its_way_when_the_round_is_scored_does_not_land_in_the_next(judging, http):
    path, photo = judging.new_game(), photo_of("m")

    def slowly():
        yield photo[:100]
        # Far more than sockets buffer, so once it is sent the server must have begun on the request.
        yield photo[100:] + bytes(30_000_000)
        http.post(f"{path}/rounds", json=typed_round("A", A=5))

    assert problem(http.post(f"{path}/round/players/0/photo", content=slowly())) == (409, "moved_on")


def test_pictures_are_upright_and_a_bug_report_does_not_say_where_it_was_taken(judging, http):
    upright, file, exif = Image.open(io.BytesIO(photo_of("m"))), io.BytesIO(), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N"}
    upright.rotate(90, expand=True).save(file, "JPEG", exif=exif)
    game = http.post(f"{judging.new_game()}/round/players/1/photo", content=file.getvalue()).json()
    links = game["open_round"]["spreads"][1]["photo"]
    pictures = [http.get(links["image"]).content, http.post("/preview", content=file.getvalue()).content]
    for reply in (http.get(links["bug_report"]), http.post("/bug-report", content=file.getvalue())):
        archive = zipfile.ZipFile(io.BytesIO(reply.content))
        assert json.loads(archive.read("report.json")) == http.get(links["report"]).json()
        pictures.append(archive.read("photo.jpg"))
    assert http.get(links["report"]).json()["summary"] == "The pair matches."
    for picture in map(Image.open, map(io.BytesIO, pictures)):
        assert (picture.size, dict(picture.getexif())) == (upright.size, {})
    http.delete(f"/games/{game['id']}")
    assert problem(http.get(links["image"])) == (404, "photo_gone")


def test_after_a_restart_the_verdicts_are_back_without_their_pictures(tmp_path):
    with running(tmp_path) as service:
        path = service.new_game()
        before = send(service.http, path, 0, "mo")["open_round"]["spreads"][0]
    assert before["photo"] and before["pairs"]
    assert [file.name for file in tmp_path.iterdir() if file.stat().st_size] == ["games.sqlite3"]
    with running(tmp_path) as service:
        assert service.http.get(path).json()["open_round"]["spreads"][0] == {**before, "photo": None}


def blurred(jpeg):
    file = io.BytesIO()
    Image.open(io.BytesIO(jpeg)).filter(ImageFilter.GaussianBlur(12)).save(file, "JPEG")
    return file.getvalue()


@pytest.mark.parametrize(
    ("photo", "kind"),
    [
        (lambda: photo_of(""), "empty_photo"),
        (lambda: blurred(photo_of("mmm")), "poor_photo"),
        (lambda: cv2.imencode(".jpg", lay(tabletop(), "===", "=="))[1].tobytes(), "whole_table"),
    ],
)
def test_a_photo_that_may_not_show_the_players_pairs_is_asked_about(judging, http, photo, kind):
    path = judging.new_game()
    http.put(f"{path}/round/players/0/count", json={"correct": 5})
    http.post(f"{path}/round/players/1/photo", content=photo())
    held = http.post(f"{path}/round/score", json={"grabber": "A"}).json()
    assert (held["rounds"], held["open_round"]["questions"][0]["kind"]) == ([], kind)
    after = http.post(f"{path}/round/players/1/confirm").json()
    assert kind not in [question["kind"] for question in after["open_round"]["questions"]]
