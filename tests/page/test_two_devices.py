"""Two devices at one table, on a network that fails."""

import pytest
from playwright.sync_api import expect

from tests.page.device import all_see, open_game
from tests.service.photos import photo_of
from tests.service.running import pegs, typed_round


@pytest.fixture
def grabbed(service):
    path = service.new_game("Mole", "Duck", "Toad", starter="Mole")
    service.http.put(f"{path}/round/grabber", json={"grabber": "Mole"})
    return path


def counts(service, path):
    spreads = service.http.get(path).json()["open_round"]["spreads"]
    return [(spread["source"], spread["correct"], spread["odd"]) for spread in spreads]


def game_id(device):
    return device.page.url.rpartition("/")[2]


def test_a_number_counts_once_from_two_devices_after_a_lost_reply_and_when_tapped_twice_offline(
    device, service, grabbed
):
    service.http.post(f"{grabbed}/round/players/1/photo", content=photo_of("mm"))
    both = laptop, phone = [open_game(device, service, grabbed, size) for size in ("laptop", "phone")]
    slow = [each.hold("**/count?*") for each in both]
    for each in both:
        each.sees_count(1, 2)
        each.tap("3", within=each.card(1))
        each.sees_count(1, 3, waiting=True)
    for route in slow:
        route().continue_()
    for each in both:
        each.sees_count(1, 3)
        expect(each.page.locator(".problem")).to_have_count(0)
    assert counts(service, grabbed)[1] == ("typed", 3, 0)

    reconnect, mend = phone.cut_off(), phone.fail("**/count?*", arriving=True)
    phone.tap("4", within=phone.card(1))
    laptop.sees_count(1, 4)
    phone.tap("Do not send")
    phone.sees_count(1, 3)
    mend()
    phone.tap("4", "4", within=phone.card(1))
    phone.reads("The change to Duck's pairs is waiting to be sent.")
    phone.sees_count(1, 4, waiting=True)
    reconnect()
    phone.sees_count(1, 4)
    expect(phone.page.locator(".problem")).to_have_count(0)
    assert counts(service, grabbed)[1] == ("typed", 4, 0)


def test_offline_taps_wait_in_one_bar_and_none_overwrites_a_newer_photo(device, service, grabbed):
    laptop, phone = (open_game(device, service, grabbed, size) for size in ("laptop", "phone"))
    phone.sees("count")
    reconnect = phone.cut_off("*/count")
    for player, name in ((0, "5"), (0, "1 odd pair"), (1, "1"), (2, "2"), (2, "3")):
        phone.tap(name, within=phone.card(player))
    expect(phone.page.locator(".problem")).to_contain_text(["5 changes are waiting to be sent."])
    expect(phone.page.locator(".problem")).to_have_count(1)
    phone.sees_count(2, 3, waiting=True)
    phone.inspect("waiting")
    laptop.send_photo(photo_of("mm"), laptop.card(1))
    expect(laptop.card(1).locator(".small-pair")).to_have_count(2)
    reconnect()
    expect(phone.page.locator(".problem")).to_contain_text(["The change to Duck's pairs did not count."])
    phone.sees_count(2, 3)
    assert counts(service, grabbed) == [("typed", 5, 1), ("photo", 2, 0), ("typed", 3, 0)]

    # The notice of the refused tap lasts as long as its round.
    laptop.count(2, 1)
    phone.sees_count(2, 1)
    phone.reads("did not count")
    laptop.tap("Hand out the pegs")
    phone.sees("result")
    expect(phone.page.locator(".problem")).to_have_count(0)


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
    phone.count(1, 5)
    laptop.tap("Take it back")
    laptop.reads("Your last tap did not count.")
    assert pegs(service.http.get(path).json()) == {"Mole": 1, "Duck": 0}
    laptop.tap("Undo")
    laptop.reads("The pairs counted for Duck in this round will be forgotten.")
    laptop.tap("Take it back")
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
