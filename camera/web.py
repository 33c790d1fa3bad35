"""Cameras that send JPEGs over HTTP, as a stream or one for each request.

FFmpeg gives no picture from an ESP32-CAM's stream, and never says why it could not open an address.
"""

import re
import ssl
import time
from collections.abc import Generator
from contextlib import suppress
from http.client import HTTPException, HTTPResponse
from urllib import request
from urllib.error import HTTPError, URLError
from urllib.parse import quote, unquote, urlsplit

from sockcheck.camera.address import Address, CameraError, cause_of, no_picture

# A still-picture address is asked no more often, as each picture costs a small camera its full attention.
POLL_SECONDS = 0.2
# Several times a 4K frame at the best quality.
LARGEST_FRAME_BYTES = 32_000_000

_START_OF_IMAGE = b"\xff\xd8\xff"
_LENGTH = re.compile(rb"content-length:\s*(\d{1,9})", re.IGNORECASE)


def web_jpegs(address: Address, timeout: float) -> Generator[bytes, None, None] | None:
    """The camera's JPEGs until it fails; None if it sends some other kind of video. Raises `CameraError`."""
    reply = _get(address, timeout)
    kind = reply.headers.get_content_type()
    if kind.startswith("multipart/"):
        return _parts(reply)
    if kind == "image/jpeg":
        return _polled(reply, address, timeout)
    reply.close()
    if kind == "text/html":
        raise no_picture(address, "viewer_page")
    return None


def _get(address: Address, timeout: float) -> HTTPResponse:
    # Cameras sign their own certificates.
    any_certificate = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    any_certificate.check_hostname, any_certificate.verify_mode = False, ssl.CERT_NONE
    logins = request.HTTPPasswordMgrWithDefaultRealm()
    opener = request.build_opener(
        request.ProxyHandler({}),
        request.HTTPSHandler(context=any_certificate),
        request.HTTPDigestAuthHandler(logins),
        request.HTTPBasicAuthHandler(logins),
    )
    try:
        parts = urlsplit(str(address.target))
        host = parts.netloc.rpartition("@")[2]
        path = quote(f"{parts.path}?{parts.query}" if parts.query else parts.path, safe="%/?:@!$&'()*+,;=[]")
        site = f"{parts.scheme}://{host}"
        if parts.username is not None:
            logins.add_password(None, site, unquote(parts.username), unquote(parts.password or ""))
        reply: HTTPResponse = opener.open(site + path, timeout=timeout)
    except HTTPError as refusal:
        raise no_picture(address, cause_of(refusal.code)) from None
    except (URLError, ValueError):
        raise no_picture(address, "wrong_address") from None
    except (OSError, HTTPException):
        raise no_picture(address) from None
    return reply


def _parts(reply: HTTPResponse) -> Generator[bytes, None, None]:
    """Each part runs for its stated length or to the next boundary, which may come before it or after."""
    boundary, held = b"--" + reply.headers.get_boundary("").lstrip("-").encode(), bytearray()
    with reply, suppress(OSError, HTTPException):
        while len(held) < LARGEST_FRAME_BYTES and (more := reply.read1(65_536)):
            held += more
            while (start := held.find(_START_OF_IMAGE)) >= 0:
                lengths = _LENGTH.findall(held, 0, start)
                end = start + int(lengths[-1]) if lengths else held.find(boundary, start)
                if not start < end <= len(held):
                    break
                yield bytes(held[start:end])
                del held[:end]


def _polled(reply: HTTPResponse, address: Address, timeout: float) -> Generator[bytes, None, None]:
    with suppress(OSError, HTTPException, CameraError):
        while True:
            due = time.monotonic() + POLL_SECONDS
            with reply:
                jpeg = reply.read(LARGEST_FRAME_BYTES)
            yield jpeg
            time.sleep(max(0, due - time.monotonic()))
            reply = _get(address, timeout)
