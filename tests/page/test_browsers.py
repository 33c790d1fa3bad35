"""What real browsers do to a page: they are old, they translate it, and they have a Back button."""

from playwright.sync_api import expect

from tests.camera.tables import lay
from tests.page.device import in_view, open_game, skip_reveal
from tests.service.photos import photo_of
from tests.service.running import typed_round
from training.video.stream import as_jpeg
from training.video.tabletop import Tabletop

AS_SAFARI_14 = """window.webkitAudioContext = AudioContext;
for (const [holder, ...names] of [
    [window, "AudioContext", "createImageBitmap", "structuredClone"],
    [Array.prototype, "at", "findLast", "toSorted"], [String.prototype, "at"], [Object, "hasOwn"],
    [Intl, "ListFormat", "DisplayNames"], [AbortSignal, "timeout"], [Blob.prototype, "arrayBuffer"],
    [HTMLDialogElement.prototype, "showModal", "close"],
]) for (const name of names) delete holder[name];"""
"""What Safari 14.0 lacks, by MDN's compatibility data. `.ci/scripts` checks the scripts' syntax."""
TRANSLATE = """() => {
    const [walker, texts] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), []];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts)
        text.replaceWith(Object.assign(document.createElement("font"), {textContent: `«${text.data}»`}));
}"""
"""As Chrome does it."""


def test_a_round_is_played_and_the_camera_is_seen_without_what_safari_14_lacks(device, service):
    tablet = device("phone", service.url, first_script=AS_SAFARI_14)
    tablet.tap("Read aloud", "Play", "Frog", "Start")
    tablet.sees("search")
    tablet.tap("Fox", "Grabbed!")
    in_view(tablet.button("Nobody could"))
    tablet.tap("Fox")
    tablet.send_photo(photo_of("ommmm"), tablet.card(0))
    expect(tablet.page.locator(".stage [data-verdict=odd] canvas")).to_be_visible()
    tablet.tap("Show them all", "Hand out the pegs")
    tablet.reads("Nothing has been counted for Owl and Frog.")
    tablet.tap("Score them as 0 pairs")
    tablet.sees("result", "No peg this time")

    service.http.put("/camera", json={"source": "browser"})
    service.http.post("/camera/frames", content=as_jpeg(lay(Tabletop(6, 2, (640, 360)))))
    tablet.tap("Camera")
    expect(tablet.page.locator(".picture canvas[data-source]")).to_have_attribute("width", "640")
    service.http.delete("/camera")


def test_a_browser_that_cannot_read_the_scripts_is_told_that_it_is_too_old(device, service):
    phone = device("phone", service.url, fresh=True)
    phone.sees("home")
    expect(phone.page.get_by_text("too old")).to_have_count(0)
    later_syntax = {"content_type": "text/javascript", "body": "export const draft = a |> b;"}
    phone.page.route("**/draft.js", lambda route: route.fulfill(**later_syntax))
    phone.page.reload()
    in_view(phone.page.get_by_text("this browser is too old"), phone.page.get_by_text("Browser zu alt"))
    assert len(phone.errors) == 1
    phone.errors.clear()


def test_a_translation_stays_while_its_text_holds_and_leaves_no_old_text(device, service):
    path = service.new_game("Mole", "Duck", starter="Mole")
    service.http.post(f"{path}/rounds", json=typed_round("Mole", Mole=5))
    phone = open_game(device, service, path, "phone", fresh=True)
    phone.sees("result")
    phone.page.evaluate(TRANSLATE)
    phone.sees("result", "«A peg for Mole!»")
    service.http.post(f"{path}/rounds", json=typed_round("Duck", Mole=1, Duck=6))
    phone.sees("result", "Pegs for Duck and Mole!")
    expect(phone.page.locator(".tally")).to_have_text(["1", "6"])
    expect(phone.page.locator(".line .name")).to_have_text(["«Mole»", "«Duck»"])


def test_back_closes_an_enlarged_pair_and_a_closed_dialog_swallows_no_back(device, service):
    path = service.new_game("Mole", "Duck")
    service.http.post(f"{path}/round/players/0/photo", content=photo_of("mmmmo"))
    service.http.post(f"{path}/round/score", json={"grabber": "Mole"})
    phone = device("phone", service.url)
    phone.page.locator(".unfinished a").first.click()
    skip_reveal(phone)
    phone.tap("Look closer")
    expect(phone.page.locator("dialog")).to_be_visible()
    phone.page.go_back()
    expect(phone.page.locator("dialog")).to_have_count(0)
    phone.sees("result")
    phone.tap("Look closer", "Close")
    phone.page.go_back()
    phone.sees("home")
