"""The self-signed certificate for HTTPS, without which a phone's browser gives no camera."""

import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from sockcheck.service.http.addresses import parse_address
from sockcheck.service.lan.access import write_private

FILE_NAME = "certificate.pem"
LIFE = timedelta(days=397)
"""Browsers may refuse outright what is valid for longer."""
SLACK = timedelta(days=1)
"""For a phone whose clock is off, and for the evening that is under way."""


def certificate_file(folder: Path, host: str) -> Path:
    """The key and certificate. They are kept while they fit, as a new one brings the warning back."""
    path, address, now = folder / FILE_NAME, parse_address(host), datetime.now(UTC)
    name = x509.IPAddress(address) if address else x509.DNSName(host.encode("idna").decode())
    with suppress(OSError, ValueError, x509.ExtensionNotFound):
        # This fails unless the key is whole, and is the certificate's own.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path, password="")
        old = x509.load_pem_x509_certificate(path.read_bytes())
        names = old.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        if name in names and old.not_valid_before_utc < now < old.not_valid_after_utc - SLACK:
            return path
    write_private(path, _made(name, now))
    return path


def _made(name: x509.GeneralName, now: datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    owner = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "sockcheck")])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(owner)
        .issuer_name(owner)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - SLACK)
        .not_valid_after(now - SLACK + LIFE)
        .add_extension(x509.SubjectAlternativeName([name]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        .sign(key, SHA256())
    )
    secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return secret + certificate.public_bytes(Encoding.PEM)
