"""Runs the Pi's installer in a folder, with stand-ins for apt, pip and systemd."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from stand_ins import StandIns

from treeferee.hardware import system

SCRIPT = Path(__file__).parents[2] / "hardware/pi/install.sh"
DONE = "true"
PACKAGE, PIN = "[a-z0-9][a-z0-9+.-]+", "[a-z-]+==[0-9.]+"
HAS_THE_UNIT = 'grep -q ^WantedBy= "$TREEFEREE_ROOT/etc/systemd/system/treeferee.service"'
# The calls that each program takes, as its manual has them. `.ci/pi` runs the real apt and pip.
SYSTEM = {
    "id": {"-u": "echo 0"},
    "dpkg": {"--print-architecture": "echo arm64"},
    "apt-get": {"update": DONE, f"install -y --no-install-recommends( {PACKAGE})+": DONE},
    "systemctl": {
        "daemon-reload": DONE,
        "(enable|restart|disable --now) treeferee[.]service": HAS_THE_UNIT,
    },
    "sudo": {"-H -u ana /.+": 'shift 3; "$@"'},
    "iw": {"dev wlan0 set power_save (on|off)": DONE},
    "nmcli": {"general reload conf": DONE},
    "python3": {
        "-m venv --system-site-packages --upgrade /.+": 'mkdir -p "$5" && cp -r "$BIN" "$5/bin"',
        "-I -c import numpy; .+": 'echo "$NUMPY"',
    },
}
VENV = {
    "python": {
        rf"-m pip install --only-binary :all: /[^ ]+\[mqtt]( {PIN})+": (
            'test -f "${6%[[]*}/pyproject.toml"'
        ),
        "-c import [a-z0-9, ]+": DONE,
    },
    "treeferee": {"[a-z]+": f'"{Path(sys.executable).with_name("treeferee")}" "$1" --help'},
}


def needs(tool):
    return pytest.mark.skipif(not (shutil.which(tool) or os.environ.get("CI")), reason=f"no {tool}")


@pytest.fixture
def install(tmp_path, tmp_path_factory):
    notes = tmp_path_factory.mktemp("notes")
    tools, venv = StandIns(tmp_path / "usr/bin", notes), StandIns(notes / "bin", notes)
    for stand_ins, programs in ((tools, SYSTEM), (venv, VENV)):
        for name, answers in programs.items():
            stand_ins.add(name, answers)

    def run(*options, numpy="1.24.2", user="ana"):
        tools.forget()
        env = {"PATH": f"{tools.folder}:/usr/bin:/bin", "TREEFEREE_ROOT": str(tmp_path)}
        env |= {"SUDO_USER": user, "NUMPY": numpy, "BIN": str(venv.folder)}
        done = subprocess.run(
            [SCRIPT, *options], env=env, capture_output=True, text=True, check=False
        )
        assert tools.refusals == []
        return done.returncode, done.stderr + "".join(f"{call}\n" for call in tools.calls)

    return run


def test_it_installs_twice_and_uninstalls(install, tmp_path):
    (tmp_path / "sys/class/net/wlan0/wireless").mkdir(parents=True)
    status, log = install()
    assert status == 0, log
    assert ("libopenblas0-pthread" in log, "wlan0 set power_save off" in log) == (True, True)
    assert "powersave = 2" in next(tmp_path.glob("etc/NetworkManager/conf.d/*")).read_text()
    assert "python3-picamera2" in log
    assert "venv --system-site-packages" in log
    assert "numpy==1.24.2 opencv-python-headless==4.11.0.86" in log
    assert log.endswith("treeferee address\n")
    assert "\nUser=ana\n" in (tmp_path / "etc/systemd/system/treeferee.service").read_text()
    status, log = install(numpy="2.2.4")
    assert (status, "numpy==2.2.4\n" in log) == (0, True)
    status, log = install("--uninstall")
    assert (status, "wlan0 set power_save on" in log) == (0, True)
    assert not list(tmp_path.rglob("*treeferee*"))


def test_it_never_makes_a_service_that_runs_as_root(install):
    status, log = install(user="root")
    assert (status, "does not run as root" in log, "apt-get" in log) == (2, True, False)


@needs("shellcheck")
def test_shellcheck_finds_nothing():
    assert (
        subprocess.run(
            ["shellcheck", SCRIPT, *SCRIPT.parents[2].glob(".ci/*")], check=False
        ).returncode
        == 0
    )


@needs("systemd-analyze")
def test_systemd_accepts_the_unit(install, tmp_path):
    install()
    unit = tmp_path / "etc/systemd/system/treeferee.service"
    done = subprocess.run(
        ["systemd-analyze", "verify", unit], capture_output=True, text=True, check=False
    )
    assert (done.returncode, "treeferee" in done.stderr) == (0, False), done.stderr


@pytest.mark.parametrize("is_allowed", [True, False])
def test_a_shutdown_never_waits_for_a_password_and_a_refusal_is_reported(programs, is_allowed):
    programs.add("systemctl", {"--no-ask-password poweroff": "true" if is_allowed else "false"})
    assert system.power_off() == is_allowed


def test_systemd_is_told(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        system.tell_systemd("WATCHDOG=1")
        assert systemd.recv(99) == b"WATCHDOG=1"
