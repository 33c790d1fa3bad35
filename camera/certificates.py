"""A camera's certificate must come from a known authority, or be the one that a person has trusted."""

import os
import re
import socket
import ssl
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

import certifi

from sockcheck.camera.address import Address, CameraError, no_picture
from sockcheck.storage.files import write_whole

# Twice this, for the check and then for the pictures, is the longest that a silent camera is waited for.
CONNECT_SECONDS = 4.0

_PORTS = {"http": 80, "https": 443, "rtsps": 322}
# OpenSSL's reasons for finding no version, key exchange or cipher that both sides accept.
_TOO_OLD = re.compile(
    "HANDSHAKE_FAILURE|PROTOCOL_VERSION|UNSUPPORTED_PROTOCOL|INSUFFICIENT_SECURITY|KEY_TOO_SMALL|LEGACY"
)


def check_certificate(address: Address, trust: str | None = None) -> None:
    """Raises `CameraError`, with the fingerprint, for a certificate that is not trusted. Nothing is sent.

    One whose fingerprint is `trust` is trusted from now on. A camera that does not answer passes, as every
    connection to it makes this check too.
    """
    if (pem := _untrusted(address)) is None:
        return None
    fingerprint = sha256(ssl.PEM_cert_to_DER_cert(pem)).digest().hex(":").upper()
    if address.certificate and trust and _digits(trust) == _digits(fingerprint):
        try:
            address.certificate.parent.mkdir(parents=True, exist_ok=True)
            return write_whole(address.certificate, pem.encode(), private=True)
        except OSError as error:
            raise CameraError("unwritable", f"The certificate cannot be saved: {error.strerror}.") from None
    fault = "is not the one that you trusted" if _trusted(address) else "no known authority vouches for"
    text = f"The camera {address.name} has a certificate that {fault}."
    raise CameraError(
        "untrusted_certificate", f"{text} Its SHA-256 fingerprint is {fingerprint}.", fingerprint
    )


def connect(address: Address, url: str) -> socket.socket:
    """A direct connection to the camera, or to where it leads, by TLS if the `url` says so.

    Raises `CameraError`, also for a certificate that is not trusted.
    """
    try:
        host, port = _place(url)
        plain = socket.create_connection((host, port), CONNECT_SECONDS)
    except (OSError, ValueError):
        raise no_picture(address, "wrong_address") from None
    try:
        return plain if url.startswith("http:") else _secured(plain, host, _trusted(address))
    except ssl.SSLCertVerificationError:
        raise no_picture(address, "untrusted_certificate") from None
    except OSError as error:
        raise no_picture(address, "old_encryption" if _TOO_OLD.search(str(error)) else "no_picture") from None


def _secured(plain: socket.socket, host: str, trusted: bytes | None) -> ssl.SSLSocket:
    if trusted is None:
        named = os.environ.get("SSL_CERT_FILE", "")
        context = ssl.create_default_context(cafile=named if Path(named).is_file() else certifi.where())
        return context.wrap_socket(plain, server_hostname=host)
    # Cameras' own certificates seldom have the right name or dates, so only sameness counts.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    secured = context.wrap_socket(plain, server_hostname=host)
    if secured.getpeercert(binary_form=True) != trusted:
        secured.close()
        raise ssl.SSLCertVerificationError("The certificate is not the one that was trusted.")
    return secured


def _place(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    if not parts.hostname:
        raise ValueError("The address names no host.")
    return parts.hostname, parts.port or _PORTS[parts.scheme]


def _untrusted(address: Address) -> str | None:
    """The camera's certificate, as PEM, if it answers with one that is not trusted."""
    url = str(address.target)
    with suppress(OSError):
        try:
            if address.kind == "stream" and url.startswith(("https:", "rtsps:")):
                connect(address, url).close()
        except CameraError as error:
            if error.code == "untrusted_certificate":
                return ssl.get_server_certificate(_place(url), timeout=CONNECT_SECONDS)
    return None


def _trusted(address: Address) -> bytes | None:
    """As DER. If its file is damaged, the person is asked again."""
    with suppress(OSError, ValueError):
        return ssl.PEM_cert_to_DER_cert(address.certificate.read_text()) if address.certificate else None
    return None


def _digits(fingerprint: str) -> str:
    return re.sub(r"[\s:]", "", fingerprint).upper()
