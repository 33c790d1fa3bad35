"""One use of each library that sockcheck needs. `.ci/oldest` runs it on the oldest releases that we allow."""

import ssl

import httpx
import pytest
from PIL import Image

from sockcheck import samples
from sockcheck.calibration.storage import change_profile, load_profile
from sockcheck.vision.intake import load
from tests.calibration.test_storage import VERSION_1
from tests.intake.saving import saved
from tests.service.running import messages, running
from tests.service.test_access import HOME, phone  # noqa: F401
from training.video.stream import MjpegCamera

PHOTO = samples.FOLDER / "odd-pair.jpg"


@pytest.mark.usefixtures("phone")
def test_the_service_judges_streams_prints_and_lets_a_phone_in(tmp_path):
    with running(tmp_path, "--network-address", HOME, "--allow-origin", "https://app.example") as service:
        http = service.http
        assert http.post("/verify", files={"file": PHOTO.read_bytes()}).json()["verdict"] == "odd_pair"
        with http.stream("GET", f"{service.new_game()}/events") as reply:
            assert next(messages(reply))[1]["phase"] == "playing"
        assert http.get("/camera/sheet.pdf").content.startswith(b"%PDF")
        http.post("/network")
        opened = http.post("/network/secure").json()
        assert b"<svg" in http.get(opened["secure_qr"]).content
        trusting = ssl.create_default_context(cafile=tmp_path / "certificate.pem")
        assert httpx.get(opened["secure_url"], verify=trusting, trust_env=False).status_code == 303
        with MjpegCamera(lambda _: PHOTO.read_bytes(), 20, "ann:secret") as camera:
            source = camera.url.replace("//", "//ann:secret@")
            assert http.put("/camera", json={"source": source}).status_code == 200
            http.delete("/camera")
        assert service.interrupt() == (0, "")


@pytest.mark.parametrize("kind", ["HEIF", "AVIF"])
def test_a_phones_formats_are_read(kind):
    assert load(saved(Image.new("RGB", (64, 48), "red"), kind)).pixels(64)[0, 0, 0] > 240


def test_a_profile_is_changed_under_its_lock(tmp_path):
    profile = change_profile(tmp_path / "profile.json", lambda _: load_profile(VERSION_1))
    assert load_profile(tmp_path / "profile.json") == profile
