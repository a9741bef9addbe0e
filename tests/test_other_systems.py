"""What Windows and macOS lack is taken away, and the commands must still work."""

import subprocess
import sys

import httpx
import pytest
from platformdirs.macos import MacOS

from treeferee import decks

WITHOUT_LINUX = """
import ctypes, functools, os, shutil, signal, socket, sys, warnings
import asyncio, ctypes.util, ifaddr, numpy, uuid  # these take their own way on each system
for name in "fcntl pwd grp resource termios tty pty".split():
    sys.modules[name] = None
# Windows has these two, by other means than the ones that are taken away below.
socket.socketpair = functools.partial(socket.socketpair, socket.AF_UNIX)
shutil.disk_usage = lambda path, usage=shutil.disk_usage("."): os.stat(path) and usage
LACKING = {
    os: "uname fchmod fork getuid geteuid getgid statvfs wait4 chown fchown sync fdatasync pread "
    "pwrite posix_fallocate sched_getaffinity getloadavg killpg O_DIRECTORY O_NOFOLLOW",
    socket: "MSG_DONTWAIT SO_REUSEPORT AF_UNIX",
    signal: "SIGHUP SIGUSR1 SIGUSR2 SIGALRM SIGPIPE alarm",
}
for module, names in LACKING.items():
    for name in names.split():
        delattr(module, name)
class Library(ctypes.CDLL):
    def __init__(self, name, *more, **options):
        if name is None:
            raise TypeError("as on Windows")
        super().__init__(name, *more, **options)
ctypes.CDLL = Library
warnings.simplefilter("ignore")  # filelock says that it has only its plain kind of lock
warnings.filterwarnings("error", category=EncodingWarning, module="treeferee")  # not UTF-8 there
from treeferee.cli import main
main()
"""


def command(*arguments):
    return [
        sys.executable,
        "-X",
        "warn_default_encoding",
        "-c",
        WITHOUT_LINUX,
        *map(str, arguments),
    ]


def run(*arguments):
    done = subprocess.run(command(*arguments), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_the_commands_need_nothing_of_linux(data, fixtures, table):
    assert "play" in run("--help")
    assert "wins with" in run("score", table[1])
    run("deck", "import", fixtures / "simulated-round" / "deck.zip", "mine")
    run("deck", "remove", "mine", "--yes")
    assert not (data / "decks/mine").exists()
    arguments = command("play", "--source", "phone", "--port", 0)
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as play:
        try:
            address = next(line for line in play.stdout if line.startswith("Open")).split()[1]
            port, key = address.rpartition(":")[2].split("/?")
            page = httpx.get(f"http://127.0.0.1:{port}/api/decks?{key}", trust_env=False)
            assert len(page.json()["decks"]) == 3
            assert "to be the camera, open https://" in run("address")
        finally:
            play.terminate()
    assert "No games yet" in run("history")


def test_windows_is_told_to_open_a_webcam_quickly_before_opencv_is_loaded(data):
    script = """
import os, sys
def tell(event, arguments):
    if event == "import" and arguments[0] == "cv2":
        print(os.environ["OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"], flush=True)
        os._exit(0)
os.environ.pop("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", None)
sys.addaudithook(tell)
from treeferee.cli import main
main()
"""
    assert subprocess.check_output([sys.executable, "-c", script, "play"], text=True) == "0\n"


def test_the_data_folder_is_the_system_s_own_unless_an_earlier_one_exists(tmp_path, monkeypatch):
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    as_on_linux = tmp_path / ".local/share/treeferee"
    assert decks.data_folder() == as_on_linux
    monkeypatch.setattr("platformdirs.PlatformDirs", MacOS)
    assert decks.data_folder() == tmp_path / "Library/Application Support/treeferee"
    as_on_linux.mkdir(parents=True)
    assert decks.data_folder() == as_on_linux
