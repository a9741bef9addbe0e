"""Checks this machine and its camera, with a remedy for whatever is wrong."""

import contextlib
import statistics
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.errors import InputError
from treeferee.hardware import system
from treeferee.hardware.camera import camera_for
from treeferee.hardware.errors import SourceError
from treeferee.hardware.phone_camera import PHONE_NEEDS_PLAY, PhoneCamera
from treeferee.hardware.speaker import SpeakerError
from treeferee.live import access, running
from treeferee.measuring.timing import timed
from treeferee.models.crops import Array
from treeferee.referee import simulated
from treeferee.rehearsal.advice import SMALL_PX, advise
from treeferee.settings import Settings
from treeferee.vision.viewing.visibility import LONGEST_GAP_S
from treeferee.web.serving import local_speaker

LOW_DISK_BYTES = 1_000_000_000
HOT_C = 75  # a Pi slows itself down from 80
SLOW_MS = 1500


@dataclass(frozen=True)
class Finding:
    check: str
    text: str
    remedy: str | None = None  # None if all is well
    picture: Array | None = None

    def __str__(self) -> str:
        line = f"{'FIX' if self.remedy else 'ok':<5}{self.check}: {self.text}."
        return f"{line}\n       {self.remedy.rstrip('.')}." if self.remedy else line


def _view(
    folder: Path, settings: Settings, source: str | None
) -> tuple[dict[str, Any], Array | None]:
    """The advice on it, and the picture unless the running Treeferee has the camera."""
    if source is None and access.running(folder):
        return dict(running.ask(folder, "/api/advice")), None
    camera = camera_for(source or settings.source, folder, settings.mains)
    if isinstance(camera, PhoneCamera):
        raise InputError(PHONE_NEEDS_PLAY)
    with contextlib.closing(camera):
        camera.open()
        picture = camera.read().picture()
    return asdict(advise(picture)) | {"camera": camera.name}, picture


def _camera(folder: Path, settings: Settings, source: str | None) -> Iterator[Finding]:
    try:
        view, picture = _view(folder, settings, source)
    except (SourceError, InputError) as error:
        cause, _, remedy = str(error).partition(". ")
        yield Finding("Camera", cause, remedy or "Put that right, and run this again")
        return
    problems, width = view["problems"], view["card_px"]
    size = problems.pop("empty", None) or problems.pop("small", None)
    yield Finding("Camera", f"{view['camera']} gives a picture", picture=picture)
    yield Finding(
        "Picture",
        "not as good as it could be" if problems else "good",
        " ".join(problems.values()) or None,
    )
    yield Finding(
        "Card size",
        f"{width} pixels wide; {SMALL_PX} or more is needed" if width else "unknown",
        size,
    )


def _speaker(folder: Path, settings: Settings) -> Finding:
    """A service has no desktop's sound, so if one is running, it does the speaking."""
    is_running = access.running(folder) is not None
    try:
        if is_running:
            running.ask(folder, "/api/speaker-test", {})
        else:
            local_speaker(settings).say("Treeferee can speak.", lambda: True)
    except (SpeakerError, InputError) as error:
        return Finding("Speaker", str(error), "Plug in a USB speaker, or let a phone speak")
    who = "the running Treeferee played a sentence" if is_running else "a sentence was played"
    check = "name the speaker in settings.txt" if sys.platform == "linux" else "check the volume"
    return Finding("Speaker", f"{who}; if you heard nothing, {check}")


def _machine(folder: Path) -> Iterator[Finding]:
    free, heat, flags = system.free_bytes(folder), system.temperature_c(), system.throttling()
    room = f"Delete old videos from {folder / 'recordings'}" if free < LOW_DISK_BYTES else None
    yield Finding("Disk", f"{free / 1e9:.1f} GB free", room)
    if sys.platform != "linux":
        return
    cooling = "Fit a fan or a heat sink, and let air into the case"
    yield Finding(
        "Temperature",
        "cannot be read here" if heat is None else f"{heat:.0f} C",
        cooling if (heat or 0) >= HOT_C else None,
    )
    if flags is None:
        yield Finding("Throttling", "cannot be read here")
    elif flags & system.UNDER_VOLTAGE:
        yield Finding("Throttling", "the voltage has been too low", "Use the official power supply")
    else:
        slowed = flags & system.THROTTLED
        yield Finding(
            "Throttling",
            "it has been slowed down" if slowed else "none",
            cooling if slowed else None,
        )


def _speed() -> Finding:
    game = SimulatedBaobab(Take.shipped("brief"), width_px=1280)
    timing = timed(game.frames(), simulated.refereeing(game)[0])
    if (taken_ms := timing.to_a_call_ms(50)) is None:
        return Finding("Speed", "a simulated game gave no calls", "Install Treeferee again")
    remedy = "Close other programs, see to any throttling, or use a faster machine, such as a Pi 5"
    keeps_up = taken_ms < SLOW_MS and statistics.median(timing.moving_s) < LONGEST_GAP_S
    verdict = "" if keeps_up else ", so it cannot keep up"
    return Finding(
        "Speed",
        f"{taken_ms:.0f} ms to a call, in a simulated game{verdict}",
        None if keeps_up else remedy,
    )


def findings(folder: Path, settings: Settings, source: str | None) -> Iterator[Finding]:
    yield from _camera(folder, settings, source)
    yield _speaker(folder, settings)
    yield from _machine(folder)
    yield _speed()
