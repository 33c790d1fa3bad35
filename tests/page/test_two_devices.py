"""Two devices at one table, on a network that fails."""

import pytest
from playwright.sync_api import expect

from tests.page.device import all_see, open_game
from tests.service.photos import photo_of
from tests.service.running import pegs, typed_round


@pytest.fixture
def grabbed(service):
    service.wait_for_models()
    path = service.new_game("Mole", "Duck", "Toad", starter="Mole")
    service.http.put(f"{path}/round/grabber", json={"grabber": "Mole"})
    return path


def counts(service, path):
    spreads = service.http.get(path).json()["open_round"]["spreads"]
    return [(spread["source"], spread["correct"], spread["odd"]) for spread in spreads]


def one_more_match(device):
    device.tap("One more", within=device.card(1).get_by_role("group", name="Pairs that match"))


def game_id(device):
    return device.page.url.rpartition("/")[2]


def test_one_more_on_two_devices_at_once_or_repeated_after_a_lost_reply_adds_one_pair(
    device, service, grabbed
):
    service.http.post(f"{grabbed}/round/players/1/photo", content=photo_of("mm"))
    both = laptop, phone = [open_game(device, service, grabbed, size) for size in ("laptop", "phone")]
    slow = [each.hold("**/count?*") for each in both]
    for each in both:
        one_more_match(each)
    for route in slow:
        route().fulfill(response=route().fetch())
    for each in both:
        expect(each.card(1).locator(".small-pair")).to_have_count(3)
        expect(each.page.locator(".problem")).to_have_count(0)
    assert counts(service, grabbed)[1] == ("photo", 3, 0)

    reconnect, mend = phone.cut_off(), phone.fail("**/count?*", arriving=True)
    one_more_match(phone)
    expect(laptop.card(1).locator(".small-pair")).to_have_count(4)
    phone.tap("Do not send")
    mend()
    one_more_match(phone)
    phone.reads("The change to Duck's pairs is waiting to be sent.")
    reconnect()
    expect(phone.page.locator(".problem")).to_have_count(0)
    assert counts(service, grabbed)[1] == ("photo", 4, 0)


def test_offline_taps_wait_in_one_bar_and_none_overwrites_a_newer_photo(device, service, grabbed):
    laptop, phone = (open_game(device, service, grabbed, size) for size in ("laptop", "phone"))
    phone.sees("count")
    reconnect = phone.cut_off("*/count")
    for player, name in ((0, "5"), (1, "1"), (2, "3"), (2, "One more")):
        phone.tap(name, within=phone.card(player))
    expect(phone.page.locator(".problem")).to_contain_text(["4 changes are waiting to be sent."])
    expect(phone.page.locator(".problem")).to_have_count(1)
    phone.inspect("waiting")
    laptop.send_photo(photo_of("mm"), laptop.card(1))
    expect(laptop.card(1).locator(".small-pair")).to_have_count(2)
    reconnect()
    expect(phone.page.locator(".problem")).to_contain_text(["The change to Duck's pairs did not count."])
    expect(phone.card(2).locator("output")).to_have_text("1")
    assert counts(service, grabbed) == [("typed", 5, 0), ("photo", 2, 0), ("typed", 3, 1)]


def test_start_on_two_devices_makes_one_game_and_a_third_is_taken_along(device, service):
    before = service.http.get("/games").json()["total"]
    *both, idle = [device(size, f"{service.url}/#/setup") for size in ("laptop", "phone", "phone")]
    both[1].tap("Frog", within=both[1].page.locator(".animals"))
    idle.sees("setup")
    slow = [each.hold("**/games") for each in both]
    for each in both:
        each.tap("Start")
    for route in slow:
        route().continue_()
    all_see([*both, idle], "search", "Round 1")
    assert len({game_id(each) for each in (*both, idle)}) == 1
    assert service.http.get("/games").json()["total"] == before + 1


def test_a_reloaded_phone_leaves_an_abandoned_game_until_the_table_goes_back_to_it(device, service):
    old = service.new_game("Newt", "Vole", starter="Newt")
    laptop = open_game(device, service, old)
    laptop.tap("First screen", "Play", "Start")
    laptop.sees("search")
    phone = open_game(device, service, old, "phone")
    phone.reads("Who has the biggest feet?")
    assert game_id(phone) == game_id(laptop)
    laptop.tap("First screen")
    laptop.page.get_by_role("link", name="Newt and Vole").click()
    for each in (laptop, phone):
        each.reads("Newt calls")
        each.page.reload()
        each.reads("Newt calls")


def test_undo_names_the_counts_that_it_drops_and_drops_none_that_it_did_not_name(device, service):
    path = service.new_game("Mole", "Duck", starter="Mole")
    service.http.post(f"{path}/rounds", json=typed_round("Mole", Mole=5))
    service.http.put(f"{path}/round/grabber", json={"grabber": "Duck"})
    laptop, phone = (open_game(device, service, path, size) for size in ("laptop", "phone"))
    laptop.tap("Undo")
    expect(laptop.page.locator("dialog")).not_to_contain_text("forgotten")
    phone.tap("5", within=phone.card(1))
    expect(phone.button("5", phone.card(1))).to_have_attribute("aria-pressed", "true")
    laptop.tap("Undo")
    laptop.reads("Your last tap did not count.")
    assert pegs(service.http.get(path).json()) == {"Mole": 1, "Duck": 0}
    laptop.tap("Undo")
    laptop.reads("The pairs counted for Duck in this round will be forgotten.")
    laptop.tap("Undo")
    phone.sees_pegs(0, 0)
    laptop.expects_to_fail("*/undo")


def test_one_stream_brings_the_game_the_camera_and_the_list_of_games(device, service):
    phone, asked = device("phone", service.url, rests=True), []
    phone.sees("home")
    phone.page.on("request", lambda sent: asked.append(sent.url))
    path = service.new_game("Stoat", "Wren")
    phone.reads("Stoat and Wren")
    service.http.put("/camera", json={"source": "browser"})
    phone.page.clock.run_for(3000)
    phone.tap("Play")
    expect(phone.button("Camera").locator(".sign")).to_be_visible()
    service.http.delete("/camera")
    expect(phone.button("Camera").locator(".sign")).to_have_count(0)
    assert [url for url in asked if "/art/" not in url] == []

    phone.page.goto(f"{service.url}/#/game/{path.rpartition('/')[2]}")
    phone.sees("search")
    with phone.page.expect_request("**/page/events?*"):
        # To the page, the stream has now been silent for too long.
        phone.page.clock.fast_forward(16_000)
    expect(phone.page.locator(".problem")).to_have_count(0)
