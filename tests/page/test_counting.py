"""Setting up, and games that are scored with no camera."""

import pypdfium2
from playwright.sync_api import expect

from sockcheck.deck.pdf import deck_pdf
from sockcheck.deck.style import Style
from tests.page.device import HIDE, all_see, open_game
from tests.service.photos import photo_of
from tests.service.running import pegs, typed_round


def game_of(device, service):
    return service.http.get(f"/games/{device.page.url.rpartition('/')[2]}").json()


def test_a_game_is_set_up_in_three_taps(device, service):
    phone = device("phone", service.url)
    phone.tap("Play", "Start")
    phone.reads("Who has the biggest feet?")
    phone.inspect("feet")
    phone.tap("Owl")
    phone.reads("Owl calls: Lucky Sock Dip!")
    assert game_of(phone, service)["starter"] == "Owl"


def test_the_deck_is_printed_from_the_first_screen(device, service):
    phone = device("phone", service.url, locale="en-US")
    phone.tap("No socks? Print some")
    phone.inspect("deck")
    with phone.page.expect_download() as saving:
        phone.tap("Hard")
    assert saving.value.path().read_bytes() == deck_pdf(1, "hard", "letter", Style("socks", backs=False))
    phone.tap("Close", "DE, Deutsch")
    phone.tap("Keine Socken? Druckt welche")
    for tick in phone.page.locator("dialog").get_by_role("checkbox").all():
        tick.click()
    with phone.page.expect_download() as saving:
        phone.tap("Leicht")
    assert saving.value.suggested_filename == "sockcheck-socken-leicht.pdf"
    assert "leicht" in pypdfium2.PdfDocument(saving.value.path()).get_metadata_value("Title")
    assert saving.value.path().read_bytes() == deck_pdf(
        1, "easy", "letter", Style("cards", "light", True, True, "de")
    )


def test_players_and_options_reach_the_game_and_outlast_a_reload(device, service):
    page = device("phone", service.url)
    all_see([page], "home", inspect="home")
    page.tap("How to play")
    all_see([page], "rules", inspect="rules")
    page.tap("Let's play", "Frog", "Bear", "Cat", "Pig")
    expect(page.button("Penguin")).to_be_disabled()
    page.page.get_by_label("Frog: name").press_sequentially("Toad")
    page.tap("Toad")
    page.page.get_by_text("Options").click()
    page.page.get_by_label("The best of all").check()
    page.page.get_by_label("One sock less").check()
    page.page.get_by_role("group", name="Toad").get_by_label("Pairs to grab").select_option("3")
    expect(page.page.locator(".animal .target")).to_have_text(["3 pairs"])
    page.inspect("setup")
    page.page.reload()
    page.tap("Start")
    page.reads("Toad calls")
    expect(page.page.locator(".line .target")).to_have_text(["3 pairs"])
    page.inspect("search-six")
    game = game_of(page, service)
    assert (game["scoring"], game["one_sock_less"]) == ("open-count", True)
    assert [player["target"] for player in game["players"]] == [5, 5, 3, 5, 5, 5]


def test_two_players_get_the_rule_books_scoring_unless_they_choose_another(device, service):
    phone = device("phone", f"{service.url}/#/setup")
    chosen = phone.page.locator(".scoring .option:has(:checked)")
    expect(chosen).to_contain_text("The best of all")
    phone.inspect("setup-two")
    phone.tap("Frog")
    expect(chosen).to_contain_text("Of two players, the loser gets a peg too.")
    phone.tap("Frog", within=phone.page.locator(".animals"))
    phone.tap("Start")
    phone.reads("that can be the grabber's second")
    path = f"/games/{game_of(phone, service)['id']}"
    for _ in range(2):
        game = service.http.post(f"{path}/rounds", json=typed_round("Fox", Fox=5, Owl=1)).json()
    assert (game["winner"], pegs(game)) == ("Fox", {"Fox": 4, "Owl": 0})
    phone.tap("Other players")
    phone.page.get_by_label("the loser gets a peg too").check()
    phone.tap("Start")
    phone.sees("search")
    assert game_of(phone, service)["scoring"] == "standard"


