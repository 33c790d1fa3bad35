"""Who may ask. The "home network" here is a second loopback address, which the service treats as one."""

import io
import json
import signal
import socket
import stat
import sys
import time
from configparser import ConfigParser
from importlib import import_module

import httpx
import ifaddr
import pytest
import segno

from sockcheck.service.http.addresses import home_addresses, listen
from sockcheck.service.settings import StartError
from tests.packaging.project import CHECKOUT
from tests.processes import sockcheck
from tests.service.running import PATIENCE_S, messages, problem, running, serving

HOME = "127.0.0.2"


@pytest.fixture
def phone():
    try:
        listen(HOME, 0).close()
    except StartError:
        pytest.skip(f"needs the loopback address {HOME}")
    with httpx.Client(timeout=PATIENCE_S, trust_env=False) as client:
        yield client


@pytest.mark.parametrize(
    "host",
    ["elsewhere.example", "localhost.elsewhere.example", "elsewhere.example@localhost", "10.1.2.3", "[", ""],
)
def test_a_foreign_host_is_refused(http, host):
    refusal = http.get("/games", headers={"Host": host})
    assert problem(refusal) == (403, "foreign_host") and "--allow-host" in refusal.json()["detail"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
    ],
)
def test_another_web_site_can_neither_read_nor_change_a_game(service, http, headers):
    path = service.new_game()
    assert problem(http.get(path, headers=headers)) == (403, "foreign_origin")
    assert problem(http.delete(path, headers=headers)) == (403, "foreign_origin")
    assert http.get(path).status_code == 200


def test_our_own_page_and_links_to_it_are_welcome(service, http):
    for headers in (
        {"Origin": service.url},
        {"Host": f"localhost:{service.port}", "Origin": f"http://localhost:{service.port}"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"},
    ):
        assert http.get("/games", headers=headers).status_code == 200


@pytest.mark.parametrize(
    "home", ["wlp3s0", "en0", "eth0", "Intel(R) Wi-Fi 6 AX201 160MHz", "Realtek PCIe GbE Family Controller"]
)
def test_a_vpns_address_comes_after_the_home_networks(home, monkeypatch):
    def first_of(*adapters):
        listed = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, prefix, name)]) for name, ip, prefix in adapters]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
        return home_addresses()[0]

    for vpn in (
        *("tun0", "tap0", "ppp0", "nordlynx", "proton0", "ztks5abc", "cscotun0", "ipsec0", "bridge100"),
        *("TAP-Windows Adapter V9", "Wintun Userspace Tunnel", "PANGP Virtual Ethernet Adapter"),
        "Fortinet SSL VPN Ethernet Adapter",
    ):
        assert first_of((vpn, "192.168.0.2", 24), (home, "172.20.10.3", 28)) == "172.20.10.3", vpn
    assert first_of(("office", "192.168.0.2", 32), ("bond0", "10.0.0.3", 24)) == "10.0.0.3"


def test_a_phone_is_let_in_by_the_qr_code_and_stays_in_across_a_restart(tmp_path, phone):
    with running(tmp_path, "--network-address", HOME) as service:
        home, game = f"http://{HOME}:{service.port}", service.new_game()
        assert not service.http.get("/network").json()["open"]
        with pytest.raises(httpx.ConnectError):
            phone.get(home + game)
        opened = service.http.post("/network", params={"path": f"{game}#here"}).json()
        drawing = io.BytesIO()
        segno.make_qr(opened["url"]).save(drawing, kind="svg", scale=8, light="white")
        assert service.http.get(opened["qr"]).content == drawing.getvalue()
        assert opened["url"].endswith("#here")

        for refused in (phone.get(home + game), phone.get(f"{home}/?token=é"), phone.get(f"{home}/docs")):
            assert problem(refused) == (401, "token_needed")
        scanned = phone.get(opened["url"])
        assert (scanned.status_code, scanned.headers["location"]) == (303, game)
        assert "HttpOnly; Max-Age=43200;" in scanned.headers["set-cookie"]
        token = phone.cookies["sockcheck_token"]
        assert (
            phone.get(f"{home}//elsewhere.example?token={token}").headers["location"] == "/elsewhere.example"
        )
        assert phone.get(home + game, headers={"Origin": home}).status_code == 200
        assert problem(phone.get(home + game, headers={"Origin": "http://elsewhere.example"}))[0] == 403
        assert problem(phone.get(home + game, headers={"Host": "elsewhere.example"}))[0] == 403
        assert problem(phone.delete(f"{home}/network")) == (403, "local_only")
        assert stat.S_IMODE((tmp_path / "network.json").stat().st_mode) == 0o600

    with running(tmp_path, "--network-address", HOME, "--port", str(service.port)) as service:
        with phone.stream("GET", f"{home}{game}/events") as reply:
            stream = messages(reply)
            assert next(stream)[0] == 1
            assert not service.http.delete("/network").json()["open"]
            assert list(stream) == []
        with pytest.raises(httpx.ConnectError):
            phone.get(home + game)
        service.http.post("/network")
        assert phone.cookies["sockcheck_token"] == token
        for refused in (phone.get(home + game), phone.get(opened["url"])):
            assert problem(refused) == (401, "token_needed")
        assert service.interrupt() == (0, "")


