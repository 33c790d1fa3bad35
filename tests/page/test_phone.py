"""The page on small screens, as a new user meets it."""

import io
import re

import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from tests.page.device import OUTAGE, in_view, open_game, skip_reveal
from tests.service.photos import photo_of
from tests.service.running import typed_round

LONG_NAME = "Wollsockenmonsterchen"


def test_the_way_on_is_in_view_and_pairs_and_names_can_be_read(device, service):
    path = service.new_game(LONG_NAME, *"BCDEF")
    service.http.put(f"{path}/round/grabber", json={"grabber": LONG_NAME})
    for index, letters in enumerate(("mmommm", "mmm", "mmm")):
        service.http.post(f"{path}/round/players/{index}/photo", content=photo_of(letters))
    service.http.post(f"{path}/round/score")
    phone = open_game(device, service, path, "tall-phone")
    phone.tap("Look closer")
    phone.reads("What do you say?")
    phone.tap("Close")
    skip_reveal(phone)
    phone.sees("result")
    in_view(phone.button("B"))
    phone.inspect("result-six")
    assert phone.page.locator(".small-pair").first.bounding_box()["width"] > 90
    names = phone.page.locator(".name", has_text=LONG_NAME)
    assert set(names.evaluate_all("(all) => all.map((it) => it.scrollWidth <= it.clientWidth)")) == {True}


@pytest.mark.parametrize("players", [6, 4, 2])
def test_the_grab_is_in_view_and_no_name_is_broken_at_any_size_in_either_language(device, service, players):
    names = ["Penguin", "Maximilian", "Alexandra", "Schwein", "Charlotte", "Rabbit"][:players]
    youngest = {"name": names[0], "target": 3}
    path = service.new_game(youngest, *names[1:], starter=names[1], one_sock_less=True)
    phone = open_game(device, service, path, "phone")
    phone.sees("search")
    for _ in phone.everywhere():
        expect(phone.page.locator(".grab")).to_be_in_viewport(ratio=1)
    phone.inspect("search-named")
    service.http.post(f"{path}/rounds", json=typed_round(names[1], **{names[1]: 5}))
    phone.tap("Next round")
    phone.reads("One sock stays in the box.")
    for _ in phone.everywhere():
        expect(phone.page.locator(".grab")).to_be_in_viewport(ratio=1)
    phone.tap("Grabbed!")
    assert len(list(phone.everywhere())) == 6
    phone.inspect("who-grabbed-named")


def test_the_photo_buttons_are_in_view_below_the_advice_and_cover_nothing(device, service):
    blurred = io.BytesIO()
    Image.open(io.BytesIO(photo_of("mmommm"))).filter(ImageFilter.GaussianBlur(10)).save(blurred, "JPEG")
    phone = device("phone", service.url)
    in_view(phone.button("Connect a phone"))
    for screen in ("check", "practice"):
        phone.page.goto(f"{service.url}/#/{screen}")
        phone.sees(screen)
        phone.send_photo(blurred.getvalue())
        in_view(
            phone.page.locator(".advice").get_by_text("The photo is blurred."), phone.button("Take a photo")
        )
        for _ in phone.everywhere():
            advice, buttons, pictures = (
                phone.page.locator(part).first.bounding_box() for part in (".advice", ".menu", ".findings")
            )
            assert advice["y"] + advice["height"] < buttons["y"] < pictures["y"] - buttons["height"]
            in_view(phone.page.locator(".menu"))
        phone.inspect(f"{screen}-blurred")


def test_german_names_the_colours_and_a_reload_draws_no_other_socks(device, service):
    phone = device("phone", service.url, locale="de-DE")
    phone.page.locator(".sources button").last.click()
    caption = phone.page.locator(".large-pair figcaption")
    expect(caption).to_contain_text(re.compile(r"anders: [A-Z]\w+ und [A-Z]\w+\."))
    said = caption.inner_text()
    phone.page.reload()
    expect(caption).to_have_text(said, use_inner_text=True)
    expect(phone.page.locator(".socks.gone small")).to_be_visible()
    expect(phone.page.locator(".socks .art, .picture")).to_have_count(0)
    phone.inspect("check-reloaded")


def test_an_unfinished_game_shows_its_names_and_is_deleted_only_if_agreed(device, service):
    path = service.new_game("Mole", "Newt")
    phone = device("phone", service.url)
    expect(phone.page.locator(".unfinished small").first).to_have_text("Mole and Newt")
    phone.inspect("home-unfinished")
    phone.tap("Delete the game of Mole and Newt", "Keep the game")
    assert service.http.get(path).status_code == 200
    phone.tap("Delete the game of Mole and Newt", "Yes, delete it")
    expect(phone.page.get_by_text("Mole and Newt")).to_have_count(0)
    assert service.http.get(path).status_code == 404


def test_practice_can_be_disputed_and_always_leads_on(device, service):
    phone = device("phone", f"{service.url}/#/practice")
    phone.send_photo(photo_of("mo"))
    in_view(phone.button("Done"))
    phone.tap("No, you are wrong")
    phone.reads("tap any pair to overrule me")
    phone.send_photo(photo_of("m"))
    phone.reads("I see one pair")
    in_view(phone.button("Play anyway"), phone.button("Take a photo"))
    phone.inspect("practice-short")
    phone.tap("Play anyway")
    phone.sees("setup")


def test_a_disconnected_phones_link_stays_dead_and_says_what_to_do(device, service, connect_phone):
    laptop = device("laptop", service.url)
    phone = connect_phone(laptop)
    phone.sees("home")
    laptop.tap("Connect a phone", "Disconnect phones")
    expect(laptop.page.locator("dialog")).to_have_count(0)
    laptop.tap("Connect a phone", "The phone as the camera")
    expect(laptop.page.locator("dialog .link")).to_contain_text("https://")
    laptop.inspect("connect-camera")
    phone.page.reload()
    expect(phone.page.locator("p[lang=de]")).to_contain_text("Handy verbinden")
    phone.expects_to_fail(*OUTAGE, "/")
