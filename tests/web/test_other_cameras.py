"""A clip of Baobab in real time, from a browser that acts as a phone and from a network camera."""

import json
import time
from contextlib import closing

import httpx
import numpy as np
import pytest
from loopback_camera import PASSWORD, LoopbackCamera
from playwright.sync_api import expect

from treeferee.game.settings import GameSettings
from treeferee.hardware.clock import Clock
from treeferee.hardware.photos import as_jpeg
from treeferee.hardware.video import VideoFile
from treeferee.live import access

BAOBAB = GameSettings("baobab", ("Ana", "Ben"), "round", dealt=5)
LEAD_S = 6  # of the first picture, in which the game is started


class Clip:
    """It stands still for a while after its second call, and that is when the connection drops."""

    def __init__(self, folder):
        self.expected = json.loads((folder / "expected.json").read_text())
        jpegs = [as_jpeg(frame.picture(), 92) for frame in VideoFile(folder / "video.mp4")]
        at = round(10 * self.expected["events"][1]["t"])
        self.jpegs = [*jpegs[:1] * 10 * LEAD_S, *jpegs[:at], *[jpegs[at]] * 90, *jpegs[at:]]
        self.jpegs += jpegs[-1:] * 200

    def at(self, time_s):
        return self.jpegs[min(round(10 * time_s), len(self.jpegs) - 1)]


@pytest.fixture(scope="module")
def clip(fixtures):
    return Clip(fixtures / "simulated-round")


def wait_until(holds, seconds=90):
    until = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < until
        time.sleep(0.05)


def played_with_a_drop(site, clip, drop):
    current = site.station.current
    with site.station.lock:
        current.begin(BAOBAB)

    def calls():
        made = [call for line in current.match.log.lines[:] for call in line.calls]
        return [call["text"] for call in made if call["type"] != "question"]

    wait_until(lambda: len(calls()) == 2)
    drop()
    wait_until(lambda: current.match.phase == "checking")
    wanted = [event["text"] for event in clip.expected["events"] if event["type"] != "question"]
    assert calls() == wanted
    assert current.match.result()["scores"] == clip.expected["scores"]


@pytest.mark.slow
@pytest.mark.alone
def test_a_phone_films_a_game_through_a_dropped_connection(
    serve, chromium, phone, looks_right, clip, tmp_path
):
    (tmp_path / "clip.mjpeg").write_bytes(b"".join(3 * jpeg for jpeg in clip.jpegs))  # 30 a second
    site, address = serve("phone", network=False)
    other = phone(f"{address}#/camera")
    expect(other.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
    looks_right(other, "camera-awaited")
    other.close()
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    flags += [f"--use-file-for-fake-video-capture={tmp_path}/clip.mjpeg"]
    with closing(chromium(*flags)) as browser:
        context = browser.new_context(
            ignore_https_errors=True, viewport={"width": 390, "height": 844}
        )
        page = context.new_page()
        page.goto(f"{address}#/lens")
        looks_right(page, "lens")
        page.get_by_role("button", name="Start filming").click()
        expect(page.get_by_text("✓")).to_be_visible()

        def drop():
            context.set_offline(True)
            expect(page.get_by_text("cannot be reached")).to_be_visible()
            wait_until(lambda: "phone" in site.station.feed.problem)
            context.set_offline(False)

        played_with_a_drop(site, clip, drop)


@pytest.mark.slow
@pytest.mark.alone
def test_a_network_camera_films_a_game_through_a_dropped_connection(serve, clip, data, capfd):
    with LoopbackCamera(clip.at) as camera:
        site = serve(camera.address("http"))[0]
        camera.began_s = time.monotonic() - LEAD_S / 2
        played_with_a_drop(site, clip, lambda: setattr(camera, "is_cut", True))
        assert camera.connections == 2
    printed = "".join(capfd.readouterr())
    assert ("stopped sending" in printed, PASSWORD in printed) == (True, False)
    assert not any(PASSWORD.encode() in file.read_bytes() for file in data.glob("journal*"))


@pytest.mark.slow
def test_an_iphone_films_on_when_a_pin_is_set_and_a_new_one_is_led_back(serve, phone, looks_right):
    site, address = serve("phone", network=False)
    first = phone(f"{address}#/lens")
    first.get_by_role("button", name="Start filming").click()
    expect(first.locator("main").get_by_role("button")).to_have_text(["Stop"])
    expect(first.get_by_text("✓")).to_be_visible()
    assert first.evaluate("locks.map((lock) => lock.released)") == [False]
    looks_right(first, "lens-filming")
    site.pin.change("2468")
    expect(first.locator("body.watching")).to_have_count(1)
    expect(first.locator("main").get_by_role("button")).to_have_text(["Stop"])
    first.reload()
    with first.expect_response("**/phone/picture*") as answer:
        pass
    assert answer.value.ok
    wait_until(lambda: site.station.camera.is_connected)
    assert np.ptp(site.station.feed.still()) > 0
    first.close()

    second = phone(f"{address}#/lens")
    second.get_by_role("link", name="Enter the PIN").click()
    second.get_by_label("PIN").fill("2468")
    second.get_by_role("button", name="Unlock this phone").click()
    second.get_by_role("button", name="Start filming").click()
    expect(second.get_by_text("✓")).to_be_visible()
    second.get_by_role("button", name="Stop").click()
    expect(second.locator("main").get_by_role("button")).to_have_text(["Start filming"])
    assert second.evaluate("locks.map((lock) => lock.released)") == [True]


def test_the_secret_and_the_pin_guard_the_phone_s_pictures(serve, data):
    site, address = serve("phone", network=False)
    options = {"verify": False, "trust_env": False, "headers": {"X-Treeferee": "page"}}
    origin = address.partition("/?")[0].replace("treeferee.test", "127.0.0.1")
    with httpx.Client(base_url=origin, **options) as client:
        path = "/api/phone/picture?sender=a&ms="
        assert [client.get("/").status_code, client.post(f"{path}1").status_code] == [403, 403]
        client.get(f"/?key={access.secret(data)}")
        assert client.post(f"{path}1").json() == {"wanted": False}
        assert [client.post(path + ms).status_code for ms in ("", "nan", "1e99")] == [400] * 3
        site.pin.change("1234")
        assert client.post(f"{path}2").status_code == 200
        assert client.post("/api/pin", json={"pin": ""}).status_code == 403
        refusal = client.post("/api/phone/picture?sender=b&ms=1")
        assert (refusal.status_code, "PIN" in refusal.json()["error"]) == (403, True)
    after_a_restart = access.Pin(site.station.journal, Clock())
    assert [after_a_restart.is_camera(sender) for sender in "ab"] == [True, False]
