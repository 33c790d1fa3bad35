import shutil
import socket
from collections import defaultdict
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from sockcheck.camera import watcher
from sockcheck.vision import pipeline
from sockcheck.vision.models.folder import Models
from tests import remembered
from tests.page.device import SIZES, Device
from tests.page.serving import examine_once, serving

HOME_NETWORK = "127.0.0.2"
"""Loopback, yet the service takes it for the home network and asks for the token."""
HOME_NAME = f"{socket.gethostname().lower().partition('.')[0]}.local"
"""The browser trusts every loopback address as it does HTTPS. Under this name it does not, like a phone."""
NEEDLESS_FEATURES = (
    # Each new window would draw its unseen address bar as web pages, which takes a second.
    *("InitialWebUI", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"),
    *("WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "WebUIOmniboxPopup"),
    # Playwright switches these off too, but our flag takes the place of its own.
    *("AimEnabled", "AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose"),
    *("HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "LensOverlay", "MediaRouter"),
    *("NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "PreconnectToSearch"),
)


@pytest.fixture(scope="session")
def launch():
    """Starts a Chromium with further flags."""
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None:
        pytest.skip("needs Chromium on PATH")
    flags = ["--disable-gpu", "--no-proxy-server", f"--host-resolver-rules=MAP {HOME_NAME} {HOME_NETWORK}"]
    flags.append(f"--disable-features={','.join(NEEDLESS_FEATURES)}")
    with sync_playwright() as playwright:
        yield lambda *more: playwright.chromium.launch(executable_path=chromium, args=[*flags, *more])


@pytest.fixture(scope="session")
def browser(launch):
    return launch()


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("page"), network_address=HOME_NETWORK) as service:
        yield service


@pytest.fixture(autouse=True)
def each_picture_is_examined_once(monkeypatch):
    monkeypatch.setattr(Models, "run", remembered.run)
    monkeypatch.setattr(watcher, "examine_with_profile", remembered.examine)
    monkeypatch.setattr(pipeline, "examine", examine_once)


@pytest.fixture(scope="session")
def spare_devices():
    """Pages that earlier tests have put aside, by their options. Loading one takes a second."""
    return defaultdict(list)


@pytest.fixture
def device(browser, service, spare_devices):
    """Opens a page. When the test ends, it must have logged no error and asked no other server.

    It may be a page that other tests use. To tamper with one, ask for a `fresh` one.
    """

    def hand_back(used, spare):
        if spare is not None and used.put_aside():
            spare.append(used)
        else:
            used.close()

    def open_device(size, url, fresh=False, **options):
        is_shared = not fresh and "first_script" not in options and url.partition("/#")[0] == service.url
        spare = spare_devices["is_mobile" in SIZES[size], *sorted(options.items())] if is_shared else None
        opening = spare.pop() if spare else Device(browser, size, **options)
        opened.callback(hand_back, opening, spare)
        opening.resize(size)
        return opening.open(url)

    with ExitStack() as opened:
        yield open_device


@pytest.fixture
def connect_phone(device):
    """Does what a parent does: shows the QR code on the laptop, and opens its address on the phone."""

    def connect(laptop, **options):
        with socket.socket() as probe:
            try:
                probe.bind((HOME_NETWORK, 0))
            except OSError:
                pytest.skip(f"needs the loopback address {HOME_NETWORK}")
        laptop.tap("Connect a phone")
        link = laptop.page.locator("dialog .link").inner_text()
        laptop.inspect("connect")
        laptop.tap("Done")
        phone = device("phone", link.replace(HOME_NETWORK, HOME_NAME), **options)
        assert not phone.page.evaluate("isSecureContext")
        return phone

    return connect
