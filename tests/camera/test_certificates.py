"""A camera gets its password only once its certificate is trusted, and a person can give both."""

import base64
import os
import select
import socket
import ssl
import subprocess
import sys
from contextlib import closing, contextmanager
from datetime import timedelta
from hashlib import sha256
from itertools import count
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from sockcheck.camera import certificates
from sockcheck.camera.address import CameraError, parse_address
from sockcheck.camera.certificates import check_certificate
from sockcheck.camera.sources import LiveCamera
from sockcheck.service.lan import certificate
from tests.camera.test_web import a_picture, assert_gives_changing_pictures, camera_saying
from tests.camera.videos import by_hls, by_http, by_rtsp, rtsp_reply
from tests.camera.waiting import PATIENCE_SECONDS, eventually
from tests.processes import sockcheck
from tests.service.running import problem, running

LOGIN = base64.b64encode(b"ann:hun@ter2")
KINDS = {
    "JPEGs": ("http", None),
    "video": ("http", by_http),
    "HLS": ("http", by_hls),
    "RTSP": ("rtsp", by_rtsp),
}


def self_signed(folder, name="ipcam"):
    folder.mkdir()
    return certificate.certificate_file(folder, name)


def fingerprint_of(file):
    pem = file.read_text()
    return sha256(ssl.PEM_cert_to_DER_cert(pem[pem.index(ssl.PEM_HEADER) :])).digest().hex(":").upper()


@contextmanager
def secure_camera(file, scheme="https", pictures=None):
    """It wants a password. `file` can be changed as it runs, and `logins` counts the passwords that came."""
    camera, asked = SimpleNamespace(file=file, logins=0), count()

    def reply(head):
        if LOGIN in head:
            camera.logins += 1
            return pictures(head) if pictures else a_picture(next(asked))
        demand = b'WWW-Authenticate: Basic realm="c"'
        if scheme.startswith("rtsp"):
            return [rtsp_reply(head, b"401 No", demand)]
        return [b"HTTP/1.0 401 No\r\n%s\r\n\r\n" % demand]

    with camera_saying(reply, scheme, file and (lambda: camera.file)) as camera.url:
        if pictures is by_hls:
            camera.url += ".m3u8"
        yield camera


@pytest.fixture(params=KINDS)
def camera(request, tmp_path):
    scheme, pictures = KINDS[request.param]
    with secure_camera(self_signed(tmp_path / "own"), f"{scheme}s", pictures) as camera:
        yield camera


def outcome(address):
    try:
        with closing(LiveCamera(address)):
            return "pictures"
    except CameraError as error:
        return error.code


def test_only_the_trusted_certificate_gets_the_password(camera, tmp_path, monkeypatch):
    address = parse_address(camera.url).kept_in(tmp_path / "Ann's data; 1|2")
    assert outcome(address) == "untrusted_certificate"
    with pytest.raises(CameraError, match=f"no known authority.*{fingerprint_of(camera.file)}"):
        check_certificate(address, "0" * 64)
    assert camera.logins == 0

    check_certificate(address, fingerprint_of(camera.file).replace(":", "").lower())
    assert outcome(address) == "pictures"
    assert camera.logins > 0

    camera.file, camera.logins = self_signed(tmp_path / "other"), 0
    with pytest.raises(CameraError, match="not the one that you trusted"):
        LiveCamera(address)
    # The connection that carries the password checks for itself, whatever an earlier one found.
    monkeypatch.setattr(certificates, "check_certificate", lambda _: None)
    assert outcome(address) != "pictures" and camera.logins == 0


