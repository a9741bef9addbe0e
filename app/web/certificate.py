"""The certificate for https, without which no browser lets a page use its camera.

Nobody vouches for it, so a phone warns once. It can sign nothing, and is installed nowhere.
"""

import contextlib
import ipaddress
import ssl
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from treeferee.live.access import write_private

NAME = "certificate.pem"
LASTS = timedelta(days=800)  # Apple refuses one of over 825
RENEWED = timedelta(days=30)  # before it ends


def _name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("ascii", "ignore").decode())


def _made(hosts: Sequence[str]) -> bytes:
    """With its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Treeferee")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + LASTS)
        .add_extension(x509.SubjectAlternativeName(map(_name, hosts)), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    return certificate.public_bytes(pem) + private


def kept(folder: Path, hosts: Sequence[str]) -> Path:
    """It stays the same for as long as it can, since a phone would warn again of a new one."""
    file = folder / NAME
    with contextlib.suppress(OSError, ValueError):
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(file)
        ends = x509.load_pem_x509_certificate(file.read_bytes()).not_valid_after_utc
        if ends - datetime.now(UTC) > RENEWED:
            return file
    write_private(file, _made(hosts))
    return file
