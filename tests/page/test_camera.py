"""The camera through the page: a video file, and a stream from a server on loopback."""

from typing import get_args

import numpy as np
import pytest
from playwright.sync_api import expect

from sockcheck.camera import incoming, replay
from sockcheck.game.table.waiting import Waiting
from sockcheck.words import english
from tests.camera.tables import SIZE, lay, tabletop
from tests.camera.test_certificates import fingerprint_of, secure_camera, self_signed
from tests.camera.waiting import eventually
from tests.page.device import all_see, in_view, open_game, skip_reveal
from tests.page.serving import VideoClock
from tests.service.running import typed_round
from training.video.sheet_views import Pinhole
from training.video.stream import MjpegCamera, as_jpeg
from training.video.tabletop import Tabletop
from training.video.webcam import Arm, Sensor

# The reveal does not wait for a test, so the page keeps a list of what it showed.
NOTE_SIGHTS = """window.sights = new Set();
new MutationObserver(() => {
    const pegs = [...document.querySelectorAll("[data-pegs]")].map((stretch) => stretch.dataset.pegs);
    const odd = document.querySelector(".stage [data-verdict=odd] canvas") ? " odd" : "";
    sights.add(`${document.querySelector("main").dataset.screen}${odd} ${pegs.join(":")}`);
}).observe(document.getElementById("app"), {subtree: true, childList: true, attributes: true});"""
WAIT_FOR = """async ([waiting, tied]) => {
    const {state, update} = await import("/page/js/state.js");
    const round = {game: state.game.id, stage: "searching", waiting, tied};
    update({camera: {...state.camera, status: "live", round}});
}"""
"""Tells the page what the service would. The referee's own tests bring each of these waits about."""


@pytest.fixture
def camera(service):
    """A network camera; `show` puts a picture in front of it. Name it first, so it outlasts the pages."""
    with MjpegCamera(lambda _: None, 5) as camera:

        def show(picture):
            sensor = Sensor(np.random.default_rng(0), picture.shape[1::-1], harshness=0.5)
            jpegs = [as_jpeg(sensor.see(picture, 0)) for _ in range(5)]
            camera.frame_at = lambda number: jpegs[number % len(jpegs)]

        camera.show = show
        yield camera
        service.http.delete("/camera")
        service.http.put("/camera/sitters", json={"sitters": []})


def test_a_whole_game_is_played_from_a_video_with_two_devices_in_step(
    camera, device, service, connect_phone, monkeypatch
):
    monkeypatch.setattr(replay, "time", video := VideoClock())
    laptop = device("laptop", service.url, paused=False)
    laptop.tap("Play", "Start")
    laptop.sees("search")
    laptop.tap("Fox")
    laptop.reads("Fox calls")
    phone = connect_phone(laptop, paused=False)
    phone.reads("Fox calls")
    for each in (laptop, phone):
        each.page.evaluate(NOTE_SIGHTS)
    real = f"/games/{laptop.page.url.rpartition('/')[2]}"
    laptop.tap("Camera", "Sample video")
    laptop.inspect("video-asks")
    laptop.tap("Watch the video")
    expect(phone.page.locator(".picture canvas[data-source=sample]")).to_be_visible()
    played = f"/games/{phone.page.url.rpartition('/')[2]}"
    for number in (1, 2, 3):
        eventually(lambda n=number: len(service.http.get(played).json()["rounds"]) == n or video.wind())
        for each in (laptop, phone):
            each.sees("reveal")
            each.hurry(each.page.locator("main:not([data-screen=reveal])").count)
    for each in (laptop, phone):
        each.sees("winner", "Fox wins!")
        each.sees_pegs(3, 2)
        sights = set(each.page.evaluate("[...sights]"))
        assert sights >= {"reveal odd 1:1", "reveal 2:1", "winner 3:2"}
        each.inspect("video-winner")
    assert service.http.get(real).json()["rounds"] == []