def test_a_round_is_counted_corrected_and_undone_with_the_keyboard_alone(device, service):
    laptop = open_game(device, service, service.new_game("Mole", "Duck", starter="Mole"))
    keys = laptop.page.keyboard

    def press(name, within=None):
        wanted = laptop.button(name, within).element_handle()
        for _ in range(60):
            if wanted.evaluate("(element) => element === document.activeElement"):
                return keys.press("Enter")
            keys.press("Tab")
        raise AssertionError(f"Tab does not reach {name}")

    laptop.sees("search")
    keys.press("2")
    laptop.sees("count", "Duck has the monster!")
    expect(laptop.page.locator("h1")).to_be_focused()
    press("5", laptop.card(1))
    press("2", laptop.card(0))
    expect(laptop.button("2", laptop.card(0))).to_have_attribute("aria-pressed", "true")
    press("Hand out the pegs")
    laptop.sees_pegs(1, 1)
    expect(laptop.page.locator("#announcer")).to_contain_text("Mole wins the count with 2 correct pairs")
    press("Fix the count")
    press("1 odd pair", laptop.card(1))
    press("Hand out the pegs")
    laptop.sees_pegs(1, 0)
    press("Undo")
    laptop.inspect("undo")
    press("Take it back")
    laptop.sees_pegs(0, 0)


def test_nobody_is_given_no_pairs_without_a_question(device, service):
    path = service.new_game("Mole", "Duck", starter="Mole")
    phone = open_game(device, service, path, "phone")
    phone.tap("Grabbed!", "Nobody could")
    phone.tap("4", within=phone.card(0))
    phone.tap("Hand out the pegs")
    phone.reads("Nothing has been counted for Duck.")
    phone.tap("Score them as 0 pairs")
    phone.sees("result", "A peg for Mole!")
    assert pegs(service.http.get(path).json()) == {"Mole": 1, "Duck": 0}


def test_after_a_good_grab_with_consolation_nobody_is_asked_about_the_others(device, service):
    path = service.new_game("Mole", "Duck", starter="Mole", scoring="consolation")
    phone = open_game(device, service, path, "phone")
    phone.tap("Grabbed!", "Mole")
    phone.count(0, 4)
    phone.tap("Hand out the pegs")
    phone.reads("Nothing has been counted for Duck.")
    phone.tap("Count their pairs first")
    phone.tap("5", within=phone.card(0))
    phone.reads("nobody else needs counting")
    phone.tap("Hand out the pegs")
    phone.sees("result", "A peg for Mole!")


def test_with_consolation_those_who_were_not_counted_are_asked_for_when_the_grab_is_overruled(
    device, service
):
    path = service.new_game("Mole", "Duck", starter="Mole", scoring="consolation")
    service.http.post(f"{path}/round/players/0/photo", content=photo_of("mmmmm"))
    service.http.post(f"{path}/round/score", json={"grabber": "Mole"})
    phone = open_game(device, service, path, "phone")
    phone.tap("Show them all", "Pair 1: They match!", "Different", "Hand out the pegs")
    phone.reads("Nothing has been counted for Duck.")
    phone.tap("Count their pairs first")
    phone.count(1, 2)
    phone.tap("Hand out the pegs")
    phone.sees("result", "A peg for Duck!")


def test_the_page_gives_the_reasons_for_a_round_as_the_api_does(device, service):
    path = service.new_game({"name": "Mole", "target": 1}, "Duck", "Toad", scoring="open-count")
    phone = open_game(device, service, path, "phone")
    for grabber, pairs in (
        ("Mole", {"Mole": {"correct": 1}}),
        ("Mole", {}),
        ("Duck", {"Duck": {"correct": 4}, "Mole": {"correct": 2}, "Toad": {"correct": 2}}),
        ("Duck", {"Duck": {"odd": 2}, "Toad": {"correct": 1}}),
        (None, {}),
        (None, {name: {"correct": 1} for name in ("Mole", "Duck", "Toad")}),
    ):
        game = service.http.post(f"{path}/rounds", json={"grabber": grabber, "pairs": pairs}).json()
        expect(phone.page.locator(".summary .card > p")).to_have_text(game["rounds"][0]["sentence"])
        service.http.post(f"{path}/undo")


