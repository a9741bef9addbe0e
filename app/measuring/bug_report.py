"""What a bug report needs. It holds no picture, secret, password or player's name."""

import contextlib
import platform
import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib import metadata
from pathlib import Path

from treeferee import decks
from treeferee.errors import InputError, UserError
from treeferee.hardware import speaker, usb_camera
from treeferee.hardware.photos import as_jpeg
from treeferee.journal.store import Journal
from treeferee.live import access, running
from treeferee.measuring.doctor import Finding
from treeferee.settings import Settings

BOARD = Path("/proc/device-tree/model")
LOG_LINES = 60
_CALL = re.compile(r"\s*\d+:\d\d\.\d  (?!Warning)")  # these name the players
# A network camera, by its address or by the file of its certificate.
_CAMERA = re.compile(r"(rtsps?|https?)://[^\s']*[^\s':.)]|(?<=cameras[/\\])\S+(?=\.pem)")


def _system() -> Iterator[str]:
    yield f"{platform.platform()}, Python {platform.python_version()}"
    with contextlib.suppress(OSError):
        yield platform.freedesktop_os_release()["PRETTY_NAME"]
    with contextlib.suppress(OSError):
        yield BOARD.read_text().strip("\0")
    needed = (need for need in metadata.requires("treeferee") or () if "extra" not in need)
    for name in ("treeferee", "picamera2", *(re.split(r"[<>=]", need)[0] for need in needed)):
        with contextlib.suppress(metadata.PackageNotFoundError):
            yield f"{name} {metadata.version(name)}"


def _set_up(folder: Path, settings: Settings) -> Iterator[str]:
    for name, value in asdict(settings).items():
        is_an_address = name == "source" and re.search(r"://|[@?]", value)
        shown = "a broker" if name == "mqtt" and value else value
        yield f"{name} = {'a camera on the network' if is_an_address else shown}"
    yield f"Running: {'yes' if access.running(folder) else 'no'}"
    yield f"USB cameras: {len(usb_camera.plugged_in())}"
    yield f"USB speakers: {', '.join(speaker.usb_speakers()) or 'none'}"


def _stored(folder: Path) -> Iterator[str]:
    for name in decks.names():
        try:
            yield f"A deck: {decks.describe(decks.load(name))}"
        except UserError as error:
            yield f"A deck that cannot be opened: {error.detail}"
    try:
        with Journal(folder) as journal:
            played = Counter(game.settings.game for game in journal.games())
        yield from (f"Games of {game.title()}: {count}" for game, count in played.items())
    except UserError as error:
        yield f"The journal: {error}"


def _log() -> list[str]:
    command = ["journalctl", "--unit=treeferee", "--lines=2000", "--output=cat", "--quiet"]
    try:
        said = subprocess.run(command, capture_output=True, timeout=20, check=False).stdout
    except (OSError, subprocess.SubprocessError):
        return []
    lines = said.decode(errors="replace").splitlines()
    return [line for line in lines if not _CALL.match(line)][-LOG_LINES:]


def text(folder: Path, settings: Settings, findings: Sequence[Finding]) -> str:
    parts = {
        "Checks": map(str, findings),
        "System": _system(),
        "Settings": _set_up(folder, settings),
        "Stored": _stored(folder),
        "The service's log, without its calls": _log(),
    }
    whole = "\n\n".join(f"## {title}\n" + "\n".join(lines) for title, lines in parts.items())
    whole = _CAMERA.sub("(address)", whole)
    return re.sub(re.escape(str(Path.home())) + r"\b", "~", whole) + "\n"


def picture(folder: Path, findings: Sequence[Finding]) -> bytes:
    for finding in findings:
        if finding.picture is not None:
            return as_jpeg(finding.picture, 90)
    if not access.running(folder):
        raise InputError("the camera gave no picture to save")
    return running.fetch(folder, "/api/live.jpg")
