"""The browser's own camera as the table's. Chromium's fake camera shows it a generated table."""

import time
from base64 import b64encode
from contextlib import ExitStack, closing
from types import SimpleNamespace

import numpy as np
import pytest
from playwright.sync_api import expect

from sockcheck.camera import incoming
from sockcheck.service.live.browser import SILENCE_SECONDS
from tests.camera.tables import NARROW, lay
from tests.camera.waiting import eventually
from tests.page.conftest import HOME_NAME, HOME_NETWORK
from tests.page.device import HIDE, OUTAGE, Device
from training.video.film import Film, Round
from training.video.stream import as_jpeg, fake_camera_flags
from training.video.tabletop import Tabletop
from training.video.webcam import Sensor

RATE = 3
ALLOWED = {"permissions": ["camera"], "ignore_https_errors": True}
STAND_INS = """const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (wish) => {
  if (window.busy) throw new DOMException("Starting videoinput failed", "AbortError");
  return (window.stream = await ask({video: {...wish.video, width: 320, height: 180, frameRate: 3}}));
};
const read = CanvasRenderingContext2D.prototype.getImageData;
CanvasRenderingContext2D.prototype.getImageData = function (...box) {
  const image = read.apply(this, box);
  if (window.scrambling) crypto.getRandomValues(image.data);
  return image;
};"""
"""What Firefox does with a busy camera, and with its protection against fingerprinting.

Its picture is also small, as the camera that Chromium makes up would otherwise send 4K.
"""
SCRIPTED = """const lens = document.createElement("canvas");
let [frames, shown] = [[], 0];
const draw = () => frames.length && lens.getContext("2d").drawImage(frames[shown++ % frames.length], 0, 0);
window.show = async (jpegs) => {
  const bytes = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  frames = await Promise.all(jpegs.map((jpeg) => createImageBitmap(new Blob([bytes(jpeg)]))));
  Object.assign(lens, {width: frames[0].width, height: frames[0].height});
  draw();
};
const encode = lens.toDataURL;
HTMLCanvasElement.prototype.toDataURL = function (...wishes) {
  draw();
  return encode.apply(this, wishes);
};
if (location.host) navigator.mediaDevices.getUserMedia = async () => {
  setTimeout(draw);
  return lens.captureStream();
};"""
"""A camera that repeats the frames that it is given, so that a film waits for a slow machine."""


@pytest.fixture(scope="session")
def browser_with_camera(launch, tmp_path_factory):
    """Its camera shows an empty table, in a few frames that differ by their noise."""
    picture, sensor = lay(Tabletop(6, 2, (640, 360))), Sensor(np.random.default_rng(0), (640, 360), 0.5)
    frames = [sensor.see(picture, 0) for _ in range(7)]
    return launch(*fake_camera_flags(tmp_path_factory.mktemp("camera") / "table.y4m", frames, RATE))


@pytest.fixture(autouse=True)
def camera_is_off_afterwards(service):
    yield
    service.http.delete("/camera")


@pytest.fixture
def filming(browser_with_camera):
    """Opens a phone that has a camera."""
    with ExitStack() as opened:
        yield lambda url, **options: opened.enter_context(
            closing(Device(browser_with_camera, "phone", paused=False, **options))
        ).open(url)


def status_becomes(service, device, status):
    eventually(lambda: device.page.evaluate("0") or service.http.get("/camera").json()["status"] == status)


def test_a_whole_game_is_scored_with_no_tap_after_the_start(device, service):
    film, phone = Film(4, 2, NARROW, RATE, harshness=0.3), device("phone", service.url, first_script=SCRIPTED)

    def show(frames):
        phone.page.evaluate(
            "(jpegs) => show(jpegs)", [b64encode(as_jpeg(frame)).decode() for frame in frames]
        )

    def rest_until(moving, holds):
        for frame in moving:
            show([frame])
            with phone.page.expect_request("**/camera/frames?*"):
                pass
        show(film.rest(2))
        eventually(lambda: phone.page.evaluate("0") or holds())

    def is_searching():
        return (service.http.get("/camera").json()["round"] or {}).get("state") == "searching"

    phone.tap("Play", "Start", "Camera")
    show(film.rest(2))
    phone.tap("Use this device's camera")
    phone.reads("This device is the camera.")
    phone.tap("Done")
    path = f"/games/{phone.page.url.rpartition('/')[2]}"
    rest_until([], is_searching)
    rest_until(film.search(Round(("=====", "===="), 0)), lambda: service.http.get(path).json()["rounds"])
    rest_until(film.clear(), is_searching)
    rest_until(film.search(Round(("===", "==x=="), 1)), lambda: service.http.get(path).json()["winner"])
    phone.tap("Show them all")
    phone.sees("winner", "Fox wins!")
    phone.tap("Stop filming")
    status_becomes(service, phone, "off")
    phone.expects_to_fail("/camera/frames")
    game = service.http.get(path).json()
    scored = [(one["grabber"], [spread["correct"] for spread in one["spreads"]]) for one in game["rounds"]]
    assert scored == [("Fox", [5, 4]), ("Owl", [3, 4])]