def test_an_error_that_the_page_has_no_words_for_is_not_said_in_the_apis_english(device, service):
    phone = device("phone", f"{service.url}/#/setup", locale="de-DE")
    refusal = {"status": 422, "code": "brand_new", "detail": "Plain English."}
    phone.page.route("**/games", lambda route: route.fulfill(status=422, json=refusal))
    phone.page.locator(".go.big").click()
    expect(phone.page.locator(".problem p")).to_have_text("Das konnte sockcheck nicht tun (brand_new).")
    phone.expects_to_fail("/games")


def test_names_stay_text_whatever_they_contain(device, service):
    names = ["<img src=x onerror=alert(1)>", "{count} $& \u202e</h1>", "__proto__", "W" * 100]
    path = service.new_game(*names, starter=names[0])
    phone = open_game(device, service, path, "phone")
    phone.reads(f"{names[0]} calls")
    service.http.post(f"{path}/rounds", json=typed_round(names[1], **dict.fromkeys(names, 5)))
    phone.sees("result")
    expect(phone.page.locator(".line .name")).to_have_text(names)
    phone.reads(f"\u2068{names[1]}\u2069 grabbed the monster")
    expect(phone.page.locator("img")).to_have_count(0)
    phone.inspect("names")


def test_a_german_browser_gets_german_until_it_chooses_english(device, service):
    path = service.new_game("Mole", "Duck")
    service.http.post(f"{path}/rounds", json=typed_round("Mole", Mole=5, Duck=1))
    phone = open_game(device, service, path, "phone", locale="de-AT")
    phone.sees("result", "Klammern für Mole und Duck!")
    phone.reads("Duck gewinnt das Zählen mit einem richtigen Paar")
    expect(phone.page.locator("html")).to_have_attribute("lang", "de")
    phone.inspect("german")
    phone.tap("EN, English")
    phone.page.reload()
    phone.sees("result", "Pegs for Mole and Duck!")


def test_motion_and_sound_come_only_when_they_are_wanted(device, service):
    path = service.new_game("Mole", "Duck")
    for _ in range(3):
        service.http.post(f"{path}/rounds", json=typed_round("Mole", Mole=5))
    laptop = open_game(device, service, path, fresh=True)
    laptop.sees("winner", "Mole wins!")
    assert laptop.page.evaluate("document.getAnimations().length") == 0
    laptop.page.emulate_media(reduced_motion="no-preference")
    assert laptop.page.evaluate("document.getAnimations().length") > 0
    laptop.page.emulate_media(reduced_motion="reduce")

    laptop.page.evaluate("OscillatorNode.prototype.stop = () => { document.body.dataset.heard = 'yes' }; 0")
    laptop.tap("Play again", "Duck", "Duck calls: Lucky Sock Dip!")
    expect(laptop.page.locator("body")).not_to_have_attribute("data-heard", "yes")
    laptop.tap("Sound", "Duck calls: Lucky Sock Dip!")
    expect(laptop.page.locator("body")).to_have_attribute("data-heard", "yes")


def test_a_phone_that_slept_catches_up_and_a_deleted_game_says_so(device, service):
    path = service.new_game("Mole", "Duck")
    phone = open_game(device, service, path, "phone")
    phone.sees("search")
    phone.page.evaluate(HIDE, True)
    service.http.post(f"{path}/rounds", json=typed_round("Mole", Mole=5))
    phone.sees("search")
    phone.page.evaluate(HIDE, False)
    phone.sees("result", "A peg for Mole!")
    service.http.delete(path)
    phone.sees("home")
    phone.reads("That game is not here.")
