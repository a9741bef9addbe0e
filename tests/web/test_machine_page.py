"""More, the camera's screen, kept files and the first screen, in Chromium."""

import os
import zipfile
from contextlib import closing

import pytest
from playwright.sync_api import Error, expect

from treeferee.journal.database import JournalError

pytestmark = pytest.mark.slow


def tap(page, name, role="button"):
    page.get_by_role(role, name=name).last.click()


@pytest.fixture
def served(serve, fixtures):
    return serve(fixtures / "simulated-round" / "video.mp4")


def test_more_shows_what_is_really_so(served, phone, looks_right, monkeypatch):
    site, address = served
    page = phone(address + "#/more")
    page.get_by_label("With a PIN").fill("24")

    def full(name, value):
        raise JournalError("the disk is full")

    monkeypatch.setattr(site.station.journal, "prefer", full)
    recording = page.get_by_label("Record games")
    recording.click()
    expect(page.get_by_role("alert")).to_contain_text("only until Treeferee restarts")
    tap(page, "Close")
    expect(recording).to_be_checked()
    page.route("**/record-games", lambda route: route.abort())
    recording.click()
    tap(page, "Close")
    expect(recording).to_be_checked()
    assert site.station.filming.games

    tap(page, "Speak here")
    expect(page.get_by_text("This device is the voice")).to_be_visible()
    tap(page, "Use the table's speaker")
    expect(page.get_by_role("alert")).to_contain_text("No speaker")
    tap(page, "Close")
    expect(page.get_by_label("With a PIN")).to_have_value("24")
    page.reload()
    expect(page.get_by_text("Tap anywhere")).to_be_visible()
    looks_right(page, "more-reloaded")
    tap(page, "Test the sound")
    page.wait_for_function("() => said.some((words) => words.includes('can hear me'))")
    expect(page.get_by_text("Tap anywhere")).to_have_count(0)


def test_enter_sets_the_pin_and_unlocks_a_phone(served, phone):
    _, address = served
    owner, other = phone(address + "#/more"), phone(address + "#/photo")
    owner.get_by_label("With a PIN").press("Enter")
    expect(owner.get_by_role("alert")).to_contain_text("4 to 8 digits")
    tap(owner, "Close")
    owner.get_by_label("With a PIN").fill("2468")
    owner.keyboard.press("Enter")
    expect(owner.get_by_text("Remove the PIN")).to_be_visible()
    tap(other, "Enter the PIN", "link")
    other.get_by_label("PIN").fill("1111")
    other.keyboard.press("Enter")
    expect(other.get_by_role("alert")).to_have_text(["That is not the PIN."])
    tap(other, "Close")
    other.get_by_label("PIN").fill("2468")
    other.keyboard.press("Enter")
    expect(other.get_by_role("heading", name="Score a photo")).to_be_visible()


def test_an_old_code_leads_to_https_and_no_code_to_words_that_can_be_read(
    served, phone, looks_right
):
    site, address = served
    page = phone(address.replace("https:", "http:") + "#/more")
    expect(page.get_by_role("heading", name="More")).to_be_visible()
    assert page.url == address + "#/more"
    assert [cookie["secure"] for cookie in page.context.cookies()] == [True]
    site.station.announcer.language = "de"
    stranger = phone(address.partition("?")[0])
    expect(stranger.locator("html[lang=de] p")).to_contain_text("Scanne den QR-Code")
    expect(stranger.locator("meta[name=viewport][content*=device-width]")).to_have_count(1)
    expect(stranger.locator("p")).to_have_css("font-size", "21px")
    looks_right(stranger, "refused")


def test_past_the_browser_s_own_warning_the_page_works_and_may_stay_awake(served, chromium):
    with closing(chromium()) as browser:
        page = browser.new_page()
        with pytest.raises(Error, match="ERR_CERT_AUTHORITY_INVALID"):
            page.goto(served[1])
        page.get_by_role("button", name="Advanced").click()
        page.get_by_role("link", name="Proceed").click()
        expect(page.get_by_text("Aim the camera")).to_be_visible()
        assert page.evaluate("'wakeLock' in navigator && 'mediaDevices' in navigator")


def test_a_browser_that_is_too_old_is_told_so(served, phone):
    page = phone(served[1])
    page.add_init_script("delete window.HTMLDialogElement")
    page.route("**/main.js", lambda route: route.abort())  # it would fail there
    page.reload()
    expect(page.get_by_text("too old for Treeferee")).to_be_visible()