@pytest.mark.parametrize(("hours_ago", "in_force"), [(1, True), (13, False)])
def test_an_opening_and_its_token_lapse_overnight(tmp_path, phone, hours_ago, in_force):
    saved = {"format": 1, "token": "t" * 22, "opened_on": HOME, "opened_at": time.time() - hours_ago * 3600}
    (tmp_path / "network.json").write_text(json.dumps(saved))
    with running(tmp_path, "--network-address", HOME) as service:
        assert service.http.get("/network").json()["open"] == in_force
        assert problem(service.http.post("/network?address=127.0.0.3")) == (422, "unknown_address")
        assert service.http.post("/network").json()["url"].endswith(saved["token"]) == in_force
        assert problem(service.http.delete("/network?forget=true")) == (422, "invalid")
        assert not service.http.delete("/network").json()["open"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux, to limit a running process's files")
def test_on_a_full_disk_the_network_stays_closed_and_can_still_be_closed(tmp_path, phone):
    import resource

    with running(tmp_path, "--network-address", HOME) as service:
        link = service.http.post("/network").json()["url"]
        resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (0, 0))
        assert problem(service.http.post("/network/secure")) == (503, "storage")
        assert service.http.get("/network").json()["secure_url"] is None
        assert not service.http.delete("/network").json()["open"]
        assert problem(service.http.post("/network")) == (503, "storage")
        assert not service.http.get("/network").json()["open"]
        with pytest.raises(httpx.ConnectError):
            phone.get(link)
    assert not (tmp_path / "network.json").exists()


def export_telemetry():
    # By name, as several libraries share this package, and only this test's process needs it.
    trace, sdk, export = (
        import_module(f"opentelemetry.{it}") for it in ("trace", "sdk.trace", "sdk.trace.export")
    )
    trace.set_tracer_provider(provider := sdk.TracerProvider())
    provider.add_span_processor(export.SimpleSpanProcessor(export.ConsoleSpanExporter(out=sys.stderr)))
    trace.get_tracer("test").start_span("exporting works").end()


def test_the_token_reaches_no_telemetry_that_the_computer_has_set_up(tmp_path, phone):
    with running(tmp_path, "--network-address", HOME, prepare=export_telemetry) as service:
        assert phone.get(service.http.post("/network").json()["url"]).status_code == 303
        exported = service.interrupt()[1]
    assert "exporting works" in exported and exported.count('"trace_id"') == 1


def test_an_outward_host_prints_its_link_and_needs_the_token_under_any_name(tmp_path, phone):
    with running(tmp_path, "--host", HOME) as service:
        token = service.process.stdout.readline().partition("token=")[2].strip()
        named = {"Host": f"{socket.gethostname().partition('.')[0]}.local:{service.port}"}
        for headers in ({}, named, {"X-Forwarded-For": "127.0.0.1"}):
            assert problem(service.http.get("/games", headers=headers)) == (401, "token_needed")
            bearer = {**headers, "Authorization": f"Bearer {token}"}
            assert service.http.get("/games", headers=bearer).status_code == 200


def test_the_manuals_unit_file_gives_a_service_that_stops_cleanly_and_keeps_its_token(tmp_path, phone):
    unit = ConfigParser()
    unit.read_string((CHECKOUT / "docs" / "http.md").read_text("utf-8").split("```ini")[1].split("```")[0])
    _, command, *flags = unit["Service"]["ExecStart"].replace("0.0.0.0", HOME).split()
    bearer = game = None
    for _ in range(2):
        with running(tmp_path, *flags) as service:
            token = service.process.stdout.readline().partition("token=")[2].strip()
            service.http.headers["Authorization"] = bearer = bearer or f"Bearer {token}"
            assert service.http.get(game := game or service.new_game()).status_code == 200
            service.process.send_signal(signal.SIGTERM)
            assert service.process.communicate(timeout=PATIENCE_S)[1] == ""
            # systemd counts both as a clean stop.
            assert command == "serve" and service.process.returncode in (0, -signal.SIGTERM)


def test_a_named_web_app_and_a_named_proxy_are_let_in_and_no_others(tmp_path):
    app, proxy = "https://app.example", "socks.example"
    with running(tmp_path, "--allow-origin", "https://App.example:443/", "--allow-host", proxy) as service:
        http, asking = service.http, {"Origin": app, "Access-Control-Request-Method": "POST"}
        assert http.options("/verify", headers=asking).headers["access-control-allow-origin"] == app
        for path, status in (("/games", 200), ("/games/none", 404)):
            reply = http.get(path, headers={"Origin": app})
            assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (status, app)
        through_proxy = {"Host": proxy, "Origin": f"https://{proxy}"}
        assert http.get("/games", headers=through_proxy).status_code == 200
        assert problem(http.post("/network", headers=through_proxy)) == (403, "local_only")
        for stranger in ("http://app.example", "https://app.example.net", f"https://{proxy}"):
            assert problem(http.get("/games", headers={"Origin": stranger})) == (403, "foreign_origin")
        assert problem(http.get("/games", headers={"Host": "app.example"})) == (403, "foreign_host")


@pytest.mark.parametrize(("flag", "value"), [("--allow-origin", "*"), ("--allow-host", "*.example")])
def test_a_wildcard_names_nobody(tmp_path, flag, value):
    done = sockcheck(*serving(tmp_path, flag, value))
    assert done.returncode == 2 and flag in done.stderr
