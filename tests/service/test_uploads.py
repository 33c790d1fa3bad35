"""Bad, huge and numerous uploads."""

import asyncio
import io
import json
import os
import select
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from http.client import HTTPResponse
from pathlib import Path

import pytest
from PIL import Image
from starlette.requests import ClientDisconnect, Request

from sockcheck.service.http import limits
from sockcheck.service.http.lanes import PLACES
from sockcheck.service.http.limits import JSON_BYTES, UPLOAD_BYTES, BodyLimit
from sockcheck.service.http.problems import Problem
from sockcheck.service.photos.queue import JudgingQueue
from tests.service.photos import deck, photo_of
from tests.service.running import PATIENCE_S, problem, running, typed_round

MB = 1_000_000
needs_proc = pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="needs Linux's /proc")


def begin_upload(service, *headers, path="/verify"):
    """A connection that has sent the head of a request, and none of its body."""
    connection = socket.create_connection(("127.0.0.1", service.port), PATIENCE_S)
    connection.sendall("\r\n".join([f"POST {path} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode())
    return connection


def reply_on(connection):
    reply = HTTPResponse(connection)
    reply.begin()
    return reply.status, json.loads(reply.read()).get("code")


def process_figure(service, file, name):
    lines = Path(f"/proc/{service.process.pid}/{file}").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(name))


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        ({"content": b"dear diary"}, (415, "not_an_image")),
        ({"files": {"file": ("sock.jpg", b"dear diary", "image/jpeg")}}, (415, "not_an_image")),
        ({"content": b""}, (422, "empty")),
        ({"content": photo_of("m")[:3000]}, (422, "truncated")),
        ({"files": {"photo": b"x"}}, (422, "no_file")),
        ({"files": [("file", b"x"), ("file", b"y")]}, (422, "bad_form")),
        ({"content": b"x" * 99, "headers": {"Content-Type": "multipart/form-data"}}, (422, "bad_form")),
        (
            {"content": b"x" * 99, "headers": {"Content-Type": "multipart/form-data; boundary=b"}},
            (422, "bad_form"),
        ),
        (
            {
                "content": b'--b\r\nContent-Disposition: form-data; name="file"\r\n\r\n' + photo_of("m"),
                "headers": {"Content-Type": "multipart/form-data; boundary=b"},
            },
            (422, "truncated"),
        ),
        ({"content": photo_of("m"), "params": {"pairing": "any"}}, (422, "invalid")),
    ],
)
def test_a_bad_upload_is_refused_with_its_cause(judging, sent, expected):
    assert problem(judging.http.post("/verify", **sent)) == expected


def test_a_photo_that_changes_something_may_come_with_no_other_field(judging):
    game, form = judging.new_game(), {"files": {"file": photo_of("m")}, "data": {"round": "7"}}
    for path in (f"{game}/round/players/0/photo", "/known"):
        assert problem(judging.http.post(path, **form)) == (422, "invalid")
    assert judging.http.get(game).json()["version"] == 1
    assert judging.http.post("/verify", **form).status_code == 200


def test_an_upload_that_announces_too_much_is_refused_before_it_is_sent(service):
    with begin_upload(service, f"Content-Length: {UPLOAD_BYTES + 1}") as connection:
        assert reply_on(connection) == (413, "too_large")


@pytest.mark.parametrize("kind", ["image/jpeg", "multipart/form-data; boundary=b"])
def test_an_endless_upload_is_refused_while_it_is_still_streaming(judging, kind):
    start = b'--b\r\nContent-Disposition: form-data; name="file"\r\n\r\n'
    with begin_upload(judging, "Transfer-Encoding: chunked", f"Content-Type: {kind}") as connection:
        connection.sendall(b"%x\r\n%b\r\n" % (len(start), start))
        sent = 0
        while not select.select([connection], [], [], 0)[0]:
            connection.sendall(b"%x\r\n%b\r\n" % (MB, bytes(MB)))
            sent += MB
        assert reply_on(connection) == (413, "too_large")
    assert 50 * MB <= UPLOAD_BYTES <= sent < 2 * UPLOAD_BYTES


def test_a_client_that_sends_all_before_it_reads_still_gets_the_refusal(service):
    with begin_upload(service, f"Content-Length: {UPLOAD_BYTES + 1}", "Connection: close") as connection:
        connection.sendall(bytes(UPLOAD_BYTES + 1))
        assert reply_on(connection) == (413, "too_large")


def test_other_bodies_have_a_small_limit(http):
    for content in (bytes(JSON_BYTES + 1), iter([bytes(JSON_BYTES + 1)])):
        assert problem(http.post("/games", content=content)) == (413, "too_large")


