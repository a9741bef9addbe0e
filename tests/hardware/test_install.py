"""Runs the Pi's installer in a folder, with stand-ins for apt, pip and systemd."""

import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from treeferee.hardware import system

SCRIPT = Path(__file__).parents[2] / "hardware/pi/install.sh"
PYTHON = """case "$*" in
  *numpy*) echo "$NUMPY" ;;
  *venv*) for last; do :; done; mkdir -p "$last/bin"; cp "$STUB" "$last/bin/python"
    cp "$STUB" "$last/bin/treeferee" ;;
esac"""


def needs(tool):
    return pytest.mark.skipif(not (shutil.which(tool) or os.environ.get("CI")), reason=f"no {tool}")


@pytest.fixture
def install(tmp_path):
    (tools := tmp_path / "usr/bin").mkdir(parents=True)
    answers = {"id": "echo 0", "dpkg": "echo arm64", "python3": PYTHON}
    for name in ("apt-get", "systemctl", "sudo", "iw", "nmcli", "stub", *answers):
        log = f'echo "$(basename "$0") $*" >> {tmp_path}/log'
        (tools / name).write_text(f"#!/bin/sh\n{log}\n{answers.get(name, '')}\n")
        (tools / name).chmod(0o755)

    def run(*options, numpy="1.24.2", user="ana"):
        (tmp_path / "log").write_text("")
        env = {"PATH": f"{tools}:/usr/bin:/bin", "TREEFEREE_ROOT": str(tmp_path), "SUDO_USER": user}
        env |= {"NUMPY": numpy, "STUB": str(tools / "stub")}
        done = subprocess.run(
            [SCRIPT, *options], env=env, capture_output=True, text=True, check=False
        )
        return done.returncode, done.stderr + (tmp_path / "log").read_text()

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


def test_systemd_is_told(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        system.tell_systemd("WATCHDOG=1")
        assert systemd.recv(99) == b"WATCHDOG=1"
