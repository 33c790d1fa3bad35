"""Cameras on HTTP or HTTPS. Every request is made here, so FFmpeg never gets the password.

Motion JPEG is split here too, as FFmpeg gives no picture from an ESP32-CAM's stream.
"""

import http.client
import io
import re
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from email.message import Message
from itertools import chain
from typing import Any
from urllib.parse import unquote, unquote_to_bytes, urljoin, urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter
from requests.auth import AuthBase, HTTPBasicAuth, HTTPDigestAuth

from sockcheck.camera.address import Address, CameraError, no_picture
from sockcheck.camera.certificates import connect
from sockcheck.camera.video import Chunks, Pictures, pictures_in_video

# A still-picture address is asked no more often, as each picture costs a small camera its full attention.
POLL_SECONDS = 0.2
# Several times a 4K frame at the best quality.
LARGEST_FRAME_BYTES = 32_000_000
# For one reply: a few redirects, and the demand for a password.
MOST_REQUESTS = 6

_START_OF_IMAGE = b"\xff\xd8\xff"
_END_OF_IMAGE = b"\xff\xd9"
_END_OF_REPLY = b"--end of the camera's reply"
_LENGTH = re.compile(rb"content-length\s*:\s*(\d{1,9})", re.IGNORECASE)


def web_pictures(address: Address, timeout: float, time_left: Callable[[], float]) -> Pictures:
    """Until the camera is silent for `timeout` seconds, or there is no `time_left`. Raises `CameraError`."""
    with _Camera(address, timeout, time_left) as camera:
        pictures = 1
        # A reply that holds a single picture is a still, so the camera is asked again.
        while pictures == 1:
            due, pictures = time.monotonic() + POLL_SECONDS, 0
            with camera.reply_to(str(address.target)) as reply:
                for picture in camera.pictures_in(reply):
                    pictures += 1
                    yield picture
            time.sleep(max(0, due - time.monotonic()))


