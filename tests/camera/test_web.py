import hashlib
import ssl
import threading
import time
from contextlib import closing, contextmanager, suppress
from itertools import chain, count, repeat
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.request import parse_http_list, parse_keqv_list

import pytest

from sockcheck.camera import capture
from sockcheck.camera.address import CameraError, parse_address
from sockcheck.camera.sources import LiveCamera
from tests.camera.test_sources import numbered
from tests.camera.videos import as_motion_jpeg_avi, by_rtsp, rtsp_reply
from tests.camera.waiting import PATIENCE_SECONDS, eventually
from training.video.stream import MjpegCamera

STREAM = b"HTTP/1.1 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=%s\r\n"
DIGEST = b'HTTP/1.0 401 No\r\nWWW-Authenticate: Digest realm="c", nonce="1", %s\r\n\r\n'
PART = b"Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s"


@contextmanager
def camera_saying(reply, scheme="http", certificate=None, ciphers=None):
    """The address of a server that sends the pieces of `reply(the request's head)` and hangs up.

    For TLS, `certificate()` gives the file to use for each connection, and `ciphers` limits it to TLS 1.2.
    """

    class Server(ThreadingTCPServer):
        def finish_request(self, connection, peer):
            with suppress(OSError):
                if certificate:
                    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate())
                    if ciphers:
                        context.maximum_version = ssl.TLSVersion.TLSv1_2
                        context.set_ciphers(ciphers)
                    connection = context.wrap_socket(connection, server_side=True)
                with connection:
                    Handler(connection, peer, self)

    class Handler(StreamRequestHandler):
        def handle(self):
            while head := b"".join(iter(lambda: self.rfile.readline() or b"\r\n", b"\r\n")):
                for piece in reply(head):
                    self.wfile.write(piece)
                    time.sleep(0.01)
                if not scheme.startswith("rtsp"):
                    return

    with Server(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{scheme}://ann:hun%40ter2@127.0.0.1:{server.server_address[1]}/video"
        finally:
            server.shutdown()


def assert_gives_changing_pictures(url):
    with closing(LiveCamera(parse_address(url))) as camera:
        first = eventually(camera.read).pixels
        assert first.shape == (120, 160, 3)
        eventually(lambda: (frame := camera.read()) and frame.pixels.mean() != first.mean())
        assert camera.status == "live"


def refusal(url):
    with pytest.raises(CameraError, match="gives no picture") as caught:
        LiveCamera(parse_address(url))
    assert "ter2" not in caught.value.text
    return caught.value.code


def test_a_stream_may_put_its_boundary_after_each_frame_as_an_esp32_does():
    def esp32(_):
        yield STREAM % b"1234" + b"Transfer-Encoding: chunked\r\n\r\n"
        for jpeg in map(numbered, count()):
            for chunk in (PART % (len(jpeg), b""), jpeg, b"\r\n--1234\r\n"):
                yield b"%x\r\n%s\r\n" % (len(chunk), chunk)

    with camera_saying(esp32) as url:
        assert_gives_changing_pictures(url)


@pytest.mark.parametrize("named", [b"edge", b"--edge", b'"edge"'])
def test_a_stream_need_not_state_lengths(named):
    def stream(_):
        yield STREAM % named + b"\r\n"
        yield from (b"--edge\r\nContent-Type: image/jpeg\r\n\r\n%s\r\n" % numbered(n) for n in count())

    with camera_saying(stream) as url:
        assert_gives_changing_pictures(url)


def test_frames_need_no_end_marker():
    with MjpegCamera(lambda number: numbered(number)[:-2], 50) as phone:
        assert_gives_changing_pictures(phone.url)


def test_a_still_picture_address_is_polled():
    asked = count()
    with camera_saying(lambda _: a_picture(next(asked))) as url:
        assert_gives_changing_pictures(url)


@pytest.mark.parametrize(
    "head",
    [
        b"Server : cam\r\nContent-Type: image/jpeg\r\nContent-Length: %(length)d",
        b"Content-Type : image/jpeg\r\nContent-Length : %(length)d",
        b"Content-Type: image/jpeg\r\nContent-Length: %(too long)d",
        b"Content-Type: application/octet-stream\r\nContent-Length: %(length)d",
        b"Content-Type: text/html\r\nContent-Length: %(length)d",
        b"Content-Length: %(length)d",
        b"Server: cam",
    ],
)
def test_a_still_may_come_with_careless_headers(head):
    asked = count()

    def camera(_):
        jpeg = numbered(next(asked))
        lengths = {b"length": len(jpeg), b"too long": len(jpeg) + 2}
        return [b"HTTP/1.1 200 OK\r\n%s\r\n\r\n" % (head % lengths), jpeg[:300], jpeg[300:]]

    with camera_saying(camera) as url:
        assert_gives_changing_pictures(url)


def test_a_space_before_a_colon_costs_a_stream_no_header():
    def stream(_):
        yield (STREAM % b"edge").replace(b":", b" :") + b"Transfer-Encoding : chunked\r\n\r\n"
        for jpeg in map(numbered, count()):
            for chunk in (b"--edge\r\n\r\n" + jpeg[:300], jpeg[300:]):
                yield b"%x\r\n%s\r\n" % (len(chunk), chunk)

    with camera_saying(stream) as url:
        assert_gives_changing_pictures(url)


def test_a_stream_may_be_bare_jpegs_one_after_another():
    with camera_saying(lambda _: chain([b"HTTP/1.0 200 OK\r\n\r\n"], map(numbered, count()))) as url:
        assert_gives_changing_pictures(url)


def test_motion_jpeg_may_come_in_a_container():
    with camera_saying(as_motion_jpeg_avi) as url:
        assert_gives_changing_pictures(url)


def test_a_password_may_be_percent_encoded():
    with MjpegCamera(numbered, 50, "ann:hun@ter2") as phone:
        assert_gives_changing_pictures(phone.url.replace("//", "//ann:hun%40ter2@"))


def a_picture(number):
    return [b"HTTP/1.0 200 OK\r\n", PART % (len(jpeg := numbered(number)), jpeg)]


@pytest.mark.parametrize(
    ("algorithm", "offer"),
    [
        ("MD5", "Basic\r\nWWW-Authenticate: {}"),
        ("SHA-256", "Basic\r\nWWW-Authenticate: {}"),
        ("MD5", 'Basic realm="other", {}'),
        ("SHA-256", '{}, Basic realm="other"'),
    ],
)
def test_a_camera_that_takes_a_digest_gets_a_true_one_and_never_the_password(algorithm, offer):
    heads = []

    def hashed(*parts):
        return hashlib.new(algorithm.replace("-", ""), ":".join(parts).encode()).hexdigest()

    def camera(head):
        heads.append(head)
        sent = parse_keqv_list(parse_http_list(head.decode().partition("Digest ")[2].partition("\r")[0]))
        secret, request = hashed("ann", "c", "hun@ter2"), hashed("GET", "/video")
        if sent and sent["response"] == hashed(secret, "1", sent["nc"], sent["cnonce"], "auth", request):
            return a_picture(len(heads))
        digest = f'Digest realm="c", nonce="1", qop="auth", algorithm={algorithm}'
        return [f"HTTP/1.0 401 No\r\nWWW-Authenticate: {offer.format(digest)}\r\n\r\n".encode()]

    with camera_saying(camera) as url:
        assert_gives_changing_pictures(url)
        assert refusal(url.replace("hun", "bun")) == "wrong_password"
    assert not any(b"Basic" in head for head in heads)


def test_a_redirect_leads_the_password_to_no_other_host():
    heads = []

    def stranger(head):
        heads.append(head)
        return [b"HTTP/1.0 401 No\r\nWWW-Authenticate: Basic\r\n\r\n"]

    with camera_saying(stranger) as elsewhere:
        target = elsewhere.replace("ann:hun%40ter2@127.0.0.1", "localhost").encode()
        with camera_saying(lambda _: [b"HTTP/1.0 302 Found\r\nLocation: %s\r\n\r\n" % target]) as url:
            assert refusal(url) == "wrong_password"
    assert len(heads) == 1 and b"Authorization" not in heads[0]


@pytest.mark.parametrize(
    ("scheme", "reply", "code"),
    [
        ("http", b"HTTP/1.0 404 Not Found\r\n\r\n", "wrong_address"),
        ("http", b'HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm="c"\r\n\r\n', "wrong_password"),
        ("http", b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<img src=stream>", "viewer_page"),
        ("http", DIGEST.replace(b"nonce", b"once") % b"", "no_picture"),
        ("http", DIGEST % b"algorithm=ROT13", "no_picture"),
        ("http", DIGEST % b'qop="auth-int"', "no_picture"),
        ("http", b"HTTP/1.0 302 Found\r\nLocation: /video\r\n\r\n", "no_picture"),
        ("http", b"HTTP/1.0 302 Found\r\nLocation: file:///etc/hosts\r\n\r\n", "wrong_address"),
        ("http", b"HTTP/1.0 200 OK\r\n\r\nno video at all", "no_picture"),
        ("http", b"SSH-2.0\r\n", "no_picture"),
        ("http", b"HTTP/1.0 503 Busy\r\n\r\n", "no_picture"),
        ("http", STREAM % b"edge" + b"\r\n--edge\r\n", "no_picture"),
        ("rtsp", b"404 Not Found", "wrong_address"),
        ("rtsp", b"401 Unauthorized", "wrong_password"),
    ],
)
def test_a_stream_that_cannot_be_opened_names_the_cause(scheme, reply, code):
    with camera_saying(lambda head: [rtsp_reply(head, reply) if scheme == "rtsp" else reply], scheme) as url:
        assert refusal(url) == code


def silent_after(*pieces):
    yield from pieces
    time.sleep(PATIENCE_SECONDS)


@pytest.mark.parametrize(
    ("scheme", "reply"),
    [
        ("http", lambda _: silent_after()),
        ("http", lambda _: silent_after(STREAM % b"edge" + b"\r\n")),
        ("http", lambda _: silent_after(b"HTTP/1.0 200 OK\r\nContent-Type: video/mp4\r\n\r\n")),
        ("http", lambda _: chain([STREAM % b"edge" + b"\r\n"], repeat(b"--edge\r\n"))),
        ("http", lambda _: chain([b"HTTP/1.0 200 OK\r\n\r\n"], repeat(b"no video"))),
        ("rtsp", lambda _: silent_after()),
        ("rtsp", lambda head: by_rtsp(head, playing=False)),
    ],
)
def test_a_camera_that_sends_no_frame_is_given_up_after_one_connection(scheme, reply, monkeypatch):
    assert capture.READ_SECONDS < capture.FRAME_SECONDS < 10
    for limit in ("READ_SECONDS", "FRAME_SECONDS"):
        monkeypatch.setattr(capture, limit, 0.3)
    heads = []
    with camera_saying(lambda head: heads.append(head) or reply(head), scheme) as url:
        assert refusal(url) == "no_picture"
    assert sum(head.startswith((b"GET", b"OPTIONS")) for head in heads) == 1


@pytest.mark.parametrize("scheme", ["http", "https", "rtsp", "rtsps"])
def test_an_address_where_nothing_listens_is_wrong(scheme):
    with camera_saying(lambda _: [], scheme) as url:
        pass
    assert refusal(url) == "wrong_address"