def test_with_the_queue_full_photos_get_503_and_games_go_on(judging):
    http, photo = judging.http, photo_of("m")
    with ExitStack() as held:
        head = (f"Content-Length: {len(photo)}", "Expect: 100-continue")
        waiting = [held.enter_context(begin_upload(judging, *head)) for _ in range(PLACES)]
        for connection in waiting:
            assert connection.recv(100).startswith(b"HTTP/1.1 100")
        refused = http.post("/verify", content=photo)
        assert problem(refused) == (503, "busy") and int(refused.headers["retry-after"]) > 0
        assert http.get("/health").status_code == 200
        assert http.post(f"{judging.new_game()}/rounds", json=typed_round("A", A=5)).status_code == 201
        assert http.post(f"{judging.new_game()}/round/players/0/photo", content=photo).status_code == 200
        waiting[0].sendall(photo)
        assert reply_on(waiting[0]) == (200, None)
    assert http.post("/verify", content=photo).status_code == 200


def run_to_its_end(coroutine):
    """On a thread of its own, as Playwright may hold this one's event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def test_a_games_photo_is_judged_while_a_wash_is_and_one_whose_sender_left_is_not():
    async def play(queue):
        washing, left, done = threading.Event(), asyncio.Queue(), []
        wash = asyncio.ensure_future(queue.aside.run(lambda: washing.wait(PATIENCE_S)))
        abandoned, kept = (
            asyncio.ensure_future(
                queue.aside.run(partial(done.append, name), Request({"type": "http"}, inbox.get))
            )
            for name, inbox in (("abandoned", left), ("kept", asyncio.Queue()))
        )
        await queue.run(partial(done.append, "game"))
        left.put_nowait({"type": "http.disconnect"})
        with pytest.raises(ClientDisconnect):
            await abandoned
        assert not wash.done()
        washing.set()
        await kept
        return done

    with closing(JudgingQueue()) as queue:
        assert run_to_its_end(play(queue)) == ["game", "kept"]


def test_a_photo_whose_sender_hung_up_while_it_waited_changes_no_game(judging):
    photo, games = photo_of("mmm"), [judging.new_game() for _ in range(4)]
    head, paths = f"Content-Length: {len(photo)}", [f"{game}/round/players/0/photo" for game in games]
    with ExitStack() as held:
        for path in paths:
            connection = held.enter_context(begin_upload(judging, head, "Expect: 100-continue", path=path))
            assert connection.recv(100).startswith(b"HTTP/1.1 100")
            connection.sendall(photo)
        # Once this is answered, the service has read what came before it.
        judging.http.get("/health")
    assert judging.http.post(paths[0], content=photo).status_code == 200
    assert judging.http.get(games[-1]).json()["version"] == 1


def test_a_silent_upload_is_given_up(monkeypatch):
    monkeypatch.setattr(limits, "STALL_S", 0.01)
    scope = {"type": "http", "headers": [(b"content-length", b"10")]}
    reading = BodyLimit(lambda _, receive, __: receive())
    with pytest.raises(Problem) as refusal:
        run_to_its_end(reading(scope, asyncio.Event().wait, None))
    assert refusal.value.status_code == 408


@needs_proc
def test_a_photo_is_never_written_to_disk(judging):
    photo = photo_of("m") + bytes(5 * MB)
    before = process_figure(judging, "io", "wchar")
    for path in ("/verify", f"{judging.new_game()}/round/players/0/photo"):
        assert judging.http.post(path, files={"file": ("big.jpg", photo)}).status_code == 200
    assert process_figure(judging, "io", "wchar") - before < MB


@needs_proc
def test_refused_uploads_do_not_pile_up_in_memory(judging):
    rubbish = bytes(20 * MB)
    sizes_kb = []
    for _ in range(8):
        assert judging.http.post("/verify", content=rubbish).status_code == 415
        assert judging.http.post("/verify", files={"file": rubbish}).status_code == 415
        sizes_kb.append(process_figure(judging, "status", "VmRSS"))
    assert (sizes_kb[-1] - sizes_kb[0]) * 1000 < 3 * len(rubbish), sizes_kb


@needs_proc
@pytest.mark.photos
def test_memory_falls_back_after_a_photo_of_200_socks(tmp_path):
    table, file = Image.new("RGB", (4000, 3000), (176, 140, 102)), io.BytesIO()
    for number in range(200):
        sock = deck()[number // 2 % 24]
        sock = sock.resize((sock.width * 3 // 4, sock.height * 3 // 4))
        table.paste(sock, (60 + number % 20 * 195, 40 + number // 20 * 292), sock)
    table.save(file, "JPEG", quality=90)
    # A fresh Python, as a fork would hold the tests' libraries too.
    with running(tmp_path, env=os.environ) as service:
        assert len(service.http.post("/verify?pairing=best", content=file.getvalue()).json()["socks"]) > 150
        assert process_figure(service, "status", "VmRSS") * 1024 < 400 * MB
