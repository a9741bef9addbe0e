"""Speaks on the machine's own sound output, with espeak-ng, Piper or the system's own voice."""

import contextlib
import io
import math
import os
import shutil
import subprocess
import sys
import tempfile
import wave
from array import array
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

from treeferee.hardware.errors import UserError

WORDS_A_MINUTE = 185
CHIME = (880, 0.14)  # hertz and seconds
MAX_S = 60
SOUND_CARDS = Path("/proc/asound")
_POWERSHELL = ("powershell", "-NoProfile", "-NonInteractive", "-Command")
# Each takes its text or its sound from standard input, so that neither is ever part of a command.
_MAC_VOICES = {"de": "Anna", "es": "M\u00f3nica", "fr": "Thomas"}
_WINDOWS_VOICE = (
    "Add-Type -AssemblyName System.Speech; $voice = [Speech.Synthesis.SpeechSynthesizer]::new(); "
    "$voice.GetInstalledVoices().VoiceInfo | Where-Object { $_.Culture.Name -like 'LANGUAGE*' } | "
    "Select-Object -First 1 | ForEach-Object { $voice.SelectVoice($_.Name) }; "
    "$voice.Speak([IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd())"
)
_SYSTEM_PLAYERS = {
    "darwin": ("afplay", "/dev/stdin"),
    "win32": (
        *_POWERSHELL,
        "$sound = [IO.MemoryStream]::new(); [Console]::OpenStandardInput().CopyTo($sound); "
        "$sound.Position = 0; [Media.SoundPlayer]::new($sound).PlaySync()",
    ),
}

Command = Sequence[str]

Voice = Callable[[str, str], bytes]
"""Turns text in a language into a WAV file."""


class SpeakerError(UserError):
    """Nothing can be heard. The message says why."""


class Speaker(Protocol):
    def check(self) -> None:
        """Raises SpeakerError if nothing would be heard."""

    def say(self, text: str, wanted: Callable[[], bool], language: str = "en") -> None:
        """Speak, or with no text chime, until done or no longer `wanted`. Raises SpeakerError."""


def _plain(text: str) -> str:
    """The engines take [[...]] for phonemes, and espeak-ng takes control codes for commands."""
    return "".join(c if c.isprintable() and c not in "[]" else " " for c in text)


def espeak(text: str, language: str = "en") -> bytes:
    if not shutil.which("espeak-ng"):
        raise SpeakerError("no voice is installed", terminal="run: sudo apt install espeak-ng")
    command = ["espeak-ng", "--stdin", "--stdout", "-z", "-v", language, "-s", str(WORDS_A_MINUTE)]
    try:
        words = _plain(text).encode()
        return subprocess.run(
            command, input=words, capture_output=True, check=True, timeout=20
        ).stdout
    except subprocess.SubprocessError as error:
        raise SpeakerError("the voice failed", detail=error) from None


def piper(model: Path) -> Voice:
    """A Piper voice, from its .onnx file with the .onnx.json beside it."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reports home unless told before import
    try:
        from piper import PiperVoice
    except ImportError:
        raise SpeakerError(
            "Piper is not installed", terminal="in a clone, run: pip install '.[piper]'"
        ) from None
    try:
        voice = PiperVoice.load(model)
    except Exception as error:  # noqa: BLE001  (ONNX Runtime's errors have no common base)
        raise SpeakerError(
            "not a Piper voice with its .json beside it", where=model, detail=error
        ) from None

    def speak(text: str, language: str) -> bytes:
        """Its language is the voice's own."""
        sound = io.BytesIO()
        with wave.open(sound, "wb") as file:
            file.setparams((1, 2, voice.config.sample_rate, 0, "NONE", ""))  # even if it is silent
            voice.synthesize_wav(_plain(text), file, set_wav_format=False)
        return sound.getvalue()

    return speak


@cache
def chime() -> bytes:
    (hertz, seconds), rate = CHIME, 22_050
    times = (step / rate for step in range(round(seconds * rate)))
    levels = (9000 * math.sin(math.tau * hertz * t) * (1 - t / seconds) ** 2 for t in times)
    with wave.open(sound := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(array("h", map(round, levels)).tobytes())
    return sound.getvalue()


def _system_voices(language: str) -> list[Command]:
    if sys.platform == "win32":
        return [(*_POWERSHELL, _WINDOWS_VOICE.replace("LANGUAGE", language))]
    named = [("say", "-v", _MAC_VOICES[language])] if language in _MAC_VOICES else []
    return [*named, ("say",)]


def usb_speakers() -> list[str]:
    """ALSA's names for them. A webcam is a USB sound card too, but one that cannot play."""
    cards = (file.parent for file in sorted(SOUND_CARDS.glob("card*/usbid")))
    playing = (card for card in cards if any(card.glob("pcm*p")))
    return [f"plughw:CARD={(card / 'id').read_text().strip()}" for card in playing]


def _linux_players(device: str | None) -> list[Command]:
    """A service cannot reach the desktop's sound, and the default output is often HDMI."""
    players: list[Command] = [
        ("aplay", "-q", f"--device={name}") for name in ([device] if device else usb_speakers())
    ]
    players += [] if device else [("aplay", "-q"), ("paplay",)]
    if installed := [command for command in players if shutil.which(command[0])]:
        return installed
    raise SpeakerError(
        "nothing is installed to play sound", terminal="run: sudo apt install alsa-utils"
    )


def _has_played(command: Command, sound: bytes, wanted: Callable[[], bool]) -> bool:
    quiet = subprocess.DEVNULL
    with tempfile.TemporaryFile() as file:
        file.write(sound)
        file.seek(0)
        with subprocess.Popen(command, stdin=file, stdout=quiet, stderr=quiet) as player:
            for _ in range(MAX_S * 10):
                with contextlib.suppress(subprocess.TimeoutExpired):
                    return not player.wait(0.1)
                if not wanted():
                    break
            player.kill()
    return True


class LocalSpeaker:
    def __init__(self, voice: Voice | None, players: Callable[[], Sequence[Command]]) -> None:
        """With no `voice`, the system speaks. The first of the `players` that works is used."""
        self._voice, self._players = voice, players

    def check(self) -> None:
        self.say(".", lambda: True)

    def say(self, text: str, wanted: Callable[[], bool], language: str = "en") -> None:
        commands: Sequence[Command]
        if text and self._voice is None:
            given, commands = _plain(text).encode(), _system_voices(language)
        else:
            given = self._voice(text, language) if text and self._voice else chime()
            commands = self._players()
        try:
            if wanted() and not any(_has_played(one, given, wanted) for one in commands):
                raise SpeakerError("this machine has no speaker that works")
        except OSError as error:
            raise SpeakerError("this machine cannot play sound", detail=error) from None


def for_this_system(voice: Voice | None = None, device: str | None = None) -> LocalSpeaker:
    """`device` is an ALSA name, on Linux."""
    if player := _SYSTEM_PLAYERS.get(sys.platform):
        return LocalSpeaker(voice, lambda: [player])
    return LocalSpeaker(voice or espeak, lambda: _linux_players(device))
