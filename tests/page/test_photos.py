"""Photos, judged by the real models: on their own, in practice, and through a whole game."""

import json
import zipfile
from base64 import b64encode

from playwright.sync_api import expect

from tests.camera.tables import table_photo
from tests.page.device import OUTAGE, all_see, open_game, skip_reveal
from tests.service.photos import photo_of
from tests.service.running import running, typed_round

HAND_OVER = """([kind, base64]) => {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const data = new DataTransfer();
    data.items.add(new File([bytes], "photo.jpg"));
    const init = {bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data};
    document.body.dispatchEvent(kind === "drop" ? new DragEvent(kind, init) : new ClipboardEvent(kind, init));
}"""
RING_PIXELS = """(canvas) => {
    const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const halves = [0, 0];
    for (let at = 0; at < data.length; at += 4) {
        const ring = data[at] === 0xff && data[at + 1] === 0xf0 && data[at + 2] === 0x4d;
        if (ring) halves[Number((at / 4) % canvas.width >= canvas.width / 2)] += 1;
    }
    return halves;
}"""


def saved_report(device):
    with device.page.expect_download() as saving:
        device.tap("Wrong? Save a bug report")
    with zipfile.ZipFile(saving.value.path()) as files:
        assert files.read("photo.jpg").startswith(b"\xff\xd8")
        return json.loads(files.read("report.json"))


def test_a_photo_is_checked_from_the_first_screen(device, service):
    phone, laptop = device("phone", service.url), device("laptop", service.url)
    phone.send_photo(photo_of("mmmmo"))
    laptop.sees("home")
    laptop.page.evaluate(HAND_OVER, ["drop", b64encode(photo_of("mmmmo")).decode()])
    for each in (phone, laptop):
        each.reads("One pair is odd!")
        each.inspect("check")
    assert min(laptop.page.locator(".large-pair canvas").evaluate(RING_PIXELS)) > 500
    assert saved_report(laptop)["verdict"] == "odd_pair"
    laptop.page.evaluate(HAND_OVER, ["paste", b64encode(photo_of("mm")).decode()])
    laptop.reads("All 2 pairs match!")
    phone.page.reload()
    phone.reads("One pair is odd!")
    phone.inspect("check-reloaded")
    phone.tap("First screen", "Try a sample")
    expect(phone.page.locator(".small-pair").first).to_be_visible()


def test_socks_are_turned_the_same_way_however_they_lie(device, service):
    laptop = device("laptop", service.url)
    turned = laptop.page.evaluate("""async () => {
        const {upright} = await import("/page/js/cut-outs.js");
        const by = (matrix) => ([x, y]) => ["x", "y"].map((axis) => matrix.transformPoint({x, y})[axis]);
        return [0, 70, 180, 250].flatMap((turn) => [1, -1].map((flip) => {
            const lying = new DOMMatrix().rotate(turn).scale(flip, 1);
            const [cuff, heel, toe] = [[0, 0], [-12, 55], [40, 75]].map(by(lying));
            return [heel, toe].flatMap(by(upright({cuff, heel, toe}))).map(Math.round);
        }));
    }""")
    heel_x, heel_y, toe_x, toe_y = turned[0]
    assert turned == [turned[0]] * 8
    assert heel_x < 0 < toe_x and 0 < heel_y < toe_y


def test_a_stack_without_socks_is_shown_by_its_part_of_the_photo(device, service):
    laptop = device("laptop", service.url)
    reds = laptop.page.evaluate("""async () => {
        const {render} = await import("/page/js/dom.js");
        const {socksPicture} = await import("/page/js/parts/pair.js");
        const image = Object.assign(new OffscreenCanvas(100, 50), {naturalWidth: 100});
        Object.assign(image.getContext("2d"), {fillStyle: "red"}).fillRect(70, 10, 20, 20);
        const shot = {image, report: {image: {width: 1000, height: 500}, pairs: []}};
        return Promise.all([[700, 100, 900, 300], [100, 100, 300, 300]].map(async (box) => {
            const holder = document.createElement("div");
            await render(holder, socksPicture({socks: [], verdict: "stacked", box}, shot, 100));
            return holder.querySelector("canvas").getContext("2d").getImageData(75, 75, 1, 1).data[0];
        }));
    }""")
    assert reds[0] == 255 and reds[1] < 100