def test_seats_are_dragged_and_taken_and_a_tap_on_the_monster_scores_the_round(
    camera, device, service, monkeypatch
):
    top = tabletop()
    camera.show(lay(top, "=x", ""))
    laptop, phone = device("laptop", f"{service.url}/#/camera"), device("phone", f"{service.url}/#/camera")
    both = (laptop, phone)
    expect(laptop.button("Sample video")).to_be_visible()
    all_see(both, "camera", inspect="camera-off")
    laptop.page.get_by_text("A network camera").click()
    laptop.page.get_by_label("Its RTSP or MJPEG address").fill(camera.url)
    laptop.tap("Connect", "Lay out 2 seats", "Seat 1: Fox")
    laptop.inspect("who-sits")
    laptop.tap("Owl")
    for each in both:
        expect(each.button("Seat 2: Fox")).to_be_visible()
    all_see(both, "camera", inspect="camera")

    picture = laptop.page.locator(".picture").bounding_box()
    laptop.button("Seat 1: Owl").hover()
    laptop.page.mouse.down()
    laptop.page.mouse.move(picture["x"] + picture["width"] / 2, picture["y"] + picture["height"] / 2)
    laptop.page.mouse.up()
    laptop.tap("Put them back")
    laptop.button("Seat 1: Owl").press("ArrowDown")
    laptop.button("Move corner 1 of seat 1").hover()
    laptop.page.mouse.down()
    laptop.page.mouse.move(picture["x"] - 20, picture["y"] + 0.6 * picture["height"])
    laptop.page.mouse.up()
    laptop.button("Move corner 2 of seat 1").press("ArrowUp")
    in_view(laptop.button("Keep these seats"))
    laptop.inspect("seats")
    phone.button("Seat 1: Owl").press("ArrowUp")
    phone.inspect("seats")
    assert service.http.get("/camera").json()["seats"][0]["polygon"][0] == [0, 0.67]
    laptop.tap("Keep these seats")
    expect(laptop.button("No fixed seats")).to_be_visible()
    laptop.tap("Done")
    corners = service.http.get("/camera").json()["seats"][0]["polygon"]
    assert np.allclose(corners[:2], [(0, 0.6), (1, 0.65)], atol=0.01)

    laptop.tap("Practice", "Check now")
    laptop.reads("I can tell these socks apart!")
    laptop.inspect("practice-camera")
    camera.show(lay(top, "=====", "=="))
    laptop.tap("Done", "Start")
    laptop.sees("search")
    laptop.tap("Fox")
    phone.tap("First screen")
    phone.page.locator(f'a[href$="{laptop.page.url.rpartition("/")[2]}"]').click()
    for each in both:
        expect(each.page.get_by_role("img", name="Owl: 5 pairs")).to_be_visible()
        expect(each.button("Did Owl grab it?")).to_be_visible()
        expect(each.page.locator("[data-verdict]")).to_have_count(0)
        each.inspect("live")
    for _ in phone.everywhere():
        expect(phone.page.locator(".grab")).to_be_in_viewport(ratio=1)
    phone.tap("Grabbed!", "Owl")
    skip_reveal(*both)
    all_see(both, "result", "Pegs for Owl!")
    camera.show(lay(top))
    all_see(both, "search", "Round 2")

    frozen = camera.frame_at(0)
    monkeypatch.setattr(incoming, "FROZEN_SECONDS", 1)
    camera.frame_at = lambda _: frozen
    expect(phone.page.locator(".advice").get_by_text("The picture is frozen.")).to_be_visible()
    phone.sees("search", "Round 2")
    phone.inspect("frozen")

    camera.plugged = False
    phone.reads("The camera is gone.")
    phone.tap("Grabbed!", "Fox")
    all_see(both, "count")
    phone.tap("5", within=phone.card(0))
    phone.tap("Hand out the pegs", "Score them as 0 pairs", "Next round", "Grabbed!", "Owl")
    all_see(both, "count", "Owl has the monster!")


