"""A camera's certificate must come from a known authority, or be the one that a person has trusted."""

import os
import re
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

import certifi

from sockcheck.camera.address import Address, CameraError
from sockcheck.storage.files import write_whole

CONNECT_SECONDS = 5.0

_PORTS = {"https": 443, "rtsp": 554, "rtsps": 322}
_SECURE = ("https:", "rtsps:")
_FFMPEG_OPTIONS = "OPENCV_FFMPEG_CAPTURE_OPTIONS"
_setting_options = threading.Lock()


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


def tls_context(address: Address) -> ssl.SSLContext:
    """It completes a handshake only with a camera whose certificate is trusted."""
    if (trusted := _trusted(address)) is None:
        return ssl.create_default_context(cafile=_authorities())

    class Pinned(ssl.SSLSocket):
        def do_handshake(self, block: bool = False) -> None:
            super().do_handshake(block)
            if self.getpeercert(binary_form=True) != trusted:
                raise ssl.SSLCertVerificationError("The certificate is not the one that was trusted.")

    # Cameras' own certificates seldom have the right name or dates, so only sameness counts.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode, context.sslsocket_class = False, ssl.CERT_NONE, Pinned
    return context


@contextmanager
def ffmpeg_checking(address: Address) -> Iterator[None]:
    """FFmpeg checks the certificate of a stream that is opened within. It takes options in no other way."""
    options = {"tls_verify": "1", "ca_file": _authorities()}
    if (trusted := _trusted(address)) and address.certificate:
        options |= {"ca_file": str(address.certificate), "verifyhost": _name_in(trusted)}
    ours = [f"{key};" + re.sub(r"([\\';|])", r"\\\1", value) for key, value in options.items()]
    with _setting_options:
        theirs = os.environ.get(_FFMPEG_OPTIONS)
        os.environ[_FFMPEG_OPTIONS] = "|".join([theirs, *ours] if theirs else ours)
        try:
            yield
        finally:
            if theirs is None:
                del os.environ[_FFMPEG_OPTIONS]
            else:
                os.environ[_FFMPEG_OPTIONS] = theirs


def connect(address: Address) -> socket.socket:
    """A connection to the camera, by TLS if its address says so. Raises `OSError` or `ValueError`."""
    host, port = _place(address)
    connection = socket.create_connection((host, port), CONNECT_SECONDS)
    secure = address.name.startswith(_SECURE)
    return tls_context(address).wrap_socket(connection, server_hostname=host) if secure else connection


def _place(address: Address) -> tuple[str, int]:
    url = urlsplit(str(address.target))
    if not url.hostname:
        raise ValueError("The address names no host.")
    return url.hostname, url.port or _PORTS[url.scheme]


def _untrusted(address: Address) -> str | None:
    """The camera's certificate, as PEM, if it answers with one that is not trusted."""
    with suppress(OSError, ValueError):
        try:
            if address.kind == "stream" and address.name.startswith(_SECURE):
                connect(address).close()
        except ssl.SSLCertVerificationError:
            return ssl.get_server_certificate(_place(address), timeout=CONNECT_SECONDS)
    return None


def _trusted(address: Address) -> bytes | None:
    """As DER. If its file is damaged, the person is asked again."""
    with suppress(OSError, ValueError):
        return ssl.PEM_cert_to_DER_cert(address.certificate.read_text()) if address.certificate else None
    return None


def _authorities() -> str:
    named = os.environ.get("SSL_CERT_FILE", "")
    return named if Path(named).is_file() else certifi.where()


def _name_in(der: bytes) -> str:
    """FFmpeg insists on a name that the certificate has, even for one that is trusted as it is."""
    from cryptography import x509  # Slow to import, and seldom needed.

    with suppress(ValueError):
        certificate = x509.load_der_x509_certificate(der)
        with suppress(x509.ExtensionNotFound):
            names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
            for name in (
                *names.get_values_for_type(x509.DNSName),
                *names.get_values_for_type(x509.IPAddress),
            ):
                return str(name)
        for common_name in certificate.subject.get_attributes_for_oid(x509.OID_COMMON_NAME):
            return str(common_name.value)
    return ""


def _digits(fingerprint: str) -> str:
    return re.sub(r"[\s:]", "", fingerprint).upper()
