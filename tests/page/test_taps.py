"""A tap acts on what its owner saw, and nothing that was entered is lost without a word."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.page.device import all_see, open_game, skip_reveal
from tests.service.photos import photo_of
from tests.service.running import pegs, typed_round


@pytest.fixture
def path(service):
    return service.new_game("Mole", "Duck", starter="Mole")


@pytest.fixture
def grabbed(service, path):
    """Mole has grabbed with five pairs, and Duck is still to be counted."""
    service.http.put(f"{path}/round/grabber", json={"grabber": "Mole"})
    service.http.put(f"{path}/round/players/0/count", json={"correct": 5})
    return path


def photograph_duck(service, path, jpeg):
    return service.http.post(f"{path}/round/players/1/photo", content=jpeg).json()


def duck(service, path):
    return service.http.get(path).json()["open_round"]["spreads"][1]


@contextmanager
def in_an_instant(device):
    """The page's clock stands still, however slow the machine. Gives a blind tap, and the moves sent.

    A tap on None lands where the last one did.
    """
    moves, page, place = [], device.page, []

    def tap(button):
        if button is not None:
            button.scroll_into_view_if_needed()
            box = button.bounding_box()
            place[:] = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.touchscreen.tap(*place)

    page.on("request", lambda sent: sent.method != "GET" and moves.append(sent.url))
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    yield tap, moves
    page.clock.resume()


def test_a_double_tap_changes_no_count_and_crowns_nobody(device, service, path):
    for _ in range(2):
        service.http.post(f"{path}/rounds", json=typed_round("Mole", Mole=5, Duck=1))
    service.http.put(f"{path}/round/grabber", json={"grabber": "Mole"})
    phone = open_game(device, service, path, "phone", rests=True)
    five, two = phone.button("5", phone.card(0)), phone.button("2", phone.card(1))
    place = five.bounding_box()
    five.dblclick()
    expect(five).to_have_attribute("aria-pressed", "true")
    assert five.bounding_box()["x"] == place["x"]
    phone.count(1, 1)
    with in_an_instant(phone) as (tap, moves):
        tap(two)
        phone.sees_count(1, 2)
        tap(two)
        phone.page.clock.run_for(500)
        tap(phone.button("Hand out the pegs"))
        phone.sees("decider")
        tap(None)
    phone.tap("Same", within=phone.card(0))
    phone.sees("winner", "Mole wins!")
    assert len(moves) == 3


def test_a_double_tap_answers_one_question(device, service, path):
    service.http.put(f"{path}/round/players/0/count", json={"correct": 1})
    photograph_duck(service, path, photo_of("mm", grey=True))
    service.http.post(f"{path}/round/score", json={"grabber": None})
    phone = open_game(device, service, path, "phone", rests=True)
    phone.sees("question", "Do these match?")
    with in_an_instant(phone) as (tap, _):
        first = phone.page.locator(".doubt").element_handle()
        tap(phone.button("Same"))
        first.wait_for_element_state("hidden")
        tap(phone.button("Same"))
    phone.tap("Different")
    phone.sees("result", "Pegs for Mole and Duck!")


def test_a_double_tap_keeps_a_player_and_a_quick_tap_elsewhere_counts(device, service):
    phone = device("phone", f"{service.url}/#/setup", rests=True)
    phone.sees("setup")
    animals, name = phone.page.locator(".animals"), phone.page.get_by_label("Frog: name")
    with in_an_instant(phone) as (tap, _):
        tap(phone.button("Frog", animals))
        tap(None)
        phone.page.clock.run_for(300)
        tap(phone.button("Bear", animals))
    expect(animals.locator("[aria-pressed=true]")).to_have_count(4)
    name.fill("Toad")
    phone.tap("Frog", within=animals)
    expect(name).to_have_count(0)
    phone.tap("Frog", within=animals)
    expect(name).to_have_value("Toad")


def test_a_quick_tap_counts_on_a_screen_that_was_asked_for_and_not_on_one_that_came_unasked(
    device, service, path
):
    phone = open_game(device, service, path, "phone", rests=True, reduced_motion="no-preference")
    phone.button("Grabbed!").click(trial=True)
    with in_an_instant(phone) as (tap, moves):
        tap(phone.button("Grabbed!"))
        tap(None)
        phone.page.clock.run_for(300)
        tap(phone.button("Duck"))
        phone.sees("count", "Duck has the monster!")
        phone.page.clock.run_for(2000)
        service.http.post(f"{path}/rounds", json=typed_round("Duck", Duck=5))
        phone.sees("result")
        tap(phone.button("Fix the count"))
    phone.tap("Next round")
    phone.sees("search", "Round 2")
    assert len(moves) == 2


def test_no_key_acts_behind_a_dialog(device, service, path):
    service.http.post(f"{path}/rounds", json=typed_round("Mole", Mole=5))
    laptop = open_game(device, service, path)
    laptop.tap("Next round")
    laptop.sees("search")
    laptop.tap("Undo")
    laptop.page.keyboard.press("1")
    laptop.tap("Keep it as it is")
    laptop.page.keyboard.press("2")
    laptop.sees("count", "Duck has the monster!")


def test_two_devices_undo_one_round_and_move_on_to_a_new_game_together(device, service, path):
    for _ in range(2):
        service.http.post(f"{path}/rounds", json=typed_round("Mole", Mole=5))
    both = laptop, phone = [open_game(device, service, path, size) for size in ("laptop", "phone")]
    slow = phone.hold("**/undo?*")
    for each in (phone, laptop):
        each.tap("Undo", "Take it back")
    phone.sees_pegs(1, 0)
    slow().continue_()
    phone.reads("Your last tap did not count. The game has moved on")
    assert pegs(service.http.get(path).json()) == {"Mole": 1, "Duck": 0}
    phone.expects_to_fail("*/undo")
    service.http.put(f"{path}/round/grabber", json={"grabber": "Duck"})
    phone.reads("Duck has the monster!")
    expect(phone.page.locator(".problem")).to_have_count(0)

    laptop.tap("First screen", "Play", "Start")
    all_see(both, "search", "Round 1")
    assert phone.page.url == laptop.page.url and not phone.page.url.endswith(path.rpartition("/")[2])


def test_a_late_photo_does_not_land_in_the_next_grab(device, service, grabbed):
    phone = open_game(device, service, grabbed, "phone")
    slow = phone.hold("**/photo?*")
    phone.send_photo(photo_of("m"), phone.card(1))
    service.http.delete(f"{grabbed}/round")
    service.http.put(f"{grabbed}/round/grabber", json={"grabber": "Duck"})
    phone.sees("count", "Duck has the monster!")
    slow().continue_()
    phone.reads("The photo of Duck's pairs did not count.")
    phone.inspect("late-photo")
    assert duck(service, grabbed)["source"] is None
    phone.expects_to_fail("*/players/1/photo")


def test_the_score_waits_for_a_slow_count(device, service, grabbed):
    phone = open_game(device, service, grabbed, "phone")
    slow = phone.hold("**/count?*")
    phone.tap("3", within=phone.card(1))
    phone.tap("Hand out the pegs")
    phone.reads("Still sending…")
    phone.inspect("sending")
    assert service.http.get(grabbed).json()["rounds"] == []
    slow().continue_()
    phone.sees("result", "Pegs for Mole and Duck!")


@pytest.mark.parametrize(
    "taps", [["Try again"], ["Do not send", "2", "Hand out the pegs"]], ids=["sent", "not"]
)
def test_no_round_is_scored_without_a_count_that_failed(device, service, grabbed, taps):
    phone = open_game(device, service, grabbed, "phone")
    slow = phone.hold("**/count?*")
    phone.tap("3", within=phone.card(1))
    phone.tap("Hand out the pegs")
    slow().abort()
    phone.reads("2 changes are waiting to be sent.")
    assert service.http.get(grabbed).json()["rounds"] == []
    for name in taps:
        phone.tap(name, within=phone.card(1) if name == "2" else None)
    phone.sees("result", "Pegs for Mole and Duck!")
    phone.expects_to_fail("*/players/1/count")


def test_a_scored_pair_is_overruled_by_one_move_even_if_its_reply_is_lost(device, service, grabbed):
    photograph_duck(service, grabbed, photo_of("o"))
    phone = open_game(device, service, grabbed, "phone")
    skip_reveal(phone)
    phone.card(1).locator(".small-pair").click()
    version = service.http.post(f"{grabbed}/round/score").json()["version"]
    phone.sees("result", "A peg for Mole!")
    slow = phone.hold("**/rounds/last/**")
    phone.tap("Same")
    slow().fetch()
    slow().abort()
    phone.tap("Try again")
    expect(phone.page.locator(".problem")).to_have_count(0)
    phone.sees("result", "Pegs for Mole and Duck!")
    assert service.http.get(grabbed).json()["version"] == version + 1
    phone.expects_to_fail("*/rounds/last/pairs/*")


def test_a_pair_left_out_can_come_back_and_a_number_replaces_an_unsure_photo(device, service, grabbed):
    photograph_duck(service, grabbed, photo_of("mm", grey=True))
    phone = open_game(device, service, grabbed, "phone")
    phone.tap("Pair 1: I am not sure.", "Same", "Pair 1: They match!", "Do not count it")
    expect(phone.button("Pair 2: Not counted.")).to_be_visible()
    phone.sees_count(1, 0)
    phone.inspect("ignored")
    phone.tap("Pair 2: Not counted.", "Same")
    phone.sees_count(1, 1)
    assert [pair["seen"] for pair in duck(service, grabbed)["pairs"]] == ["unsure", "unsure"]
    for pairs in (6, 7):
        phone.count(1, pairs)
    assert [pair["verdict"] for pair in duck(service, grabbed)["pairs"]] == ["match"] * 7


def test_a_verdict_that_is_tapped_again_while_it_waits_is_one_try_in_the_decider(device, service, path):
    for _ in range(3):
        service.http.post(f"{path}/rounds", json=typed_round("Mole", Mole=5, Duck=1))
    phone = open_game(device, service, path, "phone")
    slow = phone.hold("**/decider?*")
    phone.tap("Different", "Different", within=phone.card(0))
    slow().continue_()
    phone.tap("Same", within=phone.card(1))
    phone.sees("winner", "Duck wins!")
    assert len(service.http.get(path).json()["decider"]["tries"]) == 2


def test_an_empty_photo_is_asked_about_and_can_be_counted_by_hand(device, service, grabbed):
    photograph_duck(service, grabbed, photo_of(""))
    phone = open_game(device, service, grabbed, "phone")
    phone.tap("Hand out the pegs")
    all_see([phone], "question", "I see no pair. Has Duck really none?", inspect="empty-photo")
    phone.tap("We will count")
    phone.tap("2", within=phone.card(1))
    phone.tap("Hand out the pegs")
    phone.sees("result", "Pegs for Mole and Duck!")