def test_a_camera_that_cannot_be_opened_is_explained_in_the_pages_language(device, service):
    phone = device("phone", f"{service.url}/#/camera", locale="de-DE")
    phone.page.locator("summary").first.click()
    with MjpegCamera(lambda _: None, 1, "ann:secret") as locked:
        for url, cause in (
            (locked.url, "ein anderes Passwort"),
            (f"{service.url}/nothing", "antwortet keine Kamera"),
            (service.url, "die Webseite der Kamera"),
        ):
            phone.page.locator("input[name=address]").fill(url)
            phone.page.keyboard.press("Enter")
            phone.reads(cause)
    phone.inspect("camera-error")
    phone.expects_to_fail("/camera")


def test_a_camera_with_a_certificate_of_its_own_gets_its_password_only_after_a_yes(device, service, tmp_path):
    phone = device("phone", f"{service.url}/#/camera")
    phone.page.locator("summary").first.click()
    with secure_camera(self_signed(tmp_path / "camera")) as camera:
        phone.page.locator("input[name=address]").fill(camera.url.replace("//", "//ann:hun%40ter2@"))
        phone.tap("Connect")
        phone.reads(fingerprint_of(camera.file))
        phone.inspect("trust")
        assert camera.logins == 0
        phone.tap("Yes, trust it")
        expect(phone.page.locator("input[name=address]")).to_have_value("")
        assert camera.logins > 0
        service.http.delete("/camera")
    phone.expects_to_fail("/camera")


def test_a_slow_camera_shows_a_sign_and_stays_on_the_list_once_another_is_chosen(camera, device, service):
    camera.show(lay(Tabletop(6, 2, (640, 360))))
    phone = device("phone", f"{service.url}/#/camera")
    phone.page.locator("summary").first.click()
    phone.page.locator("input[name=address]").fill(camera.url)
    slow = phone.hold("**/camera")
    phone.tap("Connect")
    expect(phone.page.locator(".problem .busy")).to_be_in_viewport()
    phone.inspect("camera-slow")
    slow().continue_()
    listed = phone.page.get_by_role("button", name=camera.url)
    for reload in (False, True):
        expect(listed).to_have_attribute("aria-pressed", "true")
        phone.tap("None: photos or counting")
        expect(listed).to_have_attribute("aria-pressed", "false")
        if reload:
            phone.page.reload()
        listed.click()
    expect(listed).to_have_attribute("aria-pressed", "true")


def test_a_flickering_lamp_is_named_by_the_status_and_on_the_page(camera, device, service):
    picture, down = lay(Tabletop(6, 2, (1280, 720))), np.linspace(0, 25, 720)[:, None, None]
    jpegs = [
        as_jpeg((picture * np.where(np.sin(down + n * 1.3) > 0, 1, 0.4)).astype(np.uint8)) for n in range(5)
    ]
    camera.frame_at = lambda number: jpegs[number % len(jpegs)]
    service.http.put("/camera", json={"source": camera.url})
    phone = device("phone", f"{service.url}/#/camera", locale="de-DE")
    phone.reads("Das Licht flimmert")
    phone.inspect("flicker")
    state = service.http.get("/camera").json()
    assert (
        state["status"] == "live" and "flickers" in state["text"] and state["advice"][0]["code"] == "flicker"
    )


def test_the_camera_follows_a_new_game_once_it_has_seats_and_comes_back_after_practice(
    camera, device, service
):
    camera.show(lay(tabletop()))
    service.http.put("/camera", json={"source": camera.url})
    eventually(lambda: service.http.put("/camera/seats", json={"players": 2}).is_success)
    service.http.put("/camera/game", json={"game": service.new_game().rpartition("/")[2]})
    laptop = device("laptop", f"{service.url}/#/setup")
    laptop.tap("Frog", "Start", "Lay out 3 seats", "Yes, forget it", "Done")
    expect(laptop.page.get_by_role("img", name="Frog: 0 pairs")).to_be_visible()
    laptop.page.goto(laptop.page.url.replace("/game/", "/practice/"))
    laptop.tap("Check now")
    laptop.reads("I see 0 pairs")
    assert service.http.get("/camera").json()["round"] is None
    laptop.tap("Play anyway")
    expect(laptop.page.get_by_role("img", name="Frog: 0 pairs")).to_be_visible()


