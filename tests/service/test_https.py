"""HTTPS on the home network, which is a second loopback address here."""

import ssl
import stat
from contextlib import closing
from datetime import timedelta

import httpx
import pytest

from sockcheck.service.lan import certificate
from sockcheck.service.lan.certificate import certificate_file
from tests.service.running import PATIENCE_S, problem, running
from tests.service.test_access import HOME, phone  # noqa: F401


@pytest.mark.usefixtures("phone")
def test_https_is_guarded_as_http_is_and_outlasts_a_restart(tmp_path):
    with running(tmp_path, "--network-address", HOME) as service:
        assert problem(service.http.post("/network/secure")) == (409, "network_closed")
        assert service.http.post("/network").json()["secure_url"] is None
        opened, file = service.http.post("/network/secure").json(), tmp_path / "certificate.pem"
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        assert service.http.get(opened["secure_qr"]).content != service.http.get(opened["qr"]).content
        plain, secure = (opened[url].partition("/?")[0] for url in ("url", "secure_url"))
        trusting = ssl.create_default_context(cafile=file)
        browser = httpx.Client(verify=trusting, timeout=PATIENCE_S, trust_env=False)
        assert problem(browser.get(f"{secure}/games")) == (401, "token_needed")
        assert "; Secure" in browser.get(opened["secure_url"]).headers["set-cookie"]
        assert problem(browser.get(f"{plain}/games")) == (401, "token_needed")
        assert "Secure" not in browser.get(opened["url"]).headers["set-cookie"]
        assert len(browser.cookies) == 2
        for site, other in ((secure, "http" + secure[5:]), (plain, "https" + plain[4:])):
            assert browser.get(f"{site}/games", headers={"Origin": site}).status_code == 200
            assert problem(browser.get(f"{site}/games", headers={"Origin": other})) == (403, "foreign_origin")
            assert problem(browser.get(site, headers={"Host": "elsewhere.example"})) == (403, "foreign_host")
        assert service.interrupt() == (0, "")
    with (
        closing(browser),
        running(tmp_path, "--network-address", HOME, "--port", str(service.port)) as service,
    ):
        again = service.http.get("/network").json()["secure_url"].partition("/?")[0]
        assert browser.get(f"{again}/games").status_code == 200
        assert service.http.delete("/network").json()["secure_url"] is None
        with pytest.raises(httpx.TransportError):
            browser.get(again)


def test_a_certificate_is_renewed_only_if_damaged_expiring_or_for_another_address(tmp_path, monkeypatch):
    def made(host):
        path = certificate_file(tmp_path, host)
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        return path.read_bytes()

    first, again, named = made("192.168.1.2"), made("192.168.1.2"), made("laptop")
    assert first == again != named
    (tmp_path / "certificate.pem").write_bytes(named[100:])
    monkeypatch.setattr(certificate, "LIFE", timedelta(days=1.5))
    assert len({named, made("laptop"), made("laptop")}) == 3
