"""Known socks and the wash, on the page."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.camera.waiting import eventually
from tests.page.device import open_game, skip_reveal
from tests.service.photos import photo_of
from tests.vision import scenes
from tests.vision.known.test_known import GREEN_HEEL
from tests.vision.scenes import TILE, pairs_of
from training.scenes.mishaps import face_down
from training.video.stream import as_jpeg

NUMBERS_ON_SOCKS = """[...document.querySelectorAll(".mate circle")].map(({cx, cy}) =>
    [...document.querySelectorAll(".outlines .edge")].some((sock) =>
        sock.isPointInFill(new DOMPoint(cx.baseVal.value, cy.baseVal.value))))"""


@pytest.fixture
def known(service):
    """Gives the pairs that the service knows, and forgets them afterwards."""
    yield lambda: {sock["pair"] for sock in service.http.get("/known").json()["socks"]}
    service.http.delete("/known")


def choose(device, label, jpeg):
    device.tap_and_shoot(label, jpeg)


def test_socks_are_learnt_asked_about_counted_and_forgotten(known, device, service):
    phone = device("phone", service.url)
    phone.tap("Learn our socks")
    choose(phone, "Learn from a photo", photo_of("mmo"))
    phone.reads("This pair looks odd to me.")
    phone.inspect("learn-question")
    phone.tap("Different")
    expect(phone.page.locator(".known li")).to_have_count(2)
    phone.reads("I have learnt 2 pairs.")
    choose(phone, "Learn from a photo", photo_of("mm"))
    phone.reads("Which box do these socks belong in?")
    phone.inspect("learn-which-box")
    phone.tap('Add them to box "1"')
    phone.reads("I knew 2 pairs already.")
    assert {
        sock["known"] for sock in service.http.post("/verify", content=photo_of("mm")).json()["socks"]
    } == known()
    with phone.page.expect_response("**/known/pairs/*"):
        phone.page.get_by_label("Name of pair 2").fill("<b>Green</b> dinosaurs")
        phone.page.keyboard.press("Enter")
    choose(phone, "Is the box complete?", photo_of("mo"))
    phone.reads("Are they the same?")
    phone.inspect("learn-box-question")
    phone.tap("Different")
    phone.reads('Box "1" has 4 socks. I cannot see this sock.')
    expect(phone.page.locator("figcaption")).to_have_text("<b>Green</b> dinosaurs")
    phone.inspect("learn-box")
    choose(phone, "Is the box complete?", photo_of("mm"))
    phone.reads("Every sock is there!")
    choose(phone, "Is the box complete?", b"no photo")
    phone.reads("That file is not a photo.")
    expect(phone.page.locator("main")).not_to_contain_text("Every sock is there!")
    phone.expects_to_fail("/known/missing")
    phone.tap("Forget pair 1")
    expect(phone.page.locator("dialog img")).to_have_count(2)
    expect(phone.page.locator("dialog")).not_to_contain_text("not a photo")
    phone.inspect("learn-forget")
    phone.tap("Yes, forget it")
    expect(phone.page.locator(".known li")).to_have_count(1)
    phone.tap("Forget them all", "Yes, forget them")
    expect(phone.page.locator(".known li")).to_have_count(0)
    phone.reads("Lay your socks out")
    assert known() == set()


def test_the_box_check_names_a_tile_that_lies_face_down_and_counts_another_boxs_socks(known, device, service):
    *upright, last = laid = pairs_of((TILE, TILE), (GREEN_HEEL, GREEN_HEEL))
    back = replace(last, sprite=face_down(np.random.default_rng(2), last.sprite))
    ours, turned = (as_jpeg(scenes.photo_of(tiles)[..., ::-1]) for tiles in (laid, [*upright, back]))
    service.http.post("/known", content=ours)
    phone = device("phone", f"{service.url}/#/learn")
    choose(phone, "Learn from a photo", photo_of("mm"))
    phone.tap("Begin a new box")
    phone.reads("I have learnt 2 pairs.")
    choose(phone, "Is the box complete?", turned)
    phone.reads("I cannot tell from this photo.")
    phone.reads("A tile lies face down.")
    choose(phone, "Is the box complete?", ours)
    phone.reads("Every sock is there!")
    phone.reads("I did not look for 4 learnt socks")
    phone.inspect("learn-elsewhere")


def test_a_question_that_another_device_has_answered_goes_away(known, device, service):
    question = service.http.post("/known", content=photo_of("mo")).json()["questions"][0]["id"]
    phone = device("phone", f"{service.url}/#/learn")
    expect(phone.button("Done")).to_be_visible()
    phone.reads("This pair looks odd to me.")
    service.http.put(f"/known/questions/{question}", json={"yes": True})
    phone.tap("Different")
    phone.reads("That has been answered in the meantime.")
    expect(phone.page.locator(".known li")).to_have_count(2)
    phone.expects_to_fail("/known/questions/*")


def test_the_learnt_socks_come_back_by_themselves_after_an_outage(device, service):
    phone = device("phone", service.url)
    phone.sees("home")
    reconnect = phone.cut_off("/known")
    phone.tap("Learn our socks")
    expect(phone.button("Done")).to_be_visible()
    phone.inspect("learn-offline")
    reconnect()
    phone.reads("Lay your socks out")


def test_an_overrule_is_remembered_and_taken_back(known, device, service):
    def verdict():
        return service.http.post("/verify", content=photo_of("o")).json()["verdict"]

    path = service.new_game()
    service.http.put(f"{path}/round/grabber", json={"grabber": "A"})
    service.http.post(f"{path}/round/players/0/photo", content=photo_of("o"))
    phone = open_game(device, service, path, "phone")
    skip_reveal(phone)
    phone.tap("Pair 1: They do not match.", "Same", "Pair 1: They match!", "Remember this")
    phone.reads("Forget it again")
    assert verdict() == "all_match"
    phone.page.reload()
    phone.tap("Pair 1: They match!", "Forget it again")
    phone.reads("Remember this")
    assert (verdict(), known()) == ("odd_pair", set())
    phone.tap("Remember this")
    phone.reads("Forget it again")
    phone.tap("Different")
    eventually(lambda: phone.page.evaluate("0") or not known())


def test_what_could_not_be_learnt_is_shown_after_the_questions(known, device, service):
    phone = device("phone", service.url)
    phone.tap("Learn our socks")
    picture = Image.open(io.BytesIO(photo_of("mmo")))
    picture.crop((130, 0, *picture.size)).save(cropped := io.BytesIO(), "JPEG", quality=92)
    choose(phone, "Learn from a photo", cropped.getvalue())
    phone.tap("Same")
    phone.reads("I have learnt 2 pairs.")
    phone.reads("I could not use this pair.")
    expect(phone.page.locator(".cut-outs img")).to_have_count(2)
    phone.inspect("learn-unusable")
    choose(phone, "Learn from a photo", photo_of(""))
    phone.tap("Begin a new box")
    phone.reads("I have learnt nothing from this photo. Lay your socks out")


def test_a_wash_gives_mates_one_number_and_spoils_no_later_photo(known, device, service):
    phone = device("phone", service.url, fresh=True)
    tick = phone.page.get_by_label("Find each sock's mate")
    tick.check()
    phone.send_photo(photo_of("mom"))
    phone.reads("Pairs: 2. Socks left over: 2.")
    expect(phone.page.locator(".leftovers canvas")).to_have_count(2)
    phone.inspect("wash")
    phone.page.locator(".mate").nth(1).locator("circle").first.click(force=True)
    expect(phone.page.locator(".mate.lit text")).to_have_text(["2", "2"])
    assert phone.page.evaluate(NUMBERS_ON_SOCKS) == [False] * 4
    width = phone.page.locator(".picture").bounding_box()["width"]
    phone.tap("Enlarge the photo")
    phone.reads("Show the whole photo")
    assert phone.page.locator(".picture").bounding_box()["width"] > 2 * width
    phone.inspect("wash-enlarged")

    phone.page.reload()
    phone.reads("Take another to see the mates.")
    expect(phone.page.locator(".picture, .mates")).to_have_count(0)
    phone.inspect("wash-reloaded")
    phone.send_photo(photo_of(""))
    phone.reads("I cannot see any socks.")
    phone.reads("Spread the socks out")
    phone.inspect("wash-empty")

    phone.tap("First screen")
    phone.page.reload()
    expect(tick).not_to_be_checked()
    tick.check()
    phone.tap("Try a sample")
    phone.reads("One pair is odd!")
    expect(tick).not_to_be_checked()
