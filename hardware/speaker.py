"""Speaks through espeak-ng or Piper, on the machine's own sound output."""

import contextlib
import io
import os
import shutil
import subprocess
import tempfile
import wave
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from treeferee.hardware.errors import UserError

WORDS_A_MINUTE = 165
MAX_S = 60
_PLAYERS = (("aplay", "-q"), ("paplay",))

Voice = Callable[[str], bytes]
"""Turns text into a WAV file."""


class SpeakerError(UserError):
    """Nothing can be heard. The message says why."""


class Speaker(Protocol):
    def check(self) -> None:
        """Raises SpeakerError if nothing would be heard."""

    def say(self, text: str, wanted: Callable[[], bool]) -> None:
        """Speak until done, or until no longer `wanted`. Raises SpeakerError."""


def _plain(text: str) -> str:
    """Both engines take [[...]] for phonemes, and espeak-ng takes control codes for commands."""
    return "".join(c if c.isprintable() and c not in "[]" else " " for c in text)


def espeak(text: str) -> bytes:
    if not shutil.which("espeak-ng"):
        raise SpeakerError("no voice is installed", terminal="run: sudo apt install espeak-ng")
    command = ["espeak-ng", "--stdin", "--stdout", "-v", "en", "-s", str(WORDS_A_MINUTE)]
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

    def speak(text: str) -> bytes:
        sound = io.BytesIO()
        with wave.open(sound, "wb") as file:
            file.setparams((1, 2, voice.config.sample_rate, 0, "NONE", ""))  # even if it is silent
            voice.synthesize_wav(_plain(text), file, set_wav_format=False)
        return sound.getvalue()

    return speak


class LocalSpeaker:
    def __init__(self, voice: Voice = espeak, device: str | None = None) -> None:
        """`device` is an ALSA name, which a system service needs for anything but the default."""
        self._voice, self._device = voice, device

    def _command(self) -> list[str]:
        for command in _PLAYERS[: 1 if self._device else None]:
            if shutil.which(command[0]):
                return [*command, *([f"--device={self._device}"] if self._device else [])]
        raise SpeakerError(
            "nothing is installed to play sound", terminal="run: sudo apt install alsa-utils"
        )

    def _play(self, sound: bytes, wanted: Callable[[], bool]) -> None:
        quiet = subprocess.DEVNULL
        with tempfile.TemporaryFile() as file:
            file.write(sound)
            file.seek(0)
            with subprocess.Popen(
                self._command(), stdin=file, stdout=quiet, stderr=quiet
            ) as player:
                for _ in range(MAX_S * 10):
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        if player.wait(0.1):
                            raise SpeakerError("this machine has no speaker that works")
                        return
                    if not wanted():
                        break
                player.kill()

    def check(self) -> None:
        self._play(self._voice("."), lambda: True)

    def say(self, text: str, wanted: Callable[[], bool]) -> None:
        sound = self._voice(text)
        if wanted():
            self._play(sound, wanted)
