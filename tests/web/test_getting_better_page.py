"""Rehearsing, teaching a whole deck, checking tests and reporting a call, in Chromium."""

import pytest
from playwright.sync_api import expect

from treeferee import decks
from treeferee.game.settings import GameSettings

pytestmark = pytest.mark.slow
REPLAY_MS = 120_000


def tap(page, name, role="button"):
    page.get_by_role(role, name=name).last.click()


def test_a_rehearsal_is_offered_before_a_first_game_and_names_what_to_change(
    serve, phone, looks_right, fixtures
):
    site, address = serve(fixtures / "simulated-round" / "video.mp4")
    page = phone(f"{address}#/new/baobab/square")
    expect(page.get_by_role("link", name="Rehearse first")).to_be_visible()
    looks_right(page, "offer")
    tap(page, "Rehearse first", "link")
    tap(page, "Begin")
    expect(page.get_by_text("These are not the cards that I was taught")).to_be_visible()
    looks_right(page, "rehearsal-remedy")
    page.goto(f"{address}#/camera")
    tap(page, "Rehearsal", "link")
    tap(page, "Baobab: round", "link")
    tap(page, "Begin")
    expect(page.get_by_text("Step 2 of 7").or_(page.get_by_text("Step 3 of 7"))).to_be_visible()
    looks_right(page, "rehearsal")
    assert site.station.journal.games() == []


def test_the_rest_of_a_deck_is_sorted_and_counted(serve, phone, looks_right, fixtures):
    folder, before = fixtures / "simulated-round", decks.load("round")
    page = phone(f"{serve(folder / 'video.mp4')[1]}#/deck/round")
    tap(page, "Teach the whole deck")
    expect(page.get_by_role("heading", name="Show the whole deck")).to_be_visible()
    looks_right(page, "rest")
    tap(page, "Deal them out instead")
    expect(page.get_by_text("so far")).to_be_visible()
    looks_right(page, "dealing")
    tap(page, "Go back")
    expect(page.get_by_role("heading", name="Show the whole deck")).to_be_visible()
    page.get_by_label("Use a photo from this phone").set_input_files(folder / "teach.jpg")
    expect(page.get_by_text("99 of the 108 cards have not been shown")).to_be_visible()
    expect(page.get_by_text("1/14")).to_have_count(4)
    looks_right(page, "rest-counted")
    tap(page, "They look right")
    expect(page.get_by_role("heading", name="Show the back")).to_be_visible()
    assert decks.load("round") == before


def test_a_call_is_saved_checked_and_reported(serve, phone, looks_right, fixtures, data):
    site, address = serve(fixtures / "simulated-round" / "video.mp4")
    with site.station.lock:
        site.station.current.begin(GameSettings("baobab", ("Quentin", "Ben"), "round", dealt=6))
    page = phone(address)
    expect(page.get_by_text("placed the monkey").first).to_be_visible()
    with site.station.lock:
        site.station.current.match.put_aside()
    for action in ("Save it as a test", "Report this call"):
        page.goto(f"{address}#/game/1")
        tap(page, "Quentin placed the foliage")
        tap(page, action)
        expect(page.get_by_text("the same calls as the game did")).to_be_visible(timeout=REPLAY_MS)
        looks_right(page, action.split()[0].lower())
        if action.startswith("Save"):
            tap(page, "Saved tests", "link")
            tap(page, "Check these tests")
            expect(page.get_by_text("1 of 1 when made, 1 of 1 now.")).to_have_count(
                2, timeout=REPLAY_MS
            )
            looks_right(page, "checked")
    tap(page, "See what is in the report", "link")
    page.get_by_text("what was measured").click()
    expect(page.locator("pre").first).to_contain_text("Player 1")
    expect(page.locator("video")).not_to_have_js_property("videoWidth", 0)
    assert "Quentin" not in page.content().partition("<main")[2].partition("</main>")[0]
    looks_right(page, "report-contents")
    with page.expect_download() as download:
        tap(page, "Download it", "link")
    assert download.value.suggested_filename.endswith(".zip")
    with site.station.lock:
        site.station.current.delete(site.station.journal.game(1))
    assert [*data.glob("reports/*"), *data.glob("fixtures/*")] == []
