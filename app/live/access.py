"""Who may use the page: the secret in its address, and the optional PIN."""

import contextlib
import fcntl
import hashlib
import hmac
import json
import os
import re
import secrets
from functools import cache
from pathlib import Path
from typing import Any, TextIO

from treeferee.errors import InputError
from treeferee.hardware import system
from treeferee.hardware.clock import Clock
from treeferee.journal.store import Journal

TRIES, WAIT_S = 5, 60
_RUNNING = "running.json"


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
        folder.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(".part")
        with open(draft, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
            stream.write(new)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    except OSError:
        if renew:
            raise
    return new


def addresses(folder: Path, port: int, *, network: bool) -> list[str]:
    """The likeliest to work first."""
    if not network:
        return [f"http://127.0.0.1:{port}/"]
    hosts = [*system.home_addresses(), f"{os.uname().nodename.partition('.')[0]}.local"]
    return [f"http://{host}:{port}/?key={secret(folder)}" for host in hosts]


def claim(folder: Path) -> TextIO:
    """Be the only `play` on a data folder, for as long as the file that is returned stays open."""
    folder.mkdir(parents=True, exist_ok=True)
    file = (folder / _RUNNING).open("a+")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        raise InputError(
            "Treeferee is running already; `treeferee address` shows its page"
        ) from None
    os.fchmod(file.fileno(), 0o600)
    file.truncate(0)
    return file


def publish(claimed: TextIO, details: dict[str, Any]) -> None:
    """Tell other commands how to reach this one. On a full disk they cannot, but play goes on."""
    with contextlib.suppress(OSError):
        os.write(claimed.fileno(), json.dumps(details).encode())


def running(folder: Path) -> dict[str, Any] | None:
    """The running `play`'s port, whether it is on the network, and its token for commands."""
    try:
        with (folder / _RUNNING).open() as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return dict(json.load(file))
    except (OSError, ValueError):
        pass
    return None


class Pin:
    """It keeps a younger brother from changing the score. The secret keeps strangers out."""

    def __init__(self, journal: Journal, clock: Clock) -> None:
        self._journal, self._clock = journal, clock
        self._failures: list[float] = []

    def _stored(self) -> dict[str, str] | None:
        stored: dict[str, str] | None = self._journal.preference("pin")
        return stored

    @property
    def is_set(self) -> bool:
        return self._stored() is not None

    @staticmethod
    def _hashed(pin: str, token: str) -> str:
        return hashlib.pbkdf2_hmac("sha256", pin.encode(), token.encode(), 20_000).hex()

    def allows(self, token: str) -> bool:
        stored = self._stored()
        return stored is None or hmac.compare_digest(stored["token"].encode(), token.encode())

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
