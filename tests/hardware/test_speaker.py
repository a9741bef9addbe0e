import io
import os
import shutil
import sys
import time
import wave

import numpy as np
import pytest
from stand_ins import StandIns

from treeferee.hardware import speaker
from treeferee.hardware.speaker import SpeakerError, espeak, for_this_system
from treeferee.wording import languages

pytestmark = pytest.mark.skipif(
    not (shutil.which("espeak-ng") or os.environ.get("CI")), reason="espeak-ng is not installed"
)


def samples(sound):
    with wave.open(io.BytesIO(sound)) as file:
        return np.frombuffer(file.readframes(10**7), np.int16) / 2**15, file.getframerate()


def test_espeak_really_speaks_at_a_speaking_pace():
    sound, rate = samples(espeak("Penalty. Two cards fell. Ben has 5 penalty cards."))
    loudness = np.abs(sound[: len(sound) // 441 * 441]).reshape(-1, 441).mean(1)
    assert 2.5 < len(sound) / rate < 6
    assert np.count_nonzero(np.diff(loudness > 0.02)) >= 10  # syllables, and not one tone
    assert len(samples(espeak("Ana placed the bat."))[0]) < 0.6 * len(sound)


def test_espeak_has_a_voice_for_each_language_and_refuses_any_other():
    assert len({espeak("21", language) for language in languages.codes()}) == len(languages.codes())
    with pytest.raises(SpeakerError, match="voice failed"):
        espeak("21", "xx")


def test_a_name_is_only_ever_read_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(samples(espeak("-w out.wav; $(touch ran)"))[0]) > 20_000
    assert not list(tmp_path.iterdir())
    assert espeak("[[h@loU]] \x01200S") == espeak("  h@loU    200S")


@pytest.fixture
def player(tmp_path, monkeypatch):
    programs = StandIns(tmp_path, tmp_path)

    def install(script, name="aplay", arguments="-q( --device=[^ ]+)?"):
        programs.add(name, {arguments: script})

    for program in ("espeak-ng", "cat", "sleep"):  # and no other player, which might be heard
        (tmp_path / program).symlink_to(shutil.which(program))
    monkeypatch.setenv("PATH", str(tmp_path))
    yield install
    assert programs.refusals == []


def test_the_sound_reaches_the_player_and_can_be_cut_off(player, tmp_path):
    player(f"cat > {tmp_path}/heard.wav")
    for_this_system().say("Ana placed the bat.", lambda: True)
    assert (tmp_path / "heard.wav").read_bytes() == espeak("Ana placed the bat.")
    player("exec sleep 30")
    until = time.monotonic() + 0.5
    for_this_system().say("Ana placed the bat.", lambda: time.monotonic() < until)
    assert time.monotonic() < until + 10
    player("exit 1")
    with pytest.raises(SpeakerError, match="no speaker"):
        for_this_system().check()


@pytest.mark.skipif(
    not (shutil.which("aplay") or os.environ.get("CI")), reason="alsa-utils is not installed"
)
def test_the_real_aplay_plays_every_sample_and_refuses_a_speaker_that_is_not_there(
    tmp_path, monkeypatch
):
    """ALSA is given two speakers, each of which writes what it gets to a file."""
    (tmp_path / "alsa.conf").write_text(
        "\n".join(
            f'pcm.{name} {{ type file; file "{tmp_path / name}"; slave.pcm {{ type null }} }}'
            for name in ("default", "named")
        )
    )
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    monkeypatch.setattr(speaker, "SOUND_CARDS", tmp_path)
    for device, words, sound in ((None, "Ana", espeak("Ana")), ("named", "", speaker.chime())):
        for_this_system(device=device).say(words, lambda: True)
        heard = np.fromfile(tmp_path / (device or "default"), np.int16) / 2**15
        assert np.array_equal(np.trim_zeros(heard), np.trim_zeros(samples(sound)[0]))
    with pytest.raises(SpeakerError, match="no speaker"):
        for_this_system(device="unplugged").check()


def test_a_slow_player_still_gets_all_of_a_long_sentence(player, tmp_path):
    player(f"sleep 0.5; cat > {tmp_path}/heard.wav")
    for_this_system().say(words := "Two cards fell. " * 4, lambda: True)
    assert (tmp_path / "heard.wav").stat().st_size == len(espeak(words))


def test_a_usb_speaker_is_found_and_a_webcam_s_microphone_is_not(player, tmp_path, monkeypatch):
    monkeypatch.setattr(speaker, "SOUND_CARDS", tmp_path)
    cards = {"vc4hdmi0": ["pcm0p"], "Webcam": ["usbid", "pcm0c"], "Device": ["usbid", "pcm0p"]}
    for number, (name, files) in enumerate(cards.items()):
        (card := tmp_path / f"card{number}").mkdir()
        for file in ("id", *files):
            (card / file).write_text(f"{name}\n")
    player(f'echo "$*" >> {tmp_path}/log; [ "$2" ] && [ ! -e {tmp_path}/busy ] || [ ! "$2" ]')
    for_this_system().check()
    (tmp_path / "busy").touch()
    for_this_system().check()
    usb = "-q --device=plughw:CARD=Device"
    assert (tmp_path / "log").read_text().splitlines() == [usb, usb, "-q"]


# Each fails on any other arguments. This Mac has no German voice, and `say` then needs none named.
TAKEN = {
    "say": '[ -z "$*" ]',
    "powershell": '[ "$# $1 $2 $3" = "4 -NoProfile -NonInteractive -Command" ]',
}


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize(("system", "program"), [("darwin", "say"), ("win32", "powershell")])
def test_another_system_s_own_voice_gets_the_words_as_text(
    player, tmp_path, monkeypatch, system, program, language
):
    script = f'{TAKEN[program]} && cat > {tmp_path}/heard && echo "$*" > {tmp_path}/command'
    player(script, program, "(-v [^ ]+)?" if program == "say" else ".*")
    monkeypatch.setattr(sys, "platform", system)
    for_this_system().say("Zo\u00eb'; $(calc) wins", lambda: True, language)
    assert (tmp_path / "heard").read_text("utf-8") == "Zo\u00eb'; $(calc) wins"
    assert "calc" not in (tmp_path / "command").read_text()
