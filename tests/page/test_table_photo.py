"""Rounds from one photo of the whole table."""

from playwright.sync_api import expect

from tests.camera.tables import table_photo
from tests.page.device import all_see, in_view, open_game, skip_reveal
from tests.service.photos import photo_of

OWNERS = {"5 pairs": "Mole", "2 pairs": "Duck", "one pair": "Toad"}


def marked(device):
    return device.page.locator(".chair[aria-current=true]")


def test_the_first_round_takes_a_tap_a_cluster_and_later_ones_three_taps_in_all(device, service):
    players = [{"name": name, "age_rank": rank} for rank, name in enumerate(OWNERS.values(), 1)]
    path = service.new_game(*players, starter="Mole")
    phone, laptop = open_game(device, service, path, "phone", paused=False), open_game(device, service, path)
    both = phone, laptop
    phone.tap("Grabbed!", "Mole")
    phone.tap_and_shoot("One photo of the whole table", table_photo("=====", "==", "="))
    all_see(both, "owners", "Whose pairs are these?", inspect="owners")
    in_view(*map(phone.button, OWNERS.values()))
    for _ in OWNERS:
        pairs = marked(phone).get_attribute("aria-label").removeprefix("Not said yet: ")
        phone.tap(OWNERS[pairs])
        expect(phone.button(f"Not said yet: {pairs}")).to_have_count(0)
    skip_reveal(laptop)
    phone.hurry(phone.page.locator("[data-screen=count]").count)
    all_see(both, "count", inspect="table-counted")
    phone.tap("Hand out the pegs")
    phone.sees("result", "Pegs for Mole and Duck!")

    phone.tap("Next round")
    all_see([phone], "search", inspect="search-photographer")
    phone.tap_and_shoot("Toad", table_photo("=", "===", "=====", turns=1))
    all_see(both, "owners", "Is everyone in their place?", inspect="owners-proposed")
    expect(laptop.button("Duck: 3 pairs")).to_be_visible()
    assert service.http.get(path).json()["round"] == 2
    phone.tap("Yes, count these")
    phone.sees("reveal")
    phone.hurry(phone.page.locator("[data-screen=result]").count)
    phone.sees("result", "Pegs for Toad and Duck!")


def test_clusters_are_split_joined_left_out_and_replaced_by_a_close_up_or_a_number(device, service):
    path = service.new_game("Mole", "Duck")
    service.http.put(f"{path}/round/grabber", json={"grabber": None})
    phone = open_game(device, service, path, "phone")
    phone.page.route("**/round/photo?*", lambda route: route.abort(), times=1)
    phone.tap_and_shoot("One photo of the whole table", table_photo("=====", "==", "="))
    phone.reads("The photo of the table is waiting to be sent.")
    phone.tap("Try again", "Not said yet: one pair")
    phone.inspect("cluster")
    phone.tap("Leave out", "Not said yet: 5 pairs", "Pair 1", "Pair 2")
    phone.inspect("split")
    phone.tap("Split", "Not said yet: 3 pairs", "Duck")
    for left in (2, 1):
        expect(phone.button("Not said yet: 2 pairs")).to_have_count(left)
        expect(marked(phone)).to_have_attribute("aria-label", "Not said yet: 2 pairs")
        phone.tap("Mole")
    expect(phone.card(0).locator(".small-pair")).to_have_count(4)

    phone.send_photo(photo_of("m"), phone.card(0))
    expect(phone.card(0).locator(".small-pair")).to_have_count(1)
    phone.tap("Left out: one pair", "Mole")
    phone.reads("take the place of what was counted for Mole")
    phone.tap("Keep what was counted")
    expect(phone.card(1).locator("canvas")).to_have_count(3)
    phone.tap("0", within=phone.card(1))
    expect(phone.card(1).locator("canvas")).to_have_count(0)
    phone.tap("Hand out the pegs")
    phone.sees("result", "A peg for Mole!")
    phone.expects_to_fail("*/round/photo")