def test_practice_shows_whether_the_socks_can_be_told_apart(device, service):
    phone = device("phone", f"{service.url}/#/practice")
    all_see([phone], "practice", inspect="practice")
    for jpeg, finding in (
        (photo_of("mm"), "I missed the odd pair"),
        (photo_of("m"), "I see one pair"),
        (photo_of("mo"), "I can tell"),
    ):
        phone.send_photo(jpeg)
        phone.reads(finding)
    phone.inspect("practice-passed")


def test_a_failed_upload_says_why_and_can_be_retried(device, service):
    path = service.new_game("Mole", "Duck")
    service.http.put(f"{path}/round/grabber", json={"grabber": "Mole"})
    phone = open_game(device, service, path, "phone")
    phone.send_photo(b"a shopping list, and no photo at all", phone.card(1))
    phone.reads("That file is not a photo.")
    expect(phone.button("Try again")).to_have_count(0)
    phone.page.route("**/photo?*", lambda route: route.abort(), times=1)
    phone.send_photo(photo_of("mm"), phone.card(1))
    phone.reads("I cannot reach sockcheck.")
    phone.inspect("failed-upload")
    phone.tap("Try again")
    expect(phone.card(1).locator(".small-pair")).to_have_count(2)
    phone.expects_to_fail("*/players/1/photo")


def test_a_whole_game_is_played_from_photos_with_two_devices_in_step(device, service, connect_phone):
    laptop = device("laptop", service.url)
    laptop.tap("Play", "Frog", within=laptop.page.locator("main"))
    laptop.tap("Fox", within=laptop.page.locator(".asking"))
    laptop.tap("Start")
    laptop.sees("search", "Round 1")
    phone = connect_phone(laptop)
    both = (laptop, phone)
    fox, owl, frog = range(3)

    # Fox grabs with an odd pair, which both devices enlarge.
    all_see(both, "search", "Round 1", inspect="search")
    phone.tap("Grabbed!")
    phone.inspect("who-grabbed")
    phone.tap("Fox")
    all_see(both, "count", "Fox has the monster!", inspect="count")
    phone.send_photo(photo_of("mmmmo"), phone.card(fox))
    for each in both:
        each.sees("reveal", "Fox's socks")
        while each.page.locator(".stage [data-verdict=match]").count():
            each.tap("Next")
        expect(each.page.locator(".stage [data-verdict=odd] canvas")).to_be_visible()
        each.inspect("reveal")
    skip_reveal(*both)
    phone.send_photo(photo_of("mm"), phone.card(owl))
    laptop.count(frog, 1)
    expect(laptop.card(owl).locator("canvas")).to_have_count(2)
    all_see(both, "count", inspect="counted")
    laptop.tap("Hand out the pegs")
    all_see(both, "result", "A peg for Owl!", inspect="result")

    # The table overrules the camera, and the round is scored again.
    phone.page.locator(".small-pair[data-verdict=odd]").click()
    phone.inspect("overrule")
    assert saved_report(phone)["verdict"] == "odd_pair"
    phone.tap("Same")
    all_see(both, "result", "Pegs for Fox and Owl!")
    laptop.tap("Owl")

    # A grey photo leaves Owl's pair unsure, and a peg hangs on it.
    all_see(both, "search", "Round 2")
    laptop.tap("Grabbed!", "Fox")
    laptop.count(fox, 5)
    laptop.count(frog, 0)
    phone.send_photo(photo_of("m", grey=True), phone.card(owl))
    phone.tap("Hand out the pegs")
    all_see(both, "question", "Do these match?", inspect="question")
    phone.page.reload()
    phone.tap("Same")
    all_see(both, "result", "Pegs for Fox and Owl!")
    # The table has said who of these two is older.
    phone.tap("Next round")
    phone.reads("Owl calls")

    # Owl seems short of pairs, until the table adds the missing ones.
    phone.tap("Grabbed!", "Owl")
    laptop.count(fox, 3)
    laptop.count(frog, 2)
    phone.send_photo(photo_of("mm"), phone.card(owl))
    skip_reveal(*both)
    phone.tap("Hand out the pegs")
    all_see(both, "question", "I see only 2 of 5 pairs. Is that all?", inspect="short-grab")
    phone.tap("Add more pairs")
    phone.page.reload()
    phone.sees_count(owl, 2)
    phone.count(owl, 5)
    phone.tap("Hand out the pegs")

    all_see(both, "decider", inspect="decider")
    phone.sees_pegs(3, 3, 0)
    phone.send_photo(photo_of("o"), phone.card(fox))
    laptop.reads("Fox's pair does not match.")
    laptop.inspect("decider-wrong")
    phone.send_photo(photo_of("m", grey=True), phone.card(owl))
    laptop.sees("question")
    laptop.tap("Same")
    all_see(both, "winner", "Owl wins!", inspect="winner")
    phone.tap("Play again")
    all_see(both, "search", "Round 1")
    laptop.sees_pegs(0, 0, 0)
    assert phone.page.url.rpartition("/")[2] == laptop.page.url.rpartition("/")[2]


