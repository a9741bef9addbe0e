import contextlib
import os
import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treeferee.errors import InputError
from treeferee.settings import Settings, parse_settings, read_settings

WANTED = Settings(source="usb:1", mains=60, speaker="plughw:1,0", pictures_mb=50)
CLEAN = "source = usb:1\nmains = 60\nspeaker = plughw:1,0\npictures-mb = 50\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "  # in der K\u00fcche\n").encode("cp1252"),
        b"Setting,Value\n" + CLEAN.replace(" = ", ",").encode(),
        b"Our Pi: in the kitchen\n" + CLEAN.replace(" =", ":").replace("60", "60#USA").encode(),
        b"Our Pi\n\n  SOURCE :  USB:1 \n# why\nMains\t60 Hz\nspeaker;plughw:1,0;\nPictures MB, 50",
    ],
)
def test_settings_as_people_save_them(tmp_path, saved):
    (tmp_path / "settings.txt").write_bytes(saved)
    assert read_settings(tmp_path) == WANTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("mains = 55", "line 1: mains is 50 or 60"),
        ("port = 1\n\nmians = 60", "line 3: there is no setting 'mians'; did you mean mains"),
        ("port = 1\nport = 2", "line 2: port is set twice"),
        ("colour = red\nport = 1", "line 1: there is no setting 'colour'"),
        ("colour: red\nport: 1", "line 1: there is no setting 'colour'"),
        ("port = 70000", "port is 0 to 65535"),
        ("mqtt://broker", "line 1: write a name and a value"),
        ("mqtt mqtt://broker\nport = 1", "line 1: write a name and a value"),
        ('mqtt = mqtt://pi:hu"sh@broker', "as %22"),
        ("mains 60", "line 1: write a name and a value"),
    ],
)
def test_a_doubtful_line_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_settings(text)


@pytest.mark.parametrize(
    ("zone", "mains"),
    [
        ("America/Chicago", 60),
        ("America/Indiana/Indianapolis", 60),
        ("Asia/Seoul", 60),
        ("America/Argentina/Buenos_Aires", 50),
        ("Europe/Berlin", 50),
        ("UTC", 50),
        ("EST5EDT,M3.2.0,M11.1.0", 50),
    ],
)
def test_the_mains_is_that_of_the_time_zone_s_country_unless_it_is_set(zone, mains):
    script = "from treeferee.settings import parse_settings as parse\n"
    script += "print(parse('').mains, parse('mains = 50').mains)"
    said = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"TZ": zone})
    assert said.split() == [b"%d" % mains, b"50"]


def test_a_number_sign_in_a_path_is_no_comment():
    assert parse_settings("voice = /voices #2/a.onnx # Cori").voice == "/voices #2/a.onnx"


@given(
    st.lists(
        st.sampled_from(["port", "mains", "=", ":", "\n", "60", " ", "#"]) | st.text(max_size=3)
    )
)
def test_any_text_gives_settings_or_a_message(words):
    with contextlib.suppress(InputError):
        assert parse_settings("".join(words)).mains in (50, 60)


def test_a_number_sign_in_a_password_is_no_comment():
    assert parse_settings("source = rtsp://ana:12#4@camera # hall").source.endswith("12#4@camera")


def test_a_long_run_of_spaces_is_refused_quickly():
    began_s = time.process_time()
    with pytest.raises(InputError, match="write a name and a value"):
        parse_settings(f"source{' ' * 19_000}x")
    assert time.process_time() - began_s < 1


def test_a_broker_and_a_model_can_be_switched_off_in_words():
    assert parse_settings("mqtt = off\nmodel = None") == parse_settings("")
