"""The page on a laptop and on a phone: python -m docs.pictures.page

It needs Chromium, and borrows the tests' service and devices.
"""

import io
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps
from playwright.sync_api import Browser, sync_playwright

from docs.pictures import save
from tests.page.device import Device
from tests.service.running import Service, running, typed_round

SAMPLE = Path("sample_images/odd-pair.jpg")
PLAYERS = [{"name": name, "picture": name.lower()} for name in ("Fox", "Owl", "Bear")]
MARGIN = 24


def _screenshot(device: Device) -> Image.Image:
    return ImageOps.expand(Image.open(io.BytesIO(device.page.screenshot())).convert("RGB"), 3, "#444")


def _screens(browser: Browser, service: Service) -> tuple[Image.Image, Image.Image]:
    """The laptop reveals an odd pair, and the phone shows the search before it."""
    service.wait_for_models()
    path = service.new_game(*PLAYERS, starter="Fox")
    service.http.post(f"{path}/rounds", json=typed_round("Owl", Owl=5))
    address = f"{service.url}/#/game/{path.rpartition('/')[2]}"
    phone = Device(browser, "phone", painted=True).open(address)
    phone.tap("Next round")
    phone.sees("search")
    searching = _screenshot(phone)

    laptop = Device(browser, "laptop", painted=True, viewport={"width": 1100, "height": 720}).open(address)
    laptop.tap("Grabbed!", "Fox")
    laptop.send_photo(SAMPLE.read_bytes(), laptop.card(0))
    laptop.tap("Next", "Next", "Next")
    laptop.reads("They do not match.")
    laptop.page.wait_for_timeout(1000)  # The close-up is drawn once the photo has been fetched.
    return _screenshot(laptop), searching


def main() -> None:
    """Play as far as those screens, and save them side by side."""
    with TemporaryDirectory() as data, running(data) as service, sync_playwright() as playwright:
        laptop, phone = _screens(
            playwright.chromium.launch(executable_path=shutil.which("chromium")), service
        )
    both = Image.new("RGB", (laptop.width + MARGIN + phone.width, laptop.height), "white")
    both.paste(laptop)
    both.paste(phone, (laptop.width + MARGIN, (laptop.height - phone.height) // 2))
    save(both, "page-game", 1100)


if __name__ == "__main__":
    main()
