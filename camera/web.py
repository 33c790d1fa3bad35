"""Cameras that send JPEGs over HTTP, as a stream or one for each request.

FFmpeg gives no picture from an ESP32-CAM's stream, and never says why it could not open an address.
"""

import re
import ssl
import time
from collections.abc import Generator
from contextlib import ExitStack, closing, suppress
from email.message import Message

import httpx

from sockcheck.camera.address import Address, CameraError, cause_of, no_picture
from sockcheck.camera.certificates import tls_context

# A still-picture address is asked no more often, as each picture costs a small camera its full attention.
POLL_SECONDS = 0.2
# Several times a 4K frame at the best quality.
LARGEST_FRAME_BYTES = 32_000_000

_START_OF_IMAGE = b"\xff\xd8\xff"
_LENGTH = re.compile(rb"content-length:\s*(\d{1,9})", re.IGNORECASE)


def web_jpegs(address: Address, timeout: float) -> Generator[bytes, None, None] | None:
    """The camera's JPEGs until it fails; None if it sends some other kind of video. Raises `CameraError`."""
    client = httpx.Client(
        verify=tls_context(address),
        timeout=timeout,
        follow_redirects=True,
        # A proxy that the computer has set up would be handed the password.
        trust_env=False,
        headers={"Accept-Encoding": "identity"},
    )
    with ExitStack() as unless_jpegs:
        unless_jpegs.callback(client.close)
        reply = _get(client, address)
        (header := Message())["Content-Type"] = reply.headers.get("Content-Type", "")
        if header.get_content_type() == "text/html":
            raise no_picture(address, "viewer_page")
        if header.get_content_maintype() == "multipart":
            jpegs = _parts(client, reply, header.get_boundary(""))
        elif header.get_content_type() == "image/jpeg":
            jpegs = _polled(client, reply, address)
        else:
            return None
        unless_jpegs.pop_all()
        return jpegs


def _get(client: httpx.Client, address: Address) -> httpx.Response:
    """The password goes only to a camera that asks for it, and as a digest if the camera takes one."""
    try:
        named = httpx.URL(str(address.target))
        reply = client.send(client.build_request("GET", named.copy_with(userinfo=b"")), stream=True)
        # A redirect must not lead the password to another host, or out of HTTPS.
        same_camera = reply.url.host == named.host and reply.url.scheme in (named.scheme, "https")
        if reply.status_code == 401 and named.userinfo and same_camera:
            reply.close()
            digest = "digest " in reply.headers.get("WWW-Authenticate", "").lower()
            login = (httpx.DigestAuth if digest else httpx.BasicAuth)(named.username, named.password)
            if not reply.history:
                client.auth = login  # So that the next picture takes one request.
            reply = client.send(client.build_request("GET", reply.url), stream=True, auth=login)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.InvalidURL, ValueError) as error:
        untrusted = isinstance(error.__cause__ and error.__cause__.__context__, ssl.SSLCertVerificationError)
        raise no_picture(address, "untrusted_certificate" if untrusted else "wrong_address") from None
    except (httpx.HTTPError, KeyError, NotImplementedError):
        # The last two are for a kind of digest that httpx does not know.
        raise no_picture(address) from None
    if not reply.is_success:
        raise no_picture(address, cause_of(reply.status_code))
    return reply


def _parts(client: httpx.Client, reply: httpx.Response, boundary: str) -> Generator[bytes, None, None]:
    """Each part runs for its stated length or to the next boundary, which may come before it or after."""
    between, held = b"--" + boundary.lstrip("-").encode(), bytearray()
    with closing(client), suppress(httpx.HTTPError):
        for more in reply.iter_raw():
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


def _polled(client: httpx.Client, reply: httpx.Response, address: Address) -> Generator[bytes, None, None]:
    with closing(client), suppress(httpx.HTTPError, CameraError):
        while True:
            due = time.monotonic() + POLL_SECONDS
            with closing(reply):
                jpeg = next(reply.iter_raw(LARGEST_FRAME_BYTES), b"")
            yield jpeg
            time.sleep(max(0, due - time.monotonic()))
            reply = _get(client, address)