def test_many_tabs_another_browser_and_a_phone_that_watches(served, phone, looks_right):
    site, address = served
    first = phone(address + "#/more")
    tap(first, "Open on another phone")
    expect(first.get_by_text(address)).to_be_visible()
    looks_right(first, "invite")
    tap(first, "Close")
    watcher = phone(first.url.partition("#")[0])
    expect(watcher.get_by_role("link", name="New game")).to_be_visible()
    tabs = [first.context.new_page() for _ in range(5)]
    for tab in tabs:
        tab.goto(address + "#/decks")
        expect(tab.get_by_text("the Renegade edition")).to_be_visible()
    tabs.pop().close()  # the one that holds the stream
    first.get_by_label("With a PIN").fill("2468")
    tap(first, "Set the PIN")
    expect(first.get_by_text("Remove the PIN")).to_be_visible()
    site.station.notice = "heard in every tab"
    for tab in tabs:
        expect(tab.get_by_text("Heard in every tab")).to_be_visible()

    expect(watcher.locator("main").get_by_role("link")).to_have_text(
        ["Camera", "Decks", "Past games"]
    )
    watcher.evaluate("location.hash = '#/deck/round'")
    tap(watcher, "Monkey")
    expect(watcher.locator("dialog").get_by_role("button")).to_have_text(["Close"])
    watcher.evaluate("location.hash = '#/files/tests'")
    expect(watcher.get_by_text("Downloading needs the PIN")).to_be_visible()
    watcher.evaluate("location.hash = '#/teach/baobab'")
    expect(watcher.get_by_text("This needs the PIN")).to_be_visible()


def test_recordings_and_tests_are_paged_downloaded_and_deleted(served, phone, looks_right, data):
    site, address = served
    (test := data / "fixtures" / "game-2-call-7").mkdir(parents=True)
    (test / "expected.json").write_text("{}")
    (data / "recordings").mkdir()
    for number in range(1, 22):
        (file := data / "recordings" / f"game-{number}-x.mkv").write_text(f"video {number}")
        os.utime(file, (number * 9999, number * 9999))
    page = phone(address + "#/files/recordings")
    expect(page.locator(".file")).to_have_count(20)
    tap(page, "Older", "link")
    expect(page.locator(".file b")).to_have_text(["Game 1"])
    looks_right(page, "recordings")
    with page.expect_download() as download:
        tap(page, "Download", "link")
    assert download.value.path().read_text() == "video 1"
    tap(page, "Delete")
    assert (data / "recordings/game-1-x.mkv").exists()
    tap(page, "Yes, delete")
    expect(page.locator(".file")).to_have_count(20)
    assert not (data / "recordings/game-1-x.mkv").exists()

    site.station.filming.start_on_request().touch()
    page.reload()
    page.evaluate("location.hash = '#/files/recordings'")
    expect(page.locator(".file").first).to_contain_text("Being recorded now")
    page.evaluate("location.hash = '#/files/tests'")
    expect(page.locator(".file b")).to_have_text(["Game 2, one call"])
    with page.expect_download() as download:
        tap(page, "Download", "link")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.read("game-2-call-7/expected.json") == b"{}"
    tap(page, "Delete")
    tap(page, "Yes, delete")
    expect(page.get_by_text("None yet")).to_be_visible()
    assert list(test.parent.iterdir()) == []


def test_a_new_owner_is_led_to_a_game_whose_camera_says_why_it_is_blank(served, phone, looks_right):
    page = phone(served[1])
    expect(page.locator(".step.primary")).to_contain_text("Aim the camera")
    looks_right(page, "welcome")
    page.locator(".step.primary").click()
    expect(page.get_by_text("The view is good")).to_be_visible()
    expect(page.get_by_text("nobody can see a hand")).to_be_hidden()
    tap(page, "Done", "link")
    expect(page.locator(".step.primary")).to_contain_text("Play")
    page.locator(".step.primary").click()
    tap(page, "Arboretum")
    tap(page, "Start the game")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.evaluate("location.hash = '#/camera'")
    expect(page.get_by_text("nobody can see a hand")).to_be_visible()
    looks_right(page, "camera-arboretum")
    asked = "fetch('/api/files/recordings/named/a.mkv').then((answer) => answer.text())"
    assert "may show a hand" in page.evaluate(asked)
