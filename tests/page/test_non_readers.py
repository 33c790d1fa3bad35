"""Players who cannot read: what is spoken, and how a question looks."""

import pytest
from playwright.sync_api import expect

from sockcheck import words
from tests.camera.waiting import eventually
from tests.page.device import in_view, open_game
from tests.page.test_photos import RING_PIXELS
from tests.service.photos import photo_of

VOICES = """window.said = [];
const voice = (lang, localService) => ({lang, localService});
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text } };
Object.assign(speechSynthesis, {
    getVoices: () => [voice("en-US", false), voice("en-GB", true), voice("de-DE", false)],
    speak: ({text, voice}) => text && said.push(voice.localService ? text : "To a server!"),
    cancel: () => (said.length = 0),
});"""
"""A device with one voice of its own, as a test's browser has none. `said` is what it has to say."""
SHOW_PAIR = """async (pair) => {
    const {render} = await import("/page/js/dom.js");
    const {drawPlace} = await import("/page/js/cut-outs.js");
    const {largePair} = await import("/page/js/parts/pair.js");
    const {doubt} = await import("/page/js/game/question.js");
    const sock = (id, x) => ({
        id, cuff: [x + 50, 0], heel: [x, 250], toe: [x + 90, 300],
        outline: [[x, 0], [x + 100, 0], [x + 100, 300], [x, 300]],
    });
    const report = {image: {width: 300, height: 300}, socks: [sock(0, 0), sock(1, 200)], pairs: [pair]};
    const holder = document.createElement("div");
    await render(holder, largePair(pair, {image: new Image(), report}));
    const asLaid = Object.assign(document.createElement("canvas"), {width: 1080});
    drawPlace(asLaid, {image: new Image(), report}, pair);
    const rings = [holder.querySelector("canvas"), asLaid].flatMap(RING_PIXELS);
    const lines = () => [...holder.querySelectorAll("figcaption span")].map((it) => it.textContent);
    const shown = lines();
    render(holder, doubt({index: 0, name: "Fox"}, pair, {photo: null, warnings: []}));
    return {shown, asked: lines(), rings};
}""".replace("RING_PIXELS", RING_PIXELS)
RINGS = [[50, 60, 30], [250, 60, 30]]


def hears(device, *texts):
    eventually(lambda: device.page.evaluate("said") == list(texts))


@pytest.fixture
def asking(service):
    """A game of six that is held by a question about a pair, in a photo with warnings."""
    path = service.new_game("Mole", *"BCDEF")
    service.http.post(f"{path}/round/players/0/photo", content=photo_of("m1", grey=True))
    game = service.http.post(f"{path}/round/score", json={"grabber": None}).json()
    assert len(game["open_round"]["spreads"][0]["warnings"]) >= 2
    return path


def test_rules_questions_and_warnings_are_spoken_by_the_devices_own_voice(device, service, asking):
    phone = device("phone", service.url, first_script=VOICES)
    in_view(phone.button("Read aloud"))
    assert phone.page.evaluate("said") == []
    phone.tap("Read aloud", "How to play")
    phone.sees("rules")
    cards = phone.page.locator(".steps button").all_text_contents()
    assert all(rule in " ".join(cards) for rule in ("stays on your lap", "are safe", "Drop them"))
    hears(phone, "How to play", *cards)
    phone.tap(cards[2])
    hears(phone, cards[2])

    phone.page.goto(f"{service.url}/#/game/{asking.rpartition('/')[2]}")
    phone.sees("question", "Do these match?")
    notes = phone.page.locator(".doubt figcaption span, .advice li").all_text_contents()
    assert words.english("warning.greyscale") in notes
    hears(phone, "Do these match?", *notes)
    phone.tap("Fix the count", "Hand out the pegs")
    hears(phone, "No pairs at all?", "Nothing has been counted for B, C, D, E and F.")

    phone.tap("Close", "First screen", "DE, Deutsch")
    phone.reads("keine eigene deutsche Stimme")
    assert "To a server!" not in phone.page.evaluate("said")


def test_a_question_shows_the_pair_large_with_its_answers_in_view(device, service, asking):
    phone = open_game(device, service, asking, "phone")
    picture = phone.page.locator(".doubt canvas")
    phone.reads("Look at the real socks.")
    for _ in phone.everywhere():
        in_view(picture, phone.page.locator(".answers"))
        box, answers = picture.bounding_box(), phone.page.locator(".answers").bounding_box()
        assert min(box["width"], box["height"]) > 220 and box["y"] + box["height"] < answers["y"]
    # A cut-out would leave the corners clear.
    assert picture.evaluate("(it) => it.getContext('2d').getImageData(0, 0, 1, 1).data[3]") == 255
    phone.inspect("question-warned")
    expect(phone.page.locator(".answer")).to_have_text(["Same", "Different"])


@pytest.mark.parametrize(
    ("code", "sentence", "advice"),
    [
        ("look_alike", "These are hard to tell apart. Compare them at the heel.", []),
        ("uneven_light", words.english("warning.uneven_light"), [words.english("doubt.real_socks")]),
    ],
)
def test_an_unsure_pair_shows_its_reason_with_its_rings(device, service, code, sentence, advice):
    reason = {"code": code, "where": "heel", "rings": RINGS}
    pair = {"socks": [0, 1], "verdict": "unsure", "differences": [], "reason": reason}
    laptop = device("laptop", service.url)
    laptop.sees("home")
    seen = laptop.page.evaluate(SHOW_PAIR, pair)
    assert (seen["shown"], seen["asked"]) == ([sentence], [*advice, sentence])
    assert len(seen["rings"]) == 4 and min(seen["rings"]) > 500


def test_a_difference_is_said_by_its_kind_and_an_older_games_without_one(device, service):
    heel = {"where": "heel", "what": "colour", "colours": ["red", "green"], "rings": RINGS}
    mark = {"where": "leg", "what": "pattern", "colours": [], "rings": RINGS}
    differences = [{**heel, "kind": "main_colours"}, {**mark, "kind": "mark"}, {**heel, "kind": None}, mark]
    laptop = device("laptop", service.url)
    laptop.sees("home")
    pair = {"socks": [0, 1], "verdict": "odd", "differences": differences, "reason": None}
    assert laptop.page.evaluate(SHOW_PAIR, pair)["shown"] == [
        "One is red and one is green.",
        "Only one has a mark on the leg.",
        "The colour is different at the heel: red and green.",
        "The pattern is different on the leg.",
    ]
