import shutil
import socket
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import sync_playwright

from tests.page.device import Device
from tests.service.running import running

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
    with running(tmp_path_factory.mktemp("page"), "--network-address", HOME_NETWORK) as service:
        yield service


@pytest.fixture
def device(browser):
    """Opens a page. When the test ends, it must have logged no error and asked no other server."""
    with ExitStack() as opened:
        yield lambda size, url, **options: opened.enter_context(
            closing(Device(browser, size, **options))
        ).open(url)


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
