"""The certificate for https, with which the page is served on the network.

Nobody vouches for it, so a phone warns of it. It can sign nothing, and is installed nowhere.
"""

import contextlib
import ipaddress
import os
import ssl
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from treeferee.live import access

NAME = "certificate.pem"
LASTS = timedelta(days=820)  # Apple refuses one of over 825
BACKDATED = timedelta(days=30)  # for a clock that is later found to have run a little ahead
RENEWED = timedelta(days=30)  # before it ends
# A Pi has no clock of its own, and shows a date before this one until it has been told the time.
EARLIEST_TRUE_TIME = datetime(2026, 1, 1, tzinfo=UTC)


def _now() -> datetime:
    return datetime.now(UTC)


def _name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("ascii", "ignore").decode())


def _made(hosts: Sequence[str]) -> bytes:
    """A new certificate, followed by its key."""
    key = ec.generate_private_key(ec.SECP256R1())
    begins = max(_now(), EARLIEST_TRUE_TIME) - BACKDATED
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Treeferee")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(begins)
        .not_valid_after(begins + LASTS)
        .add_extension(x509.SubjectAlternativeName(map(_name, hosts)), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    return certificate.public_bytes(pem) + private


def _is_in_date(pem: bytes) -> bool:
    """A clock that has not been set is no reason to give a certificate up."""
    dates, now = x509.load_pem_x509_certificate(pem), _now()
    begins, ends = dates.not_valid_before_utc, dates.not_valid_after_utc
    return now < EARLIEST_TRUE_TIME or begins <= now < ends - RENEWED


def _loaded(certificate: Path, key: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context


@contextlib.contextmanager
def _piped(data: bytes) -> Iterator[Path]:
    """A path from which a few bytes can be read once. `ssl` loads only from a path."""
    reading, writing = os.pipe()
    try:
        with os.fdopen(writing, "wb") as stream:
            stream.write(data)
        yield Path(f"/dev/fd/{reading}")
    finally:
        os.close(reading)


class Certificate:
    """It stays the same for as long as it can, since every phone would warn again of a new one.

    That holds when the machine's address changes, too: a phone warns at a new address anyway.
    It is judged whenever a phone connects, because at boot a Pi has neither address nor time.
    """

    def __init__(self, folder: Path) -> None:
        self._file = folder / NAME
        self._pem, self._is_stored = b"", False
        self._context: ssl.SSLContext | None = None
        with contextlib.suppress(OSError, ValueError):  # a missing or damaged one is replaced
            pem = self._file.read_bytes()
            x509.load_pem_x509_certificate(pem)
            self._context = _loaded(self._file, self._file)
            self._pem, self._is_stored = pem, True

    def context(self) -> ssl.SSLContext:
        """What a new connection is encrypted with."""
        if not (self._pem and _is_in_date(self._pem)):
            self._pem, self._is_stored, self._context = _made(access.hosts()), False, None
        if not self._is_stored:
            with contextlib.suppress(OSError):  # on a full disk, until there is room
                access.write_private(self._file, self._pem)
                self._context, self._is_stored = _loaded(self._file, self._file), True
        if self._context is None:
            with _piped(self._pem) as certificate, _piped(self._pem) as key:
                self._context = _loaded(certificate, key)
        return self._context