def test_the_camera_takes_over_no_game_for_a_page_that_was_left_on_an_older_one(camera, device, service):
    camera.show(lay(tabletop()))
    shown, by_hand = service.new_game("Fox", "Owl"), service.new_game()
    service.http.put("/camera", json={"source": camera.url})
    phone = open_game(device, service, shown, "phone")
    phone.tap("Fox")
    phone.reads("Fox calls")
    assert service.http.get(by_hand).json()["version"] == 1


def test_the_live_camera_and_practice_give_the_advice_that_a_photo_gets(camera, device, service):
    grey = lay(tabletop(), "=x").mean(axis=2)
    frames = [(grey + np.random.default_rng(n).integers(4, size=grey.shape)).clip(0, 255) for n in range(5)]
    jpegs = [as_jpeg(np.dstack([frame.astype(np.uint8)] * 3)) for frame in frames]
    camera.frame_at = lambda number: jpegs[number % len(jpegs)]
    service.http.put("/camera", json={"source": camera.url})
    phone = device("phone", f"{service.url}/#/camera", locale="de-DE")
    phone.reads("Das Foto hat keine Farben")
    phone.page.goto(f"{service.url}/#/practice")
    phone.sees("practice")
    phone.tap("Jetzt prüfen")
    phone.reads("Das Foto hat keine Farben")


def test_a_hand_on_the_socks_holds_the_count_up_until_people_take_it_over(camera, device, service):
    top = tabletop()
    picture = lay(top, "=====", "==").copy()
    Arm(np.random.default_rng(5), top.sock * 1.5, 900).draw(picture, top.slot(0, 2), top.outwards(0))
    camera.show(picture)
    path = service.new_game("Fox", "Owl")
    service.http.put("/camera", json={"source": camera.url})
    service.http.put("/camera/game", json={"game": path.rpartition("/")[2]})
    phone = open_game(device, service, path, "phone")
    expect(phone.page.locator(".tag > svg.art")).to_be_visible()
    phone.tap("Grabbed!", "Fox")
    all_see([phone], "hands-away", inspect="hands-away")
    phone.tap("We will count")
    phone.sees("count")


def test_the_decider_waits_for_a_cleared_table_and_asks_who_was_first(camera, device, service):
    top = tabletop(3)
    camera.show(lay(top))
    path = service.new_game("Fox", "Owl", "Frog")
    game = path.rpartition("/")[2]
    for _ in range(2):
        service.http.post(f"{path}/rounds", json=typed_round("Fox", Fox=5, Owl=2, Frog=1))
    service.http.put("/camera", json={"source": camera.url})
    service.http.put("/camera/game", json={"game": game})
    both = laptop, phone = [device(size, f"{service.url}/#/game/{game}") for size in ("laptop", "phone")]
    eventually(lambda: service.http.get("/camera").json()["round"]["state"] == "searching")
    camera.show(lay(top, "=====", "==", "="))
    expect(laptop.page.get_by_role("img", name="Fox: 5 pairs")).to_be_visible()
    laptop.tap("Grabbed!", "Fox")
    skip_reveal(*both)
    for each in both:
        expect(each.page.locator(".bubble")).to_have_text("All socks back on the heap, and mix!")
        expect(each.page.locator(".picture canvas[data-source]")).to_be_visible()
    all_see(both, "decider", inspect="live-decider-clearing")

    # Only the finalists' seats are marked, each with room for one pair.
    camera.show(lay(top))
    for each in both:
        each.reads("Only Fox and Owl search.")
        expect(each.page.locator(".tag .dots i")).to_have_count(2)
    all_see(both, "decider", inspect="live-decider")

    camera.show(lay(top, "  x", "", "  ="))
    for each in both:
        each.reads("Fox's pair does not match.")
        expect(each.page.locator("[data-verdict=odd] canvas")).to_be_visible()
    all_see(both, "decider", inspect="live-decider-wrong")

    camera.show(lay(top, " =", " ="))
    all_see(both, "tie", "Who was first?", inspect="live-decider-tie")
    phone.tap("Owl")
    all_see(both, "winner", "Owl wins!")

    # Taken back, those pairs are not tried again. With the table cleared, a new one wins without a tap.
    service.http.post(f"{path}/undo", json={"version": service.http.get(path).json()["version"]})
    laptop.sees("decider")
    expect(laptop.page.get_by_role("img", name="Fox: one pair")).to_be_visible()
    camera.show(lay(top))
    expect(laptop.page.get_by_role("img", name="Fox: 0 pairs")).to_be_visible()
    camera.show(lay(top, "  ="))
    all_see(both, "winner", "Fox wins!", inspect="live-decider-winner")


