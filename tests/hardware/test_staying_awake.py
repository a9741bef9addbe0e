"""The real wakepy, on a D-Bus of the test's own, where a stand-in takes the desktop's part."""

import os
import shutil
import subprocess
import threading

import pytest
from fake_clock import FakeClock
from file_webcam import Webcam

from treeferee.hardware.camera import camera_for
from treeferee.live.camera_feed import CameraFeed

jeepney = pytest.importorskip("jeepney", reason="only Linux has D-Bus")
blocking = pytest.importorskip("jeepney.io.blocking")
pytestmark = pytest.mark.skipif(
    not (shutil.which("dbus-daemon") or os.environ.get("CI")), reason="D-Bus is not installed"
)
SIGNATURES = {"Inhibit": "ss", "UnInhibit": "u"}  # of org.freedesktop.ScreenSaver


def serve(bus, cookies):
    while True:
        try:
            call = bus.receive()
        except OSError:
            return
        if call.header.message_type != jeepney.MessageType.method_call:
            continue
        method = call.header.fields[jeepney.HeaderFields.member]
        assert call.header.fields[jeepney.HeaderFields.signature] == SIGNATURES[method]
        if method == "Inhibit":
            cookies.append(max(cookies, default=0) + 1)
            bus.send(jeepney.new_method_return(call, "u", (cookies[-1],)))
        else:
            cookies.remove(*call.body)
            bus.send(jeepney.new_method_return(call))


@pytest.fixture
def requests_to_stay_awake(monkeypatch, tmp_path):
    (tmp_path / "bus.conf").write_text(
        "<busconfig><listen>unix:tmpdir=/tmp</listen><policy context='default'><allow own='*'/>"
        "<allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>"
    )
    command = ["dbus-daemon", f"--config-file={tmp_path}/bus.conf", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        with blocking.open_dbus_connection() as bus:
            bus.send_and_get_reply(jeepney.message_bus.RequestName("org.freedesktop.ScreenSaver"))
            (desktop := threading.Thread(target=serve, args=(bus, cookies := []))).start()
            yield cookies
            daemon.terminate()
            desktop.join()


def test_a_laptop_stays_awake_from_the_first_try_of_the_camera_until_it_is_switched_off(
    requests_to_stay_awake, monkeypatch, tmp_path
):
    webcam = Webcam(tmp_path).install(monkeypatch)
    feed = CameraFeed(camera_for("usb:97", tmp_path), FakeClock(), print)
    assert requests_to_stay_awake == []
    for webcam.is_plugged_in in (False, True):
        assert bool(feed.read()) == webcam.is_plugged_in
        assert len(requests_to_stay_awake) == 1
    feed.switch_off()
    assert requests_to_stay_awake == []
