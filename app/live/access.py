"""Who may use the page: the secret in its address, and the optional PIN."""

import contextlib
import hashlib
import hmac
import os
import re
import secrets
import socket
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import filelock
import msgspec

from treeferee.errors import InputError
from treeferee.hardware import system
from treeferee.hardware.clock import Clock
from treeferee.journal.database import JournalError
from treeferee.journal.store import Journal

TRIES, WAIT_S = 5, 60
CAMERA_SCREEN = "#/lens"  # after an address, it opens the screen that makes a phone the camera
_RUNNING, _LOCK = "running.json", "running.lock"
GLANCE_S = 0.5  # another command may hold the lock this long, just to see whether it is free


class Running(msgspec.Struct):
    """How a `play` is reached."""

    port: int
    secret: str | None  # the one that it started with; with none, it is closed to the network
    token: str  # lets our own commands past the PIN
    wants_phone: bool  # to be its camera


def write_private(file: Path, data: bytes) -> None:
    """Whole or not at all, and for this user's eyes only."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(".part")
    with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)


@cache
def _first_secret(folder: Path) -> str:
    """On a full disk it cannot be stored, and must hold for this run all the same."""
    return secrets.token_urlsafe(16)


def secret(folder: Path, *, renew: bool = False) -> str:
    """It is kept in a file of its own, so that a printed QR code outlives everything else."""
    file = folder / "secret"
    kept = file.read_bytes().decode("ascii", "replace").strip() if file.exists() else ""
    if re.fullmatch(r"[\w-]{22}", kept) and not renew:
        return kept
    new = secrets.token_urlsafe(16) if renew else _first_secret(folder)
    try:
        write_private(file, new.encode())
    except OSError:
        if renew:
            raise
    return new


def hosts() -> list[str]:
    """This machine's names on the home network, the likeliest to work first."""
    return [*system.home_addresses(), f"{socket.gethostname().partition('.')[0]}.local"]


def network_address(host: str, port: int, key: str) -> str:
    return f"https://{host}:{port}/?key={key}"


def local_address(port: int, key: str | None) -> str:
    """Plain http, which never leaves this machine, and of which no browser warns."""
    return f"http://127.0.0.1:{port}/" + (f"?key={key}" if key else "")


@contextlib.contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Be the only `play` on a data folder."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(folder / _LOCK).acquire(GLANCE_S)
    except filelock.Timeout:
        raise InputError(
            "Treeferee is running already; `treeferee address` shows its page"
        ) from None
    with held:
        (folder / _RUNNING).unlink(missing_ok=True)
        yield


def publish(folder: Path, reached: Running) -> None:
    """Tell other commands how to reach this one. On a full disk they cannot, but play goes on."""
    with contextlib.suppress(OSError):
        write_private(folder / _RUNNING, msgspec.json.encode(reached))


def running(folder: Path) -> Running | None:
    with contextlib.suppress(OSError, ValueError):
        reached = msgspec.json.decode((folder / _RUNNING).read_bytes(), type=Running)
        try:
            with filelock.FileLock(folder / _LOCK, timeout=0):
                return None
        except filelock.Timeout:
            return reached
    return None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class Pin:
    """It keeps a younger brother from changing the score. The secret keeps strangers out."""

    def __init__(self, journal: Journal, clock: Clock) -> None:
        self._journal, self._clock = journal, clock
        self._failures: list[float] = []
        self._camera: str | None = journal.preference("camera")

    def _stored(self) -> dict[str, str] | None:
        stored: dict[str, str] | None = self._journal.preference("pin")
        return stored

    @property
    def is_set(self) -> bool:
        return self._stored() is not None

    @staticmethod
    def _hashed(pin: str, token: str) -> str:
        return hashlib.pbkdf2_hmac("sha256", pin.encode(), token.encode(), 20_000).hex()

    def is_unlocked_by(self, token: str) -> bool:
        stored = self._stored()
        return stored is not None and hmac.compare_digest(stored["token"].encode(), token.encode())

    def allows(self, token: str) -> bool:
        return not self.is_set or self.is_unlocked_by(token)

    def is_camera(self, sender: str) -> bool:
        """The phone that filmed last may film on without the PIN, and do nothing else."""
        return self._camera is not None and hmac.compare_digest(self._camera, _digest(sender))

    def note_camera(self, sender: str) -> None:
        if not self.is_camera(sender):
            self._camera = _digest(sender)
            with contextlib.suppress(JournalError):  # it then holds until the next start
                self._journal.prefer("camera", self._camera)

    def change(self, pin: str) -> str:
        """Set the PIN, or with "" clear it. Returns the token that a phone then shows."""
        if not re.fullmatch(r"([0-9]{4,8})?", pin):
            raise InputError("a PIN is 4 to 8 digits")
        token = secrets.token_urlsafe(16)
        self._journal.prefer(
            "pin", {"token": token, "hash": self._hashed(pin, token)} if pin else None
        )
        return token

    def unlock(self, pin: str) -> str:
        now, stored = self._clock.now(), self._stored()
        self._failures = [at for at in self._failures if now - at < WAIT_S]
        if len(self._failures) >= TRIES:
            raise InputError("too many tries; wait a minute")
        self._failures.append(now)
        if stored and not hmac.compare_digest(stored["hash"], self._hashed(pin, stored["token"])):
            raise InputError("that is not the PIN")
        self._failures.pop()
        return stored["token"] if stored else ""
