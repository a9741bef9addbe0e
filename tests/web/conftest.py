import os
import shutil
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from treeferee.hardware.camera import camera_for
from treeferee.hardware.clock import Clock
from treeferee.settings import Settings
from treeferee.web.serving import serving

# A name of its own, since 127.0.0.1 is granted what a phone at another address does not get.
HOST = "treeferee.test"
FLAGS = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"]
PAST_THE_WARNING = "--ignore-certificate-errors"
FAKE_CAMERA = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
IPHONE = Path(__file__).with_name("iphone.js")
SPILLING = """[...document.querySelectorAll('dialog, button, .button, .card, .score b, td')]
    .filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => e.textContent)"""
AXE = Axe()
expect.set_options(timeout=30_000)


class Hurried(Clock):
    SPEED = 5

    def now(self):
        return super().now() * self.SPEED

    def sleep(self, seconds):
        super().sleep(seconds / self.SPEED)


@pytest.fixture
def serve(data):
    """Starts `play` on a video, at five times its speed. Returns the site and its address."""
    with ExitStack() as stack:

        def start(video, network=True, language=None, speaker=None):
            camera = camera_for(str(video), data)
            camera.clock = Hurried()
            site, reached = stack.enter_context(
                serving(data, camera, Settings(port=0), speaker, network=network, language=language)
            )
            (loop := threading.Thread(target=site.station.run)).start()
            stack.callback(loop.join)
            stack.callback(site.station.stopping.set)
            return site, f"https://{HOST}:{reached.port}/?key={reached.secret}"

        yield start


@pytest.fixture(scope="session")
def chromium():
    """Starts a browser, with any more flags."""
    if not (shutil.which("chromium") or os.environ.get("CI")):
        pytest.skip("Chromium is not installed (apt install chromium)")
    with sync_playwright() as playwright:
        yield lambda *more: playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[*FLAGS, *more]
        )


@pytest.fixture(scope="session")
def browser(chromium):
    return chromium(PAST_THE_WARNING, *FAKE_CAMERA)


@pytest.fixture
def phone(browser):
    """Opens the page on another phone. Any script error or outside request fails the test."""
    contexts, faults = [], []

    def open_page(address, size=(390, 844)):
        viewport = {"width": size[0], "height": size[1]}
        contexts.append(browser.new_context(viewport=viewport, has_touch=True))
        page = contexts[-1].new_page()
        page.add_init_script(path=IPHONE)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "console", lambda note: "Content Security" in note.text and faults.append(note.text)
        )
        page.on("request", lambda request: HOST in request.url or faults.append(request.url))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def looks_right():
    """Checks a screen's layout and accessibility. SCREENSHOTS names a folder to save it in."""

    def check_one(page, name):
        if folder := os.environ.get("SCREENSHOTS"):
            page.wait_for_timeout(900)
            page.screenshot(
                path=f"{folder}/{name}.png", full_page=not page.locator("dialog").count()
            )
        small = """[...document.querySelectorAll('button, .button, select, header a')]
            .filter((e) => e.offsetHeight && Math.min(e.offsetHeight, e.offsetWidth) < 44)
            .map((e) => e.textContent)"""
        assert page.evaluate(small) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
        assert page.evaluate(SPILLING) == [], name

    def check(page, name):
        """Also with text half as large again, which leaves the page two thirds of the width."""
        size = page.viewport_size
        page.set_viewport_size({side: length * 2 // 3 for side, length in size.items()})
        check_one(page, f"{name}-large")
        page.set_viewport_size(size)
        check_one(page, name)
        page.wait_for_function("() => !document.getAnimations().length")  # a fade lowers contrast
        faults = AXE.run(page).response["violations"]
        assert [(one["id"], one["nodes"][0]["html"][:150]) for one in faults] == [], name

    return check