def test_a_refusal_a_lock_a_turn_a_reload_and_a_second_sender_each_have_a_way_back(
    filming, service, monkeypatch
):
    url = f"{service.url}/#/camera"
    phone = filming(url, permissions=[])
    phone.tap("Use this device's camera")
    phone.reads("The camera is not allowed.")
    phone.inspect("filming-refused")
    phone.page.context.grant_permissions(["camera"])
    phone.tap("Film with this one")
    status_becomes(service, phone, "live")
    assert service.http.get("/camera").json()["image"] == {"width": 640, "height": 360}

    tablet = filming(url, **ALLOWED)
    phone.page.evaluate(HIDE, True)
    with monkeypatch.context() as patch:
        later = SimpleNamespace(time=time.time, monotonic=lambda: time.monotonic() + SILENCE_SECONDS)
        patch.setattr(incoming, "time", later)
        tablet.reads("Unlock it")
    phone.page.evaluate(HIDE, False)
    status_becomes(service, phone, "live")

    phone.page.evaluate(
        'Object.defineProperty(HTMLVideoElement.prototype, "videoWidth", { value: 200 }) && 0'
    )
    phone.reads("This device was turned")
    phone.inspect("filming-turned")
    phone.tap("Film this way")
    phone.reads("This device is the camera.")
    phone.page.reload()
    phone.reads("This device is the camera.")

    tablet.tap("Use this device's camera")
    phone.reads("Another device is the camera now.")
    phone.tap("Film with this one")
    tablet.reads("Another device is the camera now.")
    phone.tap("Stop filming")
    status_becomes(service, phone, "off")
    for each in (phone, tablet):
        each.expects_to_fail("/camera/frames")


def test_a_busy_camera_a_scrambled_picture_and_a_muted_or_paused_one_are_named(filming, service):
    phone = filming(f"{service.url}/#/camera", **ALLOWED)
    phone.page.evaluate(f"() => {{ {STAND_INS} window.busy = true }}")
    phone.tap("Use this device's camera")
    phone.reads("Another program or tab is using this device's camera.")
    phone.page.evaluate("[window.busy, window.scrambling] = [false, true]")
    phone.tap("Film with this one")
    phone.reads("fingerprinting protection scrambles the picture")
    phone.inspect("filming-scrambled")
    assert service.http.get("/camera").json()["status"] == "off"
    phone.page.evaluate("window.scrambling = false")
    phone.tap("Film with this one")
    phone.reads("This device is the camera.")

    phone.page.evaluate("Object.defineProperty(stream.getTracks()[0], 'muted', { value: true }) && 0")
    phone.reads("This device's picture is standing still.")
    expect(phone.page.locator("main")).not_to_contain_text("looks good")
    phone.hurry(phone.page.locator(".filming[data-now=sending]").count)
    phone.page.evaluate("Object.defineProperty(HTMLMediaElement.prototype, 'paused', { value: true }) && 0")
    phone.reads("This device's picture is standing still.")


def test_another_lens_can_be_chosen_and_a_frame_that_is_never_answered_is_given_up(launch, service):
    lenses = "--use-fake-device-for-media-stream=device-count=2"
    with closing(launch(lenses)) as browser, closing(Device(browser, "phone", False, **ALLOWED)) as phone:
        phone.page.add_init_script(STAND_INS)
        phone.open(f"{service.url}/#/camera").tap("Use this device's camera")
        phone.page.get_by_label("Lens").select_option(index=1)
        in_use = "window.stream?.active && stream.getTracks()[0].label"
        eventually(lambda: phone.page.evaluate(in_use) == "fake_device_1")
        phone.reads("This device is the camera.")
        phone.inspect("filming-lens")
        phone.page.reload()
        eventually(lambda: phone.page.evaluate(in_use) == "fake_device_1")

        phone.hold("**/camera/frames?*")()
        with phone.page.expect_response("**/camera/frames?*") as answered:
            phone.page.clock.fast_forward(6000)
        assert answered.value.ok
        phone.expects_to_fail("/camera/frames")
        phone.tap("Stop filming")
        status_becomes(service, phone, "off")


@pytest.mark.parametrize("follows", [True, False])
def test_a_phone_on_the_last_games_link_films_for_the_current_game(filming, service, follows):
    old = service.new_game().rpartition("/")[2]
    current = service.new_game(follows=old if follows else None).rpartition("/")[2]
    if follows:
        service.http.put("/camera", json={"source": "browser"})
        service.http.put("/camera/game", json={"game": current})
    phone = filming(f"{service.url}/#/camera/{old}", **ALLOWED)
    phone.tap("Use this device's camera")
    status_becomes(service, phone, "live")
    refereed = eventually(lambda: phone.page.evaluate("0") or service.http.get("/camera").json()["round"])
    assert refereed["game"] == current


def test_a_phone_on_plain_http_is_led_to_the_secure_page_and_says_when_it_is_disconnected(filming, service):
    link = service.http.post("/network", params={"path": "/#/camera"}).json()["url"]
    phone = filming(link.replace(HOME_NETWORK, HOME_NAME), **ALLOWED)
    phone.tap("Use this device's camera")
    phone.reads("visit this website")
    phone.inspect("secure")
    phone.tap("On to the secure page")
    phone.page.wait_for_url("https://*/#/camera")
    phone.tap("Use this device's camera")
    status_becomes(service, phone, "live")
    phone.hosts.remove(phone.host)
    phone.host = phone.page.url.split("/")[2]

    phone.expects_to_fail(*OUTAGE, "/camera/frames", "/page/frame", "/page/sitters", "/cameras")
    # Closing alone may end either way, as a frame that is on its way then is refused and not lost.
    phone.page.context.set_offline(True)
    expect(phone.page.locator(".filming")).to_contain_text("does not reach the computer")
    phone.inspect("filming-unheard")
    service.http.delete("/network")
    service.http.post("/network")
    service.http.post("/network/secure")
    phone.page.context.set_offline(False)
    expect(phone.page.locator(".filming")).to_contain_text("has stopped filming")