def test_a_restart_comes_back_to_the_same_verdicts_without_their_pictures_or_a_reveal(device, tmp_path):
    with running(tmp_path) as service:
        service.wait_for_models()
        path, port = service.new_game("Mole", "Duck"), str(service.port)
        service.http.post(f"{path}/round/players/0/photo", content=photo_of("mmmmo"))
        service.http.post(f"{path}/round/score", json={"grabber": "Mole"})
        asking = service.new_game("Mole", "Duck")
        service.http.post(f"{asking}/round/players/1/photo", content=photo_of("m", grey=True))
        service.http.post(f"{asking}/round/score", json={"grabber": None})
        laptop = open_game(device, service, path)
        skip_reveal(laptop)
        laptop.page.reload()
        laptop.sees("result", "No peg this time")
        expect(laptop.page.locator(".small-pair canvas")).to_have_count(5)
    laptop.reads("sockcheck is not answering.")
    laptop.inspect("offline")
    with running(tmp_path, "--port", port):
        expect(laptop.page.locator("canvas, .problem")).to_have_count(0)
        expect(laptop.page.locator(".small-pair")).to_have_count(5)
        laptop.reads("They do not match.")
        laptop.inspect("restarted")
        phone = open_game(device, service, path, "phone")
        phone.sees("result", "No peg this time")
        phone.page.goto("about:blank")
        laptop.page.goto(f"{service.url}/#/game/{asking.rpartition('/')[2]}")
        laptop.reads("The photo is gone")
        laptop.inspect("question-restarted")
        laptop.tap("Same")
        laptop.sees("result", "A peg for Duck!")
        laptop.page.goto("about:blank")
    laptop.expects_to_fail(*OUTAGE)


def test_a_photo_that_is_chosen_while_the_service_is_away_is_checked_when_it_returns(device, service):
    phone = device("phone", service.url)
    phone.sees("home")
    reconnect = phone.cut_off("/verify")
    phone.send_photo(photo_of("mm"))
    phone.reads("I cannot reach sockcheck.")
    reconnect()
    phone.reads("All 2 pairs match!")


def test_a_photo_is_read_when_it_is_chosen_and_one_that_cannot_be_is_named(device, service, tmp_path):
    """Android's cloud picker gives a file that changes afterwards, and a browser then refuses to read it."""
    path, file = service.new_game("Mole", "Duck"), tmp_path / "cloud.jpg"
    service.http.put(f"{path}/round/grabber", json={"grabber": "Mole"})
    file.write_bytes(photo_of("mm"))
    phone = open_game(device, service, path, "phone", fresh=True)
    mend = phone.fail("**/photo?*")
    phone.shoot(phone.button("Photo: Duck"), file)
    phone.reads("is waiting to be sent")
    file.write_bytes(b"fetched again")
    mend()
    phone.tap("Try again")
    expect(phone.card(1).locator(".small-pair")).to_have_count(2)
    phone.page.evaluate("Response.prototype.arrayBuffer = () => Promise.reject(new DOMException()); 0")
    phone.send_photo(photo_of("m"), phone.card(0))
    phone.reads("This device could not read that photo.")


def test_whose_a_matching_pair_is_in_the_decider_is_answered_with_yes_or_no(device, service):
    path = service.new_game("Mole", "Duck")
    for _ in range(3):
        service.http.post(f"{path}/rounds", json=typed_round("Mole", Mole=5, Duck=1))
    phone = open_game(device, service, path, "phone")
    for player, answer, outcome in (
        (0, "No, keep searching", "That pair does not count for Mole."),
        (1, "Yes, Duck wins", "Duck wins!"),
    ):
        phone.send_photo(table_photo("=====", "=="), phone.card(player))
        name = ("Mole", "Duck")[player]
        phone.sees("question", f"Did {name} lay this matching pair?")
        expect(phone.page.locator(".answer")).to_have_text([f"Yes, {name} wins", "No, keep searching"])
        phone.inspect("own-pair")
        phone.tap(answer)
        phone.reads(outcome)