def test_a_decider_that_waits_says_for_what(device, service):
    path = service.new_game("Fox", "Owl")
    for _ in range(3):
        service.http.post(f"{path}/rounds", json=typed_round("Fox", Fox=5, Owl=1))
    service.http.post(f"{path}/decider", json={"player": "Fox", "match": False})
    phone = open_game(device, service, path, "phone")
    phone.reads("Keep searching!")
    for waiting in get_args(Waiting):
        phone.page.evaluate(WAIT_FOR, [waiting, ["Fox", "Owl"] if waiting in ("first", "owner") else []])
        in_view(phone.page.get_by_text(english(f"waiting.{waiting}"), exact=True))
    all_see([phone], "tie", "Whose pair is it?", inspect="whose-pair")
    phone.tap("Owl")
    phone.sees("winner", "Owl wins!")


def test_calibration_follows_pictures_and_is_dropped_only_if_someone_agrees(camera, device, service):
    camera.show(Pinhole().see_sheet())
    service.http.put("/camera", json={"source": camera.url})
    phone = device("phone", f"{service.url}/#/camera")
    phone.expects_to_fail("/camera/calibration", "/camera/seats")
    downloads = []
    phone.page.on("download", lambda download: downloads.append(download))
    expect(phone.page.locator(".picture canvas[data-source]")).to_be_visible()
    expect(phone.button("It is there")).to_have_count(0)
    phone.page.get_by_text("The printed sheet").click()
    with phone.page.expect_download() as saving:
        phone.tap("A4")
    assert saving.value.path().read_bytes().startswith(b"%PDF")
    phone.inspect("calibrate-sheet")
    phone.tap("It is there")
    phone.reads("That is enough.")
    laptop = device("laptop", phone.page.url)
    laptop.page.get_by_text("The printed sheet").click()
    laptop.reads("1 of 5 taken")
    laptop.inspect("calibrate-corners")
    phone.tap("Finish")
    phone.reads("All measured!")
    phone.reads("pixels long, which is enough.")
    phone.inspect("calibrate-done")

    def saved():
        state = service.http.get("/camera").json()
        return state["calibration"]["measured"], len(state["saved_seats"])

    assert saved() == (True, 0)
    phone.tap("Lay out 2 seats", "Seat 1: Fox", "Owl", "Start afresh")
    expect(phone.page.locator(".chair")).to_have_count(2)
    phone.reads("This forgets the camera's calibration.")
    phone.inspect("forget")
    phone.tap("Keep it as it is")
    assert saved() == (True, 2)

    camera.show(lay(Tabletop(6, 2, SIZE)))
    phone.reads("The picture has changed its size.")
    expect(phone.page.locator("main")).not_to_contain_text("looks good")
    expect(phone.button("Seat 1: Owl")).to_be_visible()
    phone.tap("Keep these seats")
    phone.reads("changing the seats forgets its calibration")
    assert saved() == (True, 2)
    phone.tap("Yes, forget it")
    phone.reads("The picture looks good.")
    expect(phone.button("Seat 1: Owl")).to_be_visible()
    assert saved() == (False, 2) and len(downloads) == 1