class _Camera(requests.Session):
    def __init__(self, address: Address, timeout: float, time_left: Callable[[], float]) -> None:
        super().__init__()
        self._address, self._timeout, self._time_left = address, timeout, time_left
        self._login: AuthBase | None = None
        self.trust_env = False
        # Cameras state wrong lengths, so a reply ends when the camera hangs up.
        self.headers.update({"Accept-Encoding": "identity", "Connection": "close"})
        for scheme in ("http://", "https://"):
            self.mount(scheme, _Direct(address))

    def reply_to(self, url: str) -> requests.Response:
        """A successful reply, whose body is still to be read. Raises `CameraError`."""
        try:
            for _ in range(MOST_REQUESTS):
                reply = self._ask(url)
                if reply.is_redirect:
                    url = urljoin(reply.url, reply.headers["Location"])
                elif reply.ok:
                    return reply
                elif self._login or not self._log_in(reply):
                    break
                reply.close()
        except ValueError:
            raise no_picture(self._address, "wrong_address") from None
        except (requests.RequestException, KeyError):
            # The second is for a demand for a digest that lacks a part.
            raise no_picture(self._address) from None
        reply.close()
        # For a kind of digest that the library does not know, the password was not even tried.
        untried = self._login and "Authorization" not in reply.request.headers
        if reply.status_code in (401, 403) and not untried:
            raise no_picture(self._address, "wrong_password")
        raise no_picture(self._address, "wrong_address" if reply.status_code == 404 else "no_picture")

    def pictures_in(self, reply: requests.Response) -> Pictures:
        """Cameras misname what they send, so its first bytes count for more than its type."""
        (header := Message())["Content-Type"] = reply.headers.get("Content-Type", "")
        body = self._chunks(reply)
        first = next(body, b"")
        body = chain([first], body)
        if header.get_content_maintype() == "multipart":
            yield from _jpegs(body, b"--" + header.get_boundary("").lstrip("-").encode())
        elif first.startswith(b"\xff"):
            # A still may hold further pictures, such as a preview. With no length, they are a stream.
            between = _END_OF_REPLY if "Content-Length" in reply.headers else _END_OF_IMAGE + _START_OF_IMAGE
            yield from _jpegs(chain(body, [between]), between)
        elif header.get_content_type() == "text/html":
            raise no_picture(self._address, "viewer_page")
        else:
            yield from pictures_in_video(Chunks(reply.url, body), self._fetch, self._timeout, self._time_left)

    def _ask(self, url: str) -> requests.Response:
        parts = urlsplit(url)
        bare = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        login = self._login if self._is_the_camera(url) else None
        return self.get(bare, auth=login, stream=True, allow_redirects=False, timeout=self._timeout)

    def _is_the_camera(self, url: str) -> bool:
        """A redirect or a playlist must not lead the password to another host, or out of HTTPS."""
        named, asked = urlsplit(str(self._address.target)), urlsplit(url)
        return asked.hostname == named.hostname and asked.scheme in (named.scheme, "https")

    def _log_in(self, reply: requests.Response) -> bool:
        """The password goes only to a camera that asks for it, and as a digest if the camera takes one."""
        named = urlsplit(str(self._address.target))
        if reply.status_code != 401 or named.username is None or not self._is_the_camera(reply.url):
            return False
        login = named.username, named.password or ""
        if "digest " in reply.headers.get("WWW-Authenticate", "").lower():
            self._login = HTTPDigestAuth(*map(unquote, login))
        else:
            self._login = HTTPBasicAuth(*map(unquote_to_bytes, login))
        return True

    def _chunks(self, reply: requests.Response) -> Iterator[bytes]:
        """As much as comes, however the reply ends. A picture that is cut short fails to decode."""
        with reply, suppress(urllib3.exceptions.HTTPError):
            while self._time_left() > 0 and (more := reply.raw.read1(2**16)):
                yield more

    def _fetch(self, url: str) -> Iterator[bytes]:
        with suppress(CameraError):
            yield from self._chunks(self.reply_to(url))


def _jpegs(body: Iterator[bytes], between: bytes) -> Iterator[bytes]:
    """Each runs for its stated length or to the next boundary, which may come before it or after."""
    held = bytearray()
    for more in body:
        held += more
        while (start := held.find(_START_OF_IMAGE)) >= 0:
            lengths = _LENGTH.findall(held, 0, start)
            end = start + int(lengths[-1]) if lengths else held.find(between, start)
            if not start < end <= len(held):
                break
            yield bytes(held[start:end])
            del held[:end]
        if len(held) > LARGEST_FRAME_BYTES:
            return


class _Direct(HTTPAdapter):
    """Sends each request on a connection from `connect`, which knows no proxy and checks the certificate."""

    def __init__(self, address: Address) -> None:
        super().__init__()
        self._address = address

    def get_connection_with_tls_context(
        self, request: requests.PreparedRequest, *_: Any, **__: Any
    ) -> urllib3.HTTPConnectionPool:
        address, url = self._address, urlsplit(str(request.url))

        class Connection(urllib3.connection.HTTPConnection):
            response_class = _Reply

            def connect(self) -> None:
                self.sock = connect(address, url.geturl())

        pool = urllib3.HTTPConnectionPool(str(url.hostname), url.port)
        pool.ConnectionCls = Connection
        return pool


class _Reply(http.client.HTTPResponse):
    """Python drops a header that has a space before its colon, and with it all that follow."""

    def __init__(self, sock: socket.socket, *arguments: Any, **options: Any) -> None:
        super().__init__(sock, *arguments, **options)
        self.fp = _MendedLines(self.fp.detach())


class _MendedLines(io.BufferedReader):
    def readline(self, size: int | None = -1) -> bytes:
        return re.sub(rb"^([\w-]+)[ \t]+:", rb"\1:", super().readline(size))