@pytest.mark.parametrize("secure", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_camera_works_and_nothing_reaches_a_proxy(kind, secure, tmp_path, monkeypatch):
    (scheme, pictures), file = KINDS[kind], self_signed(tmp_path / "own", "127.0.0.1")
    with (
        socket.create_server(("127.0.0.1", 0)) as proxy,
        secure_camera(file if secure else None, scheme + "s" * secure, pictures) as camera,
    ):
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            for spelling in (name, name.upper()):
                value = "" if name == "no_proxy" else f"http://127.0.0.1:{proxy.getsockname()[1]}"
                monkeypatch.setenv(spelling, value)
        monkeypatch.setenv("SSL_CERT_FILE", str(file))
        assert_gives_changing_pictures(camera.url)
        assert camera.logins and not select.select([proxy], [], [], 0)[0]


@pytest.mark.parametrize("scheme", ["https", "rtsps"])
def test_a_camera_that_offers_only_rsa_key_exchange_is_named_as_too_old(scheme, tmp_path, monkeypatch):
    monkeypatch.setattr(
        certificate.ec, "generate_private_key", lambda _: rsa.generate_private_key(65537, 2048)
    )
    file = self_signed(tmp_path / "own", "127.0.0.1")
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    pictures = by_http if scheme == "https" else by_rtsp
    for ciphers, expected in (("kRSA", "old_encryption"), ("kEECDH", "pictures")):
        with camera_saying(pictures, scheme, lambda: file, ciphers) as url:
            assert outcome(parse_address(url)) == expected


@pytest.mark.parametrize(("name", "accepted"), [("127.0.0.1", True), ("elsewhere.example", False)])
def test_a_certificate_from_a_known_authority_needs_only_the_right_name(
    camera, tmp_path, monkeypatch, name, accepted
):
    camera.file = self_signed(tmp_path / "vouched", name)
    monkeypatch.setenv("SSL_CERT_FILE", str(camera.file))
    assert (outcome(parse_address(camera.url)) != "untrusted_certificate") == accepted == bool(camera.logins)


def test_a_camera_whose_certificate_has_run_out_can_be_trusted(camera, tmp_path, monkeypatch):
    monkeypatch.setattr(certificate, "LIFE", timedelta(hours=1))
    camera.file = self_signed(tmp_path / "old")
    check_certificate(address := parse_address(camera.url).kept_in(tmp_path), fingerprint_of(camera.file))
    with closing(LiveCamera(address)) as live:
        assert eventually(live.read).pixels.shape == (120, 160, 3)


def test_a_redirect_to_an_untrusted_certificate_is_named(tmp_path):
    with secure_camera(self_signed(tmp_path / "own")) as camera:
        moved = b"HTTP/1.0 302 Found\r\nLocation: https://%s\r\n\r\n" % camera.url.partition("@")[2].encode()
        with camera_saying(lambda _: [moved]) as url:
            assert (outcome(parse_address(url)), camera.logins) == ("untrusted_certificate", 0)


def test_a_camera_that_is_waited_for_says_once_that_its_certificate_is_the_cause(tmp_path, caplog):
    with secure_camera(self_signed(tmp_path / "own")) as camera:
        address = parse_address(camera.url).kept_in(tmp_path)
        with closing(LiveCamera(address, patient=True)) as waiting:
            eventually(lambda: caplog.messages)
            check_certificate(address, fingerprint_of(camera.file))
            eventually(lambda: waiting.status == "live")
    (said,) = caplog.messages
    assert fingerprint_of(camera.file) in said


def test_the_service_takes_a_camera_once_its_fingerprint_is_sent_back(tmp_path):
    with secure_camera(self_signed(tmp_path / "own")) as camera, running(tmp_path) as service:
        refusal = service.http.put("/camera", json={"source": camera.url})
        assert (problem(refusal), camera.logins) == ((409, "untrusted_certificate"), 0)
        assert refusal.json()["fingerprint"] == fingerprint_of(camera.file)
        for trust in ({"trust": refusal.json()["fingerprint"]}, {}):
            assert service.http.put("/camera", json={"source": camera.url, **trust}).status_code == 200
            service.http.delete("/camera")
    assert not any(b"ter2" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_a_script_names_the_fingerprint_once_and_gives_the_password_in_a_variable(tmp_path, monkeypatch):
    monkeypatch.setenv("SOCKCHECK_CAMERA_PASSWORD", "hun@ter2")
    with secure_camera(self_signed(tmp_path / "own")) as camera:
        named = "--camera", camera.url.replace(":hun%40ter2", ""), "--data-dir", tmp_path
        refused = sockcheck("serve", "--port", 0, *named)
        (line,) = refused.stderr.splitlines()
        assert refused.returncode == 2 and fingerprint_of(camera.file) in line and "--trust" in line
        assert "160 x 120" in sockcheck("cameras", *named, "--trust", fingerprint_of(camera.file)).stdout
        with running(tmp_path, *named[:2]) as service:
            eventually(lambda: service.http.get("/camera").json()["status"] == "live")


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal")
def test_a_person_is_asked_once_about_the_certificate_and_types_the_password_unseen(tmp_path):
    def conversation(*answers):
        keyboard, terminal = os.openpty()
        url, shown = camera.url.replace(":hun%40ter2", ""), b""
        command = [sys.executable, "-m", "sockcheck", "cameras", "--camera", url, "--data-dir", tmp_path]
        with subprocess.Popen(command, preexec_fn=lambda: os.login_tty(terminal)) as process:
            for awaited, typed in answers:
                while awaited not in shown:
                    if not select.select([keyboard], [], [], PATIENCE_SECONDS)[0]:
                        process.kill()
                        pytest.fail(f"{awaited} never came after {shown}")
                    shown += os.read(keyboard, 4096)
                os.write(keyboard, typed)
        os.close(keyboard), os.close(terminal)
        return process.returncode, shown

    password = (b"Password for ", b"hun@ter2\n"), (b"160 x 120", b"")
    with secure_camera(self_signed(tmp_path / "own")) as camera:
        assert (conversation((b"[y/N]", b"\n"))[0], camera.logins) == (2, 0)
        status, shown = conversation((b"[y/N]", b"y\n"), *password)
        assert status == 0 and fingerprint_of(camera.file).encode() in shown and b"ter2" not in shown
        assert b"certificate" not in conversation(*password)[1]
